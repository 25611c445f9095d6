"""The verb that finds each row of a table in a reference, which is a table or a store: `lookup`."""

from dataclasses import replace

from samewise.api.found import Found, check_limits
from samewise.api.jobs import config_of, inputs_of
from samewise.api.options.stores import LookUp, LookUpIn
from samewise.api.table_lookup import look_up_in_table
from samewise.core.errors import InputError
from samewise.core.options import takes
from samewise.core.progress import advancing
from samewise.core.threads import thread_limit
from samewise.engines.store.file import is_store
from samewise.tables import check_output, write_table

_MAX_MATCHES = 100


@takes(LookUpIn)
def lookup(call: LookUpIn) -> Found:
    """Find each of the `records` in a `reference`, which is a table or a store.

    The result's table is every record, in order, with `match_id`, `probability`, and the matched
    row's columns behind `match_`. A record gets up to `limit` matches, a line each, whose
    probability reaches `threshold`; with 0, those are simply the nearest. A table is learned from
    as in `link`, with the reference on the left, and its entries are never merged.

    >>> found = lookup(["Norvale Tools", "Ashby Books"], ["ASHBY BOOKS LTD", "Keel Marine"])
    >>> found.table.select("value", "match_id", "match_value").rows()
    [('ASHBY BOOKS LTD', 2, 'Ashby Books'), ('Keel Marine', None, None)]
    """
    if is_store(call.reference):
        return _in_store(call)
    check_limits(call, _MAX_MATCHES)
    config = config_of(replace(call, threshold=None))
    check_output(call.output, [call.reference, call.records, *inputs_of(call, config)])
    with thread_limit(call.threads):
        found = look_up_in_table(call.reference, call.records, config, call.limit, call.threshold)
    if call.output is not None:
        with advancing("Writing"):
            write_table(found.frame, call.output)
    return found


def _in_store(call: LookUpIn) -> Found:
    from samewise.api.storing import Store

    for name in call.given().keys() - call.given(LookUp).keys() - {"reference", "threads"}:
        raise InputError(f"A store has its own columns and rules, so it does not take {name}.")
    with thread_limit(call.threads), Store(call.reference) as store:  # type: ignore[arg-type]
        return store.lookup(
            call.records, limit=call.limit, threshold=call.threshold, output=call.output
        )

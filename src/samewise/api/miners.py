"""From the options of a mining verb to what it finds, on either engine."""

from collections.abc import Callable
from typing import TypeVar

from samewise.api.mined import Itemsets, Rules
from samewise.api.options.items import Mine
from samewise.core.errors import InputError
from samewise.core.locations import FilePath
from samewise.core.progress import advancing
from samewise.core.threads import thread_limit
from samewise.mining.baskets.reading import read_baskets
from samewise.mining.display import Display
from samewise.mining.miner import Found, Miner
from samewise.mining.query import Query
from samewise.mining.soft import SoftBaskets
from samewise.pages.report.page import check_report
from samewise.records.baskets import Baskets
from samewise.tables.files import check_output
from samewise.variants.options import VariantOptions
from samewise.variants.settings import VariantSettings, variant_settings

Mined = TypeVar("Mined", Rules, Itemsets)


def mine(
    result: type[Mined],
    find: Callable[[Miner], Found],
    call: Mine,
    *other_inputs: object,
    report: FilePath | None = None,
    read: Callable[..., Baskets] = read_baskets,
    miner_type: type[Miner] = Miner,
) -> Mined:
    source, similarity = call.baskets, call.given(VariantOptions)
    if call.exact and (soft := sorted(similarity) + ["weighted"] * call.weighted):
        raise InputError(f"Exact mining has no variants, so {soft[0]} has no use. Leave one out.")
    query = Query(**call.given(Query))
    settings: VariantSettings | None = None if call.exact else variant_settings(**similarity)
    inputs: list[object] = [source, *other_inputs, *(settings.files if settings else ())]
    check_output(call.output, inputs)
    check_report(report, [*inputs, call.output])

    with thread_limit(call.threads):
        with advancing("Reading"):
            baskets = read(
                source, call.field, separator=call.separator, basket=call.basket, id=call.id
            )
        if not len(baskets):
            raise InputError("There are no baskets to mine. Give at least one.")
        softened = SoftBaskets(baskets, settings, call.weighted)
        miner = miner_type(baskets, softened.similar, softened.reported, query)
        found = find(miner)
    display = Display(baskets, softened.similar, softened.by_words, found.lattice)
    return result(
        source=source,
        display=display,
        threads=call.threads,
        soft=softened,
        miner=miner,
        found=found,
    )

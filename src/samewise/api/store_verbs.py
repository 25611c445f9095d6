"""The verbs of `Store` for one call each, which open its file and close it again."""

from collections.abc import Callable

from samewise.api.options.stores import AddTo, ExportFrom, LookUpIn, OfStore, RefitOf, RemoveFrom
from samewise.api.stored import Found, Stored
from samewise.api.storing import Store
from samewise.core.options import Returned, takes


@takes(LookUpIn)
def lookup(call: LookUpIn) -> Found:
    """Find the entity of each record, as `Store.lookup` does."""
    return _once(Store.lookup, call)


@takes(AddTo)
def add(call: AddTo) -> Stored:
    """Take new or changed records, and labels, as `Store.add` does."""
    return _once(Store.add, call)


@takes(RemoveFrom)
def remove(call: RemoveFrom) -> Stored:
    """Erase rows, as `Store.remove` does."""
    return _once(Store.remove, call)


@takes(RefitOf)
def refit(call: RefitOf) -> Stored:
    """Learn and resolve afresh, keeping the ids, as `Store.refit` does."""
    return _once(Store.refit, call)


@takes(ExportFrom)
def export(call: ExportFrom) -> Stored:
    """Give the current table, as `Store.export` does."""
    return _once(Store.export, call)


def _once(method: Callable[..., Returned], call: OfStore) -> Returned:
    with Store(call.store) as opened:
        return method(opened, **{name: own for name, own in vars(call).items() if name != "store"})

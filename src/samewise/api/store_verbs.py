"""The verbs of `Store` for one call each, which open its file and close it again."""

from collections.abc import Callable

from samewise.api.options import stores
from samewise.api.storing import Store
from samewise.core.options import PARAMETERS, Returned, takes


def _once(method: Callable[..., Returned]) -> Callable[[stores.OfStore], Returned]:
    def verb(call: stores.OfStore) -> Returned:
        with Store(call.store) as opened:
            return method(opened, **{k: given for k, given in vars(call).items() if k != "store"})

    verb.__name__ = verb.__qualname__ = method.__name__
    verb.__doc__ = (method.__doc__ or "").partition(PARAMETERS)[0]
    verb.__annotations__["return"] = method.__annotations__["return"]
    return verb


add = takes(stores.AddTo)(_once(Store.add))
remove = takes(stores.RemoveFrom)(_once(Store.remove))
refit = takes(stores.RefitOf)(_once(Store.refit))
export = takes(stores.ExportFrom)(_once(Store.export))

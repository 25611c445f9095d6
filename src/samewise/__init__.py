"""Find the rows that are the same thing, with no settings and no labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samewise.api import Result, dedupe, evaluate, link, score, train
    from samewise.api.active import ActiveLearner
    from samewise.api.explaining import Explanation, explain
    from samewise.api.hardening import Hardened, harden
    from samewise.api.mined import Itemsets, Predictions, Rules
    from samewise.api.mining import itemsets, predict, rules
    from samewise.api.store_verbs import add, export, lookup, refit, remove
    from samewise.api.stored import Found, Stored
    from samewise.api.storing import Store, index
    from samewise.config import Config
    from samewise.fields.field import Field, Kind
    from samewise.matching.model import Model
    from samewise.runtime.errors import InputError
    from samewise.runtime.locations import Database, File
    from samewise.store.matches import Match
    from samewise.synthetic import generate
    from samewise.web.reviewing import Reviewed, review
    from samewise.web.storing import serve

__version__ = "0.1.0.dev0"
__all__ = [
    "ActiveLearner",
    "Config",
    "Database",
    "Explanation",
    "Field",
    "File",
    "Found",
    "Hardened",
    "InputError",
    "Itemsets",
    "Kind",
    "Match",
    "Model",
    "Predictions",
    "Result",
    "Reviewed",
    "Rules",
    "Store",
    "Stored",
    "add",
    "dedupe",
    "evaluate",
    "explain",
    "export",
    "generate",
    "harden",
    "index",
    "itemsets",
    "link",
    "lookup",
    "predict",
    "refit",
    "remove",
    "review",
    "rules",
    "score",
    "serve",
    "train",
]

_ELSEWHERE = {  # The names that are not in `api` itself.
    "api.active": ("ActiveLearner",),
    "api.explaining": ("Explanation", "explain"),
    "api.hardening": ("Hardened", "harden"),
    "api.mined": ("Itemsets", "Predictions", "Rules"),
    "api.mining": ("itemsets", "predict", "rules"),
    "api.store_verbs": ("add", "export", "lookup", "refit", "remove"),
    "api.stored": ("Found", "Stored"),
    "api.storing": ("Store", "index"),
    "config": ("Config",),
    "fields.field": ("Field", "Kind"),
    "matching.model": ("Model",),
    "runtime.errors": ("InputError",),
    "runtime.locations": ("Database", "File"),
    "store.matches": ("Match",),
    "synthetic": ("generate",),
    "web.reviewing": ("Reviewed", "review"),
    "web.storing": ("serve",),
}
_HOMES = {name: module for module, names in _ELSEWHERE.items() for name in names}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `samewise --help` does not wait for Numba and Polars."""
    if name not in __all__:
        raise AttributeError(f"module 'samewise' has no attribute {name!r}")
    return getattr(import_module(f"samewise.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__

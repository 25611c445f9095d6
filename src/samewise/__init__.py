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

_HOMES = {
    "ActiveLearner": "api.active",
    "Config": "config",
    "Field": "fields.field",
    "InputError": "runtime.errors",
    "Kind": "fields.field",
    "Model": "matching.model",
    "generate": "synthetic",
    "serve": "web.storing",
    "Match": "store.matches",
    "Found": "api.stored",
    "Stored": "api.stored",
    "add": "api.store_verbs",
    "export": "api.store_verbs",
    "lookup": "api.store_verbs",
    "refit": "api.store_verbs",
    "remove": "api.store_verbs",
    "Store": "api.storing",
    "index": "api.storing",
    "Reviewed": "web.reviewing",
    "review": "web.reviewing",
    "Explanation": "api.explaining",
    "explain": "api.explaining",
    "Hardened": "api.hardening",
    "harden": "api.hardening",
    **dict.fromkeys(("Database", "File"), "runtime.locations"),
    **dict.fromkeys(("Itemsets", "Predictions", "Rules"), "api.mined"),
    **dict.fromkeys(("itemsets", "predict", "rules"), "api.mining"),
    **dict.fromkeys(("Store", "index"), "api.storing"),
    **dict.fromkeys(("add", "export", "lookup", "refit", "remove"), "api.store_verbs"),
    **dict.fromkeys(("Found", "Stored"), "api.stored"),
    "Match": "store.matches",
    "serve": "web.storing",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `samewise --help` does not wait for Numba and Polars."""
    if name not in __all__:
        raise AttributeError(f"module 'samewise' has no attribute {name!r}")
    return getattr(import_module(f"samewise.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__

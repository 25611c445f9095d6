"""Find the rows that are the same thing, with no settings and no labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samewise.api.active import ActiveLearner
    from samewise.api.explaining import Explanation, explain
    from samewise.api.found import Found
    from samewise.api.hardening import Hardened, harden
    from samewise.api.looking_up import lookup
    from samewise.api.measuring import evaluate
    from samewise.api.mined import Itemsets, Predictions, Rules
    from samewise.api.mining import itemsets, predict, rules
    from samewise.api.resolving import dedupe, link
    from samewise.api.results import Result
    from samewise.api.store_verbs import add, export, refit, remove
    from samewise.api.stored import Stored
    from samewise.api.storing import Store, index
    from samewise.api.training import score, train
    from samewise.core.errors import InputError
    from samewise.core.locations import Database, File
    from samewise.engines.store.matches import Match
    from samewise.kinds import FieldType, Kind, register
    from samewise.records import Field
    from samewise.resolve.config import Config
    from samewise.resolve.model import Model
    from samewise.synthetic.shapes import generate
    from samewise.ui.web.reviewing import Reviewed, review
    from samewise.ui.web.storing import serve

__version__ = "0.1.0.dev0"
__all__ = [
    "ActiveLearner",
    "Config",
    "Database",
    "Explanation",
    "Field",
    "FieldType",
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
    "register",
    "remove",
    "review",
    "rules",
    "score",
    "serve",
    "train",
]

_MODULES = {
    "api.active": ("ActiveLearner",),
    "api.explaining": ("Explanation", "explain"),
    "api.found": ("Found",),
    "api.hardening": ("Hardened", "harden"),
    "api.looking_up": ("lookup",),
    "api.measuring": ("evaluate",),
    "api.mined": ("Itemsets", "Predictions", "Rules"),
    "api.mining": ("itemsets", "predict", "rules"),
    "api.resolving": ("dedupe", "link"),
    "api.results": ("Result",),
    "api.store_verbs": ("add", "export", "refit", "remove"),
    "api.stored": ("Stored",),
    "api.storing": ("Store", "index"),
    "api.training": ("score", "train"),
    "core.errors": ("InputError",),
    "core.locations": ("Database", "File"),
    "engines.store.matches": ("Match",),
    "records.field": ("Field",),
    "kinds": ("FieldType", "Kind", "register"),
    "resolve.config": ("Config",),
    "resolve.model": ("Model",),
    "synthetic.shapes": ("generate",),
    "ui.web.reviewing": ("Reviewed", "review"),
    "ui.web.storing": ("serve",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `samewise --help` does not wait for Numba and Polars."""
    if name not in __all__:
        raise AttributeError(f"module 'samewise' has no attribute {name!r}")
    return getattr(import_module(f"samewise.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

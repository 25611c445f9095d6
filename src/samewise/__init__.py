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
    from samewise.config import Config
    from samewise.fields.field import Field, Kind
    from samewise.matching.model import Model
    from samewise.runtime.errors import InputError
    from samewise.runtime.locations import Database, File
    from samewise.synthetic import generate
    from samewise.web.reviewing import Reviewed, review

__version__ = "0.1.0.dev0"
__all__ = [
    "ActiveLearner",
    "Config",
    "Database",
    "Explanation",
    "Field",
    "File",
    "Hardened",
    "InputError",
    "Itemsets",
    "Kind",
    "Model",
    "Predictions",
    "Result",
    "Reviewed",
    "Rules",
    "dedupe",
    "evaluate",
    "explain",
    "generate",
    "harden",
    "itemsets",
    "link",
    "predict",
    "review",
    "rules",
    "score",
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
    "Reviewed": "web.reviewing",
    "review": "web.reviewing",
    "Explanation": "api.explaining",
    "explain": "api.explaining",
    "Hardened": "api.hardening",
    "harden": "api.hardening",
    **dict.fromkeys(("Database", "File"), "runtime.locations"),
    **dict.fromkeys(("Itemsets", "Predictions", "Rules"), "api.mined"),
    **dict.fromkeys(("itemsets", "predict", "rules"), "api.mining"),
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `samewise --help` does not wait for Numba and Polars."""
    if name not in __all__:
        raise AttributeError(f"module 'samewise' has no attribute {name!r}")
    return getattr(import_module(f"samewise.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__

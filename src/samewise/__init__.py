"""Find the rows that are the same thing, with no settings and no labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samewise.api import Result, dedupe, evaluate, link, score, train
    from samewise.api.active import ActiveLearner
    from samewise.config import Config
    from samewise.fields.field import Field, Kind
    from samewise.matching.model import Model
    from samewise.runtime.errors import InputError
    from samewise.synthetic import generate

__all__ = [
    "ActiveLearner",
    "Config",
    "Field",
    "InputError",
    "Kind",
    "Model",
    "Result",
    "dedupe",
    "evaluate",
    "generate",
    "link",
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
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `samewise --help` does not wait for Numba and Polars."""
    if name not in __all__:
        raise AttributeError(f"module 'samewise' has no attribute {name!r}")
    return getattr(import_module(f"samewise.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__

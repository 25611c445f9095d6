"""A file for each type of field. Code elsewhere asks how a type behaves, never which one it is."""

from enum import StrEnum
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, cast

from samewise.kinds.base import FieldType
from samewise.kinds.column import Column
from samewise.kinds.registry import BUILT_IN, UnknownKind, register, type_named

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

Kind: Any = cast(Any, StrEnum)("Kind", {name.upper(): name for name in sorted(BUILT_IN)})

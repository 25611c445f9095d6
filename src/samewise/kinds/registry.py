"""The field types, by name."""

from typing import TypeVar, get_args

from samewise.core.errors import InputError
from samewise.kinds.base import FieldType, Sharing

PLUGINS = "samewise.kinds"  # The group of entry points.
BUILT_IN: set[str] = set()

Registered = TypeVar("Registered", bound=type[FieldType])

_types: dict[str, FieldType] = {}


class UnknownKind(InputError):
    """A file names a type that this process lacks, which does not make the file damaged."""


def register(kind: Registered) -> Registered:
    """Let configs, models and stores name this subclass of `FieldType`. Use it as a decorator.

    It takes the place of any type of your own with the same name.
    """
    name = getattr(kind, "name", None)
    if not (issubclass(kind, FieldType) and isinstance(name, str) and name.isidentifier()):
        raise InputError('A field type is a subclass of FieldType with a name, as name = "iban".')
    if name in BUILT_IN:
        raise InputError(f"The kind {name!r} is built in. Give your type another name.")
    if kind.shared_by not in get_args(Sharing):
        raise InputError(f"shared_by is one, site or many, not {kind.shared_by!r}.")
    if kind.__module__.startswith(f"{__package__}."):
        BUILT_IN.add(name)
    _types[name] = kind()
    return kind


def type_named(name: str) -> FieldType:
    """A registered type, or else the one that an installed package offers under this name."""
    if name not in _types:
        from importlib.metadata import entry_points

        for offered in entry_points(group=PLUGINS, name=name):
            register(offered.load())
    if name not in _types:
        raise UnknownKind(
            f"{name!r} is not a kind. The kinds are {', '.join(sorted(_types))}. "
            "Register a type of your own first, or install the package that has it."
        )
    return _types[name]


def in_guessing_order() -> list[FieldType]:
    return sorted(_types.values(), key=lambda kind: (kind.guess_order, kind.name))


def refinements_of(name: str, thing: str) -> list[FieldType]:
    return [kind for kind in in_guessing_order() if name in kind.refines and thing in kind.things]

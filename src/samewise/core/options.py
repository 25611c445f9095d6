"""Declare an option once, for the function, the command, the config and the reference.

A group of options is a class whose fields are each made by `option`. A verb's class inherits
the groups that it takes, and `takes` makes its constructor the verb's signature.
"""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, dataclass, field, fields
from functools import partial, wraps
from inspect import Parameter, cleandoc, get_annotations, signature
from textwrap import fill, indent
from typing import Any, ClassVar, Concatenate, NamedTuple, ParamSpec, TypeVar, dataclass_transform

PARAMETERS = (
    "\n\nParameters\n----------\n"  # What starts the part of a docstring that is made here.
)

Given = ParamSpec("Given")
Call = TypeVar("Call", bound="Options")
Owner = TypeVar("Owner")
Returned = TypeVar("Returned")


class Option(NamedTuple):
    help: str
    takes: str = ""  # What stands for the value in the command's help. A FILE is a path.
    argument: bool = False  # Whether the command takes it by its place.
    repeatable: bool = False
    variable: str | None = None  # Of the environment, which the command also reads.


def option(*about: str, default: Any = None, **more: Any) -> Any:
    """A field of a group, given the parts of its `Option`."""
    return field(default=default, metadata={Option: Option(*about, **more)})  # type: ignore[arg-type]


def required(*about: str, **more: Any) -> Any:
    return option(*about, default=MISSING, **more)


def repeated(*about: str) -> Any:
    return option(*about, default=(), repeatable=True)


def flag(help: str) -> Any:
    return option(help, default=False)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(required,))
class Options:
    """Each subclass is a frozen dataclass. A `Sequence[str]` may be given as one string."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _lists: ClassVar[list[str]]

    def __init_subclass__(cls, kw_only: bool = True, eq: bool = False, repr: bool = False) -> None:
        doc = cls.__doc__
        cls.__doc__ = doc or cls.__name__  # Else `dataclass` would take time to write one.
        dataclass(cls, frozen=True, kw_only=kw_only, eq=eq, repr=repr)
        cls.__doc__ = doc
        cls._lists = [own.name for own in fields(cls) if own.type == Sequence[str]]

    def __post_init__(self) -> None:
        for name in self._lists:
            object.__setattr__(self, name, tuple(listed(getattr(self, name))))

    def given(self, group: type["Options"] | None = None) -> dict[str, Any]:
        """The options, or those that the `group` has too, that are not None, False or empty."""
        names = (group or self).__dataclass_fields__
        return {
            name: value
            for name, value in vars(self).items()
            if name in names
            and not (
                value is None or value is False or (type(value) in (list, tuple) and not value)
            )
        }


def declared_in(group: type[Options]) -> list[tuple[Parameter, Option]]:
    """The positional ones in order; then the group's own, and those of each base in turn.

    An annotation is text where it names what is too slow to import for the command's help.
    """
    parameters, found = (
        signature(group).parameters,
        {own.name: own.metadata for own in fields(group)},
    )
    names = [name for name, own in parameters.items() if own.kind is not own.KEYWORD_ONLY]
    names += [name for cls in group.__mro__ for name in get_annotations(cls)]
    return [(parameters[n], found[n][Option]) for n in dict.fromkeys(names) if found.get(n)]


def takes(
    group: Callable[Given, Call],
) -> Callable[[Callable[[Call], Returned]], Callable[Given, Returned]]:
    """Let a function of one `group` of options be called with those options themselves."""
    return partial(_taking, group, 0)


def method_takes(
    group: Callable[Given, Call],
) -> Callable[[Callable[[Owner, Call], Returned]], Callable[Concatenate[Owner, Given], Returned]]:
    return partial(_taking, group, 1)


def _taking(group: Any, first: int, body: Callable[..., Any]) -> Any:
    declared, own = declared_in(group), signature(body)

    @wraps(body)
    def verb(*given: Any, **named: Any) -> Any:
        try:
            call = group(*given[first:], **named)
        except TypeError as error:
            raise TypeError(
                str(error).replace(f"{group.__name__}.__init__", body.__name__)
            ) from None
        return body(*given[:first], call)

    shown = [parameter for parameter, _ in declared]
    lines = [f"{each.name}\n{indent(fill(about.help, 90), ' ' * 4)}" for each, about in declared]
    verb.__doc__ = cleandoc(body.__doc__ or "") + PARAMETERS + "\n".join(lines)
    verb.__annotations__ = {p.name: p.annotation for p in shown} | {"return": own.return_annotation}
    vars(verb)["__signature__"] = own.replace(parameters=[*own.parameters.values()][:first] + shown)
    return verb


def listed(one_or_more: Any) -> list[Any]:
    if one_or_more is None:
        return []
    return list(one_or_more) if isinstance(one_or_more, list | tuple) else [one_or_more]

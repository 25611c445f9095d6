"""Declare an option once, for the function, the command, the config and the reference.

A group of options is a class whose fields are annotated with an `Option`. A verb's class inherits
the groups that it takes, and `takes` makes its constructor the verb's signature.
"""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, dataclass, fields
from functools import partial, wraps
from inspect import Parameter, cleandoc, get_annotations, signature
from textwrap import fill, indent
from typing import (
    Annotated,
    Any,
    ClassVar,
    Concatenate,
    ForwardRef,
    NamedTuple,
    ParamSpec,
    TypeVar,
    dataclass_transform,
    get_args,
    get_origin,
)

Given = ParamSpec("Given")
Call = TypeVar("Call", bound="Options")
Owner = TypeVar("Owner")
Returned = TypeVar("Returned")


@dataclass(frozen=True)
class Option:
    help: str
    takes: str = ""  # What stands for the value in the command's help. A FILE is a path.
    see: str = ""  # The page of the manual that says more.
    argument: bool = False  # Whether the command takes it by its place.
    repeatable: bool = False  # A `Sequence[str]` is so anyway.
    variable: str | None = None  # Of the environment, which the command also reads.


class Declared(NamedTuple):
    name: str
    type: Any  # Text, if it names what is too slow to import for the command's help.
    default: Any  # `Parameter.empty` if it is required.
    option: Option

    @property
    def repeatable(self) -> bool:
        return self.option.repeatable or self.type == Sequence[str]


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Options:
    """Each subclass is a frozen dataclass. A `Sequence[str]` may be given as one string."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _lists: ClassVar[list[str]]

    def __init_subclass__(cls, kw_only: bool = True, eq: bool = False, repr: bool = False) -> None:
        doc = cls.__doc__
        cls.__doc__ = doc or cls.__name__  # Else `dataclass` would take time to write one.
        dataclass(cls, frozen=True, kw_only=kw_only, eq=eq, repr=repr)
        cls.__doc__ = doc
        cls._lists = [own.name for own in declared_in(cls) if own.type == Sequence[str]]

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


def declared_in(group: type[Options]) -> list[Declared]:
    """The positional ones in order; then the group's own, and those of each base in turn."""
    found = {field.name: field for field in fields(group)}
    names = [name for name, field in found.items() if not field.kw_only]
    names += [name for cls in group.__mro__ for name in get_annotations(cls)]
    declared = []
    for field in (found[name] for name in dict.fromkeys(names) if name in found):
        if get_origin(field.type) is Annotated:
            kind, option = get_args(field.type)
            kind = kind.__forward_arg__ if isinstance(kind, ForwardRef) else kind
            default = Parameter.empty if field.default is MISSING else field.default
            declared.append(Declared(field.name, kind, default, option))
    return declared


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
    declared, own, places = declared_in(group), signature(body), signature(group).parameters

    @wraps(body)
    def verb(*given: Any, **named: Any) -> Any:
        try:
            call = group(*given[first:], **named)
        except TypeError as error:
            raise TypeError(
                str(error).replace(f"{group.__name__}.__init__", body.__name__)
            ) from None
        return body(*given[:first], call)

    shown = [places[each.name].replace(annotation=each.type) for each in declared]
    lines = [f"{each.name}\n{indent(fill(each.option.help, 90), ' ' * 4)}" for each in declared]
    verb.__doc__ = "\n".join([cleandoc(body.__doc__ or ""), "", "Parameters", "-" * 10, *lines])
    verb.__annotations__ = {p.name: p.annotation for p in shown} | {"return": own.return_annotation}
    vars(verb)["__signature__"] = own.replace(parameters=[*own.parameters.values()][:first] + shown)
    return verb


def listed(one_or_more: Any) -> list[Any]:
    if one_or_more is None:
        return []
    return list(one_or_more) if isinstance(one_or_more, list | tuple) else [one_or_more]

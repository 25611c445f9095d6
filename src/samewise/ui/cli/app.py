"""The application, and how a group of options becomes one of its commands."""

import os
import re
import sys
from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from typer import Argument, Exit, Option, Typer, TyperException
from typer.core import TyperGroup

import samewise
from samewise.core import options
from samewise.core.errors import InputError
from samewise.core.locations import locate
from samewise.core.options import Options, declared_in

Body = Callable[[dict[str, Any]], None]

_PLAIN_ARGUMENTS = ("ID", "SHAPE", "DIR")  # Every other argument is a path with options.
_SECTIONS = {
    "Try it": ("demo", "generate"),
    "Find the same rows": ("dedupe", "link", "explain", "evaluate"),
    "Teach it": ("review", "train", "score"),
    "Find the same values, and rules": ("harden", "rules", "itemsets", "predict"),
    "Keep a table resolved": ("index", "lookup", "add", "remove", "refit", "export", "serve"),
}


class _Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """List the commands by job, each with the whole of its first sentence."""
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:<8}", self.commands[name].get_short_help_str(200)) for name in names]
                )

    def invoke(self, ctx: Any) -> Any:
        """A complaint may quote an argument, which may be a URL with a password."""
        try:
            return super().invoke(ctx)
        except TyperException as error:
            error.message = _without_passwords(error.message)
            raise
        except InputError as error:
            raise InputError(_without_passwords(str(error))) from None


def _without_passwords(message: str) -> str:
    for word in sys.argv:
        if url := re.search(r"[A-Za-z][A-Za-z0-9+]+://.*", word, re.S):
            message = message.replace(url[0], str(locate(url[0])))
    return message


app = Typer(
    cls=_Commands,
    epilog="Options may follow any path, as in book.xlsx::sheet=March::header_row=3; the others "
    "are delimiter, encoding and format. A table may also be - for a pipe, or a URL such as "
    "sqlite:///shop.db::table=people.",
    help="Find the rows that are the same thing, with no settings and no labels.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        print("samewise", samewise.__version__)
        raise Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", help="Show the version and exit.", callback=_print_version)
    ] = False,
) -> None:
    """Declare the options that stand before a command."""


def command(name: str, group: type[Options]) -> Callable[[Body], Body]:
    """Make a command that takes the `group`, of a function that takes its options by name."""

    def add(body: Body) -> Body:
        def run(**given: Any) -> None:
            if (given.get("threads") or 0) > 0:  # Polars reads this once, when it is imported.
                os.environ["POLARS_MAX_THREADS"] = str(given["threads"])
            body(given)

        vars(run)["__signature__"] = Signature([_parameter(*own) for own in declared_in(group)])
        app.command(name, help=next(cls.__doc__ for cls in group.__mro__ if cls.__doc__))(run)
        return body

    return add


def _parameter(declared: Parameter, option: options.Option) -> Parameter:
    kind = declared.annotation
    if get_origin(kind) in (Union, UnionType) and get_args(kind)[1:] == (NoneType,):
        kind = get_args(kind)[0]
    is_file = option.takes == "FILE" or (option.argument and option.takes not in _PLAIN_ARGUMENTS)
    if kind not in (bool, int, float) and get_origin(kind) is not Literal:
        kind = tuple[str, str] if " " in option.takes else Path if is_file else str
    looks: dict[str, Any] = {"help": option.help, "parser": locate if is_file else None}
    default = declared.default if declared.default != () else None
    if option.argument:
        shown = option.takes + "..." * option.repeatable
        info = Argument(metavar=shown if default is Parameter.empty else f"[{shown}]", **looks)
    else:
        flag = f"--{declared.name.replace('_', '-')}"
        flags = [flag, "-o"] if flag == "--output" else [] if default is True else [flag]
        looks["help"] += " Repeatable." * option.repeatable
        info = Option(*flags, metavar=option.takes or None, envvar=option.variable, **looks)
    annotation = Annotated[list[kind] if option.repeatable else kind, info]  # type: ignore[valid-type]
    return Parameter(declared.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)

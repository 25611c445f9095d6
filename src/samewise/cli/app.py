"""The application that every command joins, and how a command runs its verb."""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option, Typer, TyperException
from typer.core import TyperGroup

import samewise
from samewise.cli.progress import showing_progress
from samewise.runtime.errors import InputError
from samewise.runtime.locations import locate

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


def run(job: Callable[[], Any], output: Path | None, threads: int | None) -> None:
    """Print the summary of the result of `job`, and its table if there is no `output`."""
    if threads is not None:
        os.environ["POLARS_MAX_THREADS"] = str(threads)  # Read once, when Polars is imported.
    from samewise.tables import write_table

    with showing_progress():
        result = job()
    if output is None:
        write_table(result.table, None)
    print(result.summary, file=sys.stderr)

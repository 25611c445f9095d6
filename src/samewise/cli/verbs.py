"""Hand a command's options, under their own names, to the Python verb of the same name."""

from collections.abc import Mapping
from typing import Any

import samewise
from samewise.cli.app import run


def call_verb(verb: str, options: Mapping[str, Any], *tables: str) -> Any:
    """The options named in `tables` go by position, since a verb calls them otherwise."""
    named = {name: value for name, value in options.items() if name not in tables}
    return getattr(samewise, verb)(*(options[name] for name in tables), **named)


def run_verb(verb: str, options: Mapping[str, Any], *tables: str) -> None:
    run(lambda: call_verb(verb, options, *tables), options["output"], options["threads"])

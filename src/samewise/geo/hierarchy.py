"""A user's tree of categories, or of the parts of a city."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from os import PathLike
from typing import Any, Self

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import locate
from samewise.core.text.folding import standardised
from samewise.tables import as_text, read_table

MAX_LEVELS = 16
MAX_PATHS = 16  # Of one node or one cell; further ones are not compared.

Path = tuple[str, ...]  # From broad to narrow.


def node_names(cells: pl.Series) -> pl.Series:
    """Spell names as a tree knows them, whatever their case, punctuation or number.

    >>> node_names(pl.Series(["Coffee Shops", "coffee_shop"])).to_list()
    ['coffee shop', 'coffee shop']
    """
    return standardised(cells).str.replace_all(r"([a-z]{2}[a-rt-z])s\b", "$1")


@dataclass(frozen=True)
class Hierarchy:
    """The parents of each node, by `node_names`. A node may have several, and a root has none."""

    parents: Mapping[str, tuple[str, ...]]

    @cached_property
    def paths(self) -> dict[str, tuple[Path, ...]]:
        """The ways down from a root to each node."""
        paths: dict[str, tuple[Path, ...]] = {}
        for node in TopologicalSorter(self.parents).static_order():
            above = sorted(path for parent in self.parents.get(node, ()) for path in paths[parent])
            paths[node] = tuple((*path, node) for path in above[:MAX_PATHS] or [()])
            if max(map(len, paths[node])) > MAX_LEVELS:
                raise ValueError(f"{node!r} lies more than {MAX_LEVELS} levels down")
        return paths

    @classmethod
    def read(cls, file: str | PathLike[str]) -> Self:
        """Read a table with a column `parent`, and `category`, `name` or else one other."""
        file = locate(file)
        table = read_table(file)
        above = [name for name in table.columns if name.strip().lower() == "parent"]
        below = [name for name in table.columns if name not in above]
        below.sort(key=lambda name: name.strip().lower() not in ("category", "name"))
        if not (above and below and node_names(as_text(table[below[0]])).count()):
            raise InputError(
                f"{file} is not a tree. It needs a row for each node, with its name in the first "
                "column and its parent's, blank for a root, in a column `parent`."
            )
        parents: dict[str, set[str]] = {}
        nodes, theirs = (node_names(as_text(table[names[0]])) for names in (below, above))
        for node, parent in zip(nodes, theirs, strict=True):
            if node:
                parents.setdefault(node, set()).update({parent} - {None, node})
        try:
            return cls.from_dict({node: sorted(parents[node]) for node in sorted(parents)})
        except CycleError as error:
            loop = " > ".join(map(repr, error.args[1]))
            raise InputError(f"{file} is not a tree: {loop} is a loop. Remove a link.") from None
        except ValueError as error:
            raise InputError(f"In {file}, {error}. Flatten the tree.") from None

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        """Raise `ValueError` for a loop, or a tree that is too deep."""
        tree = cls({node: tuple(map(str, parents)) for node, parents in saved.items()})
        _ = tree.paths
        return tree


@dataclass(frozen=True, kw_only=True)
class Hierarchies:
    categories: Hierarchy | None = None
    city: Hierarchy | None = None

    def to_dict(self) -> dict[str, Any]:
        return {name: tree.parents for name, tree in vars(self).items() if tree}

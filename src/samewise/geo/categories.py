"""Read category cells as paths from broad to narrow."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import polars as pl

from samewise.core.text.folding import MAX_CHARACTERS
from samewise.geo.hierarchy import MAX_LEVELS, MAX_PATHS, Hierarchy, Path, node_names

_ONE_PARENT = 0.9  # In paths, at least this share of names follow what they usually follow.


def category_paths(cells: Sequence[str], tree: Hierarchy | None) -> list[tuple[Path, ...]]:
    """The paths of each of a column's distinct cells.

    `|` parts a cell's paths and `>` their steps. `;` parts steps if the column reads as a tree
    that way, and otherwise a list. A path that ends in the `tree` takes its ancestors from there.

    >>> category_paths(["food > cafe | shop"], None)
    [(('food', 'cafe'), ('shop',))]
    """
    cells = [cell[:MAX_CHARACTERS] for cell in cells]
    pieces = {piece for cell in cells for piece in re.split("[|;>]", cell)}
    spelled = list(pieces | {item for piece in pieces for item in piece.split(",")})
    name_of = dict(zip(spelled, node_names(pl.Series(spelled, dtype=pl.String)), strict=True))
    known = tree.paths if tree else {}

    def steps(text: str) -> Path:
        names = (name_of[piece] for piece in re.split("[;>]", text))
        return tuple(dict.fromkeys(filter(None, names)))[:MAX_LEVELS]

    def resolved(text: str) -> Sequence[Path]:
        path = steps(text)
        if len(path) == 1 and path[0] not in known and not re.search("[;>]", text):
            path_of = (
                known.get(name, [(name,)]) for name in map(name_of.get, text.split(",")) if name
            )
            return [own for paths in path_of for own in paths]
        for at in reversed(range(len(path))):
            if path[at] in known:
                return [(*above, *path[at + 1 :])[:MAX_LEVELS] for above in known[path[at]]]
        return [path] if path else []

    chains = [steps(text) for cell in cells if ">" not in cell for text in cell.split("|")]
    nested = _form_a_tree(chains)
    parts = (re.split("[|]" if nested and ">" not in cell else "[|;]", cell) for cell in cells)
    return [
        tuple(dict.fromkeys(path for text in texts for path in resolved(text)))[:MAX_PATHS]
        for texts in parts
    ]


def with_ancestors(cells: pl.Series, tree: Hierarchy) -> pl.Series:
    """Write each cell as all of its categories, after their ancestors."""
    distinct = cells.drop_nulls().unique()
    full = [
        " ".join(dict.fromkeys(node for path in paths for node in path))
        for paths in category_paths(distinct.to_list(), tree)
    ]
    return cells.replace(distinct, pl.Series(full, dtype=pl.String))


def _form_a_tree(chains: Sequence[Path]) -> bool:
    before: dict[str, Counter[str]] = defaultdict(Counter)
    for chain in set(chains):
        for parent, node in pairwise(("", *chain)):
            before[node][parent] += 1
    usual = sum(max(counts.values()) for counts in before.values())
    return usual >= _ONE_PARENT * sum(counts.total() for counts in before.values())

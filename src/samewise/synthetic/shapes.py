"""The shapes of table on offer, and how one is put together from entities and their copies."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, replace
from functools import partial
from itertools import islice
from random import Random
from typing import Any

import polars as pl

from samewise.core.errors import InputError
from samewise.core.options import takes
from samewise.synthetic.businesses import businesses, enter_business
from samewise.synthetic.citations import enter_citation, papers
from samewise.synthetic.corruptions import Noise, Record
from samewise.synthetic.options import Generate
from samewise.synthetic.people import enter_person, enter_person_misplaced, people
from samewise.synthetic.places import enter_place, places

_ROWS_PER_CHUNK = 50_000  # Rows are held as Python objects only this many at a time.


@dataclass(frozen=True, kw_only=True)
class _Shape:
    entities: Callable[[Random], Iterator[Any]]
    enter: Callable[[Noise, Any, bool], Record]
    duplicates: float
    clumping: float  # The chance that a copy goes to an entity in proportion to its copies so far.
    giant: int = 0  # The copies that go to one entity, if there are twice as many in all.


_MAILING = _Shape(
    entities=partial(people, with_relatives=0.06), enter=enter_person, duplicates=0.3, clumping=0.2
)
_SHAPES = {
    "mailing": _MAILING,
    "households": replace(_MAILING, entities=partial(people, with_relatives=0.8), duplicates=0.2),
    "businesses": _Shape(entities=businesses, enter=enter_business, duplicates=0.04, clumping=0),
    "text": _Shape(entities=papers, enter=enter_citation, duplicates=0.88, clumping=0.5),
    "giant": replace(_MAILING, duplicates=0.45, giant=500),
    "misplaced": replace(_MAILING, enter=enter_person_misplaced),
    "places": _Shape(entities=places, enter=enter_place, duplicates=0.3, clumping=0.1),
}
SHAPES = tuple(_SHAPES)


@takes(Generate)
def generate(call: Generate) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return `rows` shuffled records, and their truth as the columns `id` and `entity`.

    Every column is text, and null where missing. The shapes are:

    - mailing: people with addresses, a few of them relatives.
    - households: most people share surname, address and phone with relatives.
    - businesses: few duplicates, among chains, shared buildings and columns that agree together.
    - text: one column of citations, in large clusters.
    - giant: a mailing list in which one person has half of the copies, up to 500.
    - misplaced: a mailing list with values typed into the wrong column.
    - places: shops and landmarks with positions, among chains, malls and look-alike neighbours.

    Examples
    --------
    >>> records, truth = generate(rows=10, duplicates=0.3)
    >>> len(records), truth["entity"].n_unique()
    (10, 7)
    """
    shape, rows, duplicates, noise, seed = astuple(call)
    _check(shape, rows, duplicates, noise, seed)
    recipe = _SHAPES[shape]
    rng = Random(f"{shape} {seed}")
    share = recipe.duplicates if duplicates is None else duplicates
    height = max(rows, 1)  # An empty table takes its columns from a row that is then dropped.
    sizes = _cluster_sizes(rng, recipe, height, copies=min(round(share * height), height - 1))
    mistakes = Noise(rng, noise)
    entered = (
        recipe.enter(mistakes, entity, copy > 0) | {"entity": f"e{number}"}
        for number, (size, entity) in enumerate(zip(sizes, recipe.entities(rng), strict=False), 1)
        for copy in range(size)
    )
    chunks = iter(lambda: list(islice(entered, _ROWS_PER_CHUNK)), [])
    table = pl.concat(pl.DataFrame(chunk) for chunk in chunks)
    table = table[rng.sample(range(height), height)].head(rows)
    table = table.select(pl.all().replace("", None)).with_row_index("id", offset=1)
    table = table.with_columns(pl.col("id").cast(pl.String))
    return table.drop("entity"), table.select("id", "entity")


def _cluster_sizes(rng: Random, shape: _Shape, rows: int, *, copies: int) -> list[int]:
    entities = rows - copies
    giant = min(shape.giant, copies // 2)
    owners: list[int] = []
    for _ in range(copies - giant):
        clumps = owners and rng.random() < shape.clumping
        owners.append(rng.choice(owners) if clumps else rng.randrange(entities))
    extra = Counter(owners)
    extra[0] += giant
    return [1 + extra[entity] for entity in range(entities)]


def _check(shape: str, rows: int, duplicates: float | None, noise: float, seed: int) -> None:
    if shape not in SHAPES:
        raise InputError(f"There is no shape {shape!r}. Choose one of: {', '.join(SHAPES)}.")
    if not isinstance(rows, int) or rows < 0:
        raise InputError(f"The number of rows must be a whole number, 0 or more, not {rows!r}.")
    if duplicates is not None and not (isinstance(duplicates, int | float) and 0 <= duplicates < 1):
        raise InputError(
            f"The share of duplicates must be at least 0 and below 1, not {duplicates!r}."
        )
    if not (isinstance(noise, int | float) and 0 <= noise < math.inf):
        raise InputError(f"The noise must be 0 or more (1 is usual), not {noise!r}.")
    if not isinstance(seed, int):
        raise InputError(f"The seed must be a whole number, not {seed!r}.")

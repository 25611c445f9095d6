"""The pairs that the learner studies, weighted to stand for all the pairs of the table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.geo.spatial_neighbours import SpatialNeighbours
from samewise.records import Records

MAX_CANDIDATES = 60_000
RANDOM_PAIRS = 8000


@dataclass(frozen=True)
class Sample:
    """Some or all of the candidates, sorted, followed by random pairs that are not candidates."""

    pairs: Pairs
    candidates: int
    weights: Floats  # How many of the table's pairs each stands for.
    sizes: tuple[int, int]  # As in `Records`, of the whole table.


class Pool(NamedTuple):
    """The candidates of a table, in this process or on a cluster."""

    size: int
    copies: int  # Those that pair a record with itself.
    # All, or about so many, sorted. Neighbours mostly share their lowest-ranked neighbour, so
    # drawing by that keeps duplicates together.
    some: Callable[[int, np.random.Generator], Pairs]
    holds: Callable[[Pairs], Bools]


def sample_of(
    pool: Pool, sizes: tuple[int, int], around: SpatialNeighbours | None, *, link: bool
) -> Sample:
    """`sizes` are as in `Records`."""
    rng, (left, right) = np.random.default_rng(0), sizes
    chosen = pool.some(MAX_CANDIDATES, rng)
    others = random_pairs(sizes, RANDOM_PAIRS, rng, link=link)
    others = others[others.left != others.right].distinct()
    others = others[~pool.holds(others)]

    def wanted(near: Pairs) -> Bools:
        across = ((near.left < left) != (near.right < left)) | (not link)
        return np.asarray(across & ~pool.holds(near))

    # Random pairs are too seldom close to show that most close records are different things.
    near, all_near = around.draw(RANDOM_PAIRS, rng, wanted) if around else (Pairs.join([]), 0)
    rest = (left * right if link else left * (left - 1) // 2) - (pool.size - pool.copies)
    strata = ((chosen, pool.size), (near, all_near), (others, max(rest - all_near, 0)))
    weights = [np.full(len(part), size / max(len(part), 1)) for part, size in strata]
    return Sample(Pairs.join([chosen, near, others]), len(chosen), np.concatenate(weights), sizes)


def draw_sample(records: Records, candidates: Pairs, *, link: bool) -> Sample:
    if not len(candidates):
        return Sample(candidates, 0, np.empty(0), records.sizes)

    def some(most: int, rng: np.random.Generator) -> Pairs:
        if len(candidates) <= most:
            return candidates
        rank = rng.permutation(len(records))
        group = rank.copy()
        np.minimum.at(group, candidates.left, rank[candidates.right])
        np.minimum.at(group, candidates.right, rank[candidates.left])
        luck = rng.random(len(records))[group][candidates.left]
        return candidates[luck <= np.partition(luck, most)[most]]

    copies = int(np.count_nonzero(candidates.left == candidates.right))
    pool = Pool(len(candidates), copies, some, candidates.holds)
    return sample_of(pool, records.sizes, records.geo.neighbours, link=link)


def random_pairs(
    sizes: tuple[int, int], count: int, rng: np.random.Generator, *, link: bool
) -> Pairs:
    """Pairs drawn with replacement; in a link, across the two tables."""
    left = rng.integers(0, sizes[0], count, np.int32)
    return Pairs(left, rng.integers(sizes[0] if link else 0, sum(sizes), count, np.int32))


def thin(
    interest: Floats, most: int, rng: np.random.Generator | None = None
) -> tuple[Ints, Floats]:
    """Draw about `most` cases at most, in proportion to `interest`; give them and their weights."""
    if rng is None and np.count_nonzero(interest) <= most // 4:
        interest = np.sign(interest)  # So few cost little, and each may be one of a kind.
    chance = interest * min(1, most / max(interest.sum(), 1))
    cases = np.flatnonzero((rng or np.random.default_rng(0)).random(len(chance)) < chance)
    return cases, 1 / chance[cases]

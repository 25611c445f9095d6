"""The pairs that the learner studies, weighted to stand for all the pairs of the table."""

from dataclasses import dataclass

import numpy as np

from samewise.candidates import Pairs
from samewise.fields.records import Records
from samewise.runtime.kernels import Array

MOST_CANDIDATES = 60_000
RANDOM_PAIRS = 8000


@dataclass(frozen=True)
class Sample:
    """Some or all of the candidates, sorted, followed by random pairs that are not candidates."""

    pairs: Pairs
    candidates: int
    weights: Array  # How many of the table's pairs each stands for.


def draw_sample(records: Records, candidates: Pairs, *, link: bool) -> Sample:
    rng = np.random.default_rng(0)
    count, right_from = len(records), records.sizes[0]
    chosen = candidates
    if len(candidates) > MOST_CANDIDATES:
        # Neighbours mostly share their lowest-ranked neighbour, so duplicates are drawn together.
        rank = rng.permutation(count)
        group = rank.copy()
        np.minimum.at(group, candidates.left, rank[candidates.right])
        np.minimum.at(group, candidates.right, rank[candidates.left])
        luck = rng.random(count)[group][candidates.left]
        chosen = candidates[luck <= np.partition(luck, MOST_CANDIDATES)[MOST_CANDIDATES]]

    others = random_pairs(records, RANDOM_PAIRS, rng, link=link)
    others = others[others.left != others.right].distinct()
    others = others[~candidates.holds(others)]
    near, all_near = _near_pairs(records, candidates, rng, link=link)
    every = right_from * (count - right_from) if link else count * (count - 1) // 2
    rest = every - np.count_nonzero(candidates.left != candidates.right)
    strata = ((chosen, len(candidates)), (near, all_near), (others, max(rest - all_near, 0)))
    weights = np.concatenate(
        [np.full(len(part), size / max(len(part), 1)) for part, size in strata]
    )
    return Sample(Pairs.join([chosen, near, others]), len(chosen), weights)


def _near_pairs(
    records: Records, candidates: Pairs, rng: np.random.Generator, *, link: bool
) -> tuple[Pairs, float]:
    """Some neighbours that are no candidates, and the number of such pairs in the table.

    Random pairs are too seldom close to show that most close records are different things.
    """
    if records.surroundings is None:
        return Pairs.join([]), 0
    neighbours = records.surroundings.neighbours
    drawn = rng.choice(neighbours.size, min(RANDOM_PAIRS, neighbours.size), replace=False)
    near = Pairs((drawn // neighbours.shape[1]).astype(np.int32), neighbours.ravel()[drawn])
    across = (records.side[near.left] != records.side[near.right]) | (not link)
    near = near[across & (near.right >= 0) & (near.left != near.right) & ~candidates.holds(near)]
    # Most neighbours list each other.
    return near.distinct(), 0.6 * len(near) * neighbours.size / len(drawn)


def random_pairs(records: Records, count: int, rng: np.random.Generator, *, link: bool) -> Pairs:
    """Pairs drawn with replacement; in a link, across the two tables."""
    right_from = records.sizes[0]
    left = rng.integers(0, right_from, count, np.int32)
    return Pairs(left, rng.integers(right_from if link else 0, len(records), count, np.int32))


def thin(interest: Array, most: int, rng: np.random.Generator | None = None) -> tuple[Array, Array]:
    """Draw about `most` cases at most, in proportion to `interest`; give them and their weights."""
    if rng is None and np.count_nonzero(interest) <= most // 4:
        interest = np.sign(interest)  # So few cost little, and each may be one of a kind.
    chance = interest * min(1, most / max(interest.sum(), 1))
    cases = np.flatnonzero((rng or np.random.default_rng(0)).random(len(chance)) < chance)
    return cases, 1 / chance[cases]

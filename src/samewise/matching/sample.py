"""The pairs that the learner studies, weighted to stand for all the pairs of the table."""

from dataclasses import dataclass

import numpy as np

from samewise.candidates import Pairs
from samewise.fields.records import Records
from samewise.runtime.kernels import Array

MOST_CANDIDATES = 80_000
RANDOM_PAIRS = 12_000


@dataclass(frozen=True)
class Sample:
    """Some or all of the candidates, sorted, followed by random pairs that are not candidates."""

    pairs: Pairs
    candidates: int
    weights: Array  # How many of the table's pairs each stands for.


def draw_sample(records: Records, candidates: Pairs, *, link: bool) -> Sample:
    rng = np.random.default_rng(0)
    count, right_from = len(records), int(np.searchsorted(records.side, 1))
    chosen = candidates
    if len(candidates) > MOST_CANDIDATES:
        # Neighbours mostly share their lowest-ranked neighbour, so duplicates are drawn together.
        rank = rng.permutation(count)
        group = rank.copy()
        np.minimum.at(group, candidates.left, rank[candidates.right])
        np.minimum.at(group, candidates.right, rank[candidates.left])
        luck = rng.random(count)[group][candidates.left]
        chosen = candidates[luck <= np.partition(luck, MOST_CANDIDATES)[MOST_CANDIDATES]]

    left = rng.integers(0, right_from, RANDOM_PAIRS, np.int32)
    right = rng.integers(right_from if link else 0, count, RANDOM_PAIRS, np.int32)
    others = Pairs(left, right)[left != right].distinct()
    others = others[~candidates.holds(others)]
    every = right_from * (count - right_from) if link else count * (count - 1) // 2
    rest = every - np.count_nonzero(candidates.left != candidates.right)
    weights = np.repeat(
        [len(candidates) / len(chosen), rest / max(len(others), 1)], [len(chosen), len(others)]
    )
    return Sample(Pairs.join([chosen, others]), len(chosen), weights)

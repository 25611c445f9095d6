"""What a pair HMM has learned, as edits that a person can read."""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Floats
from samewise.similarity.pair_hmm import PairHmm

_STEPS = ((1, 1), (1, 0), (0, 1))  # The characters that a match, deletion and insertion take.


class Edit(NamedTuple):
    """`left` becomes `right`, either of which may be empty. `cost` is minus the log chance."""

    left: str
    right: str
    cost: float


def cheapest_edits(hmm: PairHmm, count: int) -> list[Edit]:
    """The likeliest changes straight after a match. Each stands for its mirror image too."""
    letters = [chr(code) for code in hmm.alphabet]
    match, delete = -np.log(hmm.transitions()[0, :2])
    edits = [Edit(a, b, float(match + _cost(hmm, a, b))) for a, b in combinations(letters, 2)]
    edits += [Edit(a, "", float(delete + _cost(hmm, a, ""))) for a in letters]
    return sorted(edits, key=lambda edit: edit.cost)[:count]


def likeliest_alignment(hmm: PairHmm, left: str, right: str) -> list[Edit]:
    """Viterbi's algorithm. A step's cost includes that of moving to its state."""
    with np.errstate(divide="ignore"):
        moves = -np.log(hmm.transitions())
    emitted = {(a, b): _cost(hmm, a, b) for a, b in product({"", *left}, {"", *right}) if a or b}
    best = np.full((len(left) + 1, len(right) + 1, len(_STEPS)), np.inf)
    best[0, 0, 0] = 0
    for i, j, state in np.ndindex(best.shape):
        from_i, from_j = i - _STEPS[state][0], j - _STEPS[state][1]
        if from_i >= 0 and from_j >= 0:
            arriving = min(best[from_i, from_j] + moves[:, state])
            best[i, j, state] = arriving + emitted[left[from_i:i], right[from_j:j]]
    return _trace_back(best, moves, left, right)


def _trace_back(best: Floats, moves: Floats, left: str, right: str) -> list[Edit]:
    edits = []
    i, j = len(left), len(right)
    state = int(np.argmin(best[i, j] + moves[:, -1]))
    while i or j:
        from_i, from_j = i - _STEPS[state][0], j - _STEPS[state][1]
        before = int(np.argmin(best[from_i, from_j] + moves[:, state]))
        cost = float(best[i, j, state] - best[from_i, from_j, before])
        edits.append(Edit(left[from_i:i], right[from_j:j], cost))
        i, j, state = from_i, from_j, before
    return edits[::-1]


def _cost(hmm: PairHmm, left: str, right: str) -> float:
    """Minus the log chance that a state emits these characters, one of which may be absent."""
    symbols = [hmm.symbols[min(ord(char), len(hmm.symbols) - 1)] for char in left + right]
    rare = symbols.count(len(hmm.alphabet))
    if len(symbols) == 1:
        chance = hmm.gap[symbols[0]]
    elif rare == 2 and left == right:
        chance = hmm.rare_match * hmm.rare_count
    else:
        chance = hmm.substitution[symbols[0], symbols[1]]
        chance *= hmm.rare_count / (hmm.rare_count - 1) if rare == 2 else 1
    return float(-np.log(chance / hmm.rare_count**rare))

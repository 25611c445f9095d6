"""Learned Levenshtein distance (Ristad and Yianilos, 1998): a pair HMM with a single state.

With every gap emission divided out, and s the odds of aligning the cell's two characters,

    F[i, j] = s F[i-1, j-1] + F[i-1, j] + F[i, j-1]

As in `pair_hmm_kernels`, whose terms for arrays hold here too, each cell is worked out in units of
its own F[i-1, j-1], so that no length overflows.
"""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samewise.core.arrays import Floats, Ints
from samewise.core.kernels import kernel
from samewise.similarity.pair_hmm import PairHmm, read_only, spans_of
from samewise.similarity.pair_hmm_kernels import Counts


class MemorylessHmm(PairHmm):
    """Every edit is drawn as `from_match` says, whatever came before; `from_gap` plays no part."""

    def log_odds(self, chars: Ints, offsets: Ints, left: Ints, right: Ints) -> NDArray[np.float32]:
        spans, _ = spans_of(chars, offsets, left, right)
        _, either_gap, end = self.from_match
        stop = 1 / (self.mean_length + 1)
        terms = np.log(self.gap * either_gap / 2 / (self.background * (1 - stop)))
        ups, out = np.empty(spans[:, 3].max(initial=0)), np.empty(len(spans))
        _forward(read_only(chars, np.uint32), spans, self.symbols, self._odds, terms, ups, out)
        return (out + math.log(end / stop**2)).astype(np.float32)

    def transitions(self) -> Floats:
        repeat, either_gap, end = self.from_match
        return np.tile([repeat, either_gap / 2, either_gap / 2, end], (3, 1))

    def _count_expected(self, chars: Ints, spans: Ints, counts: Counts) -> None:
        pairings, gaps, transitions = counts
        height, width = spans[:, 1::2].max(axis=0, initial=0) + 1
        cells = np.empty((height, width, 4))
        _count_edits(chars, spans, self.symbols, self._odds, cells, pairings, gaps)
        transitions[0] = pairings.sum(), gaps.sum(), len(spans)

    @cached_property
    def _odds(self) -> Floats:
        repeat, either_gap, _ = self.from_match
        return self.pairing_odds(repeat / (either_gap / 2) ** 2)


@kernel
def _forward(
    chars: Ints, spans: Ints, symbols: Ints, odds: Floats, terms: Floats, ups: Floats, out: Floats
) -> None:
    """Write log F of the last cell, plus each character's term. `ups` is a float64 a column."""
    beyond, rare = len(symbols) - 1, len(odds) - 1
    for pair in range(len(spans)):
        x, n, y, m = spans[pair, 0], spans[pair, 1], spans[pair, 2], spans[pair, 3]
        log_total = 0.0
        for j in range(m):
            ups[j] = 1.0
        for i in range(n):
            a, left = symbols[min(chars[x + i], beyond)], 1.0
            log_total += terms[a]
            for j in range(m):
                b, up = symbols[min(chars[y + j], beyond)], ups[j]
                total = odds[a, b + (a == rare and chars[x + i] == chars[y + j])] + up + left
                ups[j], left = total / left, total / up
        for j in range(m):
            log_total += math.log(ups[j]) + terms[symbols[min(chars[y + j], beyond)]]
        out[pair] = log_total


@kernel
def _count_edits(
    chars: Ints,
    spans: Ints,
    symbols: Ints,
    odds: Floats,
    cells: Floats,
    pairings: Floats,
    gaps: Floats,
) -> None:
    """Add how often each edit is expected. `cells` is float64 (n + 1, m + 1, 4).

    A cell holds F over the F to its left, the shares of F that arrive by a deletion and by an
    insertion, and the chance that the alignment passes through it.
    """
    beyond, rare = len(symbols) - 1, len(odds) - 1
    for pair in range(len(spans)):
        x, n, y, m = spans[pair, 0] - 1, spans[pair, 1], spans[pair, 2] - 1, spans[pair, 3]
        for i in range(n + 1):
            a, left = symbols[min(chars[x + i], beyond)] if i else 0, 1.0
            for j in range(m + 1):
                ratio, deleted, inserted = 1.0, 1.0 if i else 0.0, 1.0 if j else 0.0
                if i and j:
                    b, up = symbols[min(chars[y + j], beyond)], cells[i - 1, j, 0]
                    total = odds[a, b + (a == rare and chars[x + i] == chars[y + j])] + up + left
                    ratio, deleted, inserted = total / left, up / total, left / total
                    left = total / up
                cells[i, j, 0], cells[i, j, 1], cells[i, j, 2] = ratio, deleted, inserted
                cells[i, j, 3] = 1.0 if i == n and j == m else 0.0
        for i in range(n, -1, -1):
            a = symbols[min(chars[x + i], beyond)] if i else 0
            for j in range(m, -1, -1):
                b, here = symbols[min(chars[y + j], beyond)] if j else 0, cells[i, j, 3]
                deleted, inserted = here * cells[i, j, 1], here * cells[i, j, 2]
                if i:
                    cells[i - 1, j, 3] += deleted
                    gaps[a] += deleted
                if j:
                    cells[i, j - 1, 3] += inserted
                    gaps[b] += inserted
                if i and j:
                    aligned = max(here - deleted - inserted, 0.0)
                    cells[i - 1, j - 1, 3] += aligned
                    pairings[a, b + (a == rare and chars[x + i] == chars[y + j])] += aligned

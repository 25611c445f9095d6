"""Learned edit distance with affine gaps: a pair HMM (Nahm, Bilenko and Mooney, 2002, 2.1.2).

Strings arrive packed: string k is the code points `chars[offsets[k] : offsets[k + 1]]`. A pair is
the string numbers `left[p]` and `right[p]`, which the caller keeps in range.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from samewise.core.arrays import Floats, Ints
from samewise.core.errors import InputError
from samewise.core.threads import batches, parallel_map
from samewise.similarity import pair_hmm_kernels as kernels

_MAX_ALPHABET = 63  # The table of odds then stays in the fastest cache.
_MIN_RARE_COUNT = 16.0
_SAMPLED_STRINGS = 4_000
_PAIRS_PER_TASK = 8_192

# Training reads only the start of a long string, and only as many pairs as fill so many cells.
_TRAINING_LENGTH = 128
_TRAINING_CELLS = 400_000

# The prior, and how many observations each part of it is worth.
_PRIOR_SUBSTITUTION_RATE = 0.08
_PRIOR_GAP_RATE = 0.04
_PRIOR_FROM_GAP = (0.3, 0.6, 0.1)
PSEUDO_COUNTS = {"substitution": 500.0, "gap": 100.0, "from_match": 100.0, "from_gap": 10.0}


class _Weights(NamedTuple):
    """The model in the terms of the kernels' recurrence."""

    symbols: Ints
    odds: Floats
    stay: float
    finish: float
    character_terms: Floats
    constant: float


@dataclass(frozen=True, kw_only=True, eq=False)
class PairHmm:
    """How two spellings of one value come about: by matches, insertions and deletions.

    An alignment starts in the match state. Insertion and deletion mirror each other, and neither
    leads straight to the other. Emissions are indexed by place in `alphabet`, with one last place
    for all other characters, which count as `rare_count` equally likely ones.
    """

    alphabet: Ints  # Code points, ascending.
    rare_count: float
    mean_length: float  # Of unrelated strings, whose lengths are geometric...
    background: Floats  # ...and whose characters are drawn from this.
    substitution: Floats  # Symmetric. Its last entry is for two different rare characters.
    rare_match: float  # Two equal rare characters. Sums to 1 with `substitution`.
    gap: Floats
    from_match: Floats  # To a match, to a gap (half on each side), to the end.
    from_gap: Floats  # To a match, to more of the same gap, to the end.

    @classmethod
    def fit(
        cls, chars: Ints, offsets: Ints, left: Ints, right: Ints, *, iterations: int = 5
    ) -> Self:
        """Learn from pairs known to match. With no pairs or no iterations, return the prior.

        The cost is bounded: long strings are clipped, and many pairs are thinned evenly.
        """
        model = prior = cls._prior(chars, offsets)
        spans, _ = spans_of(chars, offsets, left, right)
        spans[:, 1::2] = np.minimum(spans[:, 1::2], _TRAINING_LENGTH)
        cells = int(np.prod(spans[:, 1::2] + 1, axis=1).sum())
        spans = spans[:: cells // _TRAINING_CELLS + 1].copy()
        for _ in range(iterations):
            model = model._reestimate(chars, spans, prior, smoothing=1.0)
        return model

    def log_odds(self, chars: Ints, offsets: Ints, left: Ints, right: Ints) -> NDArray[np.float32]:
        """Return the natural log of how much likelier each pair is as a match than as unrelated.

        A pair costs the product of its lengths. Its result is the same to the bit whatever the
        other pairs, the number of threads, and which string is on the left.
        """
        chars, offsets = read_only(chars, np.uint32), read_only(offsets, np.int64)
        weights = self._weights._replace(odds=self._weights.odds.astype(np.float32).ravel())
        out = np.empty(len(left), np.float32)

        def score(part: slice) -> None:
            spans, sizes = spans_of(chars, offsets, left[part], right[part])
            scratch = kernels.scratch(int(spans[:, 3].max(initial=0)))
            order = np.argsort(sizes, kind="stable")
            kernels.forward(chars, spans, order, *weights, scratch, out[part])

        parallel_map(score, batches(len(left), _PAIRS_PER_TASK))
        return out

    @cached_property
    def symbols(self) -> Ints:
        """Each code point's place in the emissions. The last entry stands for all later ones."""
        symbols = np.full(int(self.alphabet.max(initial=0)) + 2, len(self.alphabet), np.uint8)
        symbols[self.alphabet] = np.arange(len(self.alphabet))
        return symbols

    def transitions(self) -> Floats:
        """The chances from a match, a deletion and an insertion to each of those, or to the end."""
        (repeat, either_gap, end_match), (close, extend, end_gap) = self.from_match, self.from_gap
        return np.array([
            [repeat, either_gap / 2, either_gap / 2, end_match],
            [close, extend, 0, end_gap],
            [close, 0, extend, end_gap],
        ])  # fmt: skip

    def pairing_odds(self, scale: float) -> Floats:
        """`scale` times the odds of emitting two characters together against each in a gap.

        An extra last column is for two equal rare characters.
        """
        odds = scale * self.substitution / np.outer(self.gap, self.gap)
        odds = np.column_stack([odds, odds[:, -1]])
        odds[-1, -2] *= self.rare_count / (self.rare_count - 1)
        odds[-1, -1] = scale * self.rare_match * self.rare_count / self.gap[-1] ** 2
        return odds

    def to_dict(self) -> dict[str, Any]:
        """Return the parameters as numbers and lists, ready for JSON."""
        return {part.name: np.asarray(getattr(self, part.name)).tolist() for part in fields(self)}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """Rebuild what `to_dict` gave. Anything that is not a sound model raises `InputError`."""
        alphabet = _numbers(saved, "alphabet")
        _require(alphabet.ndim == 1 and len(alphabet) <= _MAX_ALPHABET, "alphabet")
        _require(np.all((alphabet >= 0) & (alphabet <= 0x10FFFF) & (alphabet % 1 == 0)), "alphabet")
        _require(np.all(np.diff(alphabet) > 0), "alphabet")
        size = len(alphabet) + 1

        def read(name: str, *shape: int, low: float = 1e-30, high: float = 1.0) -> Floats:
            values = _numbers(saved, name)
            _require(values.shape == shape and np.all((low <= values) & (values <= high)), name)
            return values

        model = cls(
            alphabet=alphabet.astype(np.uint32),
            rare_count=float(read("rare_count", low=2, high=0x110000)),
            mean_length=float(read("mean_length", low=1, high=1e9)),
            background=read("background", size),
            substitution=read("substitution", size, size),
            rare_match=float(read("rare_match")),
            gap=read("gap", size),
            from_match=read("from_match", 3),
            from_gap=read("from_gap", 3),
        )
        for name in ("background", "gap", "from_match", "from_gap"):
            _require(np.isclose(getattr(model, name).sum(), 1), name)
        _require(np.isclose(model.substitution.sum() + model.rare_match, 1), "substitution")
        _require(np.array_equal(model.substitution, model.substitution.T), "substitution")
        weights = model._weights
        factors = np.append(weights.odds, [weights.stay, weights.finish, 1])
        _require(factors.max() < 1e30 * factors.min(), "range of odds")  # The kernel is float32.
        return model

    @classmethod
    def _prior(cls, chars: Ints, offsets: Ints) -> Self:
        """Assume that typing errors are uncommon, and blind to which characters they strike."""
        strings = len(offsets) - 1
        sample = np.arange(0, strings, strings // _SAMPLED_STRINGS + 1)
        lengths = np.minimum(offsets[sample + 1] - offsets[sample], _TRAINING_LENGTH)
        shifts = np.repeat(offsets[sample] - (lengths.cumsum() - lengths), lengths)
        seen, counts = np.unique(chars[shifts + np.arange(len(shifts))], return_counts=True)
        ranked = np.argsort(-counts, kind="stable")
        common, rare = np.sort(ranked[:_MAX_ALPHABET]), counts[ranked[_MAX_ALPHABET:]]
        # As many equally likely characters as would coincide as often as the rare ones do.
        rare_count = max(float(rare.sum() ** 2 / max((rare**2).sum(), 1)), _MIN_RARE_COUNT)
        background = np.append(counts[common], rare.sum()) + 1.0
        background /= background.sum()

        substitution = _PRIOR_SUBSTITUTION_RATE * np.outer(background, background)
        copied = (1 - _PRIOR_SUBSTITUTION_RATE) * background
        substitution += np.diag(np.append(copied[:-1], 0))
        mean_length = max(float(lengths.sum() / max(len(lengths), 1)), 1.0)
        end = 1 / (mean_length + 1)
        return cls(
            alphabet=seen[common].astype(np.uint32),
            rare_count=rare_count,
            mean_length=mean_length,
            background=background,
            substitution=substitution,
            rare_match=float(copied[-1]),
            gap=background,
            from_match=np.array([1 - _PRIOR_GAP_RATE - end, _PRIOR_GAP_RATE, end]),
            from_gap=np.array(_PRIOR_FROM_GAP),
        )

    def _reestimate(self, chars: Ints, spans: Ints, prior: Self, *, smoothing: float) -> Self:
        """Take one step of Baum-Welch, with `smoothing` times `PSEUDO_COUNTS` drawn from `prior`.

        The step never lowers the log likelihood of the pairs plus that of the pseudo-counts.
        """
        pairings, gap = np.zeros_like(self._weights.odds), np.zeros_like(self.gap)
        transitions = np.zeros((2, 3))
        self._count_expected(read_only(chars, np.uint32), spans, (pairings, gap, transitions))
        substitution, rare_match = pairings[:, :-1], pairings[-1, -1]

        def estimate(name: str, counts: Floats, expected: Floats) -> Floats:
            smoothed = counts + smoothing * PSEUDO_COUNTS[name] * expected
            return np.asarray(smoothed / smoothed.sum())

        aligned = estimate(
            "substitution",
            np.append((substitution + substitution.T) / 2, rare_match),
            np.append(prior.substitution, prior.rare_match),
        )
        return replace(
            self,
            substitution=aligned[:-1].reshape(substitution.shape),
            rare_match=float(aligned[-1]),
            gap=estimate("gap", gap, prior.gap),
            from_match=estimate("from_match", transitions[0], prior.from_match),
            from_gap=estimate("from_gap", transitions[1], prior.from_gap),
        )

    def _count_expected(self, chars: Ints, spans: Ints, counts: kernels.Counts) -> None:
        """Add the expected pairings, gap emissions and transitions to `counts`."""
        height, width = spans[:, 1::2].max(axis=0, initial=0) + 1
        symbols, odds, stay, finish, *_ = self._weights
        cells, rows = np.empty((height, width, 3)), np.empty((2, width))
        kernels.count_expected(chars, spans, symbols, odds, stay, finish, cells, rows, counts)

    @cached_property
    def _weights(self) -> _Weights:
        repeat, either_gap, end_match = self.from_match.tolist()
        close, extend, end_gap = self.from_gap.tolist()
        opening = either_gap / 2 / extend
        stop = 1 / (self.mean_length + 1)
        return _Weights(
            symbols=self.symbols,
            odds=self.pairing_odds(opening * close / extend**2),
            stay=repeat / (opening * close),
            finish=end_match / (opening * end_gap),
            character_terms=np.log(self.gap * extend / (self.background * (1 - stop))),
            constant=math.log(opening * end_gap / stop**2),
        )


def read_only(values: Ints, dtype: DTypeLike) -> Ints:
    """Give a kernel one type of array whatever the caller has, so that it compiles once."""
    view = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


def spans_of(chars: Ints, offsets: Ints, left: Ints, right: Ints) -> tuple[Ints, Ints]:
    spans, sizes = np.empty((len(left), 4), np.int64), np.empty(len(left), np.uint16)
    strings = read_only(chars, np.uint32), read_only(offsets, np.int64)
    kernels.orient(*strings, read_only(left, np.int32), read_only(right, np.int32), spans, sizes)
    return spans, sizes


def _numbers(saved: Mapping[str, Any], name: str) -> Floats:
    try:
        values = np.array(saved[name], np.float64)
    except (KeyError, TypeError, ValueError, OverflowError):
        values = np.array(np.nan)
    _require(np.isfinite(values).all(), name)
    return values


def _require(sound: bool | np.bool_, name: str) -> None:
    if not sound:
        raise InputError(
            f"The model's learned edit distance has a missing or damaged {name}. "
            "Save the model again."
        )

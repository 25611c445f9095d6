"""Edit distance in which a run of missing characters costs less than as many separate ones."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.core.errors import InputError
from samewise.core.kernels import kernel
from samewise.similarity.measure import Measure, TextPairs


@dataclass(frozen=True, kw_only=True)
class AffineGaps(Measure):
    """1 less the cheapest edit's cost, over the most that strings of that length could cost.

    A gap's first character costs `opening` and each later one `extension`.

    >>> AffineGaps().distance(["salt", "salt"], ["silt", "saltier"]).tolist()
    [3.0, 5.0]
    >>> AffineGaps().similarity(["salt"], ["silt"]).tolist()
    [0.75]
    """

    name = "affine_gaps"

    substitution: float = 3.0
    opening: float = 3.0
    extension: float = 1.0

    def __post_init__(self) -> None:
        if not (0 < self.substitution < math.inf and 0 < self.extension <= self.opening < math.inf):
            raise InputError(
                f"The costs must be above 0, and extension at most opening, unlike in {self}."
            )

    def distance(self, left: Iterable[str], right: Iterable[str]) -> Floats:
        """Return the cost of each pair's cheapest edit."""
        return self._costs(TextPairs.of(left, right))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"costs": asdict(self)}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        return cls(**saved["costs"])

    def _compare_unequal(self, pairs: TextPairs) -> Floats:
        lengths = pairs.lengths()
        longer = np.maximum(lengths[pairs.left], lengths[pairs.right])
        return np.asarray(1 - self._costs(pairs) / (longer * max(self.substitution, self.opening)))

    def _costs(self, pairs: TextPairs) -> Floats:
        rows = np.empty((2, pairs.lengths().max(initial=0) + 1))
        out = np.empty(len(pairs.left))
        costs = float(self.substitution), float(self.opening), float(self.extension)
        _cheapest(*pairs.packed(), pairs.left, pairs.right, costs, rows, out)
        return out


@kernel
def _cheapest(
    chars: Ints,
    offsets: Ints,
    left: Ints,
    right: Ints,
    costs: tuple[float, float, float],
    rows: Floats,
    out: Floats,
) -> None:
    """Gotoh's algorithm (1982). `rows` is float64 (2, the greatest length + 1).

    A column's best cost is in `rows[0]`, and its best that ends in a deletion in `rows[1]`.
    """
    substitution, opening, extension = costs
    for pair in range(len(left)):
        x = chars[offsets[left[pair]] : offsets[left[pair] + 1]]
        y = chars[offsets[right[pair]] : offsets[right[pair] + 1]]
        for j in range(len(y) + 1):
            rows[0, j], rows[1, j] = opening + (j - 1) * extension if j else 0.0, np.inf
        for i in range(len(x)):
            diagonal, best, insert = rows[0, 0], opening + i * extension, np.inf
            rows[0, 0] = best
            for j in range(len(y)):
                above = rows[0, j + 1]
                delete = min(above + opening, rows[1, j + 1] + extension)
                insert = min(best + opening, insert + extension)
                best = min(diagonal + substitution * (x[i] != y[j]), delete, insert)
                diagonal, rows[0, j + 1], rows[1, j + 1] = above, best, delete
        out[pair] = rows[0, len(y)]

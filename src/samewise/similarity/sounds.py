"""An edit distance between romanised names, in which vowels and like sounds cost little."""

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.core.kernels import kernel
from samewise.core.text.packed import Packed

_LETTERS = 128  # Any later character stands for the last of these.
_WEAK = {"aeiou": 0.3, "h": 0.4, " ": 0.0, "0123456789": 2.0}  # What leaving one out costs.
_ALIKE = {
    "aeiou": 0.3,
    "ei": 0.1,
    "ou": 0.1,
    **dict.fromkeys(("bp", "fv", "dt", "gk", "gj", "sz"), 0.25),
    **dict.fromkeys(("uv", "ij", "cjz", "cs", "ck", "ghk", "bv", "fp", "lr", "mn"), 0.5),
}


def costs() -> tuple[Floats, Floats]:
    """Of leaving out each character, and of putting each for another."""
    gap = np.ones(_LETTERS)
    for letters, cost in _WEAK.items():
        gap[list(letters.encode())] = cost
    swap = gap[:, None] + gap
    for letters, cost in _ALIKE.items():
        among = np.ix_(*[list(letters.encode())] * 2)
        swap[among] = np.minimum(swap[among], cost)
    np.fill_diagonal(swap, 0)
    return gap, swap


_GAP, _SWAP = costs()


def sound_alike(strings: Packed, left: Ints, right: Ints) -> Floats:
    """Give (2, pairs), from 0 to 1: how alike two strings are, and one to the other's best part."""
    found = np.zeros((2, len(left)))
    rows = np.zeros((2, int(np.diff(strings.offsets).max(initial=0)) + 1))
    chars = np.minimum(strings.chars, _LETTERS - 1)
    _align(chars, strings.offsets, left, right, _GAP, _SWAP, rows, found)
    return found


@kernel
def _align(
    chars: Ints,
    offsets: Ints,
    left: Ints,
    right: Ints,
    gap: Floats,
    swap: Floats,
    rows: Floats,
    out: Floats,
) -> None:
    for pair in range(len(left)):
        a = chars[offsets[left[pair]] : offsets[left[pair] + 1]]
        b = chars[offsets[right[pair]] : offsets[right[pair] + 1]]
        size_a = size_b = 1e-9
        for letter in a:
            size_a += gap[letter]
        for letter in b:
            size_b += gap[letter]
        if size_a > size_b:
            a, b, size_a, size_b = b, a, size_b, size_a
        for part in range(2):
            row = rows[part]
            row[0] = 0
            for j in range(len(b)):  # A part starts and ends with a word.
                row[j + 1] = 0 if part and b[j] == 32 else row[j] + gap[b[j]]
            for letter in a:
                corner = row[0]
                row[0] += gap[letter]
                for j in range(len(b)):
                    best = min(
                        corner + swap[letter, b[j]], row[j + 1] + gap[letter], row[j] + gap[b[j]]
                    )
                    corner, row[j + 1] = row[j + 1], best
            cost = row[len(b)]
            for j in range(len(b) * part):
                cost = min(cost, row[j]) if b[j] == 32 else cost
            out[part, pair] = max(0.0, 1 - cost / (2 * size_a if part else size_a + size_b))

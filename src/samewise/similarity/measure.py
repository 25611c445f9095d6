"""What every measure of strings offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from samewise.core.arrays import Floats, Ints, Strings, offsets_of
from samewise.core.errors import InputError
from samewise.core.text.packed import Packed


class TextPairs(NamedTuple):
    """Pair `p` is `texts[left[p]]` and `texts[right[p]]`, so that each text is prepared once."""

    texts: Strings  # Python strings.
    left: Ints
    right: Ints

    @classmethod
    def of(cls, left: Iterable[str], right: Iterable[str], others: Iterable[str] = ()) -> Self:
        """Number the distinct strings, which include `others`, though those are in no pair."""
        left, right, others = _strings(left), _strings(right), _strings(others)
        if len(left) != len(right):
            raise InputError(
                f"There are {len(left):,} strings on the left and {len(right):,} on the right. "
                "Give one of each for every pair."
            )
        places = {text: at for at, text in enumerate(dict.fromkeys(others + left + right))}
        sides = (np.array([places[text] for text in side], np.int32) for side in (left, right))
        return cls(np.array(list(places), object), *sides)

    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.texts), np.int64, len(self.texts))

    def packed(self) -> Packed:
        encoded = "".join(self.texts).encode("utf-32-le", "surrogatepass")
        return Packed(np.frombuffer(encoded, np.uint32), offsets_of(self.lengths()))


class Measure(ABC):
    """A measure never changes: `fit` returns a new one."""

    name: ClassVar[str]  # In a model file.

    def similarity(self, left: Iterable[str], right: Iterable[str]) -> Floats:
        """Score each string of `left` against the one at the same place in `right`.

        Scores run from 0 to 1, are 1 for equal strings, and do not depend on which is on the left.
        """
        return self.compare(TextPairs.of(left, right))

    def fit(self, left: Iterable[str], right: Iterable[str], *, corpus: Iterable[str] = ()) -> Self:
        """Return the measure learned from pairs known to match; a fixed one returns itself.

        `corpus` holds more strings of the same kind, which show what is common and what is rare.
        """
        return self.learn(TextPairs.of(left, right, corpus))

    def compare(self, pairs: TextPairs) -> Floats:
        """`similarity`, for strings that are already numbered."""
        scores = np.ones(len(pairs.left))
        unequal = pairs.left != pairs.right
        if unequal.any():
            rest = TextPairs(pairs.texts, pairs.left[unequal], pairs.right[unequal])
            scores[unequal] = np.clip(self._compare_unequal(rest), 0, 1)
        return scores

    def learn(self, matches: TextPairs) -> Self:
        """`fit`, for strings that are already numbered."""
        return self

    def to_dict(self) -> dict[str, Any]:
        """Return the measure as text, numbers and lists, ready for JSON."""
        return {"name": self.name}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        return cls()

    @abstractmethod
    def _compare_unequal(self, pairs: TextPairs) -> Floats:
        """Score one pair or more, none of which has equal strings."""

    def _unfitted(self) -> InputError:
        kind = type(self).__name__
        return InputError(
            f"This {kind} has learned nothing. Use the one that `{kind}().fit(...)` returns."
        )


def _strings(values: Iterable[str]) -> list[str]:
    if isinstance(values, str):
        raise InputError(f"A measure takes lists of strings: write [{values!r}] for one.")
    strings = list(values)
    for value in strings:
        if not isinstance(value, str):
            raise InputError(
                f"A measure compares strings, not {value!r}. Leave out missing values."
            )
    return strings

"""What the records themselves show about their fields, before any pair is compared."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, sorted_once
from samewise.records import Records, which

_RECORDS_READ = 200
_TITLE_WORDS = 4
_NAMES_IN_A_TOWN = 5


@dataclass(frozen=True, kw_only=True)
class FieldProfile:
    """Arrays indexed by field."""

    names: Bools  # The field is what the thing is called.
    defining: Bools  # It says which thing this is: a name, an address, a birth date.
    words: Floats  # The mean number of words in its values.
    numbered: Floats  # The share of its values that hold a digit.
    filled: Floats  # The share of records that have it.
    overlapping: Bools  # (fields, fields): one repeats the other, as a full name does a surname.
    people: bool  # The records are of people, who move house and have no variants or branches.

    @property
    def context(self) -> Bools:
        """The field is no name, and repeats none."""
        return np.asarray(~self.overlapping[self.names].any(axis=0))

    @property
    def name(self) -> int | None:
        """The fullest of the names, if the others only repeat it."""
        one = self.names.any() and self.overlapping[np.ix_(self.names, self.names)].all()
        return int(np.argmax(self.names * (1 + self.words))) if one else None

    @property
    def wordy(self) -> Bools:
        """The field's values are so long that copies seldom have just the same words."""
        return self.words >= _TITLE_WORDS


def profile_fields(records: Records, *, people: bool) -> FieldProfile:
    columns = _read(records)
    overlapping = np.eye(len(columns), dtype=bool)
    sets = [list(map(set, column)) for column in columns]
    # Sharing a word with another field of its own record is rare, and rules out most of the work.
    placed = [{(at, w) for at, words in enumerate(column) for w in words} for column in columns]
    for f, g in combinations(range(len(columns)), 2):
        if placed[f].isdisjoint(placed[g]):
            continue
        couples = zip(sets[f], sets[g], strict=True)
        shares = [len(a & b) / min(len(a), len(b)) for a, b in couples if a and b]
        overlapping[f, g] = overlapping[g, f] = len(shares) >= 3 and sum(shares) > 0.6 * len(shares)
    filled = np.array([sum(map(bool, column)) for column in columns])
    digits = records.words.has_digit
    numbered = np.array([sum(digits[words].any() for words in column) for column in columns])
    defining = [
        own.defining and not _of_towns(records, at) for at, own in enumerate(records.fields)
    ]
    return FieldProfile(
        names=np.array([field.type.names for field in records.fields]),
        defining=np.array(defining),
        words=np.array([sum(map(len, column)) for column in columns]) / np.maximum(filled, 1),
        numbered=numbered / np.maximum(filled, 1),
        filled=(_some(records) >= 0).mean(axis=0),
        overlapping=overlapping,
        people=people,
    )


def _of_towns(records: Records, at: int) -> bool:
    """Whether a field is a position, and so many names share each that it must be their town's."""
    names = which(records.fields, lambda kind: kind.names)
    if not (records.fields[at].type.spatial and names.any()):
        return False
    codes = records.codes[records.codes[:, at] >= 0]
    places = sorted_once(codes[:, at].astype(np.int64) << 32 | codes[:, names.argmax()] + 1) >> 32
    return bool(len(places) and np.median(np.bincount(places)[places]) >= _NAMES_IN_A_TOWN)


def _read(records: Records) -> list[list[list[int]]]:
    """For each field, the words of its value in each of a few hundred records."""
    starts, ids = records.words.starts, records.words.ids
    return [
        [ids[starts[v] : starts[v + 1]].tolist() if v >= 0 else [] for v in c]
        for c in _some(records).T.tolist()
    ]


def _some(records: Records) -> Ints:
    return np.asarray(
        records.codes[np.random.default_rng(0).permutation(len(records))[:_RECORDS_READ]]
    )

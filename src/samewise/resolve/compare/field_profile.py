"""What the records themselves show about their fields, before any pair is compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.records import Field, Records, may_be_places

_RECORDS_READ = 200
_TITLE_WORDS = 4


@dataclass(frozen=True, kw_only=True)
class FieldProfile:
    """Arrays indexed by field."""

    names: Bools  # The field is what the thing is called.
    defining: Bools  # It says which thing this is: a name, an address, a birth date.
    words: Floats  # The mean number of words in its values.
    filled: Floats  # The share of records that have it.
    overlapping: Bools  # (fields, fields): one repeats the other, as a full name does a surname.
    people: bool  # The records are of people, who move house and have no variants or branches.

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
    return FieldProfile(
        names=np.array([field.type.names for field in records.fields]),
        defining=np.array([field.defining for field in records.fields]),
        words=np.array([sum(map(len, column)) for column in columns]) / np.maximum(filled, 1),
        filled=(_some(records) >= 0).mean(axis=0),
        overlapping=overlapping,
        people=people,
    )


def has_variants(fields: Sequence[Field], *, people: bool) -> bool:
    """Whether the things come in near copies, as products do. People and places do not."""
    return not people and not may_be_places(fields)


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

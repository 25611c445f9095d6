"""The raw measurements of pairs of records, field by field."""

from dataclasses import dataclass, fields

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from samewise.candidates import Pairs
from samewise.fields.field import WORDY, Kind
from samewise.fields.records import Records
from samewise.matching.places import OF_PLACE, compare_places, credit_respelling
from samewise.runtime.kernels import Array
from samewise.runtime.threads import batches, parallel_map
from samewise.similarity.ordered import date_slips, nearness
from samewise.similarity.word_overlap import AS_CODE, EXACTLY, LOOSELY, Overlap, word_overlap

BATCH = 8192

_SEARCH = dict.fromkeys((*WORDY, Kind.EMAIL, Kind.URL), LOOSELY) | {
    Kind.CODE: AS_CODE,
    Kind.PHONE: AS_CODE,
    Kind.LONG_TEXT: EXACTLY,
    Kind.DATE: EXACTLY,
    Kind.NUMBER: EXACTLY,
    Kind.POSITION: EXACTLY,
}


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Arrays of shape (fields, pairs), which are 0 where a value that they need is blank.

    Rarities are in nats. A word counts as found if the other record has it in any column, so that
    swapped names and values in the wrong column still agree.
    """

    both: Array  # Both records have the field,
    equal: Array  # and have the same value,
    rarity: Array  # which is this rare.
    edits: Array  # Insertions, deletions, substitutions and swaps between the values; or metres.
    spelling: Array  # 1 less the edits a character.
    found_most: Array  # The share, by rarity, of one value's words that are found: the greater
    found_least: Array  # and the lesser of the two directions.
    shared: Array  # The summed rarity of the words found.
    conflict: Array  # Each value has a word at least this rare that the other lacks,
    extra: Array  # and one of them has a word this rare.
    number_conflict: Array  # As `conflict`, for words with a digit.
    shared_number: Array  # The rarest word with a digit that is found.
    elsewhere: Array  # Where one record alone has the field, the share found in the other.
    nearness: Array  # For numbers, dates and positions, how rare it is to be so close.
    place: Array  # As `compare_places` gives it.
    whole: Array  # (6, pairs): like measures of all the fields together.

    def __len__(self) -> int:
        return int(self.whole.shape[1])


def compare(records: Records, pairs: Pairs) -> Comparison:
    parts = parallel_map(lambda part: _compare(records, pairs[part]), batches(len(pairs), BATCH))
    if len(parts) == 1:
        return parts[0]
    names = [field.name for field in fields(Comparison)]
    return Comparison(**{n: np.hstack([getattr(part, n) for part in parts]) for n in names})


def _compare(records: Records, pairs: Pairs) -> Comparison:
    kinds = [field.kind for field in records.fields]
    search = np.array([_SEARCH[kind] for kind in kinds], np.int8)
    overlap = word_overlap(
        records.codes, records.words, search, pairs.left, pairs.right, records.discount
    )
    place = compare_places(records, pairs)
    if records.sites:
        respelt = place[list(OF_PLACE).index("respelt")] > 0
        credit_respelling(overlap[:, :, records.sites.name_field], respelt)
    left, right = (records.codes.take(side, axis=0).T.copy() for side in (pairs.left, pairs.right))
    both = (left >= 0) & (right >= 0)
    equal = both & (left == right)

    edits, spelling, near, rarity = np.zeros((4, *both.shape), np.float32)
    spelling[equal] = 1
    rarity[equal] = records.rarity[left[equal]]
    for field, kind in enumerate(kinds):
        unequal = np.flatnonzero(both[field] & ~equal[field])
        a, b = left[field, unequal], right[field, unequal]
        if kind not in (Kind.LONG_TEXT, Kind.POSITION) and len(unequal):
            distance = cpdist(
                records.texts[a], records.texts[b], scorer=OSA.distance, dtype=np.int32
            )
            if kind is Kind.DATE:
                distance = np.where(date_slips(records.numbers[a], records.numbers[b]), 1, distance)
            edits[field, unequal] = distance
            longest = np.maximum(records.lengths[a], records.lengths[b])
            spelling[field, unequal] = 1 - distance / longest
        if kind in (Kind.NUMBER, Kind.DATE):
            at = np.flatnonzero(both[field])
            near[field, at] = nearness(records.spans, left[field, at], right[field, at])

        if kind is Kind.POSITION:
            at = np.flatnonzero(both[field])
            edits[field, at], near[field, at] = _apart(records, pairs[at])
            equal[field] = rarity[field] = spelling[field] = 0

    found = overlap[Overlap.FOUND] / np.maximum(overlap[Overlap.TOTAL], 1e-6)
    most = found.max(axis=0)
    return Comparison(
        both=both,
        equal=equal,
        rarity=rarity,
        edits=edits,
        spelling=spelling,
        found_most=most * both,
        found_least=found.min(axis=0),
        shared=overlap[Overlap.FOUND].min(axis=0),
        conflict=overlap[Overlap.RAREST_LOST].min(axis=0),
        extra=overlap[Overlap.RAREST_LOST].max(axis=0) * both,
        number_conflict=overlap[Overlap.RAREST_LOST_NUMBER].min(axis=0),
        shared_number=overlap[Overlap.RAREST_FOUND_NUMBER].max(axis=0),
        elsewhere=most * ~both,
        nearness=near,
        place=place,
        whole=_whole(overlap, [kind is not Kind.LONG_TEXT for kind in kinds], records.most_rarity),
    )


def _apart(records: Records, pairs: Pairs) -> tuple[Array, Array]:
    """The metres that the positions' slack does not explain, and how rare it is to be so close."""
    around = records.surroundings
    assert around is not None
    metres = around.metres(pairs.left, pairs.right)
    slack = around.slack_between(pairs.left, pairs.right)
    within = np.maximum(metres, slack)
    closer = (around.log_count(pairs.left, within) + around.log_count(pairs.right, within)) / 2
    return np.maximum(metres - slack, 0), np.maximum(records.most_rarity - closer, 0)


def _whole(overlap: Array, short: list[bool], most_rarity: float) -> Array:
    if not all(short):
        overlap = overlap[:, :, short]
    total, found = overlap[Overlap.TOTAL].sum(axis=1), overlap[Overlap.FOUND].sum(axis=1)
    share = found / np.maximum(total, 1e-6)
    rarest = overlap[Overlap.RAREST_LOST :].max(axis=2, initial=0).min(axis=1) / most_rarity
    return np.vstack([share.max(axis=0), share.min(axis=0), np.log1p(found.min(axis=0)), rarest])

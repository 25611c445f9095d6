"""Measure pairs of records field by field, and sort the results into levels."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Pairs
from samewise.core.threads import batches, parallel_map
from samewise.geo.comparison import OF_PLACE, compare_places, credit_respelling, name_tests
from samewise.kinds.measurements import Batch, Level, Measurements
from samewise.records import Field, Records, which
from samewise.similarity.word_overlap import Overlap, word_overlap

BATCH = 8192
_MEASUREMENTS = [field.name for field in fields(Measurements)]


@dataclass(frozen=True, kw_only=True)
class Comparison(Measurements):
    """The measurements are by field and pair."""

    place: Floats  # As `compare_places` gives it.
    whole: Floats  # (6, pairs): like measures of all the fields together.
    clashes: Bools  # The two values cannot both be one thing's,
    vouches: Bools  # or agree so tellingly that a clash elsewhere may be a mistake.
    conflicts: Bools  # The clashes of the pairs in which those outweigh the rest.

    @cached_property
    def of_place(self) -> dict[str, Floats]:
        return dict(zip(OF_PLACE, self.place, strict=False))

    def of_field(self, at: int) -> Measurements:
        return Measurements(**{name: getattr(self, name)[at] for name in _MEASUREMENTS})


def compare(records: Records, pairs: Pairs, *, conflicts: bool = True) -> Comparison:
    """Without `conflicts`, none is looked for."""
    parts = parallel_map(
        lambda part: _compare(records, pairs[part], conflicts), batches(len(pairs), BATCH)
    )
    if len(parts) == 1:
        return parts[0]
    names = [field.name for field in fields(Comparison)]
    return Comparison(**{n: np.hstack([getattr(part, n) for part in parts]) for n in names})


def can_conflict(fields: Sequence[Field]) -> Bools:
    return which(fields, lambda kind: kind.comparator.can_conflict)


def grade(records: Records, compared: Comparison) -> Ints:
    """Give the level of each (field, pair)."""
    levels, places = np.full(compared.both.shape, Level.DIFFERENT, np.int8), records.geo.places
    for at, field in enumerate(records.fields):
        found = compared.of_field(at)
        tests = [(~found.both, Level.BLANK), (found.equal, Level.EQUAL)]
        if places and at == places.name_field:
            part, different = name_tests(compared.of_place)
            tests[1:] = [(part, Level.VARIANT), tests[1], (different, Level.DIFFERENT)]
        for passed, level in reversed(tests + field.type.comparator.tests(found, records.max_idf)):
            np.putmask(levels[at], passed, level)
    return levels


def _compare(records: Records, pairs: Pairs, conflicts: bool) -> Comparison:
    geo, words, types = records.geo, records.words, [field.type for field in records.fields]
    search = np.array([kind.comparator.search for kind in types], np.int8)
    overlap = word_overlap(records.codes, words, search, pairs.left, pairs.right, geo.discount)
    place = compare_places(geo, words, records.idf, records.max_idf, pairs)
    if geo.places:
        respelt = place[list(OF_PLACE).index("respelt")] > 0
        credit_respelling(overlap[:, :, geo.places.name_field], respelt)
    left, right = (records.codes.take(side, axis=0).T.copy() for side in (pairs.left, pairs.right))
    both = (left >= 0) & (right >= 0)
    equal = both & (left == right)
    edits, spelling, near, idf = np.zeros((4, *both.shape), np.float32)
    clashes, vouches, other_quantity, other_name = np.zeros((4, *both.shape), bool)
    for at, kind in enumerate(types):
        own = both[at], equal[at], edits[at], spelling[at], near[at], overlap[:, :, at]
        batch = Batch(records, at, pairs, Pairs(left[at], right[at]), *own)
        kind.comparator.measure(batch)
        other_quantity[at] = kind.comparator.other_quantity(batch)
        other_name[at] = kind.comparator.other_name(batch)
        if conflicts and kind.comparator.can_conflict and both[at].any():
            clashes[at], vouches[at] = (
                kind.comparator.conflicts(batch),
                kind.comparator.vouches(batch),
            )
    spelling[equal], idf[equal] = 1, records.idf[left[equal]]

    found = overlap[Overlap.FOUND] / np.maximum(overlap[Overlap.TOTAL], 1e-6)
    most = found.max(axis=0)
    return Comparison(
        both=both,
        equal=equal,
        idf=idf,
        edits=edits,
        spelling=spelling,
        found_most=most * both,
        found_least=found.min(axis=0),
        shared=overlap[Overlap.FOUND].min(axis=0),
        conflict=overlap[Overlap.RAREST_LOST].min(axis=0),
        extra=overlap[Overlap.RAREST_LOST].max(axis=0) * both,
        number_conflict=overlap[Overlap.RAREST_LOST_NUMBER].min(axis=0),
        shared_number=overlap[Overlap.RAREST_FOUND_NUMBER].max(axis=0),
        shared_word=overlap[Overlap.RAREST_FOUND].min(axis=0),
        same_start=overlap[Overlap.FIRST_FOUND].mean(axis=0),
        other_quantity=other_quantity,
        other_name=other_name,
        elsewhere=most * ~both,
        nearness=near,
        place=place,
        clashes=clashes,
        vouches=vouches,
        conflicts=clashes & _outweigh(records.fields, clashes, vouches),
        whole=_whole(overlap, [not kind.prose for kind in types], records.max_idf),
    )


def _outweigh(fields: Sequence[Field], clashes: Bools, vouches: Bools) -> Bools:
    """An identifier counts double, and the names once in all, since one may repeat another."""
    names = which(fields, lambda kind: kind.names)
    balance = clashes[names].any(axis=0).astype(np.int16)
    for at in np.flatnonzero(can_conflict(fields) & ~names).tolist():
        balance += (clashes[at].astype(np.int16) - vouches[at]) * (1 + fields[at].type.issued)
    return np.asarray(balance > 0)


def _whole(overlap: Floats, short: list[bool], max_idf: float) -> Floats:
    if not all(short):
        overlap = overlap[:, :, short]
    total, found = overlap[Overlap.TOTAL].sum(axis=1), overlap[Overlap.FOUND].sum(axis=1)
    share = found / np.maximum(total, 1e-6)
    rarest = overlap[Overlap.RAREST_LOST : Overlap.RAREST_FOUND].max(axis=2, initial=0)
    return np.vstack(
        [
            share.max(axis=0),
            share.min(axis=0),
            np.log1p(found.min(axis=0)),
            rarest.min(axis=1) / max_idf,
        ]
    )

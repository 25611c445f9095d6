"""Count a value by the things that hold it, so that a large entity does not look common.

A crowd is many records that are probably one thing. Its own name would otherwise seem as usual as
Smith, and its pairs would outnumber all the others that the learner sees.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, Self

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.core.text.few_texts import texts_of
from samewise.records import Records
from samewise.resolve.cluster.closure import components
from samewise.resolve.compare.field_profile import FieldProfile
from samewise.resolve.learn.sample import Sample

CROWD = 10  # A crowd has more records than this.
_COUNTS_AS = 3  # Records, toward the IDF of its values,
_STUDIED = 20  # and in the sample.
_MIN_EXCESS = 1.3  # A count that crowds swell by less is left as it is.
_MAX_KEPT = 2000  # Values of each field, and words.
_MAX_KEY_FIELDS = 5
_MIN_REPEATED, _REPEATED_SHARE = 3, 0.3  # Names that fill a crowd, and their share of the rows.
_RECORDS_READ = 20_000
_TOGETHER, _TIMES_CHANCE = 0.25, 3  # How often namesakes must agree in some other field.
_HASH_BASE = 1_000_003


@dataclass(frozen=True, eq=False)
class Crowding:
    """For the values and the words of crowds, how many records hold one for each that counts."""

    values: tuple[dict[str, float], ...] = ()  # A field each.
    words: dict[str, float] = field(default_factory=dict)

    def counted(self, records: Records) -> Records:
        """The `records`, with the IDFs that they have when no crowd counts in full."""
        return records.derived(self, self._count) if self.words else records

    def _count(self, records: Records) -> Records:
        gains = np.zeros(len(records.idf), np.float32)
        for at, own in enumerate(self.values):
            values = slice(records.bounds[at], records.bounds[at + 1])
            gains[values] = _gains(records.texts[values].tolist(), own)
        words = records.words.idf + _gains(records.vocabulary.to_list(), self.words)
        most = np.float32(records.max_idf)
        return replace(
            records,
            idf=np.minimum(records.idf + gains, most),
            words=records.words._replace(idf=np.minimum(words, most)),
        )

    def forgetting(self, tells: Callable[[str], bool]) -> Self:
        """Less the values and words that `tells` is true of; or itself."""
        known = [*self.values, self.words]
        *values, words = kept = [{t: n for t, n in own.items() if not tells(t)} for own in known]
        return self if kept == known else replace(self, values=tuple(values), words=words)

    def to_dict(self) -> dict[str, Any]:
        return {"values": list(self.values), "words": self.words}


def _gains(texts: list[str], crowding: dict[str, float]) -> Floats:
    place = texts_of(texts).look_up({text: at for at, text in enumerate(crowding, 1)})
    return np.log(np.array([1, *crowding.values()], np.float32))[place]


def names_repeat(records: Records, profile: FieldProfile) -> bool:
    """Whether the rows are many mentions of a few names, with nothing else that defines a thing."""
    if profile.name is None or profile.people or profile.defining[profile.context].any():
        return False
    counts = records.counts[slice(*records.bounds[profile.name :][:2])]
    counts = counts[counts > CROWD]
    if len(counts) < _MIN_REPEATED or counts.sum() < _REPEATED_SHARE * records.table_size:
        return False
    codes = records.codes[np.random.default_rng(0).permutation(len(records))[:_RECORDS_READ]]
    ordered = codes[np.argsort(codes[:, profile.name], kind="stable")]
    names = ordered[:, profile.name]
    crowded = np.append(records.counts, 0)[names[1:]] > CROWD
    namesakes = np.flatnonzero((np.diff(names) == 0) & crowded)
    agreeing = (ordered[namesakes] == ordered[namesakes + 1]) & (ordered[namesakes] >= 0)
    together = agreeing.sum(axis=0) / max(len(namesakes), 1)
    chance = ((codes[1:] == codes[:-1]) & (codes[1:] >= 0)).mean(axis=0)
    return bool(
        ((together > _TOGETHER) & (together > _TIMES_CHANCE * chance))[profile.context].any()
    )


def find_crowds(records: Records, sample: Sample, profile: FieldProfile) -> Ints:
    """Give each record the lowest of its crowd, or -1.

    The records of a crowd share a name and another defining value, or two such values. Where
    nothing else defines a thing, any value will do beside the name.
    """
    seen = np.zeros(len(records), bool)
    seen[sample.pairs.left] = seen[sample.pairs.right] = True
    among = np.flatnonzero(seen).astype(np.int32)
    codes = records.codes[among]
    codes = np.where(np.append(records.counts, 0)[codes] > CROWD, codes, -1)
    edges = []
    name = profile.name if names_repeat(records, profile) else None
    for key in _keys(records) if name is None else [[name]]:
        whole = (codes[:, key] >= 0).all(axis=1)
        hashes = np.zeros(np.count_nonzero(whole), np.int64)
        for at in key:
            hashes = hashes * _HASH_BASE + codes[whole, at]
        order = np.argsort(hashes, kind="stable")
        members, same = among[whole][order], np.diff(hashes[order]) == 0
        edges.append(Pairs(members[:-1][same], members[1:][same]))
    entities = components(len(records), Pairs.join(edges))
    return np.where(np.bincount(entities)[entities] > CROWD, entities, -1)


def _keys(records: Records) -> list[list[int]]:
    fields = records.fields
    names = [at for at in range(len(fields)) if fields[at].type.names]
    rest = [at for at in range(len(fields)) if at not in names]
    defining = [at for at in rest if fields[at].defining]
    variety = np.diff(records.bounds)
    others = sorted(defining or rest, key=lambda at: -variety[at])[:_MAX_KEY_FIELDS]
    firm = [at for at in others if fields[at].defining and fields[at].type.identifying]
    together = [list(two) for two in combinations(firm, 2)]
    return together + [[*names, at] for at in others if names]


def crowding_of(records: Records, sample: Sample, crowds: Ints) -> Crowding:
    """The `records` and the `sample` may each be a part of their table."""
    if not (crowds >= 0).any():
        return Crowding()
    seen = crowds >= 0
    seen[sample.pairs.left] = seen[sample.pairs.right] = True
    codes = records.codes[seen].ravel()
    crowd, codes = np.repeat(crowds[seen], len(records.fields))[codes >= 0], codes[codes >= 0]
    at, words = records.words.of(codes)
    of_values = _excess(codes, crowd, records.counts)
    of_words = _excess(words, crowd[at], records.word_counts)
    fields = map(slice, records.bounds[:-1], records.bounds[1:])
    return Crowding(
        tuple(_greatest(records.texts[own], of_values[own]) for own in fields),
        _greatest(records.vocabulary.to_numpy(), of_words),
    )


def _excess(terms: Ints, crowd: Ints, counts: Any) -> Floats:
    """For each term, its count over what that would be if each crowd held it a few times."""
    held = np.bincount(terms, minlength=len(counts))
    keys, sizes = np.unique((terms.astype(np.int64) << 32 | crowd)[crowd >= 0], return_counts=True)
    term = keys >> 32
    whole = sizes * counts[term] / held[term]
    spare = np.where(sizes > _COUNTS_AS, whole - _COUNTS_AS, 0)
    return np.asarray(
        np.maximum(counts, 1) / np.maximum(counts - np.bincount(term, spare, len(counts)), 1)
    )


def _greatest(texts: Any, excess: Floats) -> dict[str, float]:
    kept = np.flatnonzero((excess > _MIN_EXCESS) & (texts != ""))
    kept = kept[np.argsort(-excess[kept], kind="stable")[:_MAX_KEPT]]
    return dict(zip(texts[kept].tolist(), excess[kept].round(2).tolist(), strict=True))


def thinned(sample: Sample, crowds: Ints) -> Sample:
    """The sample of a table in which each crowd had only a few records."""
    if not (crowds >= 0).any():
        return sample
    sizes = np.where(crowds >= 0, np.bincount(crowds + 1)[crowds + 1], 1)
    pairs, drawn = sample.pairs, np.arange(len(sample.pairs)) >= sample.candidates
    chance = _STUDIED / np.maximum(sizes[pairs.left], sizes[pairs.right])
    within = (crowds[pairs.left] >= 0) & (crowds[pairs.left] == crowds[pairs.right])
    kept = (np.random.default_rng(0).random(len(pairs)) < chance) & ~(within & drawn)
    candidates = int(np.count_nonzero(kept & ~drawn))
    if not candidates:
        return sample
    return replace(sample, pairs=pairs[kept], candidates=candidates, weights=sample.weights[kept])

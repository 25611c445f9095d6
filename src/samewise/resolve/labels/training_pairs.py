"""Turn answers about rows into labelled pairs of records, for a learner."""

import numpy as np

from samewise.core.arrays import Ints, Pairs
from samewise.records import Records
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.learn.labelled import Labelled

_PARTNERS = 5  # The further records of its known entity that each record is paired with.
_MAX_FROM_ENTITIES = 50_000


def training_pairs(
    answers: Answers, records: Records, candidates: Pairs, *, link: bool
) -> Labelled | None:
    """A pair of records whose identical rows were answered both ways is left out."""
    if not answers:
        return None
    entity = _entities(answers, records)
    same, different = _from_entities(answers, entity, records, candidates, link)
    yes = Pairs.join([answers.yes.through(records.of_row), same]).distinct()
    no = Pairs.join([answers.no.through(records.of_row), different]).distinct()
    pairs = Pairs.join([yes, no]).distinct()
    pairs = pairs[yes.holds(pairs) != no.holds(pairs)]
    known = entity >= 0
    return Labelled(pairs, yes.holds(pairs), known if known.any() else None) if len(pairs) else None


def _entities(answers: Answers, records: Records) -> Ints:
    """Each record's known entity, or -1, as also where its identical rows have several."""
    rows = np.flatnonzero(answers.entity >= 0)
    entity = np.full(len(records), -1)
    np.maximum.at(entity, records.of_row[rows], answers.entity[rows])
    entity[records.of_row[rows[entity[records.of_row[rows]] != answers.entity[rows]]]] = -1
    return entity


def _from_entities(
    answers: Answers, entity: Ints, records: Records, candidates: Pairs, link: bool
) -> tuple[Pairs, Pairs]:
    """The candidates whose entities are known, and a few more pairs within each entity."""
    known = entity >= 0
    rng = np.random.default_rng(0)
    members = rng.permutation(np.flatnonzero(known))
    members = members[np.argsort(entity[members], kind="stable")]
    near = Pairs.join(Pairs(members[:-gap], members[gap:]) for gap in range(1, _PARTNERS + 1))
    near = near[entity[near.left] == entity[near.right]]
    if link:
        near = near[records.side[near.left] != records.side[near.right]]
    pairs = candidates[known[candidates.left] & known[candidates.right]]
    twice = np.bincount(records.of_row[answers.entity >= 0], minlength=len(records)) > 1
    pairs = Pairs.join([pairs[(pairs.left != pairs.right) | twice[pairs.left]], near]).distinct()
    pairs = pairs[rng.permutation(len(pairs))[:_MAX_FROM_ENTITIES]]
    same = entity[pairs.left] == entity[pairs.right]
    return pairs[same], pairs[~same]

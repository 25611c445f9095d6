"""The stages for tables in memory."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.records import Field, Listings, Records
from samewise.records.frequencies import Frequencies
from samewise.records.records import intern
from samewise.resolve.blocking.sorted_keys import Key, information_of
from samewise.resolve.blocking.sources import Search, find_candidates
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.cluster.assignment import Multiplicities, Rivalry, assign
from samewise.resolve.cluster.constrained import find_clusters
from samewise.resolve.cluster.constraints import Constraints
from samewise.resolve.cluster.entities import ScoredPairs
from samewise.resolve.cluster.rows import RowClusters, RowLinks, link_rows
from samewise.resolve.job import Job
from samewise.resolve.labels.training_pairs import training_pairs
from samewise.resolve.learn.labelled import Labelled, Learned
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.learn.scorer import Scorer
from samewise.resolve.methods.learners import learn_by
from samewise.resolve.methods.presets import Method
from samewise.resolve.pipeline import Prepared

_CERTAIN = 30.0  # Log odds.


@dataclass(frozen=True)
class Scored:
    records: Records
    candidates: Pairs
    scorer: Scorer  # Ready for these records.
    log_odds: Floats  # Of each candidate pair, before a link's pairs compete,
    probability: Floats  # and after.


@dataclass(frozen=True)
class Local:
    listings: Listings
    searches: Collection[Search]
    constraints: Constraints  # By row.
    answers: Answers
    id_ranks: Callable[[], Ints]
    obeying: bool = True  # If not, the answers are only learned from.

    @classmethod
    def of(cls, job: Job, *, obeying: bool = True) -> Self:
        searches = job.searches.values()
        return cls(job.listings, searches, job.constraints, job.answers, job.id_ranks, obeying)

    @property
    def _link(self) -> bool:
        return len(self.listings.tables) == 2

    def clean(self, fields: Sequence[Field], remembered: Frequencies | None) -> Records:
        agree, differ = self.constraints.agree, self.constraints.differ
        each_alone = [self.id_ranks() * (codes >= 0) for codes in differ]
        tables = self.listings.expanded_tables()
        return intern(tables, fields, [*agree, *differ, *each_alone], remembered)

    def information(self, table: Records) -> Floats:
        return information_of(table)

    def frequencies(self, table: Records) -> Frequencies:
        return table.frequencies()

    def block(self, table: Records, keys: list[Key]) -> Pairs:
        pairs = find_candidates(table, keys, link=self._link, sources=self.searches)
        return pairs[self.constraints.merged(table.of_row, table.first_row).allow(pairs)]

    def training_pairs(self, table: Records, candidates: Pairs) -> Labelled | None:
        return training_pairs(self.answers, table, candidates, link=self._link)

    def learn(self, prepared: Prepared[Records, Pairs], method: Method) -> Learned:
        given = prepared.records, prepared.candidates, prepared.labelled
        return learn_by(method, *given, self.listings, link=self._link, people=prepared.people)

    def score(self, table: Records, candidates: Pairs, scorer: Scorer) -> Scored:
        scorer = scorer.given(table, self.listings).among(table, candidates)
        log_odds = scorer.log_odds(table, candidates, stage="Scoring")
        return Scored(table, candidates, scorer, log_odds, sigmoid(log_odds))

    def assign(
        self, scores: Scored, rivalry: Rivalry | None
    ) -> tuple[Scored, Multiplicities | None]:
        records, pairs, log_odds = scores.records, scores.candidates, scores.log_odds
        if self.obeying and self.answers:
            # An answer settles a pair of records only if it covers all their rows.
            whole = records.copies[pairs.left] * records.copies[pairs.right] == 1
            denied = self.answers.deny(pairs.through(records.first_row))
            log_odds = np.where(whole & denied, -_CERTAIN, log_odds)
        found = rivalry.multiplicities(pairs, log_odds, records.sizes) if rivalry else None
        probability = assign(pairs, log_odds, found, records.sizes) if found else sigmoid(log_odds)
        return replace(scores, probability=probability), found

    def probabilities(self, scores: Scored) -> Floats:
        return scores.probability

    def cluster(self, scores: Scored, threshold: float, *, transitive: bool) -> RowClusters:
        records, ranks = scores.records, self.id_ranks() if self.answers else None
        score = partial(scores.scorer.probability, records)
        scored = ScoredPairs(scores.candidates, scores.probability, score)
        return find_clusters(
            records,
            scored,
            threshold,
            self.constraints,
            self.answers,
            ranks,
            transitive=transitive,
            firm=scores.scorer.firm_fields(records.fields),
        ).allowing_for_misses()

    def link(
        self, scores: Scored, threshold: float, single: tuple[bool, bool], *, strict: bool
    ) -> RowLinks:
        matched = scores.probability >= threshold
        found = scores.records.of_row, scores.candidates[matched], scores.probability[matched]
        yes = self.answers.links(self.listings.source)
        return link_rows(*found, single, self.id_ranks(), self.answers, yes, strict=strict)

"""What every fitted classifier of pairs offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from samewise.core.arrays import Bools, Floats, Pairs
from samewise.core.progress import advancing
from samewise.core.threads import batches, parallel_map
from samewise.records import Field, Listings, Records, may_be_places
from samewise.resolve.cluster.assignment import Rivalry
from samewise.resolve.compare.comparison import BATCH
from samewise.resolve.learn.priors import PRIORS
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.learn.runner_up import RunnersUp

RUNNERS_UP = "rivals"  # As explanations name what a pair owes to the other candidates.
_FEW_REPEATS = 0.002  # Among people and places, any second partner is telling.

Split = tuple[Floats, Floats, dict[str, Floats]]  # The log odds, the fields' parts, further parts.


@dataclass(frozen=True)
class Contributions:
    """Each pair's log odds are its `base`, its column of `fields` and its entry in `further`."""

    base: Floats  # (pairs,): the log odds if each field that both records have were inconclusive.
    fields: Floats  # (fields, pairs): positive for a match, negative against.
    further: dict[str, Floats]  # What belongs to no field, by a name that is fit to show.

    @property
    def log_odds(self) -> Floats:
        return np.asarray(self.base + self.fields.sum(axis=0) + sum(self.further.values()))


class Scorer(ABC):
    name: ClassVar[str]  # In a model file.
    sees_runners_up: ClassVar[bool] = False  # If so, a link's pairs need not compete afterwards.

    @abstractmethod
    def batch_log_odds(self, records: Records, pairs: Pairs) -> Floats:
        """The log odds of a few thousand pairs, at least one, on the calling thread."""

    @abstractmethod
    def split(self, records: Records, pairs: Pairs) -> Split:
        """As `batch_log_odds`, with the parts that `contributions` gives."""

    @abstractmethod
    def to_dict(self, fields: Sequence[Field]) -> dict[str, Any]: ...

    @classmethod
    @abstractmethod
    def from_dict(cls, saved: dict[str, Any], fields: Sequence[Field]) -> Self:
        """`saved` has the form in `model_file`. Raise `ValueError` if its parts do not fit."""

    def given(self, records: Records, listings: Listings) -> Self:
        """This scorer, with what it needs of the records' rows. Call it before `among`."""
        return self

    def among(self, records: Records, candidates: Pairs) -> Self:
        """This scorer, ready for the table that has these candidates. Call it before scoring."""
        return self

    def firm_fields(self, fields: Sequence[Field]) -> Bools:
        """The fields in which a conflict keeps two records out of one cluster."""
        return np.zeros(len(fields), bool)

    def rivalry(self, fields: Sequence[Field], *, people: bool) -> Rivalry:
        """How a link's pairs compete under this scorer."""
        variants = not people and not may_be_places(fields)
        least_share = PRIORS.repeats_among_variants if variants else _FEW_REPEATS
        return Rivalry(variants=variants, least_share=least_share)

    def rankings(self, records: Records, pairs: Pairs) -> Floats:
        """Give (measures, pairs): the scores by which it finds each record's runners-up."""
        return np.empty((0, len(pairs)), np.float32)

    def against(self, records: Records, runners_up: RunnersUp) -> Self:
        """As `among`, where the candidates are elsewhere and only their `rankings` were kept."""
        return self

    def narrowed(self, records: Records) -> Self:
        """This scorer, less what cannot bear on these few records, to be made ready sooner."""
        return self

    def forgetting(self, tells: Callable[[str], bool]) -> Self:
        """This scorer, less the phrases that it knows and that `tells` is true of; or itself."""
        return self

    def log_odds(self, records: Records, pairs: Pairs, *, stage: str | None = None) -> Floats:
        """Score in batches, so that memory does not follow the number of pairs."""
        if not len(pairs):
            return np.empty(0, np.float32)
        with advancing(stage, len(pairs)) as advance:

            def score(part: slice) -> Floats:
                log_odds = self.batch_log_odds(records, pairs[part])
                advance(len(log_odds))
                return log_odds

            return np.concatenate(parallel_map(score, batches(len(pairs), BATCH)))

    def probability(self, records: Records, pairs: Pairs) -> Floats:
        return sigmoid(self.log_odds(records, pairs))

    def contributions(self, records: Records, pairs: Pairs) -> Contributions:
        if not len(pairs):
            return Contributions(np.empty(0), np.empty((len(records.fields), 0)), {})
        splits = parallel_map(lambda at: self.split(records, pairs[at]), batches(len(pairs), BATCH))
        totals, parts, rests = zip(*splits, strict=True)
        log_odds, fields = np.hstack(totals), np.hstack(parts)
        further = {name: np.hstack([rest[name] for rest in rests]) for name in rests[0]}
        return Contributions(log_odds - fields.sum(axis=0) - sum(further.values()), fields, further)

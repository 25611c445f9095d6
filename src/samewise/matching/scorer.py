"""What every fitted classifier of pairs offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from samewise.candidates import Pairs
from samewise.fields.field import Field
from samewise.fields.records import Records
from samewise.matching.comparison import BATCH
from samewise.matching.regression import sigmoid
from samewise.places.listings import Listings
from samewise.runtime.kernels import Array
from samewise.runtime.progress import advancing
from samewise.runtime.threads import batches, parallel_map


class Scorer(ABC):
    name: ClassVar[str]  # In a model file.
    weighs_rivals: ClassVar[bool] = False  # If so, a link's pairs need not compete afterwards.

    @abstractmethod
    def batch_log_odds(self, records: Records, pairs: Pairs) -> Array:
        """The log odds of a few thousand pairs, at least one, on the calling thread."""

    @abstractmethod
    def to_dict(self, fields: Sequence[Field]) -> dict[str, Any]: ...

    @classmethod
    @abstractmethod
    def from_dict(cls, saved: dict[str, Any], fields: Sequence[Field]) -> Self:
        """Raise `ValueError`, `LookupError` or `TypeError` for what `to_dict` could not give."""

    def given(self, records: Records, listings: Listings) -> Self:
        """This scorer, with what it needs of the records' rows. Call it before `among`."""
        return self

    def among(self, records: Records, candidates: Pairs) -> Self:
        """This scorer, ready for the table that has these candidates. Call it before scoring."""
        return self

    def log_odds(self, records: Records, pairs: Pairs, *, stage: str | None = None) -> Array:
        """Score in batches, so that memory does not follow the number of pairs."""
        if not len(pairs):
            return np.empty(0, np.float32)
        with advancing(stage, len(pairs)) as advance:

            def score(part: slice) -> Array:
                log_odds = self.batch_log_odds(records, pairs[part])
                advance(len(log_odds))
                return log_odds

            return np.concatenate(parallel_map(score, batches(len(pairs), BATCH)))

    def probability(self, records: Records, pairs: Pairs) -> Array:
        return sigmoid(self.log_odds(records, pairs))

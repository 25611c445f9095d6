"""The fitted weights that turn pairs of records into log odds."""

from dataclasses import dataclass

import numpy as np

from samewise.candidates import Pairs
from samewise.fields.records import Records
from samewise.matching.comparison import BATCH, compare
from samewise.matching.features import pair_features
from samewise.matching.regression import sigmoid
from samewise.runtime.kernels import Array
from samewise.runtime.progress import advancing
from samewise.runtime.threads import batches, parallel_map
from samewise.similarity.pair_hmm import PairHmm


@dataclass(frozen=True, kw_only=True)
class Scorer:
    spellings: tuple[PairHmm | None, ...]  # A field each.
    weights: Array  # A feature each.

    def log_odds(self, records: Records, pairs: Pairs, *, stage: str | None = None) -> Array:
        """Score in batches, so that memory does not follow the number of pairs."""
        if not len(pairs):
            return np.empty(0, np.float32)
        weights = self.weights.astype(np.float32)
        with advancing(stage, len(pairs)) as advance:

            def score(part: slice) -> Array:
                batch = pairs[part]
                features = pair_features(records, batch, compare(records, batch), self.spellings)
                advance(len(batch))
                return np.asarray(weights @ features)

            return np.concatenate(parallel_map(score, batches(len(pairs), BATCH)))

    def probability(self, records: Records, pairs: Pairs) -> Array:
        return sigmoid(self.log_odds(records, pairs))

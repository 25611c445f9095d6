"""Make the pairs that known entities settle a fair sample of the table's candidates."""

import numpy as np

from samewise.core.arrays import Bools, Pairs
from samewise.records import Records
from samewise.resolve.learn.labelled import Labelled
from samewise.resolve.learn.sample import draw_sample
from samewise.resolve.learn.scorer import Scorer

_MIN_YESES = 20  # About so many are kept, whatever their share.


def fair_pairs(
    prior: Scorer, records: Records, candidates: Pairs, labelled: Labelled, *, link: bool
) -> Bools:
    """Which of the `labelled` pairs to learn from.

    Where a tenth of the entities are known whole, so are a tenth of the matches, but only a
    hundredth of the other pairs. The `prior` shows how much oftener both records of a match are
    known, and the yeses are thinned by that. A yes that is no candidate has no noes beside it, and
    would teach that unlike records match.
    """
    if (known := labelled.known) is None:
        return np.ones(len(labelled), bool)
    sample = draw_sample(records, candidates, link=link)
    pairs = sample.pairs[: sample.candidates]
    pairs = pairs[pairs.left != pairs.right]
    both, likely = known[pairs.left] & known[pairs.right], prior.log_odds(records, pairs) > 0
    of_matches, of_others = ((both[own].sum() + 1) / (own.sum() + 1) for own in (likely, ~likely))
    yes = labelled.match & known[labelled.pairs.left] & known[labelled.pairs.right]
    found = yes & candidates.holds(labelled.pairs)
    if not found.any():
        return np.ones(len(labelled), bool)
    share = max(of_others / of_matches, _MIN_YESES / found.sum())
    return np.asarray(~yes | (found & (np.random.default_rng(0).random(len(yes)) < share)))

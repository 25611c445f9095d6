"""Judge pairs by their names alone, where no other field can check the names.

The weights come with the product. The operating point is the table's own: it follows from how many
records have an equal name, a mistyped one or another good candidate, and from decoys. A decoy shows
how a record's best candidate would look if it had no partner.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.records import Field, Records
from samewise.resolve.compare.features import feature_signs
from samewise.resolve.learn.priors import PRIORS
from samewise.resolve.learn.regression import logit, sigmoid
from samewise.resolve.learn.runner_up import TopTwo
from samewise.resolve.learn.sample import Sample

_NO_CANDIDATE = -20.0  # Log odds.
_OTHER_NAME = -8.0  # Log odds of Iceland for Ireland, which is too rare in the corpus to fit.
_UNSEEN = 5  # Records added to a table, so that a tiny one shows neither all nor nothing,
_USUAL = {"equal": 0.2, "slips": 0.05, "real": 0.2, "decoy": 0.05}  # and their shares.
_USUAL_IDF, _LEAST_IDF = 8.0, 5.0
_MOST = 0.3  # Of a table's records, by the first look, which is a cautious one.
_MANY_EQUAL = 0.1  # A table with fewer equal names than this is the cleaner for each less.
_MOST_EQUAL = 0.4  # More equal names than this say nothing further of the unequal ones.


def weights_of(fields: Sequence[Field], at: int, prior: Mapping[str, float]) -> Floats:
    """The linear model that gives the field `at` the weights of `prior`."""
    named = {name if name == "constant" else f"{at}.{name}": w for name, w in prior.items()}
    return np.array([named.get(name, 0.0) for name in feature_signs(fields)])


def name_weights(
    fields: Sequence[Field], at: int, prior: Mapping[str, float], figures: Mapping[str, float]
) -> Floats:
    """The model of the names in field `at`, at the operating point that the `figures` show."""
    weights = defaultdict[str, float](float, other_name=_OTHER_NAME)
    for term, weight in prior.items():
        feature, _, share = term.partition("*")
        weights[feature] += weight * (figures[share] if share else 1)
    weights["same_words"] += max(prior["constant"] - weights["constant"], 0)  # In any table.
    return weights_of(fields, at, weights)


def survey(
    records: Records, sample: Sample, features: Floats, at: int, among: Bools
) -> dict[str, float]:
    """The log odds of some shares of the records, which in a link are one table's.

    That is the smaller, unless most of the larger seem to have a partner.

    `features` are those of the `sample`, whose matches are taken to be `among` some of its pairs.
    A record's decoy is its runner-up. In one table that may be a third copy, and is no decoy.
    """
    link = sample.sizes[1] > 0
    pairs = sample.pairs[: sample.candidates]
    kept = np.flatnonzero((pairs.left != pairs.right) & among[: len(pairs)])
    log_odds, same, slip = (
        (weights_of(records.fields, at, prior).astype(np.float32) @ features)[kept]
        for prior in (PRIORS.survey, {"same_words": 1}, {"slip": 1})
    )

    def top(which: Bools | slice) -> TopTwo:
        return TopTwo.of(len(records), pairs[kept[which]], log_odds[which], _NO_CANDIDATE)

    equal = (top(same > 0).partner >= 0) | ((records.copies > 1) & (not link))
    if link:
        every = top(slice(None))
        decoy, real = every.second, sigmoid(every.best - np.logaddexp(0, every.second))
        sides: list[Ints] = [np.unique(pairs.left), np.unique(pairs.right)]
        side = int(sample.sizes[1] <= sample.sizes[0])
        partnered = np.maximum(equal, real)[sides[1 - side]].sum() * sample.weights[0]
        if partnered > max(_MOST * sample.sizes[1 - side], sample.sizes[side]):
            side = 1 - side
        count, own = sample.sizes[side], sides[side]
    else:
        count, own = sample.sizes[0], np.unique([pairs.left, pairs.right])
        unequal = top(same == 0)
        real, decoy = sigmoid(unequal.best), unequal.second
    rest = own[~equal[own]] if link else own
    seen = max(count / sample.weights[0], len(own))
    left = seen - len(own) + len(rest)
    counts = {
        "equal": (min(np.count_nonzero(equal[own]), _MOST_EQUAL * seen), seen),
        "slips": (np.count_nonzero(top(slip > 0).partner[rest] >= 0), seen),
        "real": (real[rest].sum(), left),
        "decoy": (sigmoid(decoy[own]).sum(), seen),
    }
    shares = {name: (k + _UNSEEN * _USUAL[name]) / (n + _UNSEEN) for name, (k, n) in counts.items()}
    found = {name: float(logit(np.array(share))) for name, share in shares.items()}
    found["clean"] = max(float(logit(np.array(_MANY_EQUAL))) - found["equal"], 0)
    return found | {"size": max(records.max_idf, _LEAST_IDF) - _USUAL_IDF}

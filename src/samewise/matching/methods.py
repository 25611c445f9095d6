"""The learner of each method."""

import numpy as np

from samewise.candidates import Pairs
from samewise.fields.records import Records
from samewise.matching.labelled import Labelled, Learned
from samewise.matching.learning import learn
from samewise.matching.marlin import learn_marlin, learn_sum
from samewise.matching.presets import Method
from samewise.matching.zheng import learn_zheng
from samewise.places.listings import Listings


def learn_by(
    method: Method,
    records: Records,
    candidates: Pairs,
    labelled: Labelled | None,
    *,
    link: bool,
    people: bool,
    listings: Listings,
) -> Learned:
    if method == "default":
        return learn(records, candidates, labelled, link=link, people=people)
    labelled = labelled or Labelled(Pairs.join([]), np.empty(0, bool))
    if method == "zheng":
        return learn_zheng(records, candidates, labelled, listings)
    return {"marlin": learn_marlin, "sum": learn_sum}[method](records, labelled, link=link)

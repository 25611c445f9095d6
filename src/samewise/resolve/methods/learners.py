"""The learner of each method."""

from samewise.core.arrays import Pairs
from samewise.records import Listings, Records
from samewise.resolve.learn.known_entities import fair_pairs
from samewise.resolve.learn.labelled import Labelled, Learned
from samewise.resolve.learn.supervised import improve
from samewise.resolve.learn.unsupervised import learn_unlabelled
from samewise.resolve.methods.marlin import learn_marlin, learn_sum
from samewise.resolve.methods.presets import Method
from samewise.resolve.methods.zheng.scorer import learn_zheng


def learn_by(
    method: Method,
    records: Records,
    candidates: Pairs,
    labelled: Labelled | None,
    listings: Listings,
    *,
    link: bool,
    people: bool,
) -> Learned:
    if method == "default":
        return _learn_default(records, candidates, labelled, link=link, people=people)
    labelled = labelled or Labelled.none()
    if method == "zheng":
        return learn_zheng(records, candidates, labelled, listings)
    return {"marlin": learn_marlin, "sum": learn_sum}[method](records, labelled, link=link)


def _learn_default(
    records: Records, candidates: Pairs, labelled: Labelled | None, *, link: bool, people: bool
) -> Learned:
    """Every model starts as the one that needs no labels.

    Many labels of one answer alone would only push all the odds one way, so they join the pairs
    that this learner labels for itself. Any others refit it.
    """
    if labelled is None or labelled.one_sided:
        return Learned(
            scorer=learn_unlabelled(records, candidates, labelled, link=link, people=people)
        )
    prior = learn_unlabelled(records, candidates, None, link=link, people=people)
    fair = fair_pairs(prior, records, candidates, labelled, link=link)
    taught = Labelled(labelled.pairs[fair], labelled.match[fair])
    return improve(prior, records, candidates, taught, link=link, people=people)

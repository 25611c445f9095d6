"""Choose the learner that suits the labels."""

from samewise.candidates import Pairs
from samewise.fields.records import Records
from samewise.matching.labelled import Labelled, Learned
from samewise.matching.unsupervised import learn_unlabelled


def learn(
    records: Records, candidates: Pairs, labelled: Labelled | None, *, link: bool, people: bool
) -> Learned:
    """Every model starts as the one that needs no labels.

    Labels of one answer alone would only push all the odds one way, so they join the pairs that
    this learner labels for itself. Both answers together refit it.
    """
    if labelled is None or labelled.match.all() or not labelled.match.any():
        return Learned(
            scorer=learn_unlabelled(records, candidates, labelled, link=link, people=people)
        )
    from samewise.matching.supervised import improve

    prior = learn_unlabelled(records, candidates, None, link=link, people=people)
    return improve(prior, records, candidates, labelled, link=link, people=people)

"""Choose the learner that suits the number of labels."""

from samewise.candidates import Pairs
from samewise.fields.records import Records
from samewise.matching import unsupervised
from samewise.matching.labelled import Labelled, Learned


def learn(
    records: Records, candidates: Pairs, labelled: Labelled | None, *, link: bool, people: bool
) -> Learned:
    return Learned(scorer=unsupervised.learn(records, candidates, link=link, people=people))

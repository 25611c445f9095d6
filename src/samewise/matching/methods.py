"""The methods: which learner each uses, and what becomes of its scores."""

from samewise.candidates import Pairs
from samewise.fields.records import Records
from samewise.matching.labelled import Labelled, Learned
from samewise.matching.learning import learn


def learn_by(
    method: str,
    records: Records,
    candidates: Pairs,
    labelled: Labelled | None,
    *,
    link: bool,
    people: bool,
) -> Learned:
    return learn(records, candidates, labelled, link=link, people=people)

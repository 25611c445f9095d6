"""Active learning: ask a person about the pairs that teach the most."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from samewise.api.jobs import config_of, read_job
from samewise.api.options.rows import Learn
from samewise.api.pair_tables import question_table
from samewise.core.arrays import Bools, Pairs
from samewise.core.errors import InputError
from samewise.core.options import listed, method_takes
from samewise.core.threads import thread_limit
from samewise.records import Records
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.job import Job
from samewise.resolve.labels.files import read_answers
from samewise.resolve.labels.training_pairs import training_pairs
from samewise.resolve.learn.active_learning import Questions, QuestionSelector, implied
from samewise.resolve.learn.labelled import Labelled
from samewise.resolve.learn.unsupervised import learn_unlabelled
from samewise.resolve.pipeline import Prepared
from samewise.resolve.run import prepare
from samewise.tables import to_kind_of


class Interview:
    """A job's best questions, given any answers."""

    def __init__(self, job: Job, prepared: Prepared[Records, Pairs]) -> None:
        self._link, self._candidates = job.link, prepared.candidates
        self.records = records = prepared.records
        table = records, prepared.candidates
        self.prior = learn_unlabelled(*table, None, link=job.link, people=job.people)
        self._selector = QuestionSelector(self.prior, *table, link=job.link, people=job.people)
        each = np.arange(len(records))
        self.row_of = job.rows_of(records, Pairs(each, each)).left  # The row shown for a record.

    def ask(self, answers: Answers, count: int) -> Questions:
        return self._selector.next(count, *self._training_pairs(answers))

    def settled(self, answers: Answers, pairs: Pairs) -> Bools:
        """Whether the answers speak of each pair of records, or imply its answer."""
        labelled, asked = self._training_pairs(answers)
        return np.asarray(implied(len(self.records), pairs, labelled) | asked.holds(pairs))

    def _training_pairs(self, answers: Answers) -> tuple[Labelled, Pairs]:
        labelled = training_pairs(answers, self.records, self._candidates, link=self._link)
        asked = Pairs.join([answers.yes, answers.no, answers.unsure]).through(self.records.of_row)
        return labelled or Labelled.none(), asked.distinct()


class ActiveLearner:
    """Chooses pairs to label in one table, or between `table` and `right`, and refits as it goes.

    Making one costs about as much as `dedupe`; each question after that takes milliseconds. Pass
    its `labels` to `dedupe`, `link` or `train`, or to a new learner to carry on.

    >>> import samewise
    >>> table, truth = samewise.generate(rows=300)
    >>> entity = dict(truth.rows())
    >>> learner = samewise.ActiveLearner(table)
    >>> for left, right in learner.next_pairs(5).select("left_id", "right_id").rows():
    ...     learner.answer(left, right, entity[left] == entity[right])
    >>> len(learner.labels)
    5
    """

    @method_takes(Learn)
    def __init__(self, call: Learn) -> None:
        sources, self._threads = listed(call.table), call.threads
        with thread_limit(call.threads):
            self._job = job = read_job(sources, call.right, config_of(call), None, call.labels)
            job.check_answers(job.answers)
            self._interview = Interview(job, prepare(job))
        self._like, self._history = sources[0], [job.answers]

    def next_pairs(self, count: int = 1) -> Any:
        """The most useful pairs, best first; fewer than `count` once few are left to ask.

        The columns are those of a labels file with `match` blank, the `probability` so far, and
        both rows' values.
        """
        if count < 1:
            raise InputError(f"Ask for at least 1 pair, not {count}.")
        questions = self._ask(count)
        rows = questions.pairs.through(self._interview.row_of)
        return to_kind_of(question_table(self._job, rows, questions.probability), self._like)

    def answer(self, left_id: object, right_id: object, match: bool | str) -> None:
        """Record True or "yes", False or "no", or "unsure", in place of any earlier answer.

        An answer that contradicts the others raises `InputError` and is not recorded.
        """
        line = {"left_id": [left_id], "right_id": [right_id], "match": [str(match)]}
        old = self._history[-1]
        new = read_answers([pl.DataFrame(line)], self._job.names, old.entity)
        pair = Pairs.join([new.yes, new.no, new.unsure])

        def merged(earlier: Pairs, latest: Pairs) -> Pairs:
            return Pairs.join([earlier[~pair.holds(earlier)], latest]).distinct()

        yes, no = merged(old.yes, new.yes), merged(old.no, new.no)
        answers = replace(old, yes=yes, no=no, unsure=merged(old.unsure, new.unsure))
        self._job.check_answers(answers)
        self._history.append(answers)

    def undo(self) -> None:
        """Take back the last answer given to this learner."""
        if len(self._history) == 1:
            raise InputError("There is no answer to undo.")
        self._history.pop()

    @property
    def labels(self) -> Any:
        """Every answer so far, as a table that `labels=` and `--labels` read."""
        answers = self._history[-1]
        parts = {"yes": answers.yes, "no": answers.no, "unsure": answers.unsure}
        match = [word for word, pairs in parts.items() for _ in range(len(pairs))]
        return to_kind_of(self._job.labels_frame(Pairs.join(parts.values()), match), self._like)

    @property
    def in_doubt(self) -> int:
        """How many unanswered pairs have a probability between 0.2 and 0.8.

        In a large table this counts only the sample that questions are drawn from.
        """
        return self._ask(0).in_doubt

    def _ask(self, count: int) -> Questions:
        with thread_limit(self._threads):
            return self._interview.ask(self._history[-1], count)

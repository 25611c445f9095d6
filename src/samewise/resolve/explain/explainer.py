"""Why a finished job matched two rows, or did not."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Pairs
from samewise.resolve.cluster.rows import RowLinks
from samewise.resolve.explain.grouping import Grouping
from samewise.resolve.explain.searching import why_not_compared
from samewise.resolve.explain.steps import Step, broken_constraint, deciding_step, field_steps
from samewise.resolve.labels.names import id_of, side_of
from samewise.resolve.learn.regression import sigmoid
from samewise.resolve.learn.scorer import RUNNERS_UP
from samewise.resolve.run import Run

_HIGHEST = 25.0  # Log odds past which a probability has too few digits to tell them.
_LISTED = 3
_COMPETITION = ("other candidates compete for these rows", "few other candidates are left for them")


@dataclass(frozen=True, kw_only=True)
class Account:
    ids: tuple[str, str]
    steps: list[Step]
    probability: float
    match: bool  # Whether the rows share a cluster, or are linked.
    compared: bool  # Whether the search picked the pair.
    chain: pl.DataFrame
    headline: str
    reasons: dict[str, str]


class Explainer:
    def __init__(self, run: Run) -> None:
        self.run, self.job, self.decided, self._scorer = run, run.job, run.decided, run.scorer

    def explain(self, rows: Pairs) -> Account:
        """Account for the one pair in `rows`, which are two different rows."""
        run, job, threshold = self.run, self.job, self.run.model.threshold
        left, right = int(rows.left[0]), int(rows.right[0])
        compared = bool(run.candidates.holds(rows.through(run.records.of_row))[0])
        steps = self._steps(rows)
        probability = float(sigmoid(np.array(sum(step.contribution for step in steps))))
        likely, settled = probability >= threshold, steps[-1].decides

        side = "reaches" if likely else "is below"
        reasons = {"Score": f"Probability {probability:.4f} {side} the threshold, {threshold:.4g}."}
        if settled:
            reasons["Score"] = f"A {steps[-1].part} settles it, whatever the fields say."
        elif not compared:
            reasons["Search"] = f"Passed over. {why_not_compared(run, rows)}"
        chain = job.pair_ids(rows[:0]).with_columns(probability=np.empty(0), labelled=False)
        if isinstance(self.decided, RowLinks):
            match = bool(self.decided.pairs.holds(rows)[0])
            verdict = "are linked" if match else "are not linked"
            reasons |= self._runners_up(
                self.decided, rows, passed=likely and compared and not match
            )
        else:
            grouping = Grouping(run, self.decided.cluster, self._probability)
            ours, theirs = grouping.cluster[[left, right]]
            match = bool(ours == theirs)
            verdict = f"are both in cluster {ours}"
            if not match:
                verdict = f"are apart, in clusters {ours} and {theirs}"
                reasons |= self._apart(grouping, left, right) if likely else {}
            else:
                chain, told = self._chain(grouping, rows, probability, likely and compared)
                reasons |= told
        ids = self._id(left), self._id(right)
        named = "Left {} and right {}" if job.link else "Rows {} and {}"
        return Account(
            ids=ids,
            steps=steps,
            probability=probability,
            match=match,
            compared=compared,
            chain=chain,
            headline=f"{named.format(*ids)} {verdict}.",
            reasons=reasons,
        )

    def _probability(self, rows: Pairs) -> Floats:
        records = self.run.records
        pairs = rows.through(records.of_row)
        distinct = pairs.distinct()
        probability = self._scorer.probability(records, distinct)
        return np.asarray(probability[np.searchsorted(distinct.keys(), pairs.keys())])

    def _steps(self, rows: Pairs) -> list[Step]:
        job, records = self.job, self.run.records
        split = self._scorer.contributions(records, rows.through(records.of_row).distinct())
        further = {name: float(amount[0]) for name, amount in split.further.items()}
        log_odds = float(split.log_odds[0])
        if self.run.multiplicities:
            further[RUNNERS_UP] = self._competition(rows, log_odds)
        steps = field_steps(job, records, rows, split)
        steps += [
            Step("model", name, amount, _COMPETITION[amount > 0] if name == RUNNERS_UP else "")
            for name, amount in further.items()
            if amount
        ]
        deciding = deciding_step(job, rows, sum(step.contribution for step in steps))
        return [*steps, deciding] if deciding else steps

    def _competition(self, rows: Pairs, log_odds: float) -> float:
        """What competing for a link's records adds to the `log_odds`."""
        chance = self.run.score_rows(rows)
        if chance[0] == 0:  # It was too weak to compete, or was ruled out.
            return 0
        after = np.log(chance[0]) - np.log(max(1 - chance[0], 1e-15))
        return float(min(after, _HIGHEST) - min(log_odds, _HIGHEST))

    def _runners_up(self, links: RowLinks, rows: Pairs, *, passed: bool) -> dict[str, str]:
        """Each row's other links, or else its likeliest other candidate."""
        records, pairs = self.run.records, self.run.candidates
        linked, ends = (links.pairs.left, links.pairs.right), (pairs.left, pairs.right)
        own, said = (int(rows.left[0]), int(rows.right[0])), []
        for side, other in ((0, 1), (1, 0)):
            partners = linked[other][(linked[side] == own[side]) & (linked[other] != own[other])]
            others = np.flatnonzero(
                (ends[side] == records.of_row[own[side]])
                & (ends[other] != records.of_row[own[other]])
                & (self.run.probability >= 0.01)
            )
            if len(partners):
                names = ", ".join(self._called(row) for row in partners[:_LISTED])
                more = f" and {len(partners) - _LISTED:,} more" if len(partners) > _LISTED else ""
                said.append(f"{self._called(own[side])} is linked to {names}{more}")
            elif len(others):
                best = others[self.run.probability[others].argmax()]
                runner_up = self._called(records.first_row[ends[other][best]])
                chance = self.run.probability[best]
                said.append(f"{self._called(own[side])} could be {runner_up} ({chance:.4f})")
        if not said:
            return {}
        opening = "A row may have one partner only: " if passed else "Elsewhere, "
        return {"Rivals": f"{opening}{'; '.join(said)}."}

    def _chain(
        self, grouping: Grouping, rows: Pairs, probability: float, direct: bool
    ) -> tuple[pl.DataFrame, dict[str, str]]:
        labelled = self.job.answers.confirm(rows)
        steps, chances = rows, np.array([probability])
        inferred = np.ptp(self.job.answers.groups()[[rows.left, rows.right]]) == 0
        if not labelled[0] and (inferred or not direct):
            steps, chances, labelled = grouping.chain(int(rows.left[0]), int(rows.right[0]))
        chain = self.job.pair_ids(steps).with_columns(
            probability=chances.astype(float).round(4), labelled=labelled
        )
        said = {}
        if len(steps) > 1:
            said["Chain"] = ", ".join(
                f"{self._id(a)} = {self._id(b)} ({'labelled' if known else f'{chance:.4f}'})"
                for a, b, chance, known in zip(
                    steps.left, steps.right, chances, labelled, strict=True
                )
            )
        if chances.min() < self.run.model.threshold:
            said["Cluster"] = (
                "No chain of matches was found. A row may join a larger cluster on a mean "
                "probability that is somewhat below the threshold."
            )
        elif len(steps) == 1 and not direct:
            said["Cluster"] = "Other matches brought them together."
        return chain, said

    def _apart(self, grouping: Grouping, left: int, right: int) -> dict[str, str]:
        """Why two rows that are likely enough do not share a cluster."""
        if len(clash := grouping.clash(left, right)):
            a, b = int(clash.left[0]), int(clash.right[0])
            rule = broken_constraint(self.job, a, b)
            why = f"whose {rule[0]} {rule[1]}" if rule else "which are labelled as different"
            return {"Cluster": f"Joining them would join {self._id(a)} and {self._id(b)}, {why}."}
        sizes = np.bincount(grouping.cluster)[grouping.cluster[[left, right]]]
        if sizes.max() == 1 or self.job.preset.transitive:
            return {}
        mean = grouping.mean_between(left, right)
        said = (
            "Clusters join on the mean probability between their rows. For these, of "
            f"{sizes[0]:,} and {sizes[1]:,} rows, it is {mean:.4f}."
        )
        if mean >= self.run.model.threshold:
            said += " Clustering saw only some of those pairs."
        return {"Cluster": said}

    def _id(self, row: int) -> str:
        return id_of(self.job.names, row)

    def _called(self, row: int) -> str:
        side = ("left", "right")[side_of(self.job.names, row)] if self.job.link else "row"
        return f"{side} {self._id(row)}"

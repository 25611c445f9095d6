"""What a job did and how far to trust it, in words."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from samewise.clusters.rows import RowClusters, RowLinks
from samewise.fields.field import Field, Kind
from samewise.job import Job
from samewise.matching.threshold import count_doubtful
from samewise.pipeline import Outcome
from samewise.runtime.kernels import Array

_MOST_DOUBT = 0.15  # Doubtful pairs for each match.
_FEW_MATCHES = 20
_PARTNERS = {
    (True, True): "one to one: neither table shows duplicates",
    (True, False): "a left row has one match at most: the right table shows no duplicates",
    (False, True): "a right row has one match at most: the left table shows no duplicates",
    (False, False): "a row may have several matches",
}


@dataclass(frozen=True, kw_only=True)
class Summary:
    headline: str
    details: dict[str, str]
    doubts: tuple[str, ...]  # Where the data could not settle the answer.

    def __str__(self) -> str:
        details = [f"  {name + ':':<11}{text}" for name, text in self.details.items()]
        return "\n".join([self.headline, *details, *(f"Note: {doubt}" for doubt in self.doubts)])

    def with_review(self, pairs: pl.DataFrame | None) -> "Summary":
        if pairs is None:
            return self
        text = f"{_count(pairs.height, 'pair')}; fill in match, then give the file as labels"
        return replace(self, details=self.details | {"To review": text})


def summarise_clusters(job: Job, outcome: Outcome, clusters: RowClusters) -> Summary:
    sizes = np.bincount(clusters.cluster)[1:]
    rows, groups = len(clusters.cluster), sizes[sizes > 1]
    headline = f"{_count(rows, 'row')}, no duplicates found."
    if len(groups):
        headline = (
            f"{_count(rows, 'row')} are {_count(len(sizes), 'distinct thing')}: "
            f"{groups.sum():,} rows fall in {_count(len(groups), 'group')} of duplicates, "
            f"the largest of {groups.max():,}."
        )
    doubts = _doubts(job, outcome, "confidence")
    return Summary(headline=headline, details=_details(job, outcome), doubts=doubts)


def summarise_links(job: Job, outcome: Outcome, links: RowLinks) -> Summary:
    left, right = (table.height for table in job.tables)
    headline = (
        f"{_count(len(links.pairs), 'match', 'matches')}, "
        f"for {len(np.unique(links.pairs.left)):,} of {left:,} left rows "
        f"and {len(np.unique(links.pairs.right)):,} of {right:,} right rows."
    )
    rule, _, reason = _PARTNERS[links.single].partition(": ")
    details = _details(job, outcome)
    guessed = reason and not job.config.duplicate_free
    details["Links"] = f"{rule}, counting identical rows as one: {reason}" if guessed else rule
    details["Ids"] = " and ".join(_shown(name or "row numbers") for name in job.id_names)
    return Summary(headline=headline, details=details, doubts=_doubts(job, outcome, "probability"))


def summarise_training(job: Job, outcome: Outcome) -> Summary:
    labelled = _count(len(outcome.prepared.labelled or ()), "labelled pair")
    return Summary(headline=f"Trained on {labelled}.", details=_details(job, outcome), doubts=())


def summarise_scores(job: Job, outcome: Outcome, match: Array) -> Summary:
    headline = f"{_count(len(match), 'pair')} scored: {_count(match.sum(), 'match', 'matches')}."
    details = _details(job, outcome)
    del details["Searched"]
    return Summary(headline=headline, details=details, doubts=())


def _details(job: Job, outcome: Outcome) -> dict[str, str]:
    ignored = [field for field in job.config.fields if field.kind is Kind.IGNORE]
    details = {
        "Compared": ", ".join(f"{_label(job, field)} ({field.kind})" for field in job.fields),
        "Ignored": ", ".join(dict.fromkeys(_shown(field.label) for field in ignored)),
        "Taken as": "people, who may move house" if outcome.model.people else "",
        "Searched": f"{_count(len(outcome.probability), 'pair')}, by {_searches(job, outcome)}",
        "Labels": _labels(job),
        "Method": job.method if job.method != "default" else "",
        "Threshold": f"{outcome.model.threshold:g}",
        "Estimated": _estimate(outcome),
    }
    return {name: text for name, text in details.items() if text}


def _searches(job: Job, outcome: Outcome) -> str:
    keys = dict.fromkeys(name for key in outcome.config.keys or () for name in key)
    default = "rare words" + (f" and by {', '.join(map(_shown, keys))}" if keys else "")
    return "; by ".join(default if name == "default" else _shown(name) for name in job.searches)


def _labels(job: Job) -> str:
    answers = job.answers
    counts = {
        "yes": len(answers.yes),
        "no": len(answers.no),
        "unsure": len(answers.unsure),
        "rows of known entities": np.count_nonzero(answers.entity >= 0),
    }
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def _estimate(outcome: Outcome) -> str:
    held_out = outcome.model.held_out
    if held_out is None:
        return ""
    precision, recall = held_out.at(outcome.model.threshold)
    return (
        f"precision {precision:.3f} and recall {recall:.3f}, from {len(held_out):,} held-out "
        "labels; they hold for pairs like the labelled ones"
    )


def _doubts(job: Job, outcome: Outcome, column: str) -> tuple[str, ...]:
    probability = outcome.probability
    matches = np.count_nonzero(probability >= outcome.model.threshold)
    doubtful = count_doubtful(probability)
    doubts = []
    if not job.fields and any(table.height for table in job.tables):
        doubts.append("No column holds anything to compare.")
    if doubtful > _MOST_DOUBT * matches:
        doubts.append(
            f"The data does not settle {_count(doubtful, 'pair')}, which could go either way. "
            f"Sort by {column} and check the lowest."
        )
    if not job.preset.calibrated:
        doubts.append(
            f"The probabilities of {job.method} only rank the pairs. "
            "If different things were matched, raise the threshold."
        )
    if matches and len(job.fields) == 1:
        doubts.append("With one column, different things that share a name cannot be told apart.")
    elif matches and all(field.kind is not Kind.NAME for field in job.fields):
        doubts.append("No column looks like a name, so things that share details may be merged.")
    if 0 < matches < _FEW_MATCHES and job.model is None and not job.answers:
        doubts.append("There were too few matches to learn much from, so general rules decided.")
    return tuple(doubts)


def _label(job: Job, field: Field) -> str:
    if job.link and not (field.columns and field.right_columns):
        return f"{_shown(field.label)} on the {'left' if field.columns else 'right'} only"
    return _shown(field.label)


def _shown(header: str) -> str:
    """A header that cannot act on a terminal."""
    return header if header and header.isprintable() else repr(header)


def _count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"

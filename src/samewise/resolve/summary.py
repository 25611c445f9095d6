"""What a job did and how far to trust it, in words."""

import dataclasses
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from samewise.core.arrays import Bools
from samewise.core.things import PLURALS
from samewise.core.wording import count_of, shown_header
from samewise.records import Field
from samewise.resolve.cluster.rows import RowLinks
from samewise.resolve.config import Config
from samewise.resolve.job import Job
from samewise.resolve.learn.threshold import count_doubtful
from samewise.resolve.model import Model
from samewise.resolve.run import Run, Trained

_MAX_DOUBT = 0.15  # Doubtful pairs for each match.
_FEW_MATCHES = 20
_PARTNERS = {
    (True, True): "one to one: neither table shows duplicates",
    (True, False): "a left row has one match at most: the right table shows no duplicates",
    (False, True): "a right row has one match at most: the left table shows no duplicates",
    (False, False): "a row may have several matches",
}


@dataclass(frozen=True)
class Summary:
    headline: str
    details: dict[str, str] = dataclasses.field(default_factory=dict)
    doubts: tuple[str, ...] = ()  # Where the data could not settle the answer.

    def __str__(self) -> str:
        details = [f"  {name + ':':<11}{text}" for name, text in self.details.items()]
        return "\n".join([self.headline, *details, *(f"Note: {doubt}" for doubt in self.doubts)])

    def with_review(self, pairs: pl.DataFrame | None) -> "Summary":
        if pairs is None:
            return self
        text = f"{count_of(pairs.height, 'pair')}; fill in match, then give the file as labels"
        return replace(self, details=self.details | {"To review": text})


class Findings(NamedTuple):
    """What a summary needs of a run, none of which grows with the table."""

    config: Config
    model: Model
    pairs: int
    matches: int
    doubtful: int

    @classmethod
    def of(cls, run: Trained) -> "Findings":
        scores, model = run.probability, run.model
        matches = int(np.count_nonzero(scores >= model.threshold))
        return cls(run.config, model, len(scores), matches, count_doubtful(scores))


def summarise_run(run: Run) -> Summary:
    job, found = run.job, Findings.of(run)
    if isinstance(links := run.decided, RowLinks):
        matched = [len(np.unique(side)) for side in (links.pairs.left, links.pairs.right)]
        rows = [table.height for table in job.tables]
        return summary_of_links(job, found, links.single, len(links.pairs), matched, rows)
    of_size = np.bincount(np.bincount(run.clusters.cluster)[1:])
    counts = {int(size): int(of_size[size]) for size in np.flatnonzero(of_size)}
    return summary_of_clusters(job, found, counts)


def summary_of_clusters(job: Job, found: Findings, clusters: Mapping[int, int]) -> Summary:
    """`clusters` gives the number of each size."""
    rows, things = sum(size * count for size, count in clusters.items()), sum(clusters.values())
    alone = clusters.get(1, 0)
    headline = f"{count_of(rows, 'row')}, no duplicates found."
    if things > alone:
        headline = (
            f"{count_of(rows, 'row')} are {count_of(things, 'distinct thing')}: "
            f"{rows - alone:,} rows fall in {count_of(things - alone, 'group')} of duplicates, "
            f"the largest of {max(clusters):,}."
        )
    doubts = doubts_of(job, found, "confidence")
    return Summary(headline, details=details_of(job, found), doubts=doubts)


def summary_of_links(
    job: Job,
    found: Findings,
    single: tuple[bool, bool],
    links: int,
    matched: Sequence[int],
    rows: Sequence[int],
) -> Summary:
    """`matched` and `rows` count the rows of each table."""
    headline = (
        f"{count_of(links, 'match', 'matches')}, for {matched[0]:,} of {rows[0]:,} left rows "
        f"and {matched[1]:,} of {rows[1]:,} right rows."
    )
    rule, _, reason = _PARTNERS[single].partition(": ")
    details = details_of(job, found)
    guessed = reason and not job.config.duplicate_free
    details["Links"] = f"{rule}, counting identical rows as one: {reason}" if guessed else rule
    details["Ids"] = " and ".join(shown_header(name or "row numbers") for name in job.id_names)
    return Summary(headline, details=details, doubts=doubts_of(job, found, "probability"))


def summarise_training(run: Trained) -> Summary:
    labelled = count_of(len(run.labelled or ()), "labelled pair")
    return Summary(f"Trained on {labelled}.", details=details_of(run.job, Findings.of(run)))


def summarise_scores(run: Trained, match: Bools) -> Summary:
    headline = (
        f"{count_of(len(match), 'pair')} scored: {count_of(match.sum(), 'match', 'matches')}."
    )
    details = details_of(run.job, Findings.of(run))
    del details["Searched"]
    return Summary(headline, details=details)


def details_of(job: Job, found: Findings) -> dict[str, str]:
    ignored = [field for field in job.config.fields if not field.type.compared]
    details = {
        "Compared": ", ".join(f"{_label(job, field)} ({field.kind})" for field in job.fields),
        "Ignored": ", ".join(dict.fromkeys(_ignored(job, field) for field in ignored)),
        "Taken as": _taken_as(job),
        "Searched": f"{count_of(found.pairs, 'pair')}, by {_searches(job, found)}",
        "Labels": _labels(job),
        "Method": job.method if job.method != "default" else "",
        "Threshold": f"{found.model.threshold:g}",
        "Estimated": _estimate(found),
    }
    return {name: text for name, text in details.items() if text}


def _taken_as(job: Job) -> str:
    """Events hold the name of something else, which may be what the user wants matched."""
    names = [field.columns[0] for field in job.fields if field.type.names and field.columns]
    items = job.thing == "product" and any(field.type.issued for field in job.fields)
    text = "single items" if items else PLURALS[job.thing]
    if names and (items or job.thing == "event"):
        on = " ".join(f"--on {shlex.quote(shown_header(name))}" for name in names)
        return f"{text}; to match what they name instead, add {on}"
    return text


def _searches(job: Job, found: Findings) -> str:
    keys = dict.fromkeys(name for key in found.config.keys or () for name in key)
    default = "rare words" + (f" and by {', '.join(map(shown_header, keys))}" if keys else "")
    return "; by ".join(
        default if name == "default" else shown_header(name) for name in job.searches
    )


def _labels(job: Job) -> str:
    answers = job.answers
    counts = {
        "yes": len(answers.yes),
        "no": len(answers.no),
        "unsure": len(answers.unsure),
        "rows of known entities": np.count_nonzero(answers.entity >= 0),
    }
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def _estimate(found: Findings) -> str:
    held_out = found.model.held_out
    if held_out is None:
        return ""
    precision, recall = held_out.at(found.model.threshold)
    return (
        f"precision {precision:.3f} and recall {recall:.3f}, from {len(held_out):,} held-out "
        "labels; they hold for pairs like the labelled ones"
    )


def doubts_of(job: Job, found: Findings, column: str) -> tuple[str, ...]:
    matches, doubtful = found.matches, found.doubtful
    doubts = []
    if not job.fields and any(table.height for table in job.tables):
        doubts.append("No column holds anything to compare.")
    if doubtful > _MAX_DOUBT * matches:
        doubts.append(
            f"The data does not settle {count_of(doubtful, 'pair')}, which could go either way. "
            f"Sort by {column} to check them, or answer twenty questions in `samewise review`."
        )
    if not job.preset.calibrated:
        doubts.append(
            f"The probabilities of {job.method} only rank the pairs. "
            "If different things were matched, raise the threshold."
        )
    keyed = any(field.type.issued for field in job.fields)
    if matches and len(job.fields) == 1 and not keyed:
        doubts.append(
            "With one column, different things that share a name cannot be told apart. "
            "A second, such as a town, a date or a number, would settle those."
        )
    elif matches and not keyed and not any(field.type.names for field in job.fields):
        doubts.append("No column looks like a name, so things that share details may be merged.")
    if 0 < matches < _FEW_MATCHES and job.model is None and not job.answers:
        doubts.append("There were too few matches to learn much from, so general rules decided.")
    if job.model and job.model.matches < _FEW_MATCHES:
        doubts.append(
            f"The model learned from {count_of(job.model.matches, 'match', 'matches')} only, "
            "and may miss some. A large table does better without it."
        )
    return tuple(doubts)


def _ignored(job: Job, field: Field) -> str:
    """A header that the other table has too, and that is compared there, needs its side."""
    compared = {name for other in job.fields for name in (*other.columns, *other.right_columns)}
    return _label(job, field) if field.label in compared else shown_header(field.label)


def _label(job: Job, field: Field) -> str:
    if job.link and not (field.columns and field.right_columns):
        return f"{shown_header(field.label)} on the {'left' if field.columns else 'right'} only"
    return shown_header(field.label)

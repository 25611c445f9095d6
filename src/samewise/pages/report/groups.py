"""Which clusters, links and near misses a report shows, and which of their rows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.pages.report.choosing import firsts, highest, sample
from samewise.resolve.cluster.rows import RowClusters, RowLinks
from samewise.resolve.run import Run

MAX_ROWS = 8  # Of a cluster.
_DOUBTFUL = 100
_OTHERS = 30


@dataclass(frozen=True, kw_only=True)
class Group:
    rows: Ints  # The first two are the pair whose evidence is given.
    score: float
    cluster: int | None = None


@dataclass(frozen=True)
class Selection:
    name: str
    about: str
    groups: list[Group]


def selections(run: Run) -> list[Selection]:
    decided = run.decided
    chosen = _links(decided) if isinstance(decided, RowLinks) else _clusters(run, decided)
    return [chosen[0], _near_misses(run), *chosen[1:]]


def _links(links: RowLinks) -> list[Selection]:
    def groups(places: Ints) -> list[Group]:
        return _pairs(links.pairs[places], links.probability[places])

    lowest, drawn = highest(-links.probability, _DOUBTFUL), sample(len(links.pairs), _OTHERS)
    return [
        Selection("Most doubtful", "The matches of lowest probability.", groups(lowest)),
        Selection("Typical", "Matches drawn at random.", groups(drawn)),
    ]


def _clusters(run: Run, clusters: RowClusters) -> list[Selection]:
    sizes = np.bincount(clusters.cluster)
    least = np.ones(len(sizes))
    np.minimum.at(least, clusters.cluster, clusters.confidence)
    several = np.flatnonzero(sizes > 1)

    def groups(places: Ints) -> list[Group]:
        numbers = several[places].tolist()
        members = _members(run, clusters, several[places])
        return [Group(rows=members[n], score=float(least[n]), cluster=n) for n in numbers]

    return [
        Selection(
            "Most doubtful",
            "The clusters that hold the rows of lowest confidence.",
            groups(highest(-least[several], _DOUBTFUL)),
        ),
        Selection(
            "Largest",
            "The largest clusters, in which a wrong merge costs most.",
            groups(highest(sizes[several], _OTHERS)),
        ),
        Selection("Typical", "Clusters drawn at random.", groups(sample(len(several), _OTHERS))),
    ]


def _members(run: Run, clusters: RowClusters, numbers: Ints) -> dict[int, Ints]:
    """Each cluster's rows: the least sure, its best match, then the rest with copies last."""
    of_row = run.records.of_row
    rows = np.flatnonzero(np.isin(clusters.cluster, numbers))
    rows = rows[np.lexsort((clusters.confidence[rows], clusters.cluster[rows]))]
    starts = firsts(clusters.cluster[rows])
    weak = np.zeros(len(run.records), bool)
    weak[of_row[rows[starts]]] = True
    touching = np.flatnonzero(weak[run.candidates.left] | weak[run.candidates.right])
    pairs, probability = run.candidates[touching], run.probability[touching]
    members = {}
    for start, end in pairwise([*starts, len(rows)]):
        first, rest = rows[start], rows[start + 1 : end]
        own = np.flatnonzero((pairs.left == of_row[first]) | (pairs.right == of_row[first]))
        own = own[np.argsort(-probability[own], kind="stable")]
        partners = pairs.left[own] + (pairs.right[own] - of_row[first])
        best = partners[np.isin(partners, of_row[rest])][:1]
        copy = np.ones(len(rest), bool)
        copy[firsts(of_row[rest])] = False
        order = np.lexsort((~np.isin(of_row[rest], best), copy))
        members[int(clusters.cluster[first])] = np.append(first, rest[order])
    return members


def _near_misses(run: Run) -> Selection:
    pairs, probability = run.candidates, run.probability
    apart = np.flatnonzero(~run.matched & (pairs.left != pairs.right))
    best = apart[highest(probability[apart], 50 * _DOUBTFUL)]
    rows = pairs[best].through(run.records.first_row)
    if isinstance(run.decided, RowClusters):  # One pair speaks for two clusters.
        once = firsts(rows.through(run.decided.cluster).keys())
        rows, best = rows[once], best[once]
    return Selection(
        "Near misses",
        "The likeliest pairs that were kept apart. One above the threshold gave way to "
        + ("a better match" if run.job.link else "the rest of its clusters")
        + ", a rule or a label.",
        _pairs(rows[:_DOUBTFUL], probability[best[:_DOUBTFUL]]),
    )


def _pairs(rows: Pairs, probability: Floats) -> list[Group]:
    ends = np.stack([rows.left, rows.right], axis=1)
    return [Group(rows=pair, score=float(p)) for pair, p in zip(ends, probability, strict=True)]

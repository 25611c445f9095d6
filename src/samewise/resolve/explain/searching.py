"""Why the search for candidates passed over a pair."""

import numpy as np

from samewise.core.arrays import Pairs
from samewise.records import Records
from samewise.resolve.learn.attribution import pair_words
from samewise.resolve.methods.zheng.nearby import Nearby
from samewise.resolve.run import Run


def why_not_compared(run: Run, rows: Pairs) -> str:
    """A sentence on each source of candidates, for the one pair in `rows`."""
    job, records, candidates = run.job, run.records, run.candidates
    if not job.constraints.allow(rows)[0]:
        return "A rule keeps them apart."
    pair, reasons = rows.through(records.of_row), []
    for name, search in job.searches.items():
        kind, _, setting = name.partition(":")
        if kind == "exact":
            cells = {c: job.codes_of(c)[[rows.left, rows.right]] for c in setting.split("+")}
            column = next(c for c, codes in cells.items() if np.ptp(codes) or codes.min() < 0)
            fault = "is blank" if cells[column].min() < 0 else "differs"
            reasons.append(f"The search {name} needs equal values, and {column} {fault}.")
        elif kind == "sorted":
            reasons.append(f"The search {name} sorts them too far apart on every key.")
        elif kind == "canopies":
            reasons.append(f"The search {name} puts them in no canopy together.")
        elif isinstance(search, Nearby):
            reasons.append(_not_nearby(records, pair, search.limit_m))
        else:
            reasons.append(_nothing_rare(records, pair))
    left, right = (
        np.count_nonzero((candidates.left == record) | (candidates.right == record))
        for record in (pair.left[0], pair.right[0])
    )
    return " ".join([*reasons, f"They were compared with {left:,} and {right:,} other records."])


def _not_nearby(records: Records, pair: Pairs, limit_m: float) -> str:
    metres = records.geo.metres(pair)[0]
    if metres > limit_m:
        return f"They are {metres:,.0f} m apart, and the search nearby reaches {limit_m:,.0f} m."
    if np.isnan(metres):
        return "Without both positions, the search nearby needs a rare word and a shared area."
    return "They are near enough, but the search nearby needs names that share a word's start."


def _nothing_rare(records: Records, pair: Pairs) -> str:
    ours, theirs = (pair_words(records, Pairs(side, side))[1] for side in (pair.left, pair.right))
    shared = np.intersect1d(ours, theirs)
    if not len(shared):
        return "They share no word, and too little else to be among each other's nearest."
    word = int(shared[records.words.idf[shared].argmax()])
    percent = 100 * float(np.exp(-records.words.idf[word]))
    return (
        "Neither is among the other's nearest by rare words and values. The rarest word that "
        f"they share is {records.vocabulary[word]!r}, in about {min(percent, 100):.3g}% of records."
    )

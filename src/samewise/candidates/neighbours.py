"""Places that are near each other and have something of their names in common."""

import numpy as np

from samewise.candidates.pairs import Pairs
from samewise.fields.records import Records
from samewise.fields.sites import shared_letters
from samewise.fields.strings import runs_of
from samewise.fields.surroundings import Surroundings
from samewise.runtime.kernels import Array
from samewise.runtime.threads import batches, parallel_map

_LEAST_LETTERS = 0.4
_NEAREST_ALWAYS = 1
_WINDOW = 4
_MOST_CLOSER = np.log(2000)


def alike_neighbours(records: Records, link: bool) -> Pairs:
    """Each record's nearest neighbours, and the nearest that share each word of its name.

    So the radius follows the density: of all records, and of those with that word.
    """
    around, sites = records.surroundings, records.sites
    if around is None or sites is None:
        return Pairs.join([])

    def alike(pairs: Pairs) -> Pairs:
        if link:
            pairs = pairs[records.side[pairs.left] != records.side[pairs.right]]
        return pairs[shared_letters(sites, pairs.left, pairs.right)[0] >= _LEAST_LETTERS]

    def neighbours(part: slice) -> Pairs:
        own, place = np.nonzero(around.neighbours[part] >= 0)
        return alike(
            Pairs((own + part.start).astype(np.int32), around.neighbours[part][own, place])
        )

    word, holder = _by_word(records, around, sites.name_field)

    def namesakes(part: slice) -> Pairs:
        found = []
        for gap in range(1, _WINDOW + 1):
            at = np.arange(part.start, min(part.stop, len(word) - gap))
            at = at[word[at] == word[at + gap]]
            pairs = alike(Pairs(holder[at], holder[at + gap]))
            metres = around.metres(pairs.left, pairs.right)
            found.append(pairs[around.log_count(pairs.left, metres) < _MOST_CLOSER])
        return Pairs.join(found)

    pairs = Pairs.join([
        *parallel_map(neighbours, batches(len(records), 10_000)),
        *parallel_map(namesakes, batches(len(word), 100_000)),
    ])  # fmt: skip
    return pairs[pairs.left != pairs.right]


def _by_word(records: Records, around: Surroundings, field: int) -> tuple[Array, Array]:
    """Each word of each name and its record, sorted by word and then by place."""
    order = around.order[records.codes[around.order, field] >= 0]
    names, starts = records.codes[order, field], records.words.starts
    at, place = runs_of(starts[names + 1] - starts[names])
    keys = records.words.ids[starts[names[at]] + place].astype(np.int64) << 32 | at
    keys.sort()
    return keys >> 32, order[keys & 0xFFFFFFFF]

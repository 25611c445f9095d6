"""The items that rules expect in a record and that it lacks."""

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.kernels import called, inlined, kernel
from samewise.core.ragged import Ragged, row, transposed
from samewise.core.threads import batches, parallel_map
from samewise.mining.lattice import Lattice
from samewise.mining.similar import Similar, degree_held
from samewise.mining.splits import ANTECEDENT, CONSEQUENT

_RECORDS_PER_BATCH = 2000


class Triggers(NamedTuple):
    """Rules with one consequent, filed under the first item of their antecedent."""

    antecedents: Ragged
    consequents: Ints
    by_item: Ragged

    @classmethod
    def of(cls, lattice: Lattice, rules: Ints, item_count: int) -> "Triggers":
        antecedents = lattice.itemsets(rules[:, ANTECEDENT])
        firsts = Ragged(np.arange(len(rules) + 1), antecedents.entries[antecedents.offsets[:-1]])
        return cls(antecedents, lattice.items[rules[:, CONSEQUENT]], transposed(firsts, item_count))


def predict(records: Ragged, similar: Similar, rules: Triggers, most: int) -> tuple[Ints, Ints]:
    """Records beside the first `most` rules that give each different items that it lacks."""

    def predict_batch(batch: slice) -> Ints:
        return _predict(records, batch.start, batch.stop, similar, rules, most)

    count = len(records.offsets) - 1
    pairs = np.concatenate(parallel_map(predict_batch, batches(count, _RECORDS_PER_BATCH)))
    return pairs[:, 0], pairs[:, 1]


@called
def mark_held(similar: Similar, record: Ints, marks: Ints, mark: int, held: Ints) -> Ints:
    """Mark the items that `record` softly holds, and return them in a part of `held`."""
    count = 0
    for item in record:
        for at in range(similar.offsets[item], similar.offsets[item + 1]):
            if marks[similar.items[at]] != mark:
                marks[similar.items[at]], held[count] = mark, similar.items[at]
                count += 1
    return held[:count]


@inlined
def all_marked(itemsets: Ragged, itemset: int, marks: Ints, mark: int) -> bool:
    at, stop = itemsets.offsets[itemset], itemsets.offsets[itemset + 1]
    while at < stop and marks[itemsets.entries[at]] == mark:
        at += 1
    return bool(at == stop)


@kernel
def _predict(
    records: Ragged, start: int, stop: int, similar: Similar, rules: Triggers, most: int
) -> Ints:
    item_count, none = len(similar.offsets) - 1, len(rules.consequents)
    marks, held = np.full(item_count, -1, np.int64), np.empty(item_count, np.int32)
    best, expected = np.full(item_count, none, np.int32), np.empty(item_count, np.int32)
    pairs, filled = np.empty((1024, 2), np.int64), 0
    for number in range(start, stop):
        record, count = row(records, number), 0
        for item in mark_held(similar, record, marks, number, held):
            for rule in row(rules.by_item, item):
                consequent = rules.consequents[rule]
                if marks[consequent] == number or rule > best[consequent]:
                    continue
                if all_marked(rules.antecedents, rule, marks, number) and degree_held(
                    similar, record, row(rules.antecedents, rule), -1
                ):
                    if best[consequent] == none:
                        expected[count] = consequent
                        count += 1
                    best[consequent] = rule
        for at in range(count):
            consequent = expected[at]
            expected[at], best[consequent] = best[consequent], none
        if filled + count > len(pairs):
            pairs = np.concatenate((pairs, np.empty((filled + count, 2), np.int64)))
        for rule in np.sort(expected[:count])[:most]:
            pairs[filled, 0], pairs[filled, 1] = number, rule
            filled += 1
    return pairs[:filled]

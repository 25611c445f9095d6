"""How well rules predict the items of unseen records: Figure 9 of Nahm, Bilenko and Mooney."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from samewise.core.arrays import Ints
from samewise.core.errors import InputError
from samewise.core.kernels import kernel
from samewise.core.ragged import Ragged, row
from samewise.core.threads import parallel_map
from samewise.mining.miner import Miner
from samewise.mining.prediction import Triggers, all_marked, mark_held
from samewise.mining.query import Query
from samewise.mining.similar import Similar, degree_held, is_similar
from samewise.mining.soft import SoftBaskets
from samewise.records.baskets import Baskets
from samewise.variants.finding import harden_baskets
from samewise.variants.settings import VariantSettings


class Tally(NamedTuple):
    fired: int  # Pairs of a record and a rule whose antecedent it holds,
    matched: int  # and those whose consequent it also holds.
    guesses: int  # The same two, with each thing predicted for a record counted once.
    right: int
    items: int  # The items of the records,
    predicted: int  # and those that some rule predicts from the others.


def cross_validate_rules(
    baskets: Baskets,
    settings: VariantSettings,
    queries: Sequence[Query],
    *,
    folds: int = 10,
    seed: int = 0,
) -> pl.DataFrame:
    """A row for each query, arm and fold, with its `Tally` and the shares that follow from it.

    The arms are soft rules, hard (exact) rules, and exact rules on hardened records. Similarity
    is found once, on all the records, since it also judges the predictions of every arm.
    """
    if not 2 <= folds <= len(baskets):
        raise InputError(f"Cannot make {folds} folds of {len(baskets):,} records. Use 2 or more.")
    soft = SoftBaskets(baskets, settings)
    assert soft.variants is not None
    usual, exact = soft.variants.usual, Similar.exact(baskets.item_count)
    arms = {  # What is mined, under which similarity, in which spellings, and what fires a rule.
        "soft": (baskets, soft.similar, soft.reported, soft.similar),
        "hard": (baskets, exact, exact.items, exact),
        "hardened": (
            harden_baskets(baskets, soft.variants),
            exact,
            usual,
            Similar.of_mapping(usual),
        ),
    }
    fold_of = np.random.default_rng(seed).permutation(len(baskets)) % folds

    def run(fold: int) -> list[dict[str, object]]:
        test, rows = baskets.take(np.flatnonzero(fold_of == fold)).rows, []
        for arm, (mined, similar, reported, firing) in arms.items():
            train = mined.take(np.flatnonzero(fold_of != fold))
            for number, query in enumerate(queries):
                found = Miner(train, similar, reported, query).rules()
                rules = Triggers.of(found.lattice, found.rows, baskets.item_count)
                counted = tally(test, rules, firing, soft.similar, usual)._asdict()
                rows.append(
                    {"query": number, "arm": arm, "fold": fold, "rules": len(found), **counted}
                )
        return rows

    return (
        pl.DataFrame([one for rows in parallel_map(run, range(folds)) for one in rows])
        .with_columns(
            precision=pl.col("matched") / pl.col("fired"),
            item_precision=pl.col("right") / pl.col("guesses"),
            recall=pl.col("predicted") / pl.col("items"),
        )
        .fill_nan(None)
    )


def tally(records: Ragged, rules: Triggers, firing: Similar, judge: Similar, things: Ints) -> Tally:
    """Rules fire by `firing` and are right by `judge`. Items of equal `things` are one guess."""
    return Tally(*_tally(records, rules, firing, judge, things.astype(np.int32)))


@kernel
def _tally(
    records: Ragged, rules: Triggers, firing: Similar, judge: Similar, things: Ints
) -> tuple[int, int, int, int, int, int]:
    fired = matched = guesses = right = predicted = 0
    marks, held = np.full(len(things), -1, np.int64), np.empty(len(things), np.int32)
    guessed_in, right_in, predicted_in = marks.copy(), marks.copy(), marks.copy()
    for number in range(len(records.offsets) - 1):
        record = row(records, number)
        for first in mark_held(firing, record, marks, number, held):
            for rule in row(rules.by_item, first):
                if not all_marked(rules.antecedents, rule, marks, number):
                    continue
                antecedent, consequent = row(rules.antecedents, rule), rules.consequents[rule]
                if not degree_held(firing, record, antecedent, -1):
                    continue
                met = False
                for item in record:
                    if is_similar(judge, item, consequent) and degree_held(
                        firing, record, antecedent, item
                    ):
                        met = True
                        predicted += predicted_in[item] != number
                        predicted_in[item] = number
                thing = things[consequent]
                fired += 1
                guesses += guessed_in[thing] != number
                guessed_in[thing] = number
                if met:
                    matched += 1
                    right += right_in[thing] != number
                    right_in[thing] = number
    return fired, matched, guesses, right, len(records.entries), predicted

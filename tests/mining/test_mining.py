"""The miner against Definitions 1 to 4, read literally."""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations
from random import Random

import numpy as np
import polars as pl
import pytest
from scipy.stats import fisher_exact

from samewise.core.ragged import Ragged
from samewise.core.threads import thread_limit
from samewise.evaluation.rule_accuracy import tally
from samewise.mining.baskets.reading import read_baskets
from samewise.mining.counting import count_support
from samewise.mining.measures import MEASURES, Counts
from samewise.mining.miner import Miner
from samewise.mining.prediction import Triggers, predict
from samewise.mining.query import Query
from samewise.mining.similar import Similar

SEEDS = range(60)


class World:
    """A few records over a few items, with a random and so non-transitive similarity."""

    def __init__(self, seed, weighted=False):
        self.rng = rng = Random(seed)
        count = rng.randint(3, 7)
        kinds = [
            frozenset(rng.sample(range(count), rng.randint(0, min(count, 5)))) for _ in range(9)
        ]
        self.records = [
            *rng.choices(kinds, k=rng.choice([4, 12, 150])),
            *map(frozenset, zip(range(count))),
        ]
        self.baskets = read_baskets([list(map(str, record)) for record in self.records])
        density = rng.choice([0, 0.2, 0.5])
        self.pairs = {
            pair: rng.choice([0.5, 0.75, 1]) if weighted else 1
            for pair in combinations(range(count), 2)
            if rng.random() < density
        }
        left, right = np.array(list(self.pairs), int).reshape(-1, 2).T
        self.similar = Similar.of_pairs(count, left, right, np.array([*self.pairs.values()], float))
        self.least = rng.randint(1, max(2, len(self.records) // 3))
        self.holds = cache(self.holds)
        self.support = {
            frozenset(items): sum(self.holds(record, items) for record in self.records)
            for size in range(1, count + 1)
            for items in combinations(range(count), size)
        }
        self.frequent = {items: n for items, n in self.support.items() if n >= self.least}

    def degree(self, a, b):
        return 1 if a == b else self.pairs.get((min(a, b), max(a, b)), 0)

    def holds(self, record, items):
        matchings = permutations(record, len(items))
        return max((min(map(self.degree, items, chosen)) for chosen in matchings), default=0)

    def confidence(self, left, right):
        return Fraction(self.support[left | right]) / Fraction(self.support[left])

    def rules(self, confidence, most=1):
        return {
            (whole - right, right): count
            for whole, count in self.frequent.items()
            for size in range(1, min(most + 1, len(whole)))
            for right in map(frozenset, combinations(whole, size))
            if self.confidence(whole - right, right) >= Fraction(confidence)
            and not any(self.degree(a, b) for a in whole - right for b in right)
        }

    def miner(self, **options):
        query = Query(**{"min_count": self.least} | options)
        return Miner(self.baskets, self.similar, np.arange(self.baskets.item_count), query)


def sets_of(found, column):
    offsets, items = found.lattice.itemsets(found.rows[:, column])
    return [frozenset(part.tolist()) for part in np.split(items, offsets[1:])[:-1]]


def listed(found):
    keys = sets_of(found, 0)
    if found.rows.shape[1] > 1:
        keys = list(zip(sets_of(found, 1), sets_of(found, 2), strict=True))
    assert len(set(keys)) == len(keys)
    return dict(zip(keys, found.supports.tolist(), strict=True))


@pytest.fixture(scope="module")
def worlds():
    return [World(seed, weighted=seed % 3 == 0) for seed in SEEDS]


def test_itemsets_are_those_of_the_definitions(worlds):
    for world in worlds:
        assert listed(world.miner().itemsets()) == world.frequent
        wanted = {items: n for items, n in world.frequent.items() if 2 <= len(items) <= 3}
        assert listed(world.miner(min_length=2, max_length=3).itemsets()) == wanted


@pytest.mark.parametrize("most", [1, 2, 9])
def test_rules_are_those_of_the_definitions(worlds, most):
    for world in worlds:
        found = world.miner(min_confidence=0.6, max_consequent=most).rules()
        assert listed(found) == world.rules("0.6", most)
        for column, counts in ((1, found.counts.antecedent), (2, found.counts.consequent)):
            assert counts.tolist() == [world.support[side] for side in sets_of(found, column)]


@pytest.mark.parametrize("longest", [None, 2])
def test_closed_and_maximal_itemsets(worlds, longest):
    for world in worlds:
        closed, maximal = {}, {}
        for items, count in world.frequent.items():
            above = [n for other, n in world.frequent.items() if other > items]
            if len(items) <= (longest or 9):
                closed |= {} if count in above else {items: count}
                maximal |= {} if above else {items: count}
        assert listed(world.miner(closed=True, max_length=longest).itemsets()) == closed
        assert listed(world.miner(maximal=True, max_length=longest).itemsets()) == maximal


@pytest.mark.parametrize(
    ("options", "keeps"),
    [
        ({"consequent": ["0"]}, lambda left, right: 0 in right),
        ({"antecedent": ["0", "1"], "consequent": ["2"]}, lambda a, c: a & {0, 1} and 2 in c),
        (
            {"not_antecedent": ["0"], "not_consequent": ["1"]},
            lambda a, c: 0 not in a and 1 not in c,
        ),
        ({"require": ["1"], "forbid": ["2"]}, lambda a, c: 1 in a | c and 2 not in a | c),
    ],
)
def test_asking_for_items_equals_filtering_a_full_run(worlds, options, keeps):
    for world in worlds:
        wanted = {rule: n for rule, n in world.rules("0.3", 2).items() if keeps(*rule)}
        assert (
            listed(world.miner(min_confidence=0.3, max_consequent=2, **options).rules()) == wanted
        )


def test_pruning_drops_rules_that_a_more_general_one_equals(worlds):
    for world in worlds:
        wanted = {
            (left, right): count
            for (left, right), count in world.rules("0.4", 2).items()
            if all(
                world.confidence(part, right) < world.confidence(left, right)
                for part in world.support
                if part < left
            )
        }
        assert (
            listed(world.miner(min_confidence=0.4, max_consequent=2, prune=True).rules()) == wanted
        )


def test_top_finds_the_most_frequent_without_a_support(worlds):
    for world in worlds[:30]:
        everything = world.miner(min_count=1).rules().supports
        top = world.miner(min_count=None, top=4).rules().supports
        assert top.tolist() == sorted(everything, reverse=True)[:4]


def test_counted_supports_add_up_over_parts_of_the_records(worlds):
    for world in worlds:
        asked = [world.rng.sample(sorted(items), len(items)) for items in world.support]
        itemsets = Ragged(np.cumsum([0, *map(len, asked)]), np.concatenate(asked, dtype=np.int32))
        halves = map(world.baskets.take, np.array_split(np.arange(len(world.records)), 2))
        counted = sum(count_support(half.rows, world.similar, itemsets) for half in halves)
        assert counted.tolist() == list(world.support.values())


def test_predictions_come_from_the_first_rule_that_fires(worlds):
    for world in worlds:
        found = world.miner().rules()
        wanted = []
        for number, record in enumerate(world.records):
            first = {}
            for at, (left, right) in enumerate(listed(found)):
                if world.holds(record, left) and not world.holds(record, right):
                    first.setdefault(right, (number, at))
            wanted += list(first.values())[:2]
        triggers = Triggers.of(found.lattice, found.rows, world.baskets.item_count)
        assert (
            list(zip(*predict(world.baskets.rows, world.similar, triggers, 2), strict=True))
            == wanted
        )


@pytest.mark.parametrize("soft", [True, False])
def test_the_tally_is_that_of_figure_9(worlds, soft):
    for world in worlds[:30]:
        found, count = world.miner().rules(), world.baskets.item_count
        fires = world.holds if soft else frozenset.issuperset
        firings, predicted = [], set()
        for number, record in enumerate(world.records):
            for left, (item,) in listed(found):
                if fires(record, left):
                    met = {v for v in record if world.degree(v, item) and fires(record - {v}, left)}
                    firings.append((number, item // 2, bool(met)))
                    predicted |= {(number, v) for v in met}
        triggers = Triggers.of(found.lattice, found.rows, count)
        firing = world.similar if soft else Similar.exact(count)
        counted = tally(world.baskets.rows, triggers, firing, world.similar, np.arange(count) // 2)
        assert counted == (
            len(firings),
            sum(right for *_, right in firings),
            len({firing[:2] for firing in firings}),
            len({firing for firing in firings if firing[2]}),
            sum(map(len, world.records)),
            len(predicted),
        )


def test_no_cell_of_a_soft_rule_is_negative(worlds):
    for world in worlds:
        counts = world.miner(min_confidence=0).rules().counts
        assert (
            np.array([counts.only_antecedent, counts.only_consequent, counts.neither]) >= 0
        ).all()
        assert not np.isnan([measure(counts) for measure in MEASURES.values()]).any()


def test_p_values_are_fishers():
    rng = np.random.default_rng(0)
    cells = np.concatenate([rng.integers(0, most, (40, 3)) for most in (3, 30, 300)]).astype(float)
    cells[:, 0] += 1
    a, b, c = cells.T
    ours = MEASURES["p_value"](Counts(a, a + b, a + c, 1000))
    tables = ([[a, b], [c, 1000 - a - b - c]] for a, b, c in cells)
    assert ours == pytest.approx([fisher_exact(t, "greater").pvalue for t in tables], 1e-6, 1e-300)


def test_records_with_more_contested_items_than_a_word_has_bits():
    rng = Random(0)
    records = [rng.sample(range(100, 190), rng.choice([5, 45])) for _ in range(60)]
    baskets = read_baskets([*records, range(100, 190)])
    similar = Similar.of_pairs(90, np.arange(0, 90, 2), np.arange(1, 90, 2))
    found = Miner(baskets, similar, np.arange(90), Query(min_count=1, max_length=2)).itemsets()
    counts = listed(found)
    for a in range(0, 90, 2):
        assert counts[frozenset([a, a + 1])] == 1 + sum({a + 100, a + 101} <= {*r} for r in records)


def test_fields_of_one_value_beside_fields_of_several():
    rng = Random(0)
    rows = [(rng.choice("abc"), rng.choice("def"), rng.sample("ghij", 2)) for _ in range(90)]
    baskets = read_baskets(pl.DataFrame(rows, ["x", "y", "z"], orient="row"))
    similar = Similar.of_pairs(10, np.array([0, 1, 3, 6, 7]), np.array([1, 2, 4, 7, 8]))
    found = Miner(baskets, similar, np.arange(10), Query(min_count=1)).itemsets()
    sets = [items for size in range(1, 6) for items in combinations(range(10), size)]
    asked = Ragged(np.cumsum([0, *map(len, sets)]), np.concatenate(sets, dtype=np.int32))
    counted = zip(sets, count_support(baskets.rows, similar, asked), strict=True)
    assert listed(found) == {frozenset(items): count for items, count in counted if count}


def test_threads_do_not_change_the_order():
    rng = np.random.default_rng(0)
    baskets = read_baskets(rng.integers(0, 40, (300, 12)).tolist())
    miner = Miner(baskets, Similar.exact(40), np.arange(40), Query(min_count=5))
    with thread_limit(1):
        alone = list(listed(miner.rules()))
    with thread_limit(4):
        assert list(listed(miner.rules())) == alone != []

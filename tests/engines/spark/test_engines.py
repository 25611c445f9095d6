"""What needs no cluster."""

import numpy as np
import pytest

import samewise
from samewise.mining.baskets.reading import read_baskets
from samewise.mining.miner import Miner
from samewise.mining.query import Query
from samewise.mining.search import lattice_from
from samewise.mining.similar import Similar
from samewise.synthetic.baskets import dirty_baskets


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": "labels.csv"}, "does not take the option labels"),
        ({"report": "report.html"}, "does not take the option report"),
        ({"review_low": 0.0}, "does not take the option review_low"),
        ({"candidates": "sorted"}, "does not take the option candidates"),
        ({"config": samewise.Config(entity="who")}, "does not take the option entity"),
        ({"method": "marlin"}, "cannot run the method marlin"),
        ({"output": "out.parquet::format=csv"}, "plain Parquet path"),
        ({"engine": "dask"}, "local or spark"),
        ({"engine": None, "master": "local"}, "address for Spark"),
    ],
)
def test_an_option_is_refused_before_spark_starts(options, message):
    with pytest.raises(samewise.InputError, match=message):
        samewise.dedupe("in.parquet", **{"engine": "spark"} | options)


def test_only_spark_tables_are_taken(people):
    with pytest.raises(samewise.InputError, match="createDataFrame"):
        samewise.link(people, people, engine="spark")
    with pytest.raises(samewise.InputError, match="one table"):
        samewise.dedupe(["a.parquet", "b.parquet"], engine="spark")
    with pytest.raises(samewise.InputError, match="option threads"):
        samewise.rules("in.parquet", engine="spark", threads=2)


@pytest.mark.parametrize("least", [3, 30, 1000])
def test_a_lattice_from_shuffled_itemsets_is_the_searched_one(least):
    baskets = read_baskets(dirty_baskets(300))
    count = baskets.item_count
    searched = Miner(baskets, Similar.exact(count), np.arange(count), Query()).lattice(least, 9)
    shuffled = searched.itemsets(np.random.default_rng(0).permutation(len(searched.counts)))
    built = lattice_from(searched.items, shuffled)
    assert built.members.entries.tolist() == searched.members.entries.tolist()
    assert built.without.tolist() == searched.without.tolist()

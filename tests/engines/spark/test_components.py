import numpy as np
import polars as pl
import pytest

import samewise
from samewise.core.arrays import Pairs
from samewise.resolve.cluster.closure import components

pytestmark = pytest.mark.spark


def test_components_that_no_one_task_sees_whole(spark):
    from samewise.engines.spark.blocks import collected
    from samewise.engines.spark.components import connected

    rng = np.random.default_rng(0)
    chain = np.stack([np.arange(300), np.arange(1, 301)])
    left, right = np.hstack([chain, rng.integers(400, 1000, (2, 300))]).astype(np.int64)
    edges = spark.createDataFrame(pl.DataFrame({"left": left, "right": right}).to_arrow())
    found = collected(connected(edges, 300)).sort("record")
    assert found["record"].to_list() == np.union1d(left, right).tolist()
    lowest = found.select(pl.min("record").over("component")).to_series()
    assert lowest.to_list() == components(1000, Pairs(left, right))[found["record"]].tolist()


def test_a_group_too_large_is_cut_at_its_weak_pairs(spark, monkeypatch):
    from samewise.engines.spark import components
    from samewise.engines.spark.blocks import collected

    monkeypatch.setattr(components, "_CUTS", (0.0,))
    spark.conf.set("spark.samewise.blockRows", 2)
    # Two firm chains and a weak bridge; then a record with only a weak pair, and a pair apart.
    rows = [(at, at + 1, -1.0 if at in (14, 29) else 9.0) for at in range(30)] + [(40, 41, -1.0)]
    pairs = spark.createDataFrame(rows, "left long, right long, log_odds double")
    groups = components.find_groups(pairs, -2)
    assert groups.cut == 0
    inside = set(collected(groups.within(pairs))["left"])
    assert inside | {14} == {row[0] for row in rows}
    with pytest.raises(samewise.InputError, match="chained by near-certain"):
        components.find_groups(pairs.selectExpr("left", "right", "9d as log_odds"), -2)

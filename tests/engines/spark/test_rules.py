import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import samewise
from samewise.core.ragged import take_rows
from samewise.mining.baskets.reading import read_baskets
from samewise.synthetic.baskets import dirty_baskets

pytestmark = pytest.mark.spark


@pytest.fixture(scope="module")
def jobs():
    skills = dirty_baskets(4000, seed=2)
    return pl.DataFrame({
        "id": range(len(skills)),
        "skills": ["; ".join(own) for own in skills],
        "years": [len(own) * 2.5 for own in skills],
    })  # fmt: skip


@pytest.fixture
def spread(spark):
    spark.conf.set("spark.samewise.blockRows", 200)  # Two blocks to mine.
    return lambda table: spark.createDataFrame(table.to_arrow())


def assert_same_rules(spread, table, **options):
    ours, local = samewise.rules(spread(table), **options), samewise.rules(table, **options)
    assert len(local) > 5
    assert_frame_equal(pl.DataFrame(ours.table.toArrow()), local.table, rel_tol=1e-12, abs_tol=0)
    assert ours.summary == local.summary
    return ours


def test_soft_rules_agree_with_the_local_engine(spread, jobs):
    found = assert_same_rules(spread, jobs, min_support=0.02, significance=0.05)
    assert (found.frame["count"] > found.frame["exact_count"]).any()
    with pytest.raises(samewise.InputError, match="stay on the cluster"):
        found.records(0)


def test_rules_with_conditions_on_baskets_that_span_rows(spread):
    skills = pl.DataFrame({"skill": dirty_baskets(300, noise=0)}).with_row_index("basket")
    long = (
        skills.cast({"basket": pl.Int64}).explode("skill").sample(fraction=1, shuffle=True, seed=0)
    )
    options = {"exact": True, "consequent": "Python", "min_support": 0.02, "max_consequent": 2}
    assert_same_rules(spread, long, **options)


def test_the_records_that_show_variants_are_the_local_ones(spread, jobs):
    from samewise.engines.spark.baskets import spread_baskets
    from samewise.engines.spark.tables import Table

    jobs = jobs.head(600)
    ours, local = spread_baskets(Table.of(spread(jobs)), [], None, None, None), read_baskets(jobs)
    same = (np.arange(local.item_count) // 2 * 2).astype(np.int32)
    counts = np.bincount(same, local.counts, len(same)).astype(np.int64)
    found, expected = (
        take_rows(*baskets.postings(same, counts, np.minimum(counts, 7)))
        for baskets in (ours, local)
    )
    assert found.offsets.tolist() == expected.offsets.tolist()
    assert found.entries.tolist() == expected.entries.tolist()


def test_too_many_itemsets_are_refused(spread, jobs):
    with pytest.raises(samewise.InputError, match="more than 50 itemsets"):
        samewise.rules(spread(jobs.head(200)), separator=";", exact=True, limit=50)

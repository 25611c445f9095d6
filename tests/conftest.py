import polars as pl
import pytest

import samewise


@pytest.fixture(scope="session")
def people() -> pl.DataFrame:
    return samewise.generate(rows=400, seed=1)[0]


@pytest.fixture(scope="session")
def learned(people) -> samewise.Result:
    return samewise.dedupe(people)


@pytest.fixture(scope="session")
def truth() -> pl.DataFrame:
    return samewise.generate(rows=400, seed=1)[1]


@pytest.fixture(scope="session")
def labels(truth) -> pl.DataFrame:
    """Every true pair of `people`, and each row against the next."""
    left, right = (truth.rename({"id": f"{side}_id"}) for side in ("left", "right"))
    same = left.join(right, on="entity", maintain_order="left_right").drop("entity")
    same = same.filter(pl.col("left_id") < pl.col("right_id")).with_columns(match=True)
    nexts = truth.select(
        left_id="id",
        right_id=pl.col("id").shift(),
        match=pl.col("entity") == pl.col("entity").shift(),
    )
    return pl.concat([same, nexts.drop_nulls()])


@pytest.fixture(scope="session")
def trained(people, labels) -> samewise.Result:
    return samewise.train(people, labels=labels)

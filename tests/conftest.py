import polars as pl
import pytest

import samewise


@pytest.fixture(scope="session")
def people() -> pl.DataFrame:
    return samewise.generate(rows=400, seed=1)[0]


@pytest.fixture(scope="session")
def learned(people) -> samewise.Result:
    return samewise.dedupe(people)

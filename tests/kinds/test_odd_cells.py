"""Every kind takes any cells, and cleans a few of them as it does many."""

from random import Random

import polars as pl
import pytest

import samewise
from samewise.core.text.few_texts import MAX_FEW, texts_of
from samewise.kinds import type_named

PIECES = (
    "| |,|-|(|)|.|/|+|'|&|0|00|7|12a|II|x|Jr|Mrs|Ann|Bill|and|Inc|S.A.|Flat|University|26061|pm"
    f"|2024-03-01|13:05|{'9' * 25}|1e400|inf|1,5|+44 20 7946 0123|€|é|ß|ع|نبيل|王|Юрий|ー|😀"
).split("|")
KINDS = [kind for kind in samewise.Kind if kind not in ("position", "ignore")]


def cells(count, seed=0):
    rng = Random(seed)
    return [
        rng.choice(["", " "]).join(rng.choices(PIECES, k=rng.randint(1, 4))) for _ in range(count)
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_few_cells_clean_as_many_do(kind):
    many, cleaned = cells(MAX_FEW + 1), type_named(kind).cleaned
    assert (
        cleaned(texts_of(many[:-1]), True)[0].to_list()
        == cleaned(texts_of(many), True)[0].to_list()[:-1]
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("count", [3, 150])
def test_any_cells_can_be_compared(kind, count):
    table = pl.DataFrame({"a": cells(count) * 2, "b": cells(count, 1) + cells(count, 2)})
    result = samewise.dedupe(table, config={"fields": [{"columns": ["a"], "kind": kind}]})
    assert result.table["confidence"].is_between(0, 1).all()

"""Polars promises no order for some results, and no hash from one version to the next."""

import polars as pl
import pytest
from polars.dataframe.group_by import GroupBy

import samewise
from samewise.synthetic.baskets import dirty_baskets


def shuffled(rows):
    return rows.sample(fraction=1, shuffle=True, seed=1)


def take_every_liberty(patch):
    def wrap(kind, name, change):
        plain = getattr(kind, name)
        patch.setattr(kind, name, lambda *given, **named: change(plain, *given, **named))

    def unordered(plain, *given, **named):
        ordered = named.get("maintain_order") or named.get("sort")
        ordered = ordered or (isinstance(given[0], GroupBy) and given[0].maintain_order)
        return plain(*given, **named) if ordered else shuffled(plain(*given, **named))

    def unstable(plain, rows, *given, **named):
        return plain(rows if named.get("maintain_order") else shuffled(rows), *given, **named)

    for name in ("unique", "join", "top_k", "bottom_k"):
        wrap(pl.DataFrame, name, unordered)
    for name in ("unique", "value_counts"):
        wrap(pl.Series, name, unordered)
    wrap(GroupBy, "agg", unordered)
    wrap(pl.DataFrame, "sort", unstable)
    wrap(pl.Expr, "hash", lambda plain, cells, seed=0: plain(cells, seed + 1))


def places():
    return samewise.generate("places", rows=300, seed=1)


def skills():
    return pl.DataFrame({"skills": [", ".join(basket) for basket in dirty_baskets(400)]})


def dedupe():
    table, truth = places()
    result = samewise.dedupe(table)
    return result.table, result.merged, result.summary, samewise.evaluate(result.table, truth)


def link():
    table = samewise.generate(rows=300, seed=1)[0]
    result = samewise.link(table.head(150), table.tail(150).rename({"phone": "Tel"}))
    return result.table, result.merged, result.summary


def zheng():
    table, truth = places()
    result = samewise.dedupe(table.join(truth, on="id").sort("id"), entity="entity", method="zheng")
    return result.table, result.summary


def harden():
    result = samewise.harden(skills(), field="skills")
    return result.table, result.mapping, result.summary


def rules():
    result = samewise.rules(skills(), min_support=0.03)
    return result.table, result.summary


@pytest.mark.parametrize("job", [dedupe, link, zheng, harden, rules])
def test_a_result_needs_only_what_polars_promises(job, monkeypatch):
    def outputs():
        return [part.rows() if isinstance(part, pl.DataFrame) else str(part) for part in job()]

    usual = outputs()
    take_every_liberty(monkeypatch)
    assert outputs() == usual

"""The sources of candidates that a user can choose."""

from itertools import combinations

import numpy as np
import polars as pl
import pytest

import samewise
from samewise import Config, InputError
from samewise.resolve.job import dedupe_job, link_job
from samewise.resolve.run import prepare


def found(job):
    prepared = prepare(job)
    rows = prepared.candidates.through(prepared.records.first_row).distinct()
    return set(zip(rows.left.tolist(), rows.right.tolist(), strict=True))


@pytest.fixture(scope="module")
def distinct():
    return samewise.generate(rows=120, duplicates=0)[0]


def test_an_exact_key_pairs_the_rows_equal_in_all_its_columns(distinct):
    keys = distinct.select(pl.col("state", "city").str.to_lowercase().str.strip_chars()).rows()
    equal = {(a, b) for a, b in combinations(range(120), 2) if keys[a] == keys[b] and all(keys[a])}
    config = Config(candidates=("exact:state+city",))
    assert found(dedupe_job([distinct], config, None)) == equal != set()
    across = {(a, b) for a, b in equal if a < 50 <= b}
    assert found(link_job(distinct[:50], distinct[50:], config, None)) == across != set()


def test_sorted_neighbourhood_pairs_the_rows_within_a_window():
    names = ["keel", "ashby", "norvale", "brook", "zed"]
    job = dedupe_job([pl.DataFrame({"name": names})], Config(candidates=("sorted:3",)), None)
    place = [sorted(names).index(name) for name in names]
    assert found(job) == {
        (a, b) for a, b in combinations(range(5), 2) if abs(place[a] - place[b]) < 3
    }


def test_canopies_around_every_record_pair_all_that_are_near_a_common_centre():
    rng, words = np.random.default_rng(0), [f"w{letter}rd" for letter in "abcdefghijklmnop"]
    sets = sorted({tuple(sorted(rng.choice(words, 4, replace=False).tolist())) for _ in range(40)})
    near = [
        [at for at, b in enumerate(sets) if len({*a} & {*b}) / len({*a, *b}) >= 0.5] for a in sets
    ]
    table = pl.DataFrame({"name": [" ".join(own) for own in sets]})
    every = found(dedupe_job([table], Config(candidates=("canopies:0.5,1",)), None))
    assert every == {pair for canopy in near for pair in combinations(canopy, 2)}
    assert (
        set() < found(dedupe_job([table], Config(candidates=("canopies:0.5,0.5",)), None)) < every
    )


@pytest.mark.parametrize("source", ["exact:city", "sorted:9000", "canopies:0.01,1"])
def test_a_source_that_would_explode_is_refused(source):
    names = [f"a{n % 10}x b{n // 10 % 10}y c{n // 100}z" for n in range(9000)]
    table = pl.DataFrame({"name": names}).with_columns(city=pl.lit("Leeds"))
    with pytest.raises(InputError, match="the limit is"):
        samewise.dedupe(table, candidates=source)


@pytest.mark.parametrize("source", ["nearest", "sorted:1", "sorted:x", "canopies:0.9,0.1", "exact"])
def test_a_malformed_source_is_refused(people, source):
    with pytest.raises(InputError, match="not a source of candidates"):
        samewise.dedupe(people, candidates=source)


def test_sources_are_kept_in_the_config(people, truth, tmp_path):
    sources = ("sorted", "canopies", "exact:zip")
    result = samewise.dedupe(people, candidates=sources, save_config=tmp_path / "job.toml")
    assert Config.load(tmp_path / "job.toml").candidates == sources
    assert samewise.evaluate(result, truth).f1 > 0.9


def test_evaluate_counts_the_true_pairs_of_rows_that_each_source_finds():
    table = pl.DataFrame(
        {"name": ["Keel", "Keel", "Keal", "Ashby", "Ashbee"], "zip": ["A1", "A1", "A1", "B2", "C3"]}
    )
    truth = pl.DataFrame({"id": [1, 2, 3, 4, 5], "entity": list("kkkaa")})
    scores = samewise.evaluate(samewise.dedupe(table), truth, candidates=["exact:zip", "sorted"])
    assert [(s.name, s.recall, s.pairs) for s in scores.sources] == [
        ("exact:zip", 0.75, 2),
        ("sorted", 1.0, 7),
        ("together", 1.0, 7),
    ]
    table = table.with_row_index("id", 1)
    sides = {"left": table[[0, 3]], "right": table[[1, 2, 4]]}
    linked = samewise.link(*sides.values())
    scores = samewise.evaluate(linked, truth, candidates="exact:zip", **sides)
    assert scores.sources[0].recall == pytest.approx(2 / 3)
    assert "recall 0.6667" in str(scores)
    with pytest.raises(InputError, match="left and right table"):
        samewise.evaluate(linked, truth, candidates="sorted")

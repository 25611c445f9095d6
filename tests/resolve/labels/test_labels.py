"""Labels as they are read, and as constraints on clusters and links."""

from itertools import combinations

import numpy as np
import polars as pl
import pytest

import samewise
from samewise import InputError
from samewise.core.arrays import Pairs
from samewise.resolve.cluster.closure import closure
from samewise.resolve.cluster.constraints import Constraints
from samewise.resolve.config import Config
from samewise.resolve.job import dedupe_job
from samewise.resolve.run import prepare
from samewise.tables import write_table

SHOPS = pl.DataFrame(
    [
        ("a", "Norvale Tools", "Leeds"),
        ("b", "Norvale Tools", "Leeds"),
        ("c", "NORVALE TOOLS LTD", "Leeds"),
        ("d", "Keel Marine", "Hull"),
        ("e", "Ashby Books", "York"),
        ("f", None, None),
        ("g", None, None),
    ],
    ["id", "shop", "city"],
    orient="row",
)


def said(*lines):
    return pl.DataFrame(
        [line.split(",") for line in lines], ["left_id", "right_id", "match"], orient="row"
    )


def groups(result):
    ids = result.table.group_by("cluster_id").agg("id")["id"]
    return {frozenset(own) for own in ids.to_list() if len(own) > 1}


def links(result):
    return {a + b for a, b in result.table.select("left_id", "right_id").rows()}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["d,e,yes"], ["abc", "de"]),
        (["d,e, TRUE", "e,d,1", "d,d,y"], ["abc", "de"]),
        (["d,e,unsure", "a,b,", "gone,d,"], ["abc"]),
        (["a,b,no", "b,c,yes"], ["bc"]),
        (["a,b,0", "a,d,yes", "b,c,yes"], ["ad", "bc"]),
        (["f,d,yes"], ["abc", "df"]),
        (["f,g,yes"], ["abc", "fg"]),
    ],
)
def test_clusters_obey_the_labels(lines, expected):
    model = samewise.dedupe(SHOPS).model
    result = samewise.dedupe(SHOPS, labels=said(*lines), model=model)
    assert groups(result) == set(map(frozenset, expected))


@pytest.mark.parametrize("seed", range(4))
def test_arbitrary_labels_hold_in_any_row_order(people, learned, seed):
    rng = np.random.default_rng(seed)
    table = pl.concat(
        [people, people.head(40).with_columns(id=pl.col("id").cast(pl.String) + "x")],
        how="vertical_relaxed",
    )
    found = samewise.dedupe(table, model=learned.model).table.sort("cluster_id")["id"]
    left = rng.integers(0, len(found) - 2, 150)
    right, world = left + rng.integers(1, 3, 150), rng.integers(0, 2, len(found))
    labels = pl.DataFrame(
        {"left_id": found[left], "right_id": found[right], "match": world[left] == world[right]}
    )
    result = samewise.dedupe(table, labels=labels, model=learned.model)
    cluster = dict(result.table.select("id", "cluster_id").rows())
    assert all((cluster[a] == cluster[b]) == match for a, b, match in labels.rows())
    again = samewise.dedupe(table.reverse(), labels=labels.reverse(), model=learned.model)
    assert groups(again) == groups(result)


@pytest.mark.parametrize("seed", range(10))
def test_closure_joins_each_pair_in_turn_unless_a_rule_forbids(seed):
    rng, count = np.random.default_rng(seed), 20
    pairs = Pairs(*rng.integers(0, count, (2, 25), np.int32))
    apart = Pairs(*rng.integers(0, count, (2, 5), np.int32)).distinct()
    agree, differ = rng.integers(-8, 2, count).clip(-1), rng.integers(-8, 3, count).clip(-1)
    constraints = Constraints(
        agree=(agree,), differ=(differ,), apart=apart[apart.left != apart.right]
    )
    expected = np.arange(count)
    for a, b in zip(pairs.left, pairs.right, strict=True):
        union = np.flatnonzero(np.isin(expected, expected[[a, b]]))
        if a != b and constraints.allow(Pairs(*np.int32(list(combinations(union, 2))).T)).all():
            expected[union] = union[0]
    assert closure(count, pairs, constraints).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (["a,d,yes", "d,a,no"], {}, "contradict.*'a' and 'd'"),
        (["a,a,no"], {}, "contradict.*'a' and 'a'"),
        (["a,d,yes", "d,e,yes", "a,e,no"], {}, "'a' = 'd' = 'e', but 'a' and 'e' are labelled"),
        (["a,f,yes", "f,d,yes"], {"must_agree": "city"}, "'d' = 'f' = 'a'.*hard rule"),
        (["a,b,yes"], {"must_differ": "city"}, "hard rule"),
        (["a,d,yes"], {"entity": "city"}, "contradict.*'a' and 'd'"),
        (["a,f,yes", "f,d,yes"], {"entity": "city"}, "different known entities"),
        (["a,z,yes", "y,a,no"], {}, "ids 'y', 'z' are not in the table"),
        (["a,b,perhaps"], {}, "'perhaps' is not an answer"),
    ],
)
def test_labels_that_cannot_be_obeyed_are_named(lines, options, message):
    with pytest.raises(InputError, match=message):
        samewise.dedupe(SHOPS, labels=said(*lines), **options)


def test_with_no_match_column_every_pair_is_a_yes_unless_another_holds_answers():
    assert frozenset("de") in groups(samewise.dedupe(SHOPS, labels=said("d,e,").drop("match")))
    with pytest.raises(InputError, match="'label' may hold the answers"):
        samewise.dedupe(SHOPS, labels=said("d,e,0").rename({"match": "label"}))


def test_several_files_take_ids_behind_their_source():
    tables = [SHOPS, SHOPS.head(1).with_columns(shop=pl.lit("Orchard Cafe"), city=pl.lit("Bath"))]
    cluster = samewise.dedupe(tables, labels=said("2:a,d,yes")).table["cluster_id"]
    assert cluster[-1] == cluster[3] != cluster[0]
    with pytest.raises(InputError, match="'1:ID'"):
        samewise.dedupe(tables, labels=said("a,d,yes"))


def test_known_entities_are_obeyed_and_never_compared():
    table = SHOPS.with_columns(known=pl.Series(["x", "X", "N/A", "x", "N/A", None, ""]))
    result = samewise.dedupe(table, entity="known")
    cluster = result.table["cluster_id"]
    assert cluster[0] == cluster[3] != cluster[1]
    assert cluster[2] != cluster[4]
    assert all("known" not in field.columns for field in result.model.fields)
    assert samewise.dedupe(table, config=result.config, model=result.model).table.equals(
        result.table
    )


def test_known_entities_teach_both_answers(people, truth):
    table = people.join(truth, on="id", maintain_order="left")
    prepared = prepare(dedupe_job([table], Config(entity="entity"), None))
    entity = table["entity"].to_numpy()[prepared.records.first_row]
    pairs, match = prepared.labelled.pairs, prepared.labelled.match
    assert (match == (entity[pairs.left] == entity[pairs.right])).all()
    assert 50 < match.sum() < len(match) - 50


def test_identical_rows_answered_both_ways_teach_nothing():
    job = dedupe_job([SHOPS], Config(), None, [said("a,d,yes", "b,d,no", "d,e,no")])
    assert prepare(job).labelled.match.tolist() == [False]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_labels_by_row_number_follow_their_rows(tmp_path, ending):
    table, path = SHOPS.drop("id"), tmp_path / f"labels.{ending}"
    job = dedupe_job([table], Config(), None)
    rows = Pairs(np.int32([3, 0]), np.int32([4, 1]))
    write_table(job.labels_frame(rows, ["yes", "no"]), path)
    cluster = samewise.dedupe(table.reverse(), labels=path).table["cluster_id"].reverse()
    assert cluster[3] == cluster[4]
    assert cluster[0] != cluster[1]
    with pytest.raises(InputError, match="'4' is for rows that have been edited or removed"):
        samewise.dedupe(table.with_columns(pl.col("city").replace("Hull", "Ely")), labels=path)


THEIRS = pl.DataFrame({"id": ["x", "y", "z"], "shop": ["Keel Marine", "Ashby Books", "Orchard"]})


@pytest.mark.parametrize("duplicate_free", [None, "both"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["a,z,yes"], {"az", "dx", "ey"}),
        (["d,x,no"], {"ey"}),
        (["e,z,yes"], {"dx", "ez"}),
        (["f,z,yes"], {"dx", "ey", "fz"}),
    ],
)
def test_links_obey_the_labels(lines, expected, duplicate_free):
    ours = SHOPS.drop("city")
    options = {"model": samewise.link(ours, THEIRS).model, "duplicate_free": duplicate_free}
    assert links(samewise.link(ours, THEIRS, labels=said(*lines), **options)) == expected


@pytest.mark.parametrize("duplicate_free", [None, "both"])
def test_a_no_leaves_an_identical_row_its_link(duplicate_free):
    theirs = SHOPS.head(1).with_columns(id=pl.lit("x"))
    ours = SHOPS.filter(pl.col("id") != "c")
    options = {"model": samewise.link(ours, theirs).model, "duplicate_free": duplicate_free}
    assert links(samewise.link(ours, theirs, labels=said("a,x,no"), **options)) == {"bx"}


def test_a_link_refuses_yeses_against_what_was_stated():
    with pytest.raises(InputError, match=r"match 'x' with both 'd' and 'e'.*left table"):
        samewise.link(SHOPS, THEIRS, labels=said("d,x,1", "e,x,1"), duplicate_free="left")
    with pytest.raises(InputError, match=r"'a' = 'x'.*hard rule"):
        samewise.link(SHOPS, THEIRS, labels=said("a,x,1"), must_agree="shop")
    with pytest.raises(InputError, match="'x' is not in the left table"):
        samewise.link(SHOPS, THEIRS, labels=said("x,a,1"))


def test_a_link_obeys_known_entities():
    ours = SHOPS.with_columns(known=pl.Series(["1", "1", None, "2", None, None, None]))
    theirs = THEIRS.with_columns(known=pl.Series(["3", None, "1"]))
    found = links(samewise.link(ours, theirs, entity="known"))
    assert {"az", "bz"} <= found
    assert "dx" not in found

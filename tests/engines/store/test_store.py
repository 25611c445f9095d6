import shutil
from dataclasses import replace
from datetime import UTC, date, datetime, time
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import samewise
from samewise import InputError
from samewise.resolve.learn.word_weights import WordWeights

ZED = {
    "id": "z1",
    "first_name": "Zebulon",
    "last_name": "Quaxworthy",
    "street": "9417 Wyxmoor Lane",
    "city": "Boise",
    "phone": "208-555-7391",
    "email": "zquax@example.com",
    "birth_date": "1931-07-23",
}
HALVES = [
    {"id": "a", **{k: ZED[k] for k in ("first_name", "last_name", "street", "phone")}},
    {"id": "b", **{k: ZED[k] for k in ("email", "birth_date")}},
]


@pytest.fixture(scope="module")
def original(people, tmp_path_factory):
    path = tmp_path_factory.mktemp("store") / "people.db"
    samewise.index(people[:360], output=path)
    return path


@pytest.fixture
def store(original, tmp_path):
    with samewise.Store(shutil.copy(original, tmp_path)) as opened:
        yield opened


def clusters(store):
    return dict(store.export().table.select("id", "cluster_id").iter_rows())


def label(left, right, match):
    return pl.DataFrame({"left_id": [left], "right_id": [right], "match": [match]})


def a_pair(store):
    table = store.export().table
    pairs = table.filter(pl.len().over("cluster_id") == 2).sort("cluster_id", maintain_order=True)
    return pairs["id"][0], pairs["id"][1]


def two_strangers(store):
    return store.export().table.filter(pl.len().over("cluster_id") == 1)["id"][:2]


def test_a_new_store_holds_what_dedupe_gives(store, people):
    assert store.export().table.equals(samewise.dedupe(people[:360]).table)


@pytest.mark.parametrize("shape", ["mailing", "places"])
def test_ten_batches_end_near_one_run_and_ids_change_only_as_recorded(shape, tmp_path):
    table, truth = samewise.generate(shape, rows=2000)
    before = samewise.index(table[:1800], output=tmp_path / "s").table["cluster_id"].to_list()
    with samewise.Store(tmp_path / "s") as store:
        for start in range(1800, 2000, 20):
            store.add(table[start : start + 20])
        after = store.export().table
        assert after["cluster_id"][:1800].to_list() == list(map(store.successor, before))
        batch = samewise.dedupe(table, model=store.setup.model)
    assert samewise.evaluate(after, truth).f1 > samewise.evaluate(batch, truth).f1 - 0.01


def test_a_lookup_scores_as_a_run_on_the_table_with_that_record(store, people):
    found = store.lookup(people[360:], threshold=0.01)
    rows = [at for at, own in enumerate(found.matches) if own]
    for at in sorted(rows, key=lambda at: found.matches[at][0].probability)[:3]:
        record, best = people[360 + at], found.matches[at][0]
        scored = samewise.score(
            pl.concat([people[:360], record]),
            pairs=label(record["id"][0], best.id, "yes").drop("match"),
            model=store.setup.model,
        )
        assert best.probability == pytest.approx(scored.table["probability"][0], abs=0.01)


def test_a_lookup_finds_the_true_entity_says_why_and_changes_nothing(store, people, truth):
    before, entity = store.path.read_bytes(), dict(truth.iter_rows())
    found = store.lookup(people.to_pandas()[360:])
    assert isinstance(found.table, pd.DataFrame)
    assert found.table.index[0] == 360
    assert found.table["id"].tolist() == people["id"][360:].to_list()
    stored = {entity[id] for id in people["id"][:360]}
    for id, own in zip(people["id"][360:], found.matches, strict=True):
        assert [entity[match.id] for match in own] == [entity[id]] * (entity[id] in stored)
        assert all(max(match.reasons.values()) > 0 for match in own)
    assert [store.lookup(row).matches[0] for row in people[360:].to_dicts()] == found.matches
    store.close()
    assert store.path.read_bytes() == before


def test_a_table_with_no_duplicates_still_knows_new_copies(people, truth, tmp_path):
    first = truth["entity"].is_first_distinct()
    clean, copies, entity = people.filter(first), people.filter(~first), dict(truth.iter_rows())
    decision = label(*clean["id"][50:52], "no")
    assert "damaged copies" in str(
        samewise.index(clean[50:], output=tmp_path / "s", labels=decision)
    )
    stored = {entity[id] for id in clean["id"][50:]}
    asked = pl.concat([clean[:50], copies])
    found = samewise.lookup(tmp_path / "s", asked).table.drop_nulls("match_id")
    right = sum(entity[a] == entity[b] for a, b in found.select("id", "match_id").iter_rows())
    assert right >= 0.97 * found.height
    assert right >= 0.9 * sum(entity[id] in stored for id in asked["id"])


def test_a_lookup_takes_some_of_the_columns_but_not_none_or_a_misspelt_key(store, people):
    found = store.lookup(people[:1].select("first_name", "last_name"), threshold=0, limit=3)
    assert clusters(store)[people["id"][0]] in found.table["cluster_id"]
    assert "street" in str(found.summary)
    assert store.lookup({}).table["cluster_id"].to_list() == [None]
    assert store.lookup(people[:0]).table.height == 0
    with pytest.raises(InputError, match="none of the columns"):
        store.lookup(pl.DataFrame({"amount": ["5.25"]}))
    with pytest.raises(InputError, match="Did you mean 'last_name'"):
        store.lookup({"lastname": "x"})


def test_another_source_may_head_its_columns_and_write_its_dates_its_own_way(store):
    rows = store.add([ZED | {"birth_date": "1931-03-04"}, {"id": "z2"}]).table[:, :-2]
    expected = store.lookup(rows).matches[0]
    theirs = rows.with_columns(birth_date=pl.Series(["4/3/1931", "25/3/1950"]))
    theirs = theirs.rename(lambda name: name.replace("_", " ").title())
    assert store.lookup(theirs).matches[0] == expected != store.lookup(theirs[0]).matches[0]
    assert "2 changed" in str(store.add(theirs))


def test_the_same_batch_twice_changes_nothing(store, people):
    decision = label(*two_strangers(store), "yes")
    first = store.add(people[360:], labels=decision)
    store.close()
    before = store.path.read_bytes()
    again = store.add(people[360:], labels=decision)
    store.close()
    assert "40 unchanged" in str(again) and again.table.equals(first.table)
    assert store.path.read_bytes() == before


def test_a_bridge_merges_into_the_older_id_and_its_removal_splits(store):
    a, b = store.add(HALVES).table["cluster_id"]
    assert a < b
    bridged = store.add(ZED)
    assert bridged.changes.drop("at").rows() == [("merged", b, a)]
    assert store.successor(b) == a
    assert store.entity(b).table["id"].to_list() == ["a", "b", "z1"]
    assert store.remove("z1").changes.drop("at").rows() == [("split", a, b + 1)]
    assert store.remove(["a"]).changes.drop("at").rows() == [("removed", a, None)]
    assert store.successor(b) is None
    with pytest.raises(InputError, match="No entity has had"):
        store.successor(b + 2)


def test_a_changed_row_leaves_its_entity_which_keeps_the_id(store):
    (first, second), before = a_pair(store), clusters(store)
    assert "1 changed" in str(store.add(ZED | {"id": first}))
    after = clusters(store)
    assert after.pop(first) > max(before.values()) and after[second] == before.pop(first)
    assert after == before
    assert store.lookup(ZED).matches[0][0].id == first


def test_decisions_are_obeyed_through_additions_and_refitting_until_withdrawn(store, people):
    (a, b), (c, d) = a_pair(store), two_strangers(store)
    store.add(labels=[label(a, b, "no"), label(c, d, "yes")])
    copy = people.filter(pl.col("id") == a).with_columns(id=pl.lit("copy"))
    for change in (lambda: store.add(pl.concat([people[360:], copy])), store.refit):
        change()
        now = clusters(store)
        assert now[a] != now[b] and now[c] == now[d]
    store.add(labels=[label(b, a, "yes"), label(c, d, "unsure")])
    now = clusters(store)
    assert now[a] == now[b] and now[c] != now[d]


def test_labels_that_cannot_be_obeyed_change_nothing(store):
    a, b = two_strangers(store)
    store.add(labels=label(a, b, "no"))
    before = clusters(store)
    with pytest.raises(InputError, match="cannot all be obeyed"):
        store.add(ZED, labels=[label(a, "z1", "yes"), label(b, "z1", "yes")])
    with pytest.raises(InputError, match="'nobody' is not in the store"):
        store.add(ZED, labels=label(a, "nobody", "yes"))
    assert clusters(store) == before


def test_a_no_that_holds_already_still_forbids_a_later_yes(store):
    (a, b), (c, _) = a_pair(store), two_strangers(store)
    store.add(labels=[label(a, c, "yes"), label(a, b, "yes")])
    with pytest.raises(InputError, match="cannot all be obeyed"):
        store.add(labels=label(b, c, "no"))


def test_rules_and_known_entities_hold_for_new_rows(people, learned, tmp_path):
    table = people.with_columns(
        source=pl.lit(None, pl.String), land=pl.lit("x"), known=pl.lit(None, pl.String)
    )
    constraints = {"must_differ": "source", "must_agree": "land", "entity": "known"}
    samewise.index(table, output=tmp_path / "s", model=learned.model, **constraints)
    with samewise.Store(tmp_path / "s") as store:
        (zed,) = store.add(ZED | {"source": "web", "land": "x", "known": "K"}).table["cluster_id"]
        for at, (cells, joins) in enumerate([
            ({"source": " WEB"}, False),
            ({"land": "y"}, False),
            ({"source": "shop", "land": "X"}, True),
        ]):  # fmt: skip
            record = ZED | {"id": f"n{at}"} | cells
            listed = [match.cluster_id for match in store.lookup(record, limit=5).matches[0]]
            assert (zed in listed) == joins
            assert (store.add(record).table["cluster_id"][0] == zed) == joins
            store.remove(record["id"])
        store.add([{"id": "same", "known": "K"}, ZED | {"id": "other", "known": "L"}])
        now = clusters(store)
        assert now["same"] == zed != now["other"]


def test_refitting_keeps_the_id_of_every_entity_that_it_leaves_alone(store, people):
    store.add(people[360:])
    store.remove(people["id"][:5])
    before = clusters(store)
    moved = set(store.refit(threshold=0.9999).changes["cluster_id"])
    after = clusters(store)
    assert moved and store.setup.model.threshold == 0.9999
    assert all(after[id] == old or old in moved for id, old in before.items())


def test_removal_leaves_no_byte_of_the_rows(people, trained, tmp_path):
    zeds = pl.DataFrame([
        ZED | {"id": f"zed-{at}", "zip": f"9{at:04}", "street": f"{9417 + at} Wyxmoor Lane"}
        for at in range(12)
    ])  # fmt: skip
    table = pl.concat([zeds, people], how="diagonal")
    table = table.cast({"last_name": pl.Enum(table["last_name"].drop_nulls().unique())})
    ids = zeds["id"].to_list()
    ours = pl.DataFrame({"left_id": ids[1:], "right_id": ids[:-1], "match": True})
    known, scorer = trained.model.frequencies, trained.model.scorer
    weights = (*scorer.words.entries, (2, "wyxmoor ln", "", 0.1), (0, "quaxworthy", "", 0.1))
    model = replace(
        trained.model,
        frequencies=known._replace(
            values=({"zebulon": 12}, *known.values[1:]),
            words=known.words | {"quaxworthy": 12},
        ),
        scorer=replace(scorer, words=WordWeights(weights)),
    )

    def traces():
        held = b"".join(path.read_bytes() for path in tmp_path.iterdir()).lower()
        words = (b"zebulon", b"quax", b"wyxmoor", b"5557391", b"19310723", b"1931-07-23", b"zed-")
        return [word for word in words if word in held]

    samewise.index(table[:100], output=tmp_path / "s", model=model, labels=ours)
    with samewise.Store(tmp_path / "s") as store, samewise.Store(tmp_path / "s") as reader:
        store.add(table[100:])
        store.add(ZED | {"id": "zed-0", "city": "Tulsa"})
        assert reader.lookup(ZED).matches[0] and len(traces()) == 7
        store.remove(ids)
        assert traces() == []
        assert reader.lookup(ZED).matches == [[]]
        assert reader.lookup(people[0]).matches[0][0].match


def test_removing_an_unknown_id_removes_nothing(store, people):
    with pytest.raises(InputError, match="no row with the id 'nobody'"):
        store.remove([people["id"][0], "nobody"])
    assert len(clusters(store)) == 360


def test_an_emptied_store_goes_on(store, people):
    store.remove(people["id"][:360])
    assert store.export().table.height == 0 and store.lookup(ZED).matches == [[]]
    assert store.add(people[:50]).table["cluster_id"].min() > 200


def test_blank_and_identical_rows(store):
    added = store.add([{"id": "e1"}, {"id": "e2"}, ZED, ZED | {"id": "z2"}]).table["cluster_id"]
    assert added[0] != added[1] and added[2] == added[3]
    assert store.add(ZED | {"id": "z3"}).table["cluster_id"][0] == added[2]
    assert store.remove("z1").changes.height == 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda rows: rows.drop("city"), "lack the store's column 'city'"),
        (lambda rows: rows.with_columns(more=1), "no column 'more'"),
        (lambda rows: rows.with_columns(id=pl.lit("x")), "repeats .*, such as 'x'. Give each"),
        (lambda rows: {"first_name": "Ann"}, "blank in 1 row"),
        (lambda rows: {"id": "\ud800"}, "valid Unicode"),
        (lambda rows: None, "nothing to add"),
    ],
)
def test_rows_that_do_not_fit_are_refused(store, people, change, words):
    with pytest.raises(InputError, match=words):
        store.add(change(people[360:]))


def test_a_table_without_real_ids_is_refused(people, tmp_path):
    for table in (people.drop("id"), people.with_columns(id=pl.lit("1"))):
        with pytest.raises(InputError, match=r"needs real ids.*Row numbers"):
            samewise.index(table, output=tmp_path / "s")
    assert list(tmp_path.iterdir()) == []


def test_a_store_is_never_written_over(store, people):
    with pytest.raises(InputError, match="exists already"):
        samewise.index(people, output=store.path)
    with pytest.raises(InputError, match="one of the inputs"):
        store.export(output=f"{store.path}::format=csv")


def test_columns_keep_their_types_while_their_cells_fit(people, learned, tmp_path):
    table = people[:30].with_columns(
        id=pl.col("id").cast(pl.Int32),
        size=pl.Series(np.arange(30) / 7),
        flag=pl.Series([True, False, None] * 10),
        day=date(2020, 2, 29),
        clock=time(1, 2, 3),
        moment=pl.Series([datetime(2020, 1, 2), datetime(2020, 1, 2, 3, 4, 5, 6)] * 15),
        zoned=pl.lit(datetime(2020, 1, 2, tzinfo=UTC)).dt.convert_time_zone("Asia/Tokyo"),
        price=Decimal("1.50"),
        tags=pl.Series([["a\x00", None], [], None] * 10),
        parts=pl.struct(a=1, b=pl.lit('"x"\n')),
        **{"^a$": pl.lit("a\x00\tb")},
    )
    samewise.index(table[:20], output=tmp_path / "s", model=learned.model)
    samewise.add(tmp_path / "s", table[20:])
    assert samewise.export(tmp_path / "s").table[:, :-2].equals(table)
    samewise.add(tmp_path / "s", {"id": "007"})
    exported = samewise.export(tmp_path / "s").table
    assert exported["id"][-2:].to_list() == ["30", "007"] and exported["day"].dtype == pl.Date

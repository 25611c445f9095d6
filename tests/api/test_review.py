import io
from contextlib import contextmanager

import httpx
import polars as pl
import pytest

import samewise
from samewise.ui.web.reviewing import reviewing


@contextmanager
def page_of(table, right, labels, **options):
    with (
        reviewing(table, right, labels=labels, **options) as (address, _),
        httpx.Client(base_url=address, trust_env=False, timeout=120) as client,
    ):
        client.headers["X-Subject"] = client.get("about").json()["subject"]

        def call(name, status=200, **body):
            response = client.post(f"api/{name}", json=body)
            assert response.status_code == status, response.text
            if name == "export":
                return pl.read_parquet(io.BytesIO(response.content))
            return response.json()

        call.client = client
        yield call


@pytest.fixture(scope="module")
def data():
    return samewise.generate(rows=400, noise=3, seed=2)


@pytest.fixture(scope="module")
def served(data, tmp_path_factory):
    labels = tmp_path_factory.mktemp("review") / "labels.csv"
    with page_of(data[0], None, labels) as call:
        yield call, labels


@pytest.fixture
def labels(served):
    for path in served[1].parent.glob("*.csv"):
        path.unlink()
    return served[1]


@pytest.fixture
def call(served, labels):
    return served[0]


def members(call, row):
    return call("clusters", rows=[row])["clusters"][0]["members"]


def test_each_answer_is_saved_and_the_export_is_what_dedupe_gives(call, data, labels):
    table, entity = data[0], dict(data[1].cast(pl.String).rows())
    shown = call("question")
    for count in range(1, 16):
        pair = shown["pair"]
        match = "yes" if len({entity[id] for id in pair["ids"]}) == 1 else "no"
        shown = call("answer", rows=pair["rows"], match=match)
        assert pl.read_csv(labels).height == count
    assert not call("clusters")["fitted"]
    expected = samewise.dedupe(table, labels=labels)
    assert call("export", what="result", ending="parquet").equals(expected.table)
    assert call("export", what="merged", ending="parquet").equals(expected.merged)
    listed = call("clusters", doubtful=True)
    assert listed["fitted"]
    assert listed["total"] == listed["progress"]["in_doubt"]
    for cluster in listed["clusters"]:
        rows = (expected.table["cluster_id"] == cluster["number"]).arg_true()
        assert cluster["members"] == rows.to_list()


def test_the_doubt_follows_the_answers_and_ends(call, data):
    entity, shown = dict(data[1].cast(pl.String).rows()), call("question")
    counts = []
    while shown["progress"]["in_doubt"] and len(counts) < 150:
        counts.append(shown["progress"]["in_doubt"])
        same = len({entity[id] for id in shown["pair"]["ids"]}) == 1
        shown = call("answer", rows=shown["pair"]["rows"], match="yes" if same else "no")
    assert counts[0] > 5
    assert shown["progress"]["in_doubt"] == 0


def test_split_merge_and_undo(call, data, labels):
    one, other = [c["members"] for c in call("clusters")["clusters"] if len(c["members"]) > 1][:2]
    split = call("split", rows=one[:1], rest=one[1:])["changes"]
    assert set(members(call, one[0])).isdisjoint(one[1:])
    call("undo", changes=split)
    assert members(call, one[0]) == one

    call("split", rows=one[:1], rest=one[1:])
    before = labels.read_text()
    earlier = call("merge", 409, rows=one + other)["earlier"]
    assert labels.read_text() == before
    assert {answer["match"] for answer in earlier} == {"no"}
    pairs = [[row["row"] for row in answer["rows"]] for answer in earlier]
    call("merge", rows=one + other, overrule=pairs)
    assert set(members(call, one[0])) >= {*one, *other}
    assert samewise.dedupe(data[0], labels=labels).table["cluster_id"][one + other].n_unique() == 1


def test_an_answer_that_another_tab_changed_is_not_undone(call, labels):
    first = call("answer", rows=[0, 1], match="yes")["changes"]
    call("answer", 409, rows=[0, 1], match="no")
    call("answer", rows=[0, 1], match="no", overrule=[[0, 1]])
    assert "changed since" in call("undo", 400, changes=first)["detail"]
    assert pl.read_csv(labels)["match"].to_list() == ["no"]


def test_search_wants_every_word_in_one_row(call, data):
    row = data[0].drop_nulls().row(0, named=True)
    found = call("clusters", search=f"{row['email'].upper()} {row['zip']}")["clusters"]
    assert [str(row["id"]) in {r["id"] for r in cluster["rows"]} for cluster in found] == [True]
    assert call("clusters", search=f"{row['email']} .*")["total"] == 0


def test_harden_applies_the_approved_variants_only(call, data, labels):
    approved, kept, *_ = call("variants", field="last_name")["variants"]
    decisions = [[approved["value"], None, approved["usual"]], [kept["value"], None, kept["value"]]]
    call("decide", field="last_name", decisions=decisions)
    found = call("variants", field="last_name")
    assert found["undecided"] == found["total"] - 2
    mapping = labels.with_name("labels.mapping.csv")
    hardened = samewise.harden(data[0], "last_name", mapping=mapping).table
    expected = data[0]["last_name"].replace(approved["value"], approved["usual"])
    assert hardened["last_name"].equals(expected)
    assert call("export", what="hardened", ending="parquet", field="city").equals(hardened)
    call("decide", 400, field="last_name", decisions=[[kept["value"], None, kept["usual"]]])
    call("decide", field="last_name", decisions=[[v, now, was] for v, was, now in decisions])
    assert pl.read_csv(mapping).is_empty()


def test_a_mapping_keeps_the_users_own_rows_and_columns(call, labels):
    mapping = labels.with_name("labels.mapping.csv")
    mapping.write_text("value,usual,why\na,b,mine\ne,,\n")
    call("decide", 400, field="city", decisions=[["e", None, "f"]])  # A blank keeps its value.
    call("decide", field="city", decisions=[["c", None, "d"]])
    refusal = call("decide", 400, field="city", decisions=[["b", None, "a"]])
    assert "back again" in refusal["detail"]
    assert mapping.read_text() == "value,usual,why,field\na,b,mine,\ne,,,\nc,d,,city\n"


@pytest.mark.parametrize("rows", [[0, 400], [-1, 0], [3, 3], [1], [1, 2, 2]])
def test_rows_that_are_no_pair_are_refused(call, rows):
    call("answer", 400, rows=rows, match="yes")


def test_a_tab_left_over_from_other_data_is_refused(call):
    assert call.client.post("api/question", headers={"X-Subject": "old"}).status_code == 412


def test_one_phone_written_two_ways_is_no_difference(tmp_path):
    table = pl.DataFrame(
        {"name": ["Ash Tools", "Ashe Tools"], "phone": ["+1 614 769 9982", "6147699982"]}
    )
    with page_of(table, None, tmp_path / "labels.csv") as call:
        lines = call("question")["pair"]["lines"]
    marks = {
        line["label"]: [text for text, differs in line["sides"][1] if differs] for line in lines
    }
    assert marks == {"name": ["e"], "phone": []}


def test_a_link_is_reviewed(data, tmp_path):
    left, right, labels = data[0].head(200), data[0].tail(200), tmp_path / "labels.tsv"
    with page_of(left, right, labels) as call:
        pair = call("question")["pair"]
        call("answer", rows=pair["rows"], match="yes")
        assert set(pair["rows"]) <= set(members(call, pair["rows"][0]))
        call("answer", 400, rows=[0, 1], match="yes")
        two = next(
            c for c in call("clusters")["clusters"] if len(c["rows"]) == 2 and not c["confirmed"]
        )
        call("split", rows=two["members"][1:], rest=two["members"][:1])
        assert two["members"][1] not in members(call, two["members"][0])
        exported = call("export", what="result", ending="parquet")
    assert exported.equals(samewise.link(left, right, labels=labels).table)


@pytest.mark.parametrize("rows", [0, 1])
def test_a_table_with_no_pairs_has_no_question(data, tmp_path, rows):
    with page_of(data[0].head(rows), None, tmp_path / "labels.csv") as call:
        assert call("question")["pair"] is None
        assert call("clusters", search="")["total"] == rows
        assert call("variants", field="city")["total"] == 0
        assert call("export", what="result", ending="parquet").height == rows


def test_the_labels_never_replace_the_table(data, tmp_path):
    data[0].write_csv(path := tmp_path / "table.csv")
    with pytest.raises(samewise.InputError, match="one of the inputs"):
        samewise.review(path, labels=path)

import json
import shutil
from contextlib import contextmanager

import httpx
import polars as pl
import pytest

import samewise
from samewise import InputError
from samewise.ui.web.storing import served

TOKEN = "a-long-enough-secret"
ZED = {"id": "z1", "first_name": "Zebulon", "last_name": "Quaxworthy", "phone": "208-555-7391"}
ZED["email"] = "zquax@example.com"


@pytest.fixture(scope="module")
def path(people, tmp_path_factory):
    path = tmp_path_factory.mktemp("store") / "people.db"
    samewise.index(people, output=path)
    samewise.add(path, ZED)
    return path


@contextmanager
def client_of(path, **options):
    with (
        served(path, port=0, **options) as address,
        httpx.Client(base_url=address, trust_env=False) as own,
    ):
        yield own


@pytest.fixture(scope="module")
def client(path):
    with client_of(path) as own:
        yield own


@pytest.fixture(scope="module")
def zed(path):
    return samewise.lookup(path, ZED).matches[0][0]


def test_a_lookup_is_that_of_python(client, zed):
    answer = client.post("/lookup", json={"records": [ZED, {"last_name": "Nobodyson"}]})
    assert answer.json() == {"matches": [[vars(zed)], []]}


def test_an_addition_is_seen_at_once_and_a_retired_id_leads_on(path, zed, tmp_path):
    with client_of(shutil.copy(path, tmp_path)) as client:
        stranger = {"id": 900, "first_name": "Ysolde", "last_name": "Brightwater"}
        (added,) = client.post("/add", json={"records": [stranger]}).json()["records"]
        assert added["id"] == "900" and added["cluster_id"] > zed.cluster_id
        decision = {"left_id": 900, "right_id": "z1", "match": "yes"}
        (change,) = client.post("/add", json={"labels": [decision]}).json()["changes"]
        entity = client.get(f"/entities/{added['cluster_id']}").json()
        assert entity["cluster_id"] == change["successor"] == zed.cluster_id
        assert [row["id"] for row in entity["records"]] == ["z1", "900"]
        assert entity["changes"] == [change]


def test_health_and_schema(client):
    assert client.get("/health").json() == {"status": "ok"}
    schema = client.get("/openapi.json").json()
    assert {"/lookup", "/add", "/entities/{cluster_id}", "/reconcile"} <= schema["paths"].keys()
    assert "reasons" in schema["components"]["schemas"]["Match"]["properties"]


@pytest.mark.parametrize(
    ("route", "body", "status", "words"),
    [
        ("lookup", '{"records": [{"lastname": "x"}]}', 400, "Did you mean"),
        ("lookup", '{"records": [], "limit": NaN}', 400, "limit"),
        ("lookup", '{"records": [{"city": "\\ud800"}]}', 400, "Unicode"),
        ("lookup", '{"records": ', 400, "JSON"),
        ("add", '{"records": [{"city": "x"}]}', 400, "id of its own"),
        ("add", json.dumps({"records": [{}] * 1001}), 413, "limit is 1,000"),
        ("add", iter([b"{}"]), 411, "Content-Length"),
        ("reconcile", "queries=[]", 400, "object"),
        ("reconcile", 'queries={"q": {}}', 400, "needs `query`"),
        ("reconcile", "query=x", 400, "`queries`"),
    ],
    ids=range(10),
)
def test_bad_requests_are_refused_in_words(client, route, body, status, words):
    answer = client.post(route, content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == status and words in answer.json()["detail"]


def test_a_large_body_and_an_unknown_entity_are_refused(client, monkeypatch):
    monkeypatch.setattr("samewise.ui.web.store_gate.MAX_BYTES", 50)
    assert client.post("/lookup", json={"records": [ZED]}).status_code == 413
    assert {client.get(f"/entities/{id}").status_code for id in (0, 10**30)} == {404}


def test_reconciliation_as_openrefine_asks_for_it(client, zed):
    manifest = client.get("/reconcile").json()
    assert manifest["versions"] == ["0.2"] and "{{id}}" in manifest["view"]["url"]
    assert {"name", "identifierSpace", "schemaSpace", "defaultTypes"} <= manifest.keys()
    suggest = manifest["suggest"]["property"]
    offered = client.get(suggest["service_url"] + suggest["service_path"], params={"prefix": "PH"})
    assert offered.json() == {"result": [{"id": "phone", "name": "phone"}]}

    given = [{"pid": "phone", "v": 2085557391}, {"pid": "email", "v": [ZED["email"]]}]
    batch = {
        "q0": {"query": "Zebulon Quaxworty", "type": "entity", "properties": given},
        "q1": {"query": "Quaxworthy", "limit": 1, "type_strict": "should"},
        "q2": {"properties": [{"pid": "last_name", "v": {"id": "7", "name": "Quaxworthy"}}]},
    }
    form = {"queries": json.dumps(batch)}
    answer = client.post("/reconcile", data=form).json()
    assert answer == client.get("/reconcile", params=form).json()
    best = [answer[key]["result"][0] for key in batch]
    assert {(own["id"], own["name"]) for own in best} == {
        (str(zed.cluster_id), "Zebulon Quaxworthy")
    }
    assert best[0]["match"] and best[0]["score"] > best[1]["score"]
    assert len(answer["q1"]["result"]) == 1


def test_only_this_machines_pages_may_reconcile_and_none_may_add(client):
    openrefine = {"Origin": "http://127.0.0.1:3333", "Sec-Fetch-Site": "same-site"}
    answer = client.get("/reconcile", headers=openrefine)
    assert answer.headers["Access-Control-Allow-Origin"] == openrefine["Origin"]
    assert client.post("/add", json={"records": []}, headers=openrefine).status_code == 403
    for headers in ({"Origin": "https://other.example"}, openrefine | {"Host": "other.example"}):
        assert client.get("/reconcile", headers=headers).status_code == 403


def test_with_a_token_no_data_is_given_without_it(path):
    with client_of(path, token=TOKEN) as client:
        assert "authentication" in client.get("/reconcile").json()
        assert client.get("/health").is_success
        assert "securitySchemes" in client.get("/openapi.json").json()["components"]
        for wrong in ({}, {"Authorization": "Bearer wrong"}):
            for route in ("/entities/1", "/reconcile?queries={}", "/reconcile/properties"):
                assert client.get(route, headers=wrong).status_code == 401
            for route in ("/lookup", "/add", "/reconcile"):
                assert client.post(route, headers=wrong).status_code == 401
        right = {"Authorization": f"Bearer {TOKEN}", "Host": "store.example"}
        assert client.get("/entities/1", headers=right).is_success
        assert client.post(f"/reconcile?token={TOKEN}", data={"queries": "{}"}).json() == {}


def test_links_hold_the_token_only_for_one_who_gave_it(path, zed):
    with client_of(path, token=TOKEN) as client:
        assert TOKEN not in client.get("/reconcile").text
        manifest = client.get("/reconcile", params={"token": TOKEN}).json()
        page = manifest["view"]["url"].replace("{{id}}", str(zed.cluster_id))
        assert "Quaxworthy" in client.get(page).text
        assert client.get(page.replace(TOKEN, "x" * len(TOKEN))).status_code == 401
        assert client.get(page.replace(f"/key/{TOKEN}", "")).status_code == 401


def test_an_id_is_answered_and_every_value_of_a_property_counts(client, zed):
    phones = [{"pid": "phone", "v": own} for own in (ZED["phone"], "303-555-0100")]
    batch = {"id": {"query": str(zed.cluster_id)}, "two": {"query": "Z", "properties": phones}}
    answer = client.post("/reconcile", data={"queries": json.dumps(batch)}).json()
    assert [own["result"][0]["id"] for own in answer.values()] == [str(zed.cluster_id)] * 2
    assert answer["id"]["result"][0]["match"]


def test_an_entitys_page_shows_its_cells_as_text(tmp_path):
    rows = pl.DataFrame({"id": [1, 2], "name": ["<script>x</script> Tools", "Keel Marine"]})
    samewise.index(rows, output=tmp_path / "s.db")
    with client_of(tmp_path / "s.db") as client:
        page = client.get("/reconcile/pages/1")
        assert "&lt;script&gt;" in page.text and "<script>" not in page.text
        assert client.get("/reconcile/pages/9").status_code == 404
        framed = {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}
        policy = client.get("/reconcile/pages/1", headers=framed).headers["Content-Security-Policy"]
        assert policy.endswith("frame-ancestors http://127.0.0.1:* http://localhost:*")


def test_another_address_needs_a_token_that_is_hard_to_guess(path, monkeypatch):
    monkeypatch.delattr("samewise.ui.web.storing.listen")  # Nothing may get as far as a socket.
    with pytest.raises(InputError, match="Give a token"):
        samewise.serve(path, host="0.0.0.0")
    with pytest.raises(InputError, match="could be guessed"):
        samewise.serve(path, host="0.0.0.0", token="")


def test_the_commands(people, tmp_path, monkeypatch):
    from typer.testing import CliRunner

    from samewise.ui.cli.commands import app

    def run(line):
        result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    monkeypatch.chdir(tmp_path)
    people[:380].write_csv("old.csv")
    people[380:].write_csv("new.csv")
    run("index old.csv -o s.db")
    run("lookup s.db new.csv -o found.csv")
    assert "20 new" in run("add s.db new.csv -o added.csv").stderr
    found, added = pl.read_csv("found.csv"), pl.read_csv("added.csv")
    assert (found["cluster_id"] == added["cluster_id"]).all() and found["cluster_id"].count() > 3
    run("remove s.db 1 2")
    run("refit s.db")
    run("export s.db -o all.parquet --changes changes.csv")
    last = pl.read_parquet("all.parquet")
    assert last.height == 398 and "successor" in pl.read_csv("changes.csv").columns
    assert "has" in run(f"lookup s.db --cluster-id {last['cluster_id'][0]} -o one.csv").stderr

import re
import signal
import subprocess
import sys

import polars as pl
import pytest
from playwright.sync_api import expect

import samewise
from samewise.ui.web.reviewing import reviewing

pytestmark = pytest.mark.browser

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


@pytest.fixture(scope="module")
def data():
    tables = samewise.generate(rows=500, noise=3, seed=2)
    return [table.cast({"id": pl.Int64}) for table in tables]


@pytest.fixture
def labels(tmp_path):
    return tmp_path / "labels.csv"


@pytest.fixture
def start(data, labels, tmp_path):
    data[0].write_csv(table := tmp_path / "people.csv")
    servers = []

    def start(*options):
        command = [sys.executable, "-m", "samewise", "review", table, "--labels", labels, *options]
        pipe = subprocess.PIPE
        servers.append(server := subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True))
        return server, re.search(r"http://\S+:(\d+)/", server.stdout.readline())

    yield start
    for server in servers:
        server.kill()
        server.communicate()


def settle(page):
    page.locator("main[aria-busy=false]").wait_for()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def visit(page, address):
    page.goto(address)
    settle(page)


def shown_ids(page):
    return tuple(map(int, page.locator("#pair thead bdi").all_inner_texts()))


def test_answers_by_keyboard_outlive_the_server_and_are_obeyed(page, start, data, labels):
    entity, given = dict(data[1].rows()), []

    def answer():
        left, right = shown_ids(page)
        same = entity[left] == entity[right]
        press(page, "s" if same else "d")
        given.append((left, right, "yes" if same else "no"))
        assert pl.read_csv(labels).rows() == given

    server, address = start()
    visit(page, address[0])
    for _ in range(20):
        answer()
    press(page, "z")
    assert shown_ids(page) == given.pop()[:2]
    assert pl.read_csv(labels).rows() == given

    waiting = shown_ids(page)
    server.kill()
    server.wait()
    press(page, "s")
    expect(page.get_by_role("alert")).to_contain_text("may not have been saved")
    assert shown_ids(page) == waiting
    server, _ = start("--port", address[1])
    page.reload()
    settle(page)
    assert shown_ids(page) == waiting
    press(page, "z")
    given.pop()
    answer()
    answer()
    expect(page.locator("#progress")).to_contain_text(
        f"{sum(m == 'no' for *_, m in given)} different"
    )

    page.keyboard.press("e")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").press("Enter")
    assert download.value.suggested_filename == "people-result.csv"
    cluster = dict(pl.read_csv(download.value.path()).select("id", "cluster_id").rows())
    assert [cluster[a] == cluster[b] for a, b, _ in given] == [m == "yes" for *_, m in given]

    server.send_signal(signal.SIGINT)
    assert "Give it to dedupe" in server.communicate()[1]
    assert server.returncode == 0


def test_two_tabs_that_disagree_are_asked_before_one_overrules(page, data, labels):
    with reviewing(data[0], None, labels=labels) as (address, _):
        other = page.context.new_page()
        visit(page, address)
        visit(other, address)
        pair = shown_ids(page)
        press(page, "s", "u")
        other.keyboard.press("d")
        expect(other.get_by_role("dialog")).to_contain_text("contradicts")
        assert pl.read_csv(labels)["match"].to_list() == ["yes", "unsure"]
        other.get_by_role("button", name="Withdraw").click()
        settle(other)
    assert pl.read_csv(labels).row(0) == (*pair, "no")
    assert pl.read_csv(labels)["match"].to_list() == ["no", "unsure"]


def test_clusters_are_split_and_merged_by_keyboard(page, labels):
    names = ["Norvale Tools", "Norvale Tools Ltd", "NORVALE TOOLS", "Ashby Books", "Keel Marine"]
    table = pl.DataFrame({"id": list("abcde"), "shop": names})

    def search(word, clusters):
        press(page, "/", "Control+a")
        with page.expect_response("**/clusters"):
            page.keyboard.insert_text(word)
        settle(page)
        expect(page.locator("article")).to_have_count(clusters)

    with reviewing(table, None, labels=labels) as (address, _):
        visit(page, address + "#clusters")
        search("norvale", 1)
        press(page, "Enter", "Space", "x")
        expect(page.locator("article")).to_have_count(2)
        search("ashby", 1)
        press(page, "Enter", "Space")
        search("keel", 1)
        press(page, "Enter", "Space", "m")
        expect(page.locator("article")).to_contain_text("Ashby Books")
        assert samewise.dedupe(table, labels=labels).table["cluster_id"].to_list() == [
            1,
            2,
            2,
            3,
            3,
        ]
        press(page, "z", "z")
    assert pl.read_csv(labels).is_empty()


def test_a_doubtful_cluster_is_kept_apart_from_a_similar_one(page, data, labels):
    with reviewing(data[0], None, labels=labels) as (address, _):
        visit(page, address + "#clusters")
        page.get_by_role("button", name="See 1 similar").first.click()
        expect(page.locator("article")).to_have_count(2)
        ids = [
            card.locator("tbody bdi").all_inner_texts() for card in page.locator("article").all()
        ]
        for card in page.locator("article").all():
            card.get_by_role("checkbox").first.check()
        page.get_by_role("button", name="Keep apart").click()
        expect(page.get_by_role("button", name="Refit")).to_be_visible()
        press(page, "r")
        expect(page.get_by_role("button", name="Refit")).to_be_hidden()
    saved = {frozenset(row[:2]) for row in pl.read_csv(labels, infer_schema=False).rows()}
    assert saved == {frozenset((a, b)) for a in ids[0] for b in ids[1]}


def test_variants_are_approved_by_keyboard(page, labels, tmp_path):
    table = pl.DataFrame(
        {"city": ["Chicago"] * 9 + ["Chicgo", "CHICAGO"] + ["Boston"] * 9 + ["BOSTON"]}
    )
    with reviewing(table, None, labels=labels, mapping=(mapping := tmp_path / "map.csv")) as (
        address,
        _,
    ):
        visit(page, address + "#variants")
        values = page.locator("#variant-list td:first-child .value").all_inner_texts()
        press(page, "s", "s", "z", "d")
        expect(page.locator("#undecided")).to_have_text("1 to decide")
        left = set(samewise.harden(table, "city", mapping=mapping).table["city"])
        assert [value in left for value in values] == [False, True, True]
        page.get_by_role("button", name="Replace all").click()
        expect(page.locator("#undecided")).to_have_text("0 to decide")
    assert set(samewise.harden(table, "city", mapping=mapping).mapping["value"]) == {*values[::2]}


def test_markup_in_cells_headers_and_ids_shows_as_text(page, labels):
    cells = [f"Norvale {SCRIPT}"] * 5 + [
        f"NORVALE {SCRIPT}",
        f"Norvale Tools {SCRIPT}",
        f"Ash {SCRIPT}",
    ]
    table = pl.DataFrame({"id": [f"{SCRIPT}{n}" for n in range(8)], f"name {SCRIPT}": cells})
    with reviewing(table, None, labels=labels) as (address, _):
        visit(page, address)
        for key, view in (("1", "#pair"), ("2", "#cluster-list"), ("3", "#variant-list")):
            press(page, key)
            expect(page.locator(f"{view} .value").first).to_contain_text(SCRIPT)
            assert page.locator("main script, main img").count() == 0
        assert page.evaluate("window.ran") is None


def test_no_view_is_wider_than_a_phone(page, labels):
    names = ["萧山图书馆盈一村分馆" * 8, "萧山图书馆盈一村分馆" * 7 + "南门", "x" * 300, "x" * 299]
    table = pl.DataFrame({"a_column_with_a_very_long_name" * 3: names * 3 + [names[2].upper()]})
    page.set_viewport_size({"width": 360, "height": 700})
    with reviewing(table, None, labels=labels) as (address, _):
        visit(page, address)
        for key, view in (("1", "#pair"), ("2", "#cluster-list"), ("3", "#variant-list")):
            press(page, key)
            expect(page.locator(f"{view} .value").first).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") == 360

import polars as pl
import pytest
from playwright.sync_api import expect

import samewise

pytestmark = pytest.mark.browser
MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1><!--"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.html"


@pytest.fixture
def show(page, path):
    """Open the report. It must load nothing else, log nothing, and run nobody's markup."""
    seen = []
    page.on("request", lambda request: seen.append(request.url))
    page.on("console", lambda message: seen.append(message.text))
    yield lambda: page.goto(path.as_uri())
    assert set(seen) == {path.as_uri()}
    assert page.evaluate("window.ran") is None
    assert not page.locator("img").count()
    page.set_viewport_size({"width": 360, "height": 700})
    for _ in range(3):
        page.evaluate("new Promise(requestAnimationFrame)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_clusters_can_be_listed_and_searched(people, page, path, show):
    result = samewise.dedupe(people, report=path)
    show()
    expect(page.locator("h1")).to_have_text(result.summary.headline)
    expect(page.locator("#scores svg")).to_contain_text(f"Threshold {result.model.threshold}")
    expect(page.locator("#sizes rect").first).to_be_visible()
    expect(page.locator(".group")).to_have_count(10)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".group")).to_have_count(20)
    page.get_by_role("button", name="Largest").click()
    largest = result.table["cluster_id"].value_counts()["count"].max()
    expect(page.locator(".heading").first).to_contain_text(f"{largest} rows")
    page.get_by_role("searchbox").fill("no such person")
    expect(page.locator(".group")).to_have_count(0)


def test_a_map_is_to_scale_with_north_up_and_markup_stays_text(page, path, show):
    places = pl.DataFrame({
        "name": ["萧山图书馆 Library", "萧山图书馆 Library", MARKUP],
        MARKUP: [MARKUP, MARKUP + " 2", "x" * 5000],
        "lat": [30.2351, 30.23537, 30.2352],
        "lon": [120.2611, 120.2611, 120.2614],
    })  # fmt: skip
    samewise.dedupe(places, report=path)
    show()
    group = page.locator(".group").first
    expect(group.locator("tbody tr", has_text=MARKUP).locator("> *").nth(1)).to_contain_text(MARKUP)
    expect(group).to_contain_text("A and B are 30 m apart")
    expect(group.locator("circle")).to_have_count(3)
    neighbour, a, b = (dot.bounding_box() for dot in group.locator("circle").all())
    assert neighbour["x"] > a["x"] + 20
    assert (a["y"] > b["y"]) == (group.locator("thead .value").first.inner_text() == "1")
    bar = group.locator("[aria-label=line] > path").evaluate("path => path.getTotalLength()")
    metres = int(group.locator("svg text", has_text=" m").text_content().split()[0])
    assert abs(a["y"] - b["y"]) * metres / bar == pytest.approx(30, abs=0.5)
    group.locator("circle").first.hover()
    expect(group.locator("[aria-label=tip]")).to_contain_text("<img")


@pytest.mark.parametrize("names", [[], ["Keel Marine"], ["Keel Marine"] * 3])
def test_the_smallest_results_draw(names, page, path, show):
    table = pl.DataFrame({"name": names}, {"name": pl.String})
    for verb, tables in ((samewise.dedupe, [table]), (samewise.link, [table, table])):
        result = verb(*tables, report=path)
        show()
        expect(page.locator("h1")).to_have_text(result.summary.headline)
        expect(page.locator(".chart:empty")).to_have_count(0)


def test_the_page_runs_no_script_but_its_own(people, page, path):
    samewise.dedupe(people, report=path)
    html = path.read_text(encoding="utf-8")
    path.write_text(html.replace("<main>", "<main><script>window.ran=1</script>"), encoding="utf-8")
    page.goto(path.as_uri())
    expect(page.locator("#scores svg")).to_be_visible()
    assert page.evaluate("window.ran") is None


def test_a_mapping_can_be_sorted_and_filtered(page, path, show):
    cities = ["Chicago"] * 9 + ["Chicgo", "CHICAGO", "CHICAGO", MARKUP, MARKUP, MARKUP.upper()]
    samewise.harden(pl.DataFrame({"city": cities}), "city", separator="", report=path)
    show()
    variants = page.locator("td[data-name=Variant]")
    expect(variants).to_have_text(["Chicgo", "CHICAGO", MARKUP.upper()])
    expect(page.locator("tbody tr").first.locator("mark")).to_have_text("a")
    page.get_by_role("button", name="Rows", exact=True).click()
    expect(variants.first).to_have_text("CHICAGO")
    page.get_by_label("Why").select_option("formatting (2)")
    page.get_by_role("searchbox").fill("chic")
    expect(variants).to_have_text(["CHICAGO"])


def test_filters_act_on_the_table_the_plot_and_the_graph(page, path, show):
    baskets = [["tea", "milk"]] * 5 + [["TEA", "milk"], ["tea"]] + [[MARKUP, "果酱"]] * 3
    samewise.rules(baskets, report=path)
    show()
    expect(page.locator("#plot circle")).to_have_count(4)
    page.get_by_role("button", name="Confidence").click()
    page.get_by_role("button", name="Confidence").click()
    first = page.locator("#rules tbody tr").first
    expect(first.locator("[data-name=Confidence]")).to_have_text("85.7%")
    expect(first.get_by_text("TEA", exact=True)).to_be_hidden()
    page.get_by_label("List the variants").check()
    expect(first.get_by_text("TEA", exact=True)).to_be_visible()

    page.get_by_label("Lift ≥").fill("2")
    expect(page.locator("#rules tbody tr")).to_have_count(2)
    page.get_by_label("Then", exact=True).fill("果")
    expect(page.locator("td[data-name=If]")).to_have_text([MARKUP])
    for view in ("#plot", "#graph"):
        page.locator(f"{view} circle").hover()
        expect(page.locator(f"{view} [aria-label=tip]")).to_contain_text("<img")
    page.get_by_label("Lift ≥").fill("99")
    expect(page.get_by_role("status")).to_have_text("No rule fits.")


@pytest.mark.parametrize("baskets", [[["tea"]], [["tea", "milk"]]])
def test_no_rules_and_equal_rules_draw(baskets, page, path, show):
    found = samewise.rules(baskets, report=path)
    show()
    expect(page.locator("#plot circle")).to_have_count(len(found))

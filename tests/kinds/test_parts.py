"""Values whose parts matter: addresses, phones, mailboxes, links, couples and changed surnames."""

import numpy as np
import polars as pl
import pytest

import samewise

# For each table, the thing, then lines of cells between bars. The last is the right answer.
CASES = {
    "phones in either column": ("person", """name|home_phone|mobile|is
        Ann Boyd|303-555-0142|720-555-0199|1
        A. Boyd|720-555-0199|303-555-0142|1
        Ann Boyd||303-555-0142|1
        Ann Boyd|415-555-0110|415-555-0163|2
        Tom Kerr|212-555-0147||3"""),
    "addresses for mail in either column": ("person", """name|email|email_2|is
        Ann Boyd|ann.b@example.org|aboyd@work.example|1
        Ann Boyd|aboyd@work.example||1
        Tom Kerr|tk@example.org|tom@shop.example|2
        Thomas Kerr|tom@shop.example|tk@example.org|2"""),
    "spellings of one mailbox": ("other", """email|is
        ann.boyd@gmail.com|1
        Ann.Boyd+shop@googlemail.com|1
        Ann Boyd <ann.boyd@gmail.com>|1
        mailto:ann.boyd@gmail.com|1
        ann.boyd@example.org|2
        boyd.ann@example.org|3
        tom@example.org|4"""),
    "spellings of one page": ("other", """url|is
        https://www.example.org/shop/?utm_source=mail&utm_medium=a|1
        http://example.org/shop#top|1
        https://m.example.org:443/shop/index.html|1
        https://example.org/shop?id=4|2
        https://example.org/shop?id=5|3"""),
    "a new surname": ("person", """first_name|last_name|dob|email|is
        Heidi|Marsh|1988-04-02|heidi88@example.org|1
        Heidi|Okafor|1988-04-02|heidi88@example.org|1
        Heidi|Lund|1975-09-12|hl@example.org|2
        Tom|Marsh|1960-01-05|tm@example.org|3"""),
    "a new surname in one cell": ("person", """name|dob|phone|is
        Heidi Marsh|1988-04-02|303-555-0142|1
        Heidi Okafor|1988-04-02|303-555-0142|1
        Heidi Okafor (née Marsh)|1988-04-02||1
        Tom Marsh|1960-01-05|303-555-0142|2"""),
    "a couple in one cell": ("person", """name|address|is
        John & Mary Quarrie|4 Elm St|1
        Mary and John Quarrie|4 Elm Street|1
        Quarrie, John and Mary|4 Elm St|1
        John Quarrie|4 Elm St|2
        Mary Quarrie|4 Elm St|3
        Ann Boyd|9 Oak Rd|4"""),
    "German homes": ("place", """adresse|ort|is
        Hauptstraße 12a|Kassel|1
        Hauptstr. 12 A|Kassel|1
        Haupt Strasse 12a|Kassel|1
        Hauptstraße 12b|Kassel|2
        Lindenweg 4, 2. OG links|Kassel|3
        Lindenweg 4, 2. Stock li.|Kassel|3
        Lindenweg 4, 2. OG rechts|Kassel|4
        Lindenweg 4, EG links|Kassel|5"""),
    "French homes": ("place", """adresse|ville|is
        12 bis, boulevard Saint-Michel|Paris|1
        12bis bd St Michel|Paris|1
        12 boulevard Saint-Michel|Paris|2
        8 r. du Faubourg Poissonnière, 3e étage|Paris|3
        8 rue du Fbg Poissonniere 3ème étage|Paris|3
        8 rue du Faubourg Poissonnière, 4e étage|Paris|4"""),
    "Spanish homes": ("place", """direccion|ciudad|is
        Calle Mayor 5, 3º Izq.|Madrid|1
        C/ Mayor, nº 5, 3 izquierda|Madrid|1
        Calle Mayor 5, 3º Dcha.|Madrid|2
        Avda. de América 20|Madrid|3
        Avenida America, 20|Madrid|3
        Avenida de América 22|Madrid|4"""),
    "Italian and Dutch homes": ("place", """address|is
        V.le Monza 14 int. 3|1
        Viale Monza, 14 interno 3|1
        Viale Monza 14 int. 5|2
        P.zza Duomo 1|3
        Piazza del Duomo 1|3
        Kerkstraat 7-II|4
        Kerkstr. 7 II|4
        Kerkstraat 7-III|5"""),
    "Japanese homes": ("place", """住所|is
        東京都港区芝公園4丁目2番8号|1
        東京都港区芝公園４－２－８|1
        東京都港区芝公園四丁目2-8|1
        東京都港区芝公園4丁目8番2号|2
        東京都港区芝公園4丁目2番9号|3"""),
    "Chinese homes": ("place", """地址|is
        北京市朝阳区建国路88号3号楼502室|1
        朝阳区建国路88号3栋502|1
        北京市朝阳区建国路88号3号楼503室|2
        北京市朝阳区建国路八十八号三号楼502室|1"""),
    "floors": ("place", """address|is
        Ground Floor Flat, 9 Ossery Street|1
        Gnd Flr Flat 9 Ossery St|1
        First Floor Flat, 9 Ossery Street|2"""),
    "a house and a flat that change places": ("place", """address|is
        12 Mill Road Flat 3|1
        Flat 3, 12 Mill Rd|1
        3 Mill Road Flat 12|2
        12 Mill Road #3|1"""),
    "British phones": ("other", """phone|is
        020 7946 0018|1
        +44 20 7946 0018|1
        +44 (0)20 7946 0018|1
        0044 20 7946 0018|1
        0161 946 0018|2
        0113 496 0123|3"""),
    "Danish phones": ("other", """phone|is
        32 12 34 56|1
        +45 32 12 34 56|1
        0045 32123456|1
        45 12 34 56|2"""),
    "German phones": ("other", """telefon|is
        0561 3344|1
        +49 561 3344|1
        0561/33 44|1
        030 12345678|2
        040 12345678|3
        +49 (0)30 1234 5678|2"""),
    "a payee's rows": ("organisation", """vendor|address|amount|paid_on|notes|is
        Acme Tools|1 High St|150.00|2024-03-01|March order|1
        Acme Tools|1 High St|20.50|2024-04-09|refund of drill|1
        ACME TOOLS LTD|1 High Street|77.10|2024-06-19|late|1
        Birch Paper|8 Dock Rd|150.00|2024-03-01|March order|2"""),
}  # fmt: skip


@pytest.mark.parametrize(("thing", "text"), CASES.values(), ids=CASES)
def test_a_small_table_comes_out_right(thing, text):
    header, *rows = (
        [cell or None for cell in line.strip().split("|")] for line in text.splitlines()
    )
    rows = pl.DataFrame(rows, dict.fromkeys(header, pl.String), orient="row")
    result = samewise.dedupe(rows.drop("is"))
    assert result.table["cluster_id"].to_list() == rows["is"].cast(int).to_list()
    assert result.config.thing == thing


def test_columns_that_change_from_row_to_row_of_one_thing_are_ignored():
    firms = samewise.generate("businesses", rows=150, duplicates=0, noise=0, seed=3)[0]
    firms = firms.select("name", "street", "city", "sector").drop_nulls()
    rng = np.random.default_rng(0)
    drawn = rng.integers(firms.height, size=1000)
    grants = firms[drawn].with_columns(
        year=rng.integers(2015, 2021, 1000), fund=rng.choice(["arts", "youth", "parks"], 1000)
    )
    result = samewise.dedupe(grants)
    assert result.summary.details["Ignored"] == "year, fund"
    assert result.table["cluster_id"].n_unique() == pytest.approx(len(set(drawn)), rel=0.03)
    told = samewise.dedupe(grants, on=["name", "street", "year"])
    assert "year" in told.summary.details["Compared"]


def test_like_columns_are_paired_as_the_shared_rows_bear_out():
    people = samewise.generate(rows=400, duplicates=0, noise=0, seed=3)[0].drop_nulls()
    towns = [people["city"].shuffle(seed) for seed in (1, 2)]
    left = people.select("email", "last_name", town_1=towns[0], town_2=towns[1])
    right = people.select("email", "last_name", town_1=towns[1], town_2=towns[0])
    labels = {field.label for field in samewise.link(left, right).config.fields}
    assert {"town_1 = town_2", "town_2 = town_1"} <= labels


def test_with_no_headers_a_repeated_word_is_only_half_a_name():
    rng = np.random.default_rng(0)
    given, family = (
        [f"{stem}{a}{b}" for a in "aeiou" for b in "klmnrst"] for stem in ("Xav", "Zor")
    )
    columns = {"c1": given, "c2": family, "c3": range(1930, 2010), "c4": range(1, 29)}
    table = pl.DataFrame({name: rng.choice(own, 400) for name, own in columns.items()})
    assert samewise.dedupe(table).table["cluster_id"].n_unique() > 380


def test_with_no_headers_the_people_after_a_title_are_not_the_thing(people):
    cast = people.select(c2=pl.format("{} {}", "first_name", "last_name")).drop_nulls()
    titles = [f"The Return of {word}" for word in people["city"].fill_null("")[: cast.height]]
    table = cast.select(pl.Series("c1", titles) + " " + pl.row_index().cast(pl.String), "c2")
    assert samewise.dedupe(table).summary.details["Compared"] == "c1 (title), c2 (text)"

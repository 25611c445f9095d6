"""Small tables whose right answer any careful person would give."""

from io import StringIO

import polars as pl
import pytest

import samewise
from samewise import InputError


def table(text):
    """Lines of cells between bars."""
    lines = "\n".join(line.strip() for line in text.strip().splitlines())
    return pl.read_csv(StringIO(lines), separator="|", infer_schema=False)


def grouped(rows, **options):
    """The last column holds the right answer."""
    result = samewise.dedupe(rows.drop("is"), **options)
    assert result.table["cluster_id"].to_list() == rows["is"].cast(int).to_list()
    return result


def linked(left, right, **options):
    return (
        samewise.link(table(left), table(right), **options)
        .table.select("left_id", "right_id")
        .rows()
    )


PAYMENTS = """payee|paid_on|value|is
    Acme Tools|2024-03-01|150.00|1
    Acme Tools|2024-03-01|(150.00)|2
    ACME TOOLS INC|2024-03-01|150|1
    Acme Tools|2024-04-01|150.00|3
    Acme Tools|2024-03-01|150.25|4
    Birch Paper|2024-03-02|20.00|5"""
COUPLE = """donor|address|is
    Okafor, Chinedu|4 Elm St|1
    Chinedu Okafor|4 Elm Street|1
    Okafor, Adaeze|4 Elm St|2
    Lindqvist, Sven|9 Oak Rd|3"""
FIELD = {"columns": ["donor"], "kind": "person_name"}
CASES = {
    "a couple": ("person", COUPLE),
    "a couple in two columns": ("person", """Vorname|Nachname|Straße|Telefon|is
        Jürgen|Brandt|Lindenweg 4|0561 334455|1
        Juergen|Brandt|Lindenweg 4|0561 334455|1
        Heike|Brandt|Lindenweg 4|0561 334455|2
        Uwe|Sommer|Ringstr. 9|0661 998877|3"""),
    "titles": ("person", """name|address|is
        Mr J Pemberton|4 Elm St|1
        Mrs J Pemberton|4 Elm St|2
        Mr J. Pemberton|4 Elm Street|1
        Mr T Lund|9 Oak Rd|3"""),
    "sexes": ("person", """first_name|last_name|gender|address|is
        Francis|Pemberton|M|4 Elm St|1
        Frances|Pemberton|F|4 Elm St|2
        Francis|Pemberton|male|4 Elm Street|1"""),
    "generations": ("person", """name|address|is
        Harold Pemberton III|4 Elm St|1
        Pemberton, Harold, 3rd|4 Elm St|1
        Harold Pemberton, Jr.|4 Elm St|2
        Thomas Lund|9 Oak Rd|3"""),
    "generations in a column": ("person", """first_name|last_name|suffix|address|is
        Harold|Pemberton|Sr|4 Elm St|1
        Harold|Pemberton|Jr|4 Elm St|2
        Tom|Lund|PhD|9 Oak Rd|3
        Tom|Lund||9 Oak Road|3"""),
    "namesakes by birth": ("person", """name|dob|address|is
        John Quarrie|1950-02-03|4 Elm St|1
        John Quarrie|1981-11-20|4 Elm St|2
        John Quarrie|18297|4 Elm Street|1
        Ann Boyd|1970-01-05|9 Oak Rd|3"""),
    "namesakes by age": ("person", """first_name|last_name|age|address|is
        John|Quarrie|71|4 Elm St|1
        John|Quarrie|40|4 Elm St|2
        Ann|Boyd|33|9 Oak Rd|3"""),
    "twins": ("person", """first_name|last_name|dob|address|nhs_number|is
        Lena|Quarrie|2011-02-03|4 Elm St|4857773456|1
        Lina|Quarrie|2011-02-03|4 Elm St|9434765919|2
        Lena|Quarrie|2011-02-03|4 Elm Street|4857737456|1
        Ann|Boyd|1970-01-05|9 Oak Rd|6120048871|3"""),
    "what was bought": ("person", """customer|email|phone|product_name|sales_rep_name|is
        Ann Boyd|ann@example.org|303-555-0142|Desk Lamp|Tom Kerr|1
        Ann Boyd|ann@example.org|303-555-0142|Garden Hose|Sue Lyle|1
        Bob Hart|bob@example.org|415-555-0177|Desk Lamp|Tom Kerr|2"""),
    "payments": ("event", PAYMENTS),
    "payments from a spreadsheet": ("event", """payee|paid_on|amount|is
        Acme Tools|45372|1.15E+03|1
        Acme Tools|45372|-1.15E+03|2
        Acme Tools|45372|1.15E+03|1
        Acme Tools|45395|1.15E+03|3
        Birch Paper|45373|#REF!|4"""),
    "times of day": ("event", """user|when|is
        kit|2024-01-01 1:30 PM|1
        kit|2024-01-01 13:30:00|1
        kit|2024-01-01 01:30:00|2
        lou|2024-01-01 13:31:00|3"""),
    "single items": ("product", """asset_tag|model|office|is
        A-1001|Latitude 5440|Exton|1
        A-1002|Latitude 5440|Exton|2
        A-1003|Latitude 5440|Exton|3
        A1001|Latitude 5440|Exton|1"""),
    "sequels and strengths": ("product", """title|brand|is
        Norvo Snap QX100 Digital Camera|Norvo|1
        Norvo Snap QX-100 digital camera|Norvo|1
        Norvo Snap QX100 II Digital Camera|Norvo|2
        Norvo Snap QX100 III Digital Camera|Norvo|3
        Calmex 10 mg film coated tablets|Keel|4
        Calmex 20 mg film coated tablets|Keel|5"""),
    "legal forms and funds": ("organisation", """company|address|is
        Orion Growth Fund II LP|1 Main St|1
        Orion Growth Fund II, Limited Partnership|1 Main Street|1
        Orion Growth Fund III LP|1 Main St|2
        Keel Marine sp. z o.o.|8 Dock Rd|3
        Spółka z ograniczoną odpowiedzialnością Keel Marine|8 Dock Rd|3"""),
    "affiliations": ("organisation", """affiliation|is
        Department of Physics, University of Exton, UK|1
        School of Law, University of Exton 2|1
        Department of Physics, Marden University, UK|2"""),
    "flats": ("place", """address|city|is
        12 Mill Road Flat A|Leeds|1
        12 Mill Road Flat C|Leeds|2
        14 Mill Road Flat A|Leeds|3
        Flat A, 12 Mill Rd|Leeds|1"""),
    "area codes": ("other", """phone|is
        212-555-0147|1
        312-555-0147|2
        +1 (212) 555 0147|1
        212-555-0148|3"""),
}  # fmt: skip


@pytest.mark.parametrize(("thing", "text"), CASES.values(), ids=CASES)
def test_a_small_table_comes_out_right_and_its_config_repeats_that(thing, text, tmp_path):
    assert grouped(table(text), save_config=tmp_path / "saved.toml").config.thing == thing
    grouped(table(text), config=tmp_path / "saved.toml")


@pytest.fixture(scope="module")
def couples():
    """Far more spouses than duplicates, so that the rates alone would merge them."""
    homes = samewise.generate(rows=300, duplicates=0, seed=5)[0].drop_nulls()
    homes = homes.filter(pl.col("street").str.extract(r"(\d+)").is_first_distinct())
    rows = [
        (f"{family}, {given}", street, 2 * at + (given != "Peter"))
        for at, (family, street) in enumerate(homes.select("last_name", "street").rows())
        for given in ("Peter", "Peter" if at % 5 == 0 else "Laura")
    ]
    rows = pl.DataFrame(rows, ["name", "address", "is"], orient="row")
    return rows.with_columns(pl.col("is").rank("dense"))


def test_spouses_stay_apart_however_many_there_are(couples):
    result = grouped(couples)
    steps = samewise.explain(result, pair=(3, 4)).table
    assert steps.filter(name="name")["remark"].item() == "given names differ: Peter, Laura"


def test_spouses_stay_apart_in_a_saved_model_and_in_a_store(couples, tmp_path):
    grouped(couples, save_model=tmp_path / "model.json")
    grouped(couples.head(6), model=tmp_path / "model.json")
    rows = couples.drop("is").with_row_index("id")
    samewise.index(rows[:-1], output=tmp_path / "store.db")
    samewise.add(tmp_path / "store.db", rows[-1:])
    found = samewise.export(tmp_path / "store.db").table["cluster_id"]
    assert found.rank("dense").to_list() == couples["is"].to_list()


def test_a_label_overrules_a_conflict(couples):
    labels = pl.DataFrame({"left_id": [3], "right_id": [4], "match": ["yes"]})
    found = samewise.dedupe(couples.drop("is"), labels=labels).table["cluster_id"]
    assert found[2] == found[3] and found[4] != found[5]


def test_households_are_grouped_by_home(couples):
    grouped(couples.with_columns(pl.col("address").rle_id().alias("is") + 1), thing="household")
    with pytest.raises(InputError, match="by their address"):
        samewise.dedupe(couples.select("name"), thing="household")


def test_a_home_is_its_whole_address_in_however_many_columns():
    rows = table("""name|house_no|street|flat|city|is
        Ann Boyd|12|Mill Road|A|Exton|1
        Tom Kerr|12|Mill Rd|a|Exton|1
        Sue Boyd|12|Mill Road|B|Exton|2
        Bob Boyd|14|Mill Road|A|Exton|3""")
    grouped(rows, thing="household")


def test_a_vague_row_does_not_join_two_people():
    rows = table("""name|born|street
        Irma Tollgate|1957-02-14|9 Kiln Row
        Ivan Tollgate|1991-08-30|9 Kiln Row
        I Tollgate||9 Kiln Row
        Ann Boyd|1970-01-05|2 Oak Rd""")
    irma, ivan, vague, _ = samewise.dedupe(rows, threshold=0.2).table["cluster_id"]
    assert irma != ivan and vague in (irma, ivan)


def test_a_column_that_is_often_wrong_does_not_keep_proven_matches_apart():
    rows = samewise.generate(rows=300, duplicates=0, seed=2)[0].drop("id").drop_nulls()
    numbers = (pl.row_index().hash(seed) % 10**9 for seed in (1, 2))
    first, second = (rows.with_columns(ssn=own.cast(pl.String)) for own in numbers)
    copies = pl.concat([first[:100], second[100:130]])
    found = samewise.dedupe(pl.concat([first, copies])).table["cluster_id"]
    assert found[len(rows) :].to_list() == found[:130].to_list()


def test_on_matches_what_events_name_and_the_summary_says_so():
    rows = table(PAYMENTS)
    assert "add --on payee" in grouped(rows).summary.details["Taken as"]
    payees = rows.with_columns(pl.Series("is", [1, 1, 1, 1, 1, 2]))
    assert grouped(payees, on="payee").config.thing == "organisation"
    grouped(payees, ignore=["paid_on", "value"])
    grouped(payees, config={"on": ["payee"]})


@pytest.mark.parametrize("header", ["last_login", "joined"])
def test_a_date_that_is_about_the_customer_makes_no_event(header):
    rows = table(
        f"name|{header}|total\nAnn Boyd|2024-01-01 08:00|5.10\nTom Kerr|2024-02-01 09:30|7.25"
    )
    assert samewise.dedupe(rows).config.thing == "person"


def test_on_pairs_the_columns_of_a_link():
    left, right = "a|b|c\nAnn|Boyd|x\nTom|Kerr|y", "who|c\nKerr, Tom|x\nAnn Boyd|y"
    assert linked(left, right, on=["a=who", "b=who"]) == [(1, 2), (2, 1)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"on": "nobody"}, "nobody"),
        ({"ignore": "nobody"}, "nobody"),
        ({"on": "donor", "ignore": "donor"}, "both to compare and to ignore"),
        ({"on": "donor", "entity": "donor"}, "known entities"),
        ({"thing": "household", "config": {"thing": "person", "fields": [FIELD]}}, "for the thing"),
        ({"thing": "cat"}, "thing must be one of"),
        ({"config": {"thresold": 0.5}}, "'thresold' is not a setting"),
    ],
)
def test_a_wrong_choice_is_named(options, message):
    with pytest.raises(InputError, match=message):
        samewise.dedupe(table(COUPLE), **options)


@pytest.mark.parametrize("options", [{"on": "city"}, {"thing": "household"}])
def test_a_model_fixes_the_columns(people, learned, options):
    with pytest.raises(InputError, match="A model fixes the columns"):
        samewise.dedupe(people, model=learned.model, **options)


def test_two_tables_link_on_a_key_that_they_share():
    customers = "kundennummer|ort\nK-17|Kassel\nK-18|Kassel\nK-19|Fulda\nK-20|Fulda"
    orders = "kundennummer|umsatz\nK-18|5\nK-20|7\nK-18|9"
    assert linked(customers, orders) == [(2, 1), (2, 3), (4, 2)]


def test_numbers_that_each_table_gave_its_own_rows_are_no_key(people):
    left = people.head(60).select("first_name", "last_name", "street")
    left, right = (own.with_row_index("customer_no", 1) for own in (left, left.reverse()))
    links = samewise.link(left, right).table
    assert len(links) > 50 and (links["left_id"] + links["right_id"] == 61).mean() > 0.9


def test_companies_match_their_acronyms_squeezed_names_and_securities():
    left = "company\nNBM\nKEEL PPTY MGMT\nTollgate Inc. Warrants\nOrion Mining SA"
    right = """company
        Northern Bank of Marden Corp
        Keel Property Management LLC
        Tollgate Inc
        Orion Foods SA"""
    assert linked(left, right) == [(1, 1), (2, 2), (3, 3)]


def test_names_match_across_scripts():
    names = {
        "سلمى عبد الرحمن": "Salma Abdul Rahman",
        "Дмитрий Чайковский": "Dmitri Tchaikovsky",
        "Νίκος Καζαντζάκης": "Nikos Kazantzakis",
        "מרים גולדברג": "Miriam Goldberg",
        "राजेश कुमार": "Rajesh Kumar",
        "สมชาย ใจดี": "Somchai Jaidee",
        "김민수": "Kim Min-su",
        "ヤマダ タロウ": "Taro Yamada",
        "王小明": "Xiaoming Wang",
    }
    left, right = ("\n".join(["name", *side]) for side in (names, names.values()))
    assert linked(left, right + "\nSalim Rahmani") == [(at, at) for at in range(1, len(names) + 1)]


def test_synonyms_hold_in_a_job_its_config_its_model_and_a_store(tmp_path):
    (aliases := tmp_path / "aliases.csv").write_text("Birch Paper Ltd,Northern Stationers\n")
    rows = table("vendor|is\nBirch Paper|1\nAcme Tools|2\nNORTHERN STATIONERS|1")
    saved = {"config": tmp_path / "config.toml", "model": tmp_path / "model.json"}
    grouped(rows, synonyms=aliases, save_config=saved["config"], save_model=saved["model"])
    for options in ({"config": saved["config"]}, {"model": saved["model"]}, saved):
        grouped(rows, **options)
    indexed = rows.drop("is").with_row_index("id")
    samewise.index(indexed[:2], synonyms=aliases, output=tmp_path / "store.db")
    aliases.unlink()
    samewise.refit(tmp_path / "store.db")
    assert samewise.lookup(tmp_path / "store.db", indexed[2:]).matches[0][0].id == "0"

"""The first score, and each rule by which the checks overrule it, on pairs planted in a table."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pytest

import samewise
from samewise import Config, Field
from samewise.core.arrays import Pairs
from samewise.kinds.measurements import Level
from samewise.records.choice import Choice
from samewise.records.guessing import complete_fields
from samewise.records.records import intern
from samewise.resolve.blocking.sorted_keys import choose_keys, information_of
from samewise.resolve.blocking.sources import find_candidates
from samewise.resolve.compare.comparison import compare, grade
from samewise.resolve.compare.field_profile import profile_fields
from samewise.resolve.learn.cross_checks import checked_log_odds
from samewise.resolve.learn.evidence import weigh
from samewise.resolve.learn.overrides import Study
from samewise.resolve.learn.sample import draw_sample

SURE = 4
PERSON = {
    "first_name": "Ottoline",
    "last_name": "Quillfeather",
    "street": "7714 Zinnia Gate",
    "city": "Ulverby",
    "state": "VT",
    "zip": "05991",
    "phone": "802-555-7731",
    "email": "oq.birds@tern.example",
    "birth_date": "1931-07-19",
}
NEW_HOME = {"street": "3 Kelp Wharf", "city": "Oxmoor", "state": "AK", "zip": "99917"}
PLACE = {"name": "Quillfeather Zinnia", "address": "7714 Ulverby Rd", "phone": None}


@dataclass
class Judged:
    first: float
    checked: float
    surprise: dict
    weight: dict
    agrees: dict
    differs: dict


def judge(table, one, other, *, people):
    """What is made of two rows, `one` and that with the cells of `other`, among the `table`."""
    planted = pl.DataFrame([one, one | other]).select(
        (pl.col(name) if name in one else pl.lit(None)).cast(kind).alias(name)
        for name, kind in table.schema.items()
    )
    table = pl.concat([planted, table])
    records = intern([table], complete_fields([table], [], Choice([()], [()]), "other")[0])
    pair = Pairs(records.of_row[:1], records.of_row[1:2])
    candidates = Pairs.join(
        [
            find_candidates(
                records, choose_keys(information_of(records), records.fields), link=False
            ),
            pair,
        ]
    )
    sample = draw_sample(records, candidates.distinct(), link=False)
    at = np.flatnonzero(sample.pairs.keys() == pair.keys())[0]
    compared, profile = compare(records, sample.pairs), profile_fields(records, people=people)
    evidence, labels = weigh(records, sample, compared, profile), [f.label for f in records.fields]
    parts = (evidence.surprise, evidence.weight, evidence.agrees, evidence.differs)
    return Judged(
        evidence.log_odds()[at],
        checked_log_odds(Study(records, sample, compared, profile, evidence))[at],
        *(dict(zip(labels, part[:, at], strict=True)) for part in parts),
    )


@pytest.fixture(scope="module")
def persons():
    return samewise.generate("households", rows=1000, seed=3)[0].drop("id")


@pytest.fixture(scope="module")
def places():
    table = samewise.generate("places", rows=1000, seed=3)[0]
    return table.select("name", "address", "phone", pl.col("lat", "lon").cast(pl.Float64))


@pytest.fixture(scope="module")
def place(places):
    return PLACE | places.select("lat", "lon").drop_nulls().row(0, named=True)


def test_a_blank_neither_agrees_nor_differs_and_a_difference_counts_against(persons):
    found = judge(persons, PERSON, {"phone": None, "birth_date": "1988-02-03"}, people=True)
    assert (found.agrees["phone"], found.differs["phone"], found.weight["phone"]) == (0, 0, 0)
    assert found.differs["birth_date"] and found.weight["birth_date"] < 0
    assert found.agrees["email"] and found.weight["email"] > 0


def test_a_rare_value_surprises_more_than_a_common_one_or_a_slip(persons):
    common = PERSON | {"last_name": persons["last_name"].drop_nulls().mode().min()}
    rare, usual, slip = (
        judge(persons, one, other | {"phone": None}, people=True).weight["last_name"]
        for one, other in ((PERSON, {}), (common, {}), (PERSON, {"last_name": "Quilfeather"}))
    )
    assert rare > usual + 1 > 1
    assert rare > slip > 0


def test_a_column_that_matches_do_not_share_carries_little_weight(persons):
    words = np.random.default_rng(0).choice(["open", "paid", "late", "void"], persons.height)
    table = persons.with_columns(status=words)
    found = judge(table, PERSON | {"status": "open"}, {"status": "paid"}, people=True)
    assert found.differs["status"] and -0.6 < found.weight["status"] <= 0


def test_the_check_on_a_name_parts_relatives_whom_the_first_score_joins(persons):
    relative = {"first_name": "Barnaby", "email": None, "birth_date": None}
    found = judge(persons, PERSON, relative, people=True)
    assert found.first > SURE and found.checked < 0


@pytest.fixture
def sceptical(monkeypatch):
    """Make one field's check give every pair log odds of -9, and the others' checks 3."""

    def only(label):
        def check(study, favoured, ranking, field):
            against = study.records.fields[field].label == label
            return np.full(len(study.sample.pairs), -9.0 if against else 3.0)

        monkeypatch.setattr("samewise.resolve.learn.cross_checks._check", check)

    return only


def test_a_check_on_another_field_objects_only_where_that_differs(persons, sceptical):
    sceptical("birth_date")
    table = persons.select("first_name", "last_name", "city", "birth_date")
    blank, other = (
        judge(table, PERSON, {"birth_date": born}, people=True) for born in (None, "1988-02-03")
    )
    assert (blank.checked, other.checked) == (3, -8)


def test_with_no_address_another_phone_makes_another_branch(places, sceptical):
    sceptical("address")
    table, one = places.drop("lat", "lon"), PLACE | {"phone": "802-555-7731"}
    same, other = (
        judge(table, one, {"address": None, "phone": phone}, people=False)
        for phone in (None, "907-555-0482")
    )
    assert (same.checked, other.checked) == (3, -8)


def test_a_person_with_one_name_and_birth_date_may_have_moved(persons):
    moved = NEW_HOME | {"phone": "907-555-0482", "email": None}
    person, thing = (judge(persons, PERSON, moved, people=people) for people in (True, False))
    assert person.checked > max(thing.checked + 2, 0)


@pytest.mark.parametrize("name", ["Oxmoor Kelp", "Quillfeather Barnaby"])
def test_unlike_places_in_one_building_are_apart_unless_they_share_a_contact(places, place, name):
    assert judge(places, place, {"name": name}, people=False).checked <= -SURE
    reached = place | {"phone": "802-555-7731"}
    assert judge(places, reached, {"name": name}, people=False).checked > -SURE


def test_a_part_of_a_place_is_not_the_place_whatever_they_share(places, place):
    annex = {"name": "Quillfeather Zinnia Car Park"}
    found = judge(places, place | {"phone": "802-555-7731"}, annex, people=False)
    assert found.first > 0 and found.checked <= -SURE


def test_identical_rows_are_one_thing_only_if_they_say_enough(persons):
    assert judge(persons, {"email": PERSON["email"]}, {}, people=True).checked >= SURE
    vague = {"state": persons["state"].drop_nulls().mode().min()}
    assert judge(persons, vague, {}, people=True).checked < 0


def test_one_name_and_two_ways_to_reach_it_are_one_thing_however_common():
    firm = {"name": "Acme Tools", "address": "1 High St", "phone": "0113 496 0123"}
    table = pl.DataFrame([firm | {"note": f"call {n}"} for n in range(300)])
    assert samewise.dedupe(table).table["cluster_id"].n_unique() == 1


@pytest.mark.parametrize(
    ("kind", "left", "right", "level"),
    [
        ("text", "Keel Marine", None, "BLANK"),
        ("text", "Keel Marine", "marine, KEEL", "EQUAL"),
        ("text", "Keel Marine", "Keel Marime", "NEAR"),
        ("text", "Keel Marine Works", "Keel Marine", "WITHIN"),
        ("text", "Keel Marine Works Ulverby", "Keel", "PART"),
        ("text", "Keel Marine Works Gate 12", "Keel Marine Works Gate 37", "VARIANT"),
        ("text", "Keel Marine 12 Oxmoor", "Keel Marine 37 Ulverby", "HALF_BUT_NUMBERS"),
        ("text", "Keel Marine", "Ashby Books", "DIFFERENT"),
        ("name", "Camera DSC9100 black new", "Sony DSC9100 camera kit", "WITHIN"),
        ("code", "AB-12345", "ab12345", "EQUAL"),
        ("code", "AB12345", "AB12354", "NEAR"),
        ("code", "AB12345", "AB19945", "HALF"),
        ("code", "AB12345", "ZZ98760", "DIFFERENT"),
        ("date", "1980-03-12", "1980-12-03", "NEAR"),
        ("date", "1980", "1981", "HALF"),
        ("number", "100.5", "101", "MOSTLY"),
        ("number", "100.5", "110", "HALF"),
        ("number", "100.5", "290", "DIFFERENT"),
    ],
)
def test_the_level_of_two_values(kind, left, right, level):
    table = pl.DataFrame({"a": [left, right, *map(str, range(1, 301))]})
    records = intern([table], [Field(kind=samewise.Kind(kind), columns=("a",))])
    pair = Pairs(records.of_row[:1], records.of_row[1:2])
    assert Level(grade(records, compare(records, pair))[0, 0]).name == level


def test_levels_of_positions_fall_with_distance():
    north = 48.51234 + np.array([0, 0.0001, 0.001, 0.004, 0.02, 0.5])
    field = Field(kind=samewise.Kind.POSITION, columns=("lat", "lon"))
    records = intern([pl.DataFrame({"lat": north, "lon": 2.34567})], [field])
    levels = grade(records, compare(records, Pairs(records.of_row[[0] * 5], records.of_row[1:])))[0]
    assert (levels[0], levels[-1]) == (Level.NEAR, Level.DIFFERENT)
    assert (np.diff(levels) > 0).all()


def test_only_people_are_followed_to_a_new_home(persons):
    moved = PERSON | NEW_HOME | {"phone": "907-555-0482", "email": None}
    table = pl.concat([pl.DataFrame([PERSON, moved]), persons], how="diagonal_relaxed")
    person, thing = (
        samewise.explain(table, pair=(1, 2), config=Config(thing=thing)).probability
        for thing in ("person", "other")
    )
    assert person > max(thing, 0.5)

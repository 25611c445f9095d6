"""The two engines of cleaning agree, and a few rows score as they do in their whole table."""

import json

import numpy as np
import polars as pl
import pytest

import samewise
from samewise.core.arrays import Pairs
from samewise.core.text.few_texts import FewTexts, texts_of
from samewise.core.text.many_texts import ManyTexts
from samewise.core.text.texts import Forms
from samewise.geo.context import Geography
from samewise.kinds import Kind
from samewise.kinds.registry import type_named
from samewise.records.conventions import clean_rows, conventions_from
from samewise.records.field import Field, place_roles
from samewise.records.numbering import Numbered, TermCounts
from samewise.records.records import intern, records_of
from samewise.resolve.compare.comparison import compare
from samewise.resolve.compare.features import pair_features

PIECES = [
    *"0123456789" * 2,
    *" " * 12,
    *".,-/:;'&+#|_$€−\n\t\x00\x1c\x85\xa0\u200d\u0301\u3000\\",
    *"aextİßéÆΣжй北京ｱกั٣½²ǅ한😀",
    *("00", "1999", "13", "555123456", "1111111", ".0", "e+11", "e5", "12:30", "th", " or ", "ext"),
    *("&amp;", "&#233;", "&nope;", "N/A", "null", "xxx", "nan", "inf", "The ", " Ltd", " and Co"),
    *("Mar", "juin", "Dec", "http://", "www.", "/index.html", " street ", " west", " car park "),
]


def odd_cells(count):
    rng = np.random.default_rng(0)
    return [None, "", *("".join(rng.choice(PIECES, rng.integers(1, 8))) for _ in range(count))]


def both(cells):
    return FewTexts(cells), ManyTexts(pl.Series(cells, dtype=pl.String))


@pytest.mark.parametrize("kind", [k for k in Kind if k not in (Kind.POSITION, Kind.IGNORE)])
def test_both_engines_clean_alike(kind):
    cells = odd_cells(4000)
    (few, few_usual), (many, many_usual) = (
        type_named(kind).cleaned(texts, places=True) for texts in both(cells)
    )
    found = zip(cells, few.to_list(), many.to_list(), strict=True)
    assert [case for case in found if case[1] != case[2]] == []
    assert few_usual == many_usual
    np.testing.assert_array_equal(few.numbers(), many.numbers())


@pytest.mark.parametrize("kind", ["mailing", "places"])
def test_both_engines_make_the_same_records(kind, monkeypatch):
    table = samewise.generate(kind, rows=300)[0]
    fields, features = samewise.dedupe(table).model.fields, []
    for most in (-1, 10**6):
        monkeypatch.setattr("samewise.core.text.few_texts.MAX_FEW", most)
        records = intern([table], fields)
        features.append(features_of(records, np.arange(len(records))))
    np.testing.assert_array_equal(*features)


def test_the_longest_phrase_is_replaced():
    forms = Forms({"car": "auto", "car park": "lot"})
    for texts in both(["car park car car", "carpark", None]):
        assert texts.replace_words(forms).to_list() == ["lot auto auto", "carpark", None]


def test_a_cell_alone_is_read_as_its_column_would():
    assert type_named("date").cleaned(FewTexts(["3/4/2001"]), False)[0].to_list() == ["20010304"]
    assert type_named("number").cleaned(FewTexts(["1,250"]), True)[0].to_list() == ["1.25"]


def features_of(records, chosen):
    pairs = Pairs(chosen[:-1].astype(np.int32), chosen[1:].astype(np.int32))
    return pair_features(records, pairs, compare(records, pairs), [None] * len(records.fields))


@pytest.mark.parametrize("kind", ["mailing", "places"])
def test_a_few_rows_score_as_in_their_table(kind):
    table = samewise.generate(kind, rows=600)[0]
    seen = [f"{at % 12 + 1}/{at % 28 + 1}/{1900 + at % 97}" for at in range(600)]
    table = table.with_columns(
        seen=pl.Series(["1/1/1900" if a % 5 else seen[a] for a in range(600)])
    )
    fields = list(samewise.dedupe(table.drop("seen")).model.fields)
    fields.append(Field(kind=Kind.DATE, columns=("seen",)))
    whole = intern([table], fields)
    conventions = conventions_from(json.loads(json.dumps(whole.conventions[0])))
    assert conventions[-1] == (False, ("19000101",))

    chosen = np.arange(100, 140)
    rows = table[whole.first_row[chosen]]
    cleaned = clean_rows(fields, [texts_of(field.text(rows, 0)) for field in fields], conventions)
    contexts = whole.geo.contexts()[chosen] if whole.geo.neighbours else None
    numbered = Numbered.of_rows(fields, cleaned, None if contexts is None else contexts["degrees"])
    values = np.zeros(len(numbered.values), int)
    values[numbered.codes[numbered.codes >= 0]] = whole.codes[chosen][numbered.codes >= 0]
    term_counts = TermCounts(
        records=len(whole),
        counts=whole.counts[values],
        spans=whole.spans[values],
        word_counts=whole.word_counts[numbered.vocabulary.places(texts_of(whole.vocabulary))],
    )
    few = records_of(numbered, term_counts, Geography.of(place_roles(fields), numbered, contexts))
    np.testing.assert_array_equal(features_of(few, np.arange(40)), features_of(whole, chosen))

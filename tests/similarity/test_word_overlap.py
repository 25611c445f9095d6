"""The word overlap kernel against a plain reading of its rules."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from samewise.core.text.word_lists import given_names
from samewise.kinds import Kind
from samewise.records.field import Field
from samewise.records.records import intern
from samewise.similarity.word_overlap import (
    AS_CODE,
    EXACTLY,
    INSIDE,
    LOOSELY,
    NICKNAME,
    SHORTENED,
    STEM,
    TYPO,
    Overlap,
    word_overlap,
)


def measure(rows, search):
    """The overlap of the first row's fields with the second's, and the rows as lists of words."""
    names = [str(at) for at in range(len(search))]
    table = pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")
    records = intern([table], [Field(kind=Kind.TEXT, columns=(name,)) for name in names])
    found = word_overlap(
        records.codes, records.words, np.int8(search), records.of_row[:1], records.of_row[1:]
    )
    words, idf = [], {}
    for codes in records.codes[records.of_row]:
        words.append([records.texts[code].split() if code >= 0 else [] for code in codes])
        for code, own in zip(codes, words[-1], strict=True):
            for at, word in enumerate(own):
                idf[word] = records.words.idf[records.words.ids[records.words.starts[code] + at]]
    return found[..., 0], words, idf


def start_credit(word, following, own):
    joined, number = "".join(following), any(map(str.isdigit, word))
    run = max(n for n in range(len(word) + 1) if joined.startswith(word[:n]))
    whole, closes = run == len(word), run in np.cumsum([len(w) for w in following])
    if whole and closes:
        return 1
    if number and whole:
        return INSIDE if run >= 4 else SHORTENED * (own and not joined[run].isdigit())
    if number:
        return (run >= 4) * (SHORTENED if closes else STEM * (3 * run >= 2 * len(word)))
    return own * (
        INSIDE if whole and run > 3 else SHORTENED if whole or closes else STEM * (run > 4)
    )


def loose_credit(word, value, following, own):
    other, number = following[0], any(map(str.isdigit, word))
    start = start_credit(word, following, own)
    credits = [start if start == 1 or other not in value else 0]
    if not number and len(word) > 2 and OSA.distance(word, other) <= 1:
        credits.append(TYPO if max(len(word), len(other)) > 3 else STEM)
    for at in range(1, len(other)):
        if other.startswith(word, at) and (number or (own and at + len(word) == len(other))):
            beside = other[at - 1] + other[at + len(word) :][:1]
            clear = not any(map(str.isdigit, beside)) if number else len(word) == 3
            credits.append(INSIDE if len(word) > 3 else SHORTENED * clear)
    if own and set(given_names().get(word, [])) & set(given_names().get(other, [])):
        credits.append(NICKNAME)
    return max(credits)


def credit(word, value, field, record, search):
    anywhere = any(word in words for words in record)
    if word in record[field] or (anywhere and (len(word) > 2 or not record[field])):
        return 1
    listed = [(at, w) for at, words in enumerate(record) if search[at] != EXACTLY for w in words]
    best = 0
    for place, (at, _) in enumerate(listed):
        own = at == field and search[field] == LOOSELY
        if search[field] != EXACTLY and (own or len(word) > 3):
            following = [w for where, w in listed[place:] if where == field or not own]
            best = max(best, loose_credit(word, value, following, own))
    return best


words = st.text("ab12", min_size=1, max_size=6) | st.sampled_from(["bob", "robert", "bill"])
row = st.lists(st.lists(words, max_size=3).map(" ".join), min_size=3, max_size=3)
searches = st.lists(st.sampled_from([EXACTLY, AS_CODE, LOOSELY, LOOSELY]), min_size=3, max_size=3)


@settings(deadline=None, derandomize=True, max_examples=150)
@given(row, row, searches)
def test_the_kernel_follows_the_rules(first, second, search):
    found, records, idf = measure([first, second], search)
    for direction, (own, other) in enumerate([records, records[::-1]]):
        for field, value in enumerate(own):
            scored = [(w, idf[w], credit(w, value, field, other, search)) for w in value]
            numbers = [entry for entry in scored if any(map(str.isdigit, entry[0]))]
            expected = [
                sum(r for _, r, _ in scored),
                sum(r * c for _, r, c in scored),
                max((r for _, r, c in scored if c < SHORTENED), default=0),
                max((r for _, r, c in numbers if c < SHORTENED), default=0),
                max((r * c for _, r, c in numbers if c >= SHORTENED), default=0),
                max((r * c for _, r, c in scored), default=0),
                scored[0][2] if scored else 0,
            ]
            assert found[:, direction, field] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("first", "second", "share"),
    [
        (["norvale", None], ["nor vale", None], 1),
        (["smith", "john"], ["john", "smith"], 1),
        (["dscw150", None], [None, "camera dsc w150"], 1),
        (["bob", None], ["robert", None], NICKNAME),
        (["j", None], ["john", None], SHORTENED),
        (["jhon", None], ["john", None], TYPO),
        (["1234", None], ["1235", None], 0),
        (["john", None], ["mary", "johnson"], 0),
    ],
)
def test_a_word_is_found_in_its_other_forms(first, second, share):
    found = measure([first, second], [LOOSELY, LOOSELY])[0][:, 0, 0]
    assert found[Overlap.FOUND] / found[Overlap.TOTAL] == pytest.approx(share)

"""What a store keeps up to date, against the slow and obvious way to work it out."""

import sqlite3
from collections import Counter

import numpy as np
import pytest

import samewise
from samewise.engines.store import postings, schema, spatial_index
from samewise.engines.store.identity import inherit
from samewise.engines.store.records import clean_table, contexts_in, load
from samewise.engines.store.setup import Setup, View
from samewise.records.records import intern


def test_postings_list_each_terms_first_holders_through_any_changes():
    rng, db, expected = np.random.default_rng(0), sqlite3.connect(":memory:"), {}
    schema.clear(db)
    terms = np.append(rng.integers(0, 2**31, 400), [0, 1, 2**31 - 1])
    postings.fill(db, np.empty(0, np.int64))
    for step in range(30):
        drawn = terms[(rng.random(300) ** 4 * len(terms)).astype(int) - 3]
        entries = np.unique(drawn << 32 | step * 100 + rng.integers(0, 100, 300))
        postings.add(db, entries)
        for entry in entries.tolist():
            own = expected.setdefault(entry >> 32, [])
            own += [entry] * (len(own) < postings.MAX_HOLDERS)
        gone = set(rng.choice(postings.read(db, terms), 40).tolist())
        postings.remove(db, np.array(sorted(gone)))
        expected = {term: [e for e in own if e not in gone] for term, own in expected.items()}
    for term in terms.tolist():
        held = postings.read(db, np.array([term]))
        assert held[held >> 32 == term].tolist() == expected.get(term, [])
        assert len(held) <= 200


def test_every_change_of_id_is_recorded_and_the_oldest_id_stays():
    rng = np.random.default_rng(0)
    for _ in range(300):
        old, group = rng.integers(0, 6, (2, 10))
        ids, changes = inherit(old, group, np.ones(10), 5)
        assert len(set(zip(ids, group, strict=True))) == len(set(ids)) == len(set(group))
        moves = {(a, b) for a, b in zip(old, ids, strict=True) if a and a != b}
        assert {(a, b) for _, a, b in changes} == moves
        merged = {a: b for kind, a, b in changes if kind == "merged"}
        assert merged.keys() == set(old) - set(ids) - {0}
        assert all(b < a for a, b in merged.items())


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """A store of places that has been added to and removed from, and the rows that are left."""
    table, path = samewise.generate("places", rows=1200)[0], tmp_path_factory.mktemp("s") / "s"
    samewise.index(table[:900], output=path)
    samewise.add(path, table[900:1100])
    samewise.remove(path, table["id"][:100])
    db = sqlite3.connect(path)
    yield View(db, Setup.load(db)), table[100:1100], table[1100:]
    db.close()


def test_counts_and_indexes_are_those_of_the_rows_that_are_left(changed):
    view, rows, _ = changed
    records = intern([rows], view.setup.fields)
    words = Counter(dict(zip(records.vocabulary, records.word_counts.tolist(), strict=True)))
    kept = dict(view.db.execute("SELECT text, count FROM counts"))
    assert {text: count for text, count in kept.items() if " " not in text} == words
    names = slice(*records.bounds[records.geo.places.name_field :][:2])
    for text, count in zip(records.texts[names], records.counts[names], strict=True):
        assert kept[f"{records.geo.places.name_field} {text}"] == count
    assert view.count_records() == len(records)

    numbers = {number for (number,) in view.db.execute("SELECT number FROM records")}
    entries = b"".join(block for (block,) in view.db.execute("SELECT entries FROM terms"))
    assert set((np.frombuffer(entries, "<i8") & 0xFFFFFFFF).tolist()) == numbers
    placed = {r.number for r in load(view, numbers) if contexts_in([r])["degrees"][0, 0] > -99}
    assert {record for (record,) in view.db.execute("SELECT record FROM places")} == placed


def test_a_new_place_sees_nearly_what_it_would_in_one_run(changed):
    view, rows, new = changed
    records = clean_table(view.setup, new[:12])
    ours = np.concatenate([contexts_in(spatial_index.survey(view, [own])[0]) for own in records])
    apart = []
    for at in np.flatnonzero(~np.isnan(ours["degrees"][:, 0])).tolist():
        whole = intern([rows.vstack(new[at])], view.setup.fields)
        apart.append(np.abs(whole.geo.neighbours.reach[whole.of_row[-1]] - ours["reach"][at]))
    assert np.mean(apart, axis=0)[:5].max() < 0.05 and np.mean(apart) < 0.2

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from random import Random

import polars as pl
import pytest

from samewise import Config, InputError
from samewise.api.jobs import read_job
from samewise.resolve.labels import revising
from samewise.resolve.labels.book import LabelBook
from samewise.resolve.labels.conflicts import each

TABLE = pl.DataFrame({"id": list("abcdefgh"), "name": [f"Shop {n}" for n in range(8)]})


def book_of(path, table=TABLE, right=None, **settings):
    job = read_job([table], right, Config(**settings))
    return LabelBook(path, job.names, job.answers.entity, job.check_answers)


def put(book, changes):
    return book.change(lambda _: changes)


def undo(book, made):
    put(book, {(left, right): was for left, right, was, _ in made})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.csv"


def test_the_users_columns_lines_and_words_stay(path):
    before = (
        '\ufeffNote,Left_ID,Right_ID,Match\n"007, 好",b,a,1\nlater,d,c,\n,e,f,0\n,x,y,\n,g,h,\n'
    )
    path.write_text(before, "utf-8")
    book = book_of(path)
    made = put(book, {(0, 1): "no", (2, 3): "yes", (0, 7): "unsure", (6, 7): "no"})
    assert path.read_text("utf-8") == (
        '\ufeffNote,Left_ID,Right_ID,Match\n"007, 好",b,a,0\nlater,d,c,1\n,e,f,0\n,x,y,\n,g,h,0\n'
        ",a,h,unsure\n"
    )
    undo(book, made)
    assert path.read_text("utf-8") == before


def test_a_file_of_bare_pairs_stays_a_file_of_yeses(path):
    path.write_text("left_id,right_id\na,b\n")
    put(book_of(path), {(2, 3): "no"})
    assert path.read_text() == "left_id,right_id,match\na,b,yes\nc,d,no\n"


def test_row_numbers_carry_on_after_the_table_is_sorted(path):
    table = TABLE.drop("id").rename({"name": "^a pattern$"})
    put(book_of(path, table), {(0, 1): "yes"})
    put(book_of(path, table.reverse()), {(0, 7): "no"})
    answers = read_job([table], None, Config(), labels=path).answers
    assert (each(answers.yes), each(answers.no)) == ([(0, 1)], [(0, 7)])


def test_two_writers_lose_nothing(path):
    pairs = list(combinations(range(8), 2))

    def write(own):
        book = book_of(path)
        for pair in own:
            put(book, {pair: "no"})

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, (pairs[::2], pairs[1::2])))
    assert each(book_of(path).answers().no) == pairs


def test_what_dedupe_would_refuse_is_not_written(path):
    book = book_of(path, must_agree=("name",))
    before = path.read_bytes()
    with pytest.raises(InputError, match="hard rule"):
        put(book, {(0, 1): "yes"})
    assert path.read_bytes() == before


def test_a_file_that_was_spoilt_meanwhile_is_left_alone(path):
    book = book_of(path)
    path.write_text("left_id,right_id,match\na,b,maybe\n")
    with pytest.raises(InputError, match="'maybe' is not an answer"):
        put(book, {(2, 3): "yes"})
    assert path.read_text() == "left_id,right_id,match\na,b,maybe\n"


def test_a_workbook_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.csv and \.tsv"):
        book_of(tmp_path / "labels.xlsx")


def forced(book, changes, free=None):
    gone = revising.overruled(book.answers(), changes, free)
    return gone, put(book, dict.fromkeys(gone, revising.BLANK) | changes)


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_answers_splits_and_merges_is_obeyable_and_undone(path, seed):
    rng, book, history = Random(seed), book_of(path), []
    for _ in range(15):
        rows, old = rng.sample(range(8), rng.randint(2, 5)), book.answers()
        kind = rng.choice(["yes", "no", "merge", "split"])
        if kind == "merge":
            changes = revising.merging(old, rows, None)
        elif kind == "split":
            changes = revising.splitting(old, rows[:1], rows[1:], None)
        else:
            rows = sorted(rows[:2])
            changes = {tuple(rows): kind}
        before = path.read_text()
        gone, made = forced(book, changes)
        history.append((before, made))
        new = read_job([TABLE], None, Config(), labels=path).answers
        groups = new.groups()
        assert all(groups[a] != groups[b] for a, b in each(new.no))
        assert all((groups[rows[0]] == groups[r]) == (kind in ("yes", "merge")) for r in rows[1:])
        for word in ("yes", "no"):
            lost = set(each(getattr(old, word))) - set(each(getattr(new, word)))
            assert lost == {pair for pair, said in gone.items() if said == word}
    for before, made in reversed(history):
        undo(book, made)
        assert path.read_text() == before


def test_splitting_off_the_hub_leaves_the_others_confirmed(path):
    book = book_of(path)
    put(book, revising.merging(book.answers(), [0, 1, 2], None))
    forced(book, revising.splitting(book.answers(), [0], [1, 2], None))
    assert (each(book.answers().yes), each(book.answers().no)) == ([(1, 2)], [(0, 1), (0, 2)])


def test_in_a_one_to_one_link_a_yes_overrules_its_rival(path):
    book = book_of(path, right=TABLE, duplicate_free="both")
    put(book, {(0, 8): "yes", (1, 9): "yes", (2, 10): "yes"})
    gone, _ = forced(book, {(0, 9): "yes"}, (True, True))
    assert gone == {(0, 8): "yes", (1, 9): "yes"}
    assert each(book.answers().yes) == [(0, 9), (2, 10)]


def test_a_split_of_too_many_answers_is_refused(path):
    with pytest.raises(InputError, match="limit is 10,000"):
        revising.splitting(book_of(path).answers(), range(101), range(101, 202), None)

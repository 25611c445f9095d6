"""Measure `lookup`.

lists   on the corpus's lists: F1 beside that of `link`, and the top three beside TF-IDF's
stores  how often a store's answers are `link`'s, with all of a set's columns and with a few
speed   a list of names beside RapidFuzz and sparse_dot_topn, and a file in a store beside `link`
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from anyascii import anyascii
from corpus import read_corpus
from rapidfuzz import fuzz, process
from sklearn.feature_extraction.text import TfidfVectorizer

import samewise

TOP = 3
FEW = (
    ("email", "phone"),
    ("email",),
    ("phone",),
    ("last_name", "birth_date"),
    ("last_name", "street"),
)


def vectors_of(*sides):
    tfidf = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 3), sublinear_tf=True, dtype=np.float32
    )
    return map(tfidf.fit([text for side in sides for text in side]).transform, sides)


def texts_of(table):
    joined = table.select(pl.concat_str(pl.exclude("id"), separator=" ", ignore_nulls=True))
    return [anyascii(text[:300]).lower() for text in joined.to_series()]


def lists(folder):
    print(f"| Set | link F1 | lookup F1 | Top {TOP} | TF-IDF's |\n| --- |" + " ---: |" * 4)
    rows = []
    for case in read_corpus(folder, ["lists"]):
        reference, records = sorted(case.tables, key=len, reverse=True)
        known, asked = (case.entities(own).to_numpy() for own in (reference, records))
        ids = {id: at for at, id in enumerate(records["id"])}
        best, near = (
            samewise.lookup(reference, records, **options).table.drop_nulls("match_id")
            for options in ({}, {"limit": TOP, "threshold": 0})
        )
        ends = ("match_id", "id") if reference is case.tables[0] else ("id", "match_id")
        f1 = case.measured(best.select(left_id=ends[0], right_id=ends[1])).f1
        hits = {
            ids[a]
            for a, b in near.select("id", "match_id").rows()
            if case.entity[a] == case.entity[b]
        }
        ours, theirs = vectors_of(texts_of(records), texts_of(reference))
        top = np.argsort(-(ours @ theirs.T).toarray(), axis=1)[:, :TOP]
        partnered = np.isin(asked, known).sum()
        found = len(hits), (known[top] == asked[:, None]).any(axis=1).sum()
        rows.append([case.score(), f1, *np.divide(found, partnered)])
        print(f"| {case.name} |", *(f"{figure:.3f} |" for figure in rows[-1]), flush=True)
    print("| Mean |", *(f"{figure:.3f} |" for figure in np.mean(rows, axis=0)))


def split(rows, seed=1):
    """A row of each of most entities, and all the other rows."""
    table, truth = samewise.generate(rows=rows, seed=seed)
    listed = truth["entity"].is_first_distinct() & (truth["entity"].hash(0) % 10 > 0)
    return table.filter(listed), table.filter(~listed), dict(truth.cast(pl.String).rows())


def stores(_):
    reference, records, entity = split(20_000)
    print("| Columns | A file agrees | Single records agree | link is right | They are right |")
    print("| --- |" + " ---: |" * 4)
    known = {entity[str(id)] for id in reference["id"]}
    with tempfile.TemporaryDirectory() as scratch:
        samewise.index(reference, output=(store := Path(scratch, "store.db")), duplicate_free=True)
        for columns in (records.columns[1:], *FEW):
            asked = records.select("id", *columns).drop_nulls(columns if len(columns) < 3 else [])
            truth = [own if (own := entity[str(id)]) in known else None for id in asked["id"]]
            links = samewise.link(reference, asked).table.sort("probability")
            partner = dict(links.select("right_id", "left_id").rows())
            theirs = [entity.get(str(partner.get(id))) for id in asked["id"]]
            ours = [entity.get(id) for id in samewise.lookup(store, asked).table["match_id"]]
            with samewise.Store(store) as opened:
                found = opened.lookup(asked.drop("id").to_dicts()).matches
            alone = [entity[own[0].id] if own else None for own in found]
            shares = (
                np.mean(np.equal(np.array(a, object), np.array(b, object)))
                for a, b in ((ours, theirs), (alone, theirs), (theirs, truth), (alone, truth))
            )
            print(f"| {', '.join(columns)} |", *(f"{share:.3f} |" for share in shares), flush=True)


def seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def by_rapidfuzz(names, asked):
    for start in range(0, len(asked), 1000):
        scores = process.cdist(asked[start : start + 1000], names, scorer=fuzz.ratio, workers=-1)
        np.argpartition(-scores, TOP, axis=1)


def by_sparse_dot_topn(names, asked):
    from sparse_dot_topn import sp_matmul_topn

    theirs, ours = vectors_of(names, asked)
    sp_matmul_topn(ours, theirs.T, TOP, n_threads=-1)


def speed(_):
    table, truth = samewise.generate("businesses", rows=300_000, duplicates=0.3, seed=1)
    first = truth["entity"].is_first_distinct()
    names = table.filter(first)["name"].drop_nulls().unique(maintain_order=True).to_list()[:100_000]
    asked = table.filter(~first)["name"].drop_nulls().to_list()[:20_000]
    samewise.lookup(names[:1000], asked[:100], limit=TOP, threshold=0)
    own = seconds(lambda: samewise.lookup(names, asked, limit=TOP, threshold=0).table)
    print(f"{len(asked):,} names in {len(names):,}: {own:.1f} s")
    for peer in (by_rapidfuzz, by_sparse_dot_topn):
        print(f"  {peer.__name__} takes {seconds(peer, names, asked) / own:.1f} times as long")

    reference, records, _ = split(270_000)
    with tempfile.TemporaryDirectory() as scratch:
        samewise.index(reference, output=(store := Path(scratch, "store.db")), duplicate_free=True)
        samewise.lookup(store, records[:100])
        own = seconds(lambda: samewise.lookup(store, records[:100_000]).table)
    linking = seconds(samewise.link, reference, records[:100_000])
    print(f"{min(records.height, 100_000):,} rows in a store of {reference.height:,}: {own:.1f} s")
    print(f"  that is {own / linking:.1f} times as long as link takes")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    trials = {trial.__name__: trial for trial in (lists, stores, speed)}
    parser.add_argument("trial", choices=trials)
    parser.add_argument("folder", type=Path, nargs="?", metavar="DATA_FOLDER")
    args = parser.parse_args()
    trials[args.trial](args.folder)


if __name__ == "__main__":
    main()

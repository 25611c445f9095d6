"""Measure the finding of variants.

python benchmarks/variants.py DATA typos         the share of planted typos that are repaired
python benchmarks/variants.py DATA merges        a random sample of the other merges, to judge
python benchmarks/variants.py DATA levenshtein   the trigram index against RapidFuzz's cdist
python benchmarks/variants.py DATA indexes       each index against all pairs
"""

import argparse
import os
import random
import string
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from rapidfuzz import distance, process

from samewise.api.hardening import harden
from samewise.core.threads import batches, thread_limit
from samewise.measures import AffineGaps, Levenshtein, TfIdfCosine
from samewise.similarity.measure import TextPairs
from samewise.tables import read_table
from samewise.variants.edit_index import edit_links
from samewise.variants.thresholds import all_pairs
from samewise.variants.vectors import cosine_links, plain_words, tf_idf

COLUMNS = (
    ("baskets/naukri_jobs/records.jsonl.gz", "skills"),
    ("baskets/whats_cooking/records.jsonl.gz", "ingredients"),
    ("places/starbucks_stores/records.csv", "city"),
    ("baskets/naukri_jobs/records.jsonl.gz", "title"),
    ("records/walmart_amazon/right.csv", "brand"),
)


def mistype(rng, text):
    """Replace, insert, drop or swap at any place, with any letter."""
    at, letter = rng.randrange(len(text)), rng.choice(string.ascii_lowercase)
    before, here, after = text[:at], text[at], text[at + 1 :]
    return before + rng.choice(
        [letter + after, letter + here + after, after, after[:1] + here + after[1:]]
    )


def plant(column, rng, least):
    """Mistype one occurrence each of 300 values of 5 or more characters, seen `least` times."""
    lists = column.dtype == pl.List
    rows = [list(cell or []) if lists else [cell] for cell in column.to_list()]
    counts = Counter(value for row in rows for value in row if value)
    taken = {value.lower() for value in counts}
    eligible = sorted(value for value in counts if counts[value] >= least and len(value) >= 5)
    waiting, answers = set(rng.sample(eligible, min(300, len(eligible)))), {}
    for row in rng.sample(rows, len(rows)):
        for at, value in enumerate(row):
            if value in waiting:
                waiting.remove(value)
                while row[at].lower() in taken:
                    row[at] = mistype(rng, value)
                answers[row[at]] = value
    return pl.Series(column.name, rows if lists else [row[0] for row in rows]), answers


def hardened(table, name, rng, least):
    column, answers = plant(table[name], rng, least)
    return harden(table.with_columns(column), name, separator="").mapping, answers


def typos(data, options):
    for path, name in COLUMNS:
        table, shares = read_table(data / path), []
        for least in (10, 3):
            repaired = []
            for seed in range(options.seed, options.seed + 3):
                mapping, answers = hardened(table, name, random.Random(seed), least)
                usual = dict(mapping.select("value", "usual").rows())
                repaired += [usual.get(a, a) == usual.get(b, b) for a, b in answers.items()]
            shares.append(f"{np.mean(repaired):.3f} of {len(repaired)} (count from {least})")
        print(f"{name}: {', '.join(shares)}")


def merges(data, options):
    for path, name in COLUMNS[:4]:
        rng = random.Random(options.seed)
        mapping, answers = hardened(read_table(data / path), name, rng, 10)
        others = mapping.filter(~pl.col("value").is_in(list(answers)))
        print(name, dict(others["why"].value_counts().rows()), file=sys.stderr)
        others = others.filter(pl.col("why") != "formatting") if options.spelling else others
        others.sample(min(200, len(others)), seed=options.seed).write_csv(sys.stdout)


def timed(work, *arguments):
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def levenshtein(data, options):
    """With --rows, cdist is timed on that many of its rows and scaled."""
    files = [path for path in data.glob("places/*/*") if path.stem in ("left", "right", "records")]
    names = [table["name"] for table in map(read_table, files) if "name" in table]
    values = pl.concat(names).drop_nulls().unique().sort().sample(100_000, seed=0, shuffle=True)
    texts, cores = values.to_list(), len(os.sched_getaffinity(0))

    def peer(rows):
        found = []
        for part in batches(rows, 2000):  # The whole matrix would take 10 GB.
            scores = process.cdist(
                texts[part],
                texts[part.start :] if rows == len(texts) else texts,
                scorer=distance.Levenshtein.normalized_similarity,
                score_cutoff=0.8 - 1e-6,
                dtype=np.uint8,
                workers=cores,
            )
            left, right = np.divmod(np.flatnonzero(scores), scores.shape[1])
            left, right = left + part.start, right + len(texts) - scores.shape[1]
            found += (left << 32 | right)[left < right].tolist()
        return set(found)

    edit_links(values.head(10), Levenshtein(), 0.8)
    ours, our_time = timed(edit_links, values, Levenshtein(), 0.8)
    theirs, their_time = timed(peer, options.rows)
    if options.rows < len(texts):
        their_time *= len(texts) / options.rows / 2
    keys = ours.pairs.keys()
    same = set(keys[keys >> 32 < options.rows]) == theirs
    print(
        f"{len(keys):,} pairs in {our_time:.2f} s; cdist on half the matrix {their_time:.1f} s: "
        f"{their_time / our_time:.1f}x. Same pairs: {same}"
    )


def indexes(data, options):
    books = read_table(data / "baskets/books/records.jsonl.gz")

    def every_cosine(vectors):
        left, right = np.triu_indices(vectors.shape[0], 1)
        parts = batches(len(left), 20_000)
        cosines = [(vectors[left[p]] * vectors[right[p]]).sum(axis=1) for p in parts]
        return np.flatnonzero(np.concatenate(cosines) >= 0.7)

    def every_edit(values):
        texts, compare = values.to_numpy(), AffineGaps().compare
        return all_pairs(len(texts), lambda a, b: compare(TextPairs(texts, a, b)), 0.7)

    authors = books["authors"].explode().drop_nulls().unique(maintain_order=True)
    synopses = books["synopsis"].unique(maintain_order=True)
    every_edit(authors.head(10)), edit_links(authors.head(10), AffineGaps(), 0.7)
    with thread_limit(1):
        for count in (1000, 2000, 3000):
            vectors = tf_idf(plain_words(synopses.head(count)), TfIdfCosine())
            values = authors.head(count)
            for name, (ours, fast), (full, slow) in (
                ("cosine", timed(cosine_links, vectors, 0.7), timed(every_cosine, vectors)),
                ("affine", timed(edit_links, values, AffineGaps(), 0.7), timed(every_edit, values)),
            ):
                print(
                    f"{name} {count}: {fast:.2f} s, all pairs {slow:.2f} s, {slow / fast:.0f}x;",
                    end=" ",
                )
                print(f"{len(ours)} and {len(full)} pairs")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (typos, merges, levenshtein, indexes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--spelling", action="store_true", help="leave out merges of formatting")
    given = parser.parse_args()
    jobs[given.job](given.data, given)

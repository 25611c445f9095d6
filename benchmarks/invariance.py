"""Change each set of the corpus in ways that should not matter, and print how far F1 moves."""

import argparse
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from corpus import a_share, one_row_each, read_corpus, with_copies, without_partners

from samewise.synthetic.vocabulary import invented_word

TOLERANCE = 0.02
LEAST_PRECISION = 0.85
MOST_MERGED = 0.005
WHOLE = 0.99
HUGE = 2000  # Rows, or as many as the table has if that is fewer.

NOISE = {
    "status": lambda rng, n: rng.choice(["open", "paid", "late", "void"], n),
    "score": lambda rng, n: rng.gamma(2, 50, n).round(2),
    "updated": lambda rng, n: np.datetime64("2019-01-01") + rng.integers(0, 2000, n),
    "batch": lambda rng, n: [f"B{number:05}" for number in rng.integers(0, 10**5, n)],
    "remarks": lambda rng, n: [
        " ".join(invented_word(int(word), "town_endings") for word in words)
        for words in rng.zipf(1.3, (n, 6)) % 5000
    ],
}


def with_noise(header, case):
    rng = np.random.default_rng(0)
    columns = (pl.Series(header, NOISE[header](rng, table.height)) for table in case.tables)
    tables = [
        t.with_columns(c.cast(pl.String).alias(f"{header}_2" if header in t else header))
        for t, c in zip(case.tables, columns, strict=True)
    ]
    return replace(case, tables=tables).score()


def without_headers(case):
    tables = [
        table.rename({name: f"c{at}" for at, name in enumerate(table.columns) if name != "id"})
        for table in case.tables
    ]
    return replace(case, tables=tables).score()


def sixth(case):
    return a_share(case, 6).score()


def swapped(case):
    return replace(case, tables=case.tables[::-1]).score() if case.link else None


def beside_a_huge_entity(case):
    """The F1 of the table's own rows, once one of its fullest has gained many damaged copies."""
    if case.link or case.family == "distinct":
        return None
    table = case.tables[0]
    entities = case.entities(table)
    sizes = pl.DataFrame({"e": entities}).select(pl.len().over("e")).to_series().to_numpy()
    blanks = table.select(pl.sum_horizontal(pl.all().is_null())).to_series().to_numpy()
    larger = with_copies(case, np.full(min(HUGE, table.height), np.lexsort((sizes, blanks))[0]))
    found = larger.resolve().table
    own = case.measured(found.head(table.height))
    huge = found.tail(-table.height)["cluster_id"]
    whole = huge.unique_counts().max() / len(huge)
    if whole < WHOLE:
        print(f"{case.name}: one cluster has {whole:.1%} of the huge entity.", file=sys.stderr)
    return own.f1


CHANGES = {f"{header} column": partial(with_noise, header) for header in NOISE} | {
    "no headers": without_headers,
    "a sixth": sixth,
    "huge entity": beside_a_huge_entity,
    "swapped": swapped,
}


def report(title, figures, holds):
    failed = [f"{name} {figure:.3f}" for name, figure in figures.items() if not holds(figure)]
    mean = np.mean(list(figures.values()) or np.nan)
    held = f"{len(figures) - len(failed)} of {len(figures)}"
    print(f"| {title} | {held} | {mean:.3f} | {', '.join(failed)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--sets", nargs="+", default=(), metavar="PATTERN")
    parser.add_argument("--only", nargs="+", default=[*CHANGES, "half", "alone"], metavar="CHANGE")
    args = parser.parse_args()
    cases = list(read_corpus(args.folder, args.sets))
    before = {case.name: case.score() for case in cases}
    print("| Change | Sets that hold | Mean | The others |\n| --- | ---: | ---: | --- |")
    for title in (title for title in CHANGES if title in args.only):
        after = {case.name: CHANGES[title](case) for case in cases}
        moves = {name: f1 - before[name] for name, f1 in after.items() if f1 is not None}
        report(title, moves, lambda move: abs(move) <= TOLERANCE)
    if "half" in args.only:
        halved = {c.name: without_partners(c, 2).accuracy().precision for c in cases if c.link}
        report("precision, half the partners gone", halved, lambda p: p > LEAST_PRECISION)
    if "alone" in args.only:
        merged = {case.name: one_row_each(case).merged() for case in cases}
        report("rows merged, one row an entity", merged, lambda share: share < MOST_MERGED)


if __name__ == "__main__":
    main()

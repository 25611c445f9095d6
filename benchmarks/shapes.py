"""Time `dedupe` on tables of awkward shapes, through the command and from Polars and pandas."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import samewise

LATIN = "abcdefghijklmnopqrstuvwxyz"


def wide(table, truth, rng):
    """Sixty more columns, half of them about the person and half about the row."""
    entity = truth["entity"].rank("dense").to_numpy()
    lasting = [rng.integers(3 + n**2, size=entity.max() + 1)[entity] for n in range(30)]
    passing = [rng.integers(3 + n**2, size=len(entity)) for n in range(30)]
    return table.with_columns(pl.Series(f"c{n}", c) for n, c in enumerate(lasting + passing))


def long_text(table, truth, rng):
    words = pl.Series(["".join(rng.choice(list(LATIN), 6)) for _ in range(20_000)])
    drawn = words.gather(rng.zipf(1.3, 150 * table.height) % len(words))
    return table.with_columns(notes=drawn.reshape((table.height, 150)).arr.join(" "))


def han(table, truth, rng):
    letters = {letter: chr(0x4E00 + 97 * at) for at, letter in enumerate(LATIN)}
    written = pl.col("first_name", "last_name", "street", "city").str.to_lowercase()
    return table.with_columns(written.str.replace_many(letters))


def one_value(table, truth, rng):
    most = truth["entity"].hash() % 10 > 0
    usual = {"last_name": "Nguyen", "city": "Springfield", "zip": "11111"}
    return table.with_columns(
        pl.when(most).then(pl.lit(v)).otherwise(c).alias(c) for c, v in usual.items()
    )


SHAPES = {
    "people": ("mailing", None),
    "places": ("places", None),
    "69 columns": ("mailing", wide),
    "150 words a row": ("mailing", long_text),
    "Han letters": ("mailing", han),
    "one huge cluster": ("giant", None),
    "one value in most rows": ("mailing", one_value),
}


def seconds(work):
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def measure(table, truth, folder):
    table.write_csv(folder / "in.csv")
    command = [sys.executable, "-m", "samewise", "dedupe", "in.csv", "-o", "out.csv"]
    _, whole = seconds(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))
    result, polars = seconds(lambda: samewise.dedupe(table))
    frame = table.to_pandas()
    _, pandas = seconds(lambda: samewise.dedupe(frame))
    return f"{whole:.1f} | {polars:.1f} | {pandas:.1f} | {samewise.evaluate(result, truth).f1:.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[2000, 50_000])
    sizes = parser.parse_args().rows
    samewise.dedupe(samewise.generate("places")[0])  # Loads the kernels.
    print("| Shape | Rows | Command s | Polars s | pandas s | F1 |\n| --- |" + " ---: |" * 5)
    with tempfile.TemporaryDirectory() as folder:
        for name, (shape, change) in SHAPES.items():
            for rows in sizes:
                table, truth = samewise.generate(shape, rows=rows, seed=7)
                if change:
                    table = change(table, truth, np.random.default_rng(7))
                print(f"| {name} | {rows:,} | {measure(table, truth, Path(folder))} |", flush=True)


if __name__ == "__main__":
    main()

"""Save what a release writes, for every later version to open: `python make.py NAME`.

Run it once with the release, into a new folder beside this file. The inputs and the release's own
results are kept too, so that the tests depend on no generator. Never replace a folder.
"""

import gzip
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import polars as pl

import samewise
from samewise.synthetic.baskets import dirty_baskets

CONFIG = {
    "id": "id",
    "must_agree": ["state"],
    "candidates": ["default", "exact:zip"],
    "merge": ["phone=frequent", "complete"],
}


def labels_of(truth):
    """Each row against the next of its entity, and against the next by id."""
    pairs = [
        rows.select(
            left_id="id", right_id=pl.col("id").shift(), match=pl.col("entity").diff() == 0
        ).drop_nulls()
        for rows in (truth.sort("entity", "id"), truth)
    ]
    return pl.concat([pairs[0].filter("match"), pairs[1]]).unique(maintain_order=True)


def write_models():
    for shape, name in (("mailing", "people"), ("places", "places")):
        table, truth = samewise.generate(shape, rows=600, duplicates=0.4, seed=13)
        table.write_csv(f"{name}.csv")
        truth.write_csv(f"{name}_truth.csv")
        labels = labels_of(truth.with_columns(pl.col("entity").rank("dense").cast(pl.Int64)))
        labels.write_csv(f"{name}_pairs.csv")
    samewise.dedupe("people.csv", save_model="linear.json")
    samewise.dedupe("places.csv", save_model="places.json")
    for model, name, method in (
        ("trees", "people", "default"),
        ("marlin", "people", "marlin"),
        ("zheng", "places", "zheng"),
    ):
        samewise.train(
            f"{name}.csv", labels=f"{name}_pairs.csv", method=method, output=f"{model}.json"
        )
    for model in ("linear", "trees", "marlin", "places", "zheng"):
        name = "places" if model in ("places", "zheng") else "people"
        pairs, output = f"{name}_pairs.csv", f"{model}_scores.csv"
        samewise.score(f"{name}.csv", pairs=pairs, model=f"{model}.json", output=output)


def write_settings():
    samewise.dedupe("people.csv", save_config="config.toml", **CONFIG)
    truth = dict(pl.read_csv("people_truth.csv", infer_schema=False).rows())
    learner = samewise.ActiveLearner("people.csv")
    for at, (left, right) in enumerate(learner.next_pairs(12).select("left_id", "right_id").rows()):
        learner.answer(left, right, truth[left] == truth[right] if at else "unsure")
    learner.labels.write_csv("labels.csv")
    pl.DataFrame({"skills": [", ".join(own) for own in dirty_baskets(300)]}).write_csv("skills.csv")
    samewise.harden("skills.csv", "skills", output="hardened.csv", save_mapping="mapping.csv")


def write_store(name):
    """With a merge, a split and a removal in its history, and with labels."""
    table, path = pl.read_csv(f"{name}.csv", infer_schema=False)[:150], f"{name}.db"
    indexed = samewise.index(table[:120], output=path).table
    size = pl.len().over("cluster_id")
    alone, twice = indexed.filter(size == 1)["id"], indexed.filter(size == 2).sort("cluster_id")
    labels = {"left_id": [alone[0], twice["id"][0]], "right_id": [alone[1], twice["id"][1]]}
    samewise.add(path, table[120:], labels=pl.DataFrame(labels | {"match": ["yes", "no"]}))
    samewise.remove(path, alone[2])
    samewise.export(path, output=f"{name}_export.csv", changes=f"{name}_changes.csv")
    samewise.lookup(path, f"{name}.csv", output=f"{name}_found.csv")
    found = pl.read_csv(f"{name}_found.csv", infer_schema=False)
    found.select("id", "cluster_id", "probability").write_csv(f"{name}_found.csv")


if __name__ == "__main__":
    folder = Path(__file__).resolve().parent / sys.argv[1]
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_models()
        write_settings()
        write_store("people")
        write_store("places")
        for file in Path().iterdir():
            (folder / f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))

"""The corpus: real tables of many kinds, each with its truth, and changed copies of them.

DATA_FOLDER holds corpus.tsv, with the columns `set` and `family`, and a folder for each set
anywhere below it. In each family, the sets take turns to be in the first half and the second.
Run as a script, this prints the mean score of each family.
"""

import argparse
from collections import Counter
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from random import Random

import numpy as np
import polars as pl
from labels import read, tables_of

import samewise
from samewise.synthetic import corruptions

DAMAGE = [corruptions.typo] * 3 + [corruptions.recase] * 2 + [corruptions.drop_word]


@dataclass(frozen=True)
class Case:
    name: str
    family: str
    half: int  # Numbers are chosen on half 1 and confirmed on half 2.
    tables: list[pl.DataFrame]
    entity: dict[str, str]  # By id.

    @property
    def link(self):
        return len(self.tables) == 2

    def entities(self, table):
        return table["id"].replace_strict(self.entity)

    def numbered(self):
        """The entity of every row, through both tables."""
        every = pl.concat(map(self.entities, self.tables))
        return every.rank("dense").to_numpy().astype(np.int64)

    def resolve(self, **options):
        return (samewise.link if self.link else samewise.dedupe)(*self.tables, **options)

    def accuracy(self, **options):
        return self.measured(self.resolve(**options))

    def measured(self, result):
        ids = pl.concat(table["id"] for table in self.tables)
        truth = pl.DataFrame({"id": ids, "entity": ids.replace_strict(self.entity)})
        sides = dict(zip(("left", "right"), self.tables, strict=True)) if self.link else {}
        return samewise.evaluate(result, truth, **sides)

    def merged(self):
        """The share of rows that `dedupe` does not leave alone."""
        return self.resolve().table["cluster_id"].is_duplicated().mean()

    def score(self):
        """F1 or, where there are no duplicates, the share of rows left alone."""
        return 1 - self.merged() if self.family == "distinct" else self.accuracy().f1


def read_corpus(folder, patterns=()):
    """The sets whose name or family fits one of the `patterns`, or all."""
    seen = Counter()
    listed = pl.read_csv(folder / "corpus.tsv", separator="\t").select("set", "family")
    for name, family in listed.rows():
        seen[family] += 1
        wanted = any(fnmatch(text, own) for own in patterns or "*" for text in (name, family))
        if wanted and family != "values":
            own = next(folder.glob(f"*/{name}"))
            entity = dict(read(own, "truth").select("id", "entity").rows())
            yield Case(name, family, 2 - seen[family] % 2, tables_of(own), entity)


def generated(rows=2500, seed=7):
    """Tables from the product's own generator, with duplicates and with none."""
    shapes = [(shape, {}) for shape in ("households", "businesses", "places", "giant", "misplaced")]
    shapes += [(shape, {"duplicates": 0}) for shape in ("households", "businesses", "places")]
    for shape, none in shapes:
        table, truth = samewise.generate(shape, rows=rows, seed=seed, **none)
        table, truth = table.cast(pl.String), truth.cast(pl.String)
        name, family = (f"distinct {shape}", "distinct") if none else (shape, "generated")
        yield Case(name, family, 1, [table], dict(truth.rows()))


def overall(cases, figures):
    """The mean over the families of real tables with duplicates, of the mean of their `figures`."""
    families = {case.family for case in cases} - {"distinct", "generated"}
    return np.mean([np.mean([figures[c.name] for c in cases if c.family == f]) for f in families])


def without_partners(case, every):
    """A link whose larger table has lost the partners of one in `every` rows of the smaller."""
    small, large = sorted(case.tables, key=len)
    entities = case.entities(large)
    lost = entities.is_in(case.entities(small).implode()) & (entities.hash(1) % every == 0)
    return replace(case, tables=[t.filter(~lost) if t is large else t for t in case.tables])


def one_row_each(case):
    """The larger table, cut to one row an entity."""
    table = max(case.tables, key=len)
    return replace(case, tables=[table.filter(case.entities(table).is_first_distinct())])


def stacked(case):
    """A link's two tables, whose columns are in one order, as one."""
    left, right = case.tables
    renamed = right.rename(dict(zip(right.columns, left.columns, strict=True)))
    return replace(case, tables=[pl.concat([left, renamed])])


def with_copies(case, rows):
    """The last table gains a copy of each of its `rows`, with one cell mistyped or changed."""
    rng, table, entity, copies = Random(0), case.tables[-1], dict(case.entity), []
    for number, row in enumerate(table[rows].iter_rows(named=True)):
        entity[f"copy {number}"] = entity[row["id"]]
        column = rng.choice([name for name, cell in row.items() if cell and name != "id"] or ["id"])
        copies.append(row | {column: rng.choice(DAMAGE)(rng, row[column]), "id": f"copy {number}"})
    larger = pl.concat([table, pl.DataFrame(copies, table.schema)])
    return replace(case, tables=[*case.tables[:-1], larger], entity=entity)


def planted(case, rows, copies):
    """So many `rows` of a list with no duplicates, which sort together, and damaged copies."""
    table = one_row_each(case).tables[0]
    table = table.sort(table.columns[1]).slice(table.height // 3 if rows else 0, rows)
    drawn = np.random.default_rng(0).integers(table.height, size=int(copies * table.height))
    return with_copies(replace(case, tables=[table]), drawn)


def mistyped(case, partners, others):
    """A link of a clean list with damaged copies of some of its rows, and rows taken out of it."""
    table = one_row_each(case).tables[0].sample(fraction=1, shuffle=True, seed=0)
    others, partners = (min(count, table.height // 3) for count in (others, partners))
    both = with_copies(replace(case, tables=[table]), np.arange(others, others + partners))
    rows = both.tables[0]
    return replace(both, tables=[table[others:], pl.concat([rows[:others], rows[table.height :]])])


def mostly_equal(case):
    """A link whose smaller table has gained exact copies of most rows that had no partner there."""
    small, large = sorted(case.tables, key=len)
    entities = case.entities(large)
    rows = large.filter(
        ~entities.is_in(case.entities(small).implode()) & (entities.hash(2) % 10 > 0)
    )
    copies = rows.rename(dict(zip(large.columns, small.columns, strict=True)))
    copies = copies.with_columns(id="copy " + rows["id"])
    entity = case.entity | dict(zip(copies["id"], case.entities(rows), strict=True))
    return replace(
        case,
        tables=[pl.concat([t, copies]) if t is small else t for t in case.tables],
        entity=entity,
    )


def repeated(case):
    """Each row of one table, twice."""
    table = case.tables[0]
    again = table.with_columns(id="again " + pl.col("id"))
    entity = case.entity | dict(zip(again["id"], case.entities(table), strict=True))
    return replace(case, tables=[pl.concat([table, again])], entity=entity)


def a_share(case, every):
    """One in `every` of the entities."""
    return replace(
        case, tables=[t.filter(case.entities(t).hash(1) % every == 0) for t in case.tables]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    cases = list(read_corpus(parser.parse_args().folder))
    scores = {case.name: case.score() for case in cases}
    print("| Family | Sets | Mean | First half | Second half |\n| --- |" + " ---: |" * 4)
    for family in [*dict.fromkeys(case.family for case in cases), None]:
        own = [case for case in cases if family in (None, case.family)]
        parts = [own, *([case for case in own if case.half == half] for half in (1, 2))]
        means = [
            np.mean([scores[c.name] for c in p]) if family else overall(p, scores) for p in parts
        ]
        print(f"| {family or 'Overall'} | {len(own)} |", *(f"{mean:.3f} |" for mean in means))


if __name__ == "__main__":
    main()

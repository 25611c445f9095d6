"""What the rows that two tables plainly share say about which of their columns go together."""

from collections.abc import Iterable, Sequence

import polars as pl

from samewise.core.text.folding import fold
from samewise.tables import as_text

Names = tuple[str, str]  # A left column and a right one.

_ROWS_CHECKED = 500
_VALUES_READ = 20_000  # Of a key, in the smaller table.


def gains(
    tables: Sequence[pl.DataFrame], keys: Names, couples: Iterable[Names], least: int = 1
) -> dict[Names, float]:
    """How much oftener than by chance each two columns share a word, in rows with one key.

    Nothing is given unless the keys join at `least` so many rows.
    """
    every = max(min(table.height for table in tables) // _VALUES_READ, 1)
    key, couples = pl.col("key"), list(couples)
    sides = []
    for side, table in enumerate(tables):
        cells = as_text(table[keys[side]]).alias("key").str.to_lowercase()
        read = (cells.hash(0) % every == 0) & (cells != "")
        names = dict.fromkeys(couple[side] for couple in couples)
        own = {f"{side}{name}": as_text(table[name].alias("cell").filter(read)) for name in names}
        frame = pl.DataFrame({"key": cells.filter(read)} | own)
        sides.append(frame.sort(frame.columns).unique("key", keep="first"))
    joined = sides[0].join(sides[1], on="key").sort(key.hash(1), key).head(_ROWS_CHECKED)
    if len(joined) < least:
        return {}
    words = {name: fold(joined[name]).str.extract_all(r"\w+") for name in joined.columns[1:]}

    def gain(a: pl.Series, b: pl.Series) -> float:
        chance = pl.concat([b[1:], b[:1]])
        same, other = ((a.list.set_intersection(own).list.len() > 0).sum() for own in (b, chance))
        return (float(same) - float(other)) / len(a)

    return {(a, b): gain(words[f"0{a}"], words[f"1{b}"]) for a, b in couples}

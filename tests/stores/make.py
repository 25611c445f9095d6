"""Write the small store of the current format version that the tests open.

Run it before a release whose version has no file here yet. Never replace a released one.
"""

import gzip
import tempfile
from pathlib import Path

import polars as pl

import samewise
from samewise.engines.store.file import VERSION

if __name__ == "__main__":
    table = samewise.generate("places", rows=60)[0]
    table = table.with_columns(opened=pl.format("3/{}/1999", pl.int_range(60) % 28 + 1))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "store.db"
        indexed = samewise.index(table[:50], output=path).table
        ids = indexed.filter(pl.len().over("cluster_id") == 1)["id"]
        samewise.add(
            path, table[50:], labels=pl.DataFrame({"left_id": ids[:1], "right_id": ids[1]})
        )
        samewise.remove(path, ids[2])
        packed = gzip.compress(path.read_bytes(), mtime=0)
    (Path(__file__).parent / f"version-{VERSION}.db.gz").write_bytes(packed)

"""Mine each block for what could be frequent, and then count that in every block.

An itemset that is frequent overall is frequent in some block (Savasere, Omiecinski and Navathe,
1995), so nothing is missed.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from samewise.core.arrays import Floats
from samewise.core.progress import advancing
from samewise.core.ragged import Ragged
from samewise.engines.spark import blocks
from samewise.engines.spark.baskets import SpreadBaskets
from samewise.engines.spark.blocks import DOUBLE, INT, LONG, collected, list_of, lists_of, ragged
from samewise.mining.counting import count_support
from samewise.mining.lattice import SLACK, Lattice
from samewise.mining.miner import Miner
from samewise.mining.search import lattice_from, ranked_items
from samewise.mining.similar import Similar
from samewise.records.baskets import Baskets

_BASKETS_PER_ROW = (
    10  # Of a block. The more in one, the fewer itemsets are frequent there by chance.
)


@dataclass(frozen=True)
class SpreadMiner(Miner):
    baskets: SpreadBaskets

    def lattice(self, least: float, longest: int) -> Lattice | None:
        limit = self.query.limit
        local = Miner(self.baskets.empty, self.similar, self.usual, self.query)
        local.item_counts()  # Any name that is no item is refused here rather than in a task.
        propose = partial(_propose, local, least / len(self.baskets), longest)
        with advancing("Mining"):
            proposed = self._by_block(propose, {"itemset": list_of(INT), "count": LONG})
            proposed = proposed.groupBy("itemset").agg(sql.sum("count").alias("count"))
            frequent = (sql.size("itemset") != 1) | (sql.col("count") >= least)
            found = collected(proposed.where(frequent).limit(limit + 1))
        sizes = found["itemset"].list.len().to_numpy()
        if found.height > limit or not sizes.all():
            return None
        singles, counts = found.filter(sizes == 1), np.zeros(self.baskets.item_count, np.int64)
        counts[ragged(singles["itemset"])[1]] = singles["count"].to_numpy()
        items = ranked_items(counts, math.ceil(least))
        possible = lattice_from(items, Ragged(*ragged(found["itemset"])))
        itemsets = possible.itemsets(np.arange(len(possible.counts)))
        supports = self.supports(self.similar, itemsets)
        kept = np.flatnonzero((supports >= least) | (possible.sizes == 1))
        return lattice_from(items, possible.itemsets(kept))._replace(counts=supports[kept])

    def supports(self, similar: Similar, itemsets: Ragged) -> Floats:
        supports = np.zeros(len(itemsets.offsets) - 1)
        if len(supports):
            with advancing("Counting"):
                work, schema = partial(_count, similar, itemsets), {"at": INT, "support": DOUBLE}
                summed = collected(self._by_block(work, schema).groupBy("at").sum("support"))
            supports[summed["at"].to_numpy()] = summed.to_series(1).to_numpy()
        return supports

    def _by_block(self, work: Callable[..., pl.DataFrame], schema: blocks.Schema) -> DataFrame:
        frame = self.baskets.frame
        size = _BASKETS_PER_ROW * blocks.block_rows(frame.sparkSession)
        count = blocks.block_count(len(self.baskets), size)
        dealt = frame.select("items", blocks.scattered("row", count).alias("block"))
        return blocks.by_block(dealt, count, work, schema)


def _propose(miner: Miner, share: float, longest: int, block: pl.DataFrame) -> pl.DataFrame:
    """Each item's count, and the itemsets in `share` of the block; an empty one if too many."""
    offsets, items = ragged(block["items"])
    baskets: Baskets = replace(miner.baskets, offsets=offsets, items=items)
    miner = replace(miner, baskets=baskets)
    lattice = miner.lattice(max(share * block.height * SLACK, math.ulp(0)), longest)
    if lattice is None:
        return pl.DataFrame({"itemset": pl.Series([[]], dtype=pl.List(pl.Int32)), "count": 0})
    counts = miner.item_counts()
    held = np.flatnonzero(counts).astype(np.int32)
    longer = lists_of(*lattice.itemsets(np.flatnonzero(lattice.sizes > 1))).list.sort()
    singles = lists_of(np.arange(len(held) + 1), held)
    return pl.DataFrame({
        "itemset": pl.concat([singles, longer]),
        "count": np.append(counts[held], np.zeros(len(longer), np.int64)),
    })  # fmt: skip


def _count(similar: Similar, itemsets: Ragged, block: pl.DataFrame) -> pl.DataFrame:
    supports = count_support(Ragged(*ragged(block["items"])), similar, itemsets)
    return pl.DataFrame({"support": supports}).with_row_index("at")

"""The source `nearby` (Zheng et al., 2010): some name in common, near, and in one top category."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.core.text.folding import UNSPACED
from samewise.core.threads import batches
from samewise.records import Listings, Records
from samewise.resolve.blocking.default import default_search
from samewise.resolve.blocking.groups import check_size
from samewise.resolve.blocking.sorted_keys import Key
from samewise.resolve.methods.zheng.bags import bags_of, shared_level
from samewise.resolve.methods.zheng.categories import top_categories
from samewise.resolve.methods.zheng.city import record_points
from samewise.resolve.methods.zheng.terms import following, name_words, names_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_STEM = 4  # Letters that two words must start with to count as common to two names.
_BATCH = 1_000_000


@dataclass(frozen=True)
class Nearby:
    """A record with no position is paired by the default search, under the other two rules."""

    limit_m: float
    listings: Listings

    def __call__(self, records: Records, keys: list[Key], link: bool) -> Pairs:
        holder, piece = _name_pieces(records)
        points = record_points(records)
        located = ~np.isnan(points[:, 0])
        pairs = self._near(records, points, holder[located[holder]], piece[located[holder]], link)
        if not located.all():
            others = default_search(records, keys, link)
            others = others[~(located[others.left] & located[others.right])]
            pieces = bags_of(holder, piece, np.ones(piece.max(initial=0) + 1), len(records))
            pairs = Pairs.join([pairs, others[_levels(pieces, others) > 0]])
        pairs = pairs.distinct()
        return pairs[_levels(top_categories(self.listings, records), pairs) != 0]

    def _near(
        self, records: Records, points: Floats, holder: Ints, piece: Ints, link: bool
    ) -> Pairs:
        from scipy.spatial import KDTree

        # A fourth axis puts different pieces out of reach, so one search applies both rules.
        spots = np.column_stack([points[holder], piece * 2.0 * self.limit_m])
        what = f"A distance of {self.limit_m:,g} m"
        if not link:
            index = KDTree(spots)
            check_size((index.count_neighbors(index, self.limit_m) - len(spots)) // 2, what)
            return Pairs(*index.query_pairs(self.limit_m, output_type="ndarray").T).through(holder)
        on_right = records.side[holder] == 1
        left, right = KDTree(spots[~on_right]), KDTree(spots[on_right])
        check_size(left.count_neighbors(right, self.limit_m), what)
        near = left.sparse_distance_matrix(right, self.limit_m, output_type="ndarray")
        return Pairs(near["i"], near["j"] + left.n).through(holder)


def _name_pieces(records: Records) -> tuple[Ints, Ints]:
    """Records in order, each with the numbers of its words' stems and its unspaced letter pairs."""
    term = pl.col("term")
    words = name_words(names_of(records)).with_columns(unspaced=term.str.contains(f"^{UNSPACED}"))
    piece = (
        pl.when(pl.col("unspaced") & following("unspaced"))
        .then(term + following("term"))
        .when(~pl.col("unspaced") | (pl.len().over("name") == 1))
        .then(term.str.head(_STEM))
    )
    pieces = words.select("name", piece=piece).drop_nulls().unique(maintain_order=True)
    return pieces["name"].to_numpy(), pieces["piece"].rank("dense").to_numpy().astype(np.int64)


def _levels(nodes: "csr_array", pairs: Pairs) -> Floats:
    parts = (pairs[part] for part in batches(len(pairs), _BATCH))
    return np.concatenate(
        [[], *(shared_level(nodes, own.left, own.right) for own in parts if len(own))]
    )

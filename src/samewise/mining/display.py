"""Itemsets as table columns: lists of field, value and variants, or readable text."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from operator import and_

import numpy as np
import polars as pl

from samewise.core.arrays import Ints, runs_of
from samewise.core.errors import InputError
from samewise.core.ragged import sizes_of, take_rows
from samewise.core.threads import parallel_map
from samewise.mining.lattice import Lattice
from samewise.mining.similar import Similar
from samewise.records.baskets import Baskets

ENTRY = pl.Struct({"field": pl.String, "value": pl.String, "variants": pl.List(pl.String)})
_VARIANTS_SHOWN = 6
_MAX_STRINGS = 300_000_000
_MAX_RUNS = 200
_ROWS_PER_BATCH = 30_000


@dataclass(frozen=True)
class Display:
    baskets: Baskets
    similar: Similar
    by_words: tuple[bool, ...]  # For each field, whether its values are bags of words.
    lattice: Lattice

    def nested(self, itemsets: Ints) -> pl.Series:
        """A list of `ENTRY` for each itemset."""
        offsets, _ = self._variant_items
        if offsets[-1]:
            ranks = take_rows(self.lattice.members, itemsets).entries
            strings = np.bincount(ranks, minlength=len(offsets) - 1) @ (np.diff(offsets) + 2)
            if strings > _MAX_STRINGS:
                raise InputError(
                    f"The table would list {strings:,} values and variants, and the limit is "
                    f"{_MAX_STRINGS:,}. Use its text form (a .csv file), or ask for fewer rules."
                )
        fields, values, variants = self.fields, self.values, self._variants if offsets[-1] else None

        def entries(ranks: pl.Series) -> pl.Series:
            if variants is None:  # Several times faster than gathering empty lists.
                none = pl.Series(np.empty((len(ranks), 0), np.uint8))
                listed = none.cast(pl.Array(pl.String, 0)).arr.to_list()
            else:
                listed = variants.gather(ranks)
            parts = {"field": fields.gather(ranks), "value": values.gather(ranks)}
            return pl.DataFrame(parts | {"variants": listed}).to_struct()

        return self._lists(itemsets, entries, ENTRY)

    def text(self, itemsets: Ints) -> pl.Series:
        """Such as `{python (Python, phython), sql}`; no spreadsheet takes that for a formula."""
        distinct, places = np.unique(itemsets, return_inverse=True)
        return ("{" + self.names(distinct, self.labels).list.join(", ") + "}").gather(places)

    def names(self, itemsets: Ints, of_rank: pl.Series) -> pl.Series:
        return self._lists(itemsets, of_rank.gather, pl.String())

    @cached_property
    def fields(self) -> pl.Series:
        """These and the following are by rank."""
        return pl.Series(self.baskets.fields).gather(self.baskets.field_of[self.lattice.items])

    @cached_property
    def values(self) -> pl.Series:
        return self.baskets.texts.gather(self.lattice.items)

    def qualified(self, texts: pl.Series) -> pl.Series:
        return self.fields + "=" + texts if len(self.baskets.fields) > 1 else texts

    @cached_property
    def labels(self) -> pl.Series:
        labels, texts = self.values.to_list(), self.baskets.texts
        offsets, variants = self._variant_items
        for rank in np.flatnonzero(np.diff(offsets)).tolist():
            item, others = self.lattice.items[rank], variants[offsets[rank] : offsets[rank + 1]]
            field, kin = self.baskets.field_of[item], np.append(others, item)
            if self.baskets.values[field].dtype != pl.String:  # Item numbers follow the values.
                labels[rank] = f"{texts[int(kin.min())]}..{texts[int(kin.max())]}"
            elif self.by_words[field] and (shared := _shared_words(texts.gather(kin))):
                labels[rank] = shared
            else:
                more = len(others) - _VARIANTS_SHOWN
                shown = [*texts.gather(others[:_VARIANTS_SHOWN]), *[f"{more} more"] * (more > 0)]
                labels[rank] += f" ({', '.join(shown)})"
        return self.qualified(pl.Series(labels, dtype=pl.String))

    @cached_property
    def _variant_items(self) -> tuple[Ints, Ints]:
        """Offsets and each item's variants, the most frequent first."""
        items = self.lattice.items
        offsets, kin = take_rows(self.similar.rows, items)
        ranks, _ = runs_of(np.diff(offsets))
        ranks, kin = ranks[kin != items[ranks]], kin[kin != items[ranks]]
        order = np.lexsort((-self.baskets.counts[kin], ranks)) if len(kin) else kin
        return offsets - np.arange(len(offsets)), kin[order]

    @cached_property
    def _variants(self) -> pl.Series:
        offsets, variants = self._variant_items
        ranks = pl.DataFrame({"rank": np.arange(len(offsets) - 1)})
        listed = pl.DataFrame(
            {"rank": runs_of(np.diff(offsets))[0], "value": self.baskets.texts.gather(variants)}
        )
        joined = ranks.join(listed.group_by("rank").all(), "rank", "left", maintain_order="left")
        return joined["value"].fill_null([])

    def _lists(
        self, itemsets: Ints, of_ranks: Callable[[pl.Series], pl.Series], dtype: pl.DataType
    ) -> pl.Series:
        """Polars makes lists of one length without copying, so each run of those is a chunk."""
        if not len(itemsets):
            return pl.Series(dtype=pl.List(dtype))
        sizes = sizes_of(self.lattice.members, itemsets)
        cuts = np.flatnonzero(np.diff(sizes)) + 1
        if len(cuts) > _MAX_RUNS:
            order = np.argsort(sizes, kind="stable")
            lists = self._lists(itemsets[order], of_ranks, dtype)
            return lists.rechunk().gather(np.argsort(order))

        def chunk(run: tuple[int, int]) -> pl.Series:
            ranks = take_rows(self.lattice.members, itemsets[slice(*run)]).entries
            entries = of_ranks(pl.Series(ranks.view(np.uint32))).alias("")
            return entries.reshape((run[1] - run[0], int(sizes[run[0]]))).arr.to_list()

        ends = sorted({*cuts.tolist(), *range(0, len(sizes), _ROWS_PER_BATCH), len(sizes)})
        return pl.concat(parallel_map(chunk, pairwise(ends)), rechunk=False)


def _shared_words(texts: pl.Series) -> str:
    """The intersection of bags of words, as in the paper's Figure 8.

    >>> _shared_words(pl.Series(["Science fiction, more fiction", "Fiction: science fiction"]))
    '[fiction(2) science]'
    """
    from samewise.variants.vectors import plain_words

    shared = reduce(and_, (Counter(words.split()) for words in plain_words(texts)))
    words = [word + f"({count})" * (count > 1) for word, count in sorted(shared.items())]
    return f"[{' '.join(words)}]" if words else ""

"""From a query to the itemsets or rules that answer it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, offsets_of
from samewise.core.errors import InputError
from samewise.core.ragged import Ragged, take_rows
from samewise.mining.counting import count_support
from samewise.mining.cover import Cover, cover_of
from samewise.mining.lattice import SLACK, Lattice
from samewise.mining.measures import MEASURES, Counts, adjusted
from samewise.mining.query import Query, named_items
from samewise.mining.search import search
from samewise.mining.similar import Similar
from samewise.mining.splits import WHOLE, Sides, redundant, split
from samewise.records.baskets import Baskets

_ADVICE_LIMIT = 300_000  # Itemsets that the search for a support that works may visit.


@dataclass(frozen=True)
class Found:
    lattice: Lattice
    rows: Ints  # Itemset numbers: one column for itemsets, and those of `splits` for rules.
    records: int
    least: float  # The support that they meet.

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Ints | slice) -> "Found":
        rows = self.rows[which] if isinstance(which, slice) else self.rows.take(which, axis=0)
        return replace(self, rows=rows)

    @property
    def supports(self) -> Floats:
        return self.lattice.counts.take(self.rows[:, WHOLE])

    @property
    def counts(self) -> Counts:
        both, antecedent, consequent = (self.lattice.counts.take(side) for side in self.rows.T)
        return Counts(both, antecedent, consequent, self.records)

    def p_adjusted(self, max_consequent: int) -> Floats:
        sizes, p_values = self.lattice.sizes[self.rows[:, WHOLE]], MEASURES["p_value"](self.counts)
        return adjusted(p_values, sizes, len(self.lattice.items), max_consequent)


@dataclass(frozen=True)
class Miner:
    baskets: Baskets
    similar: Similar
    usual: Ints  # For each item, the one that it is reported as. Itemsets are made of those.
    query: Query

    def rules(self) -> Found:
        """The shortest first, and among those by lift; or by `sort_by`; or the `top` by support."""
        found, query = self._answer(Miner._rules_from), self.query
        if query.sort_by or query.top:
            keys = MEASURES[query.sort_by or "support"](found.counts)
            keys = keys if query.sort_by == "p_value" else -keys
            return found[np.lexsort((-found.counts.confidence, keys))[: query.top]]
        return _shortest_first(found, MEASURES["lift"](found.counts))

    def itemsets(self) -> Found:
        found = self._answer(Miner._itemsets_from)
        if self.query.top:
            return found[np.argsort(-found.supports, kind="stable")[: self.query.top]]
        return _shortest_first(found, found.supports)

    def workable_support(self, empty: Found) -> float | None:
        """The highest support, in records, that gives a result, if a short search finds one."""
        find = Miner._itemsets_from if empty.rows.shape[1] == 1 else Miner._rules_from
        quick = replace(self, query=replace(self.query, limit=_ADVICE_LIMIT))
        found = quick._descend(find, 1, min(math.ceil(empty.least), len(self.baskets) + 1))
        return float(found.supports.max()) if found else None

    def _answer(self, find: "Find") -> Found:
        query, least = self.query, self.query.least(len(self.baskets))
        if least is None:
            found = self._descend(find, query.top or 1, len(self.baskets) + 1)
        else:
            found = find(self, least)
        if found is None:
            raise InputError(
                f"There are more than {query.limit:,} itemsets or rules to go through, which is "
                "the limit. Raise the minimum support, set a maximum length such as 3, or raise "
                "the limit if you have the memory."
            )
        return found

    def _descend(self, find: "Find", wanted: int, too_high: int) -> Found | None:
        """Lower the support until there are `wanted` results, stepping back from the limit."""
        too_low = 0
        while too_high - too_low > 1:
            least = max(too_high * 2 // 3, (too_low + too_high) // 2)
            found = find(self, least * SLACK)
            if found is None:
                too_low = least
            elif len(found) >= wanted or least == 1:
                return found
            else:
                too_high = least
        return None

    def _rules_from(self, least: float) -> Found | None:
        query, records = self.query, len(self.baskets)
        if (lattice := self.lattice(least, query.longest)) is None:
            return None
        rules = split(
            lattice,
            np.flatnonzero(self._fitting(lattice, least) & (lattice.sizes > 1)),
            self.similar,
            self._sides,
            float(query.min_confidence),
            query.min_lift / records,
            int(query.max_consequent),
            int(query.limit),
        )
        if rules is None:
            return None
        found = Found(lattice, rules, records, least)
        if query.prune:
            found = found[np.flatnonzero(~redundant(lattice, rules))]
        if query.significance is not None:
            significant = found.p_adjusted(query.max_consequent) <= query.significance
            found = found[np.flatnonzero(significant)]
        return found

    def _itemsets_from(self, least: float) -> Found | None:
        query = self.query
        lattice = self.lattice(least, query.longest + (query.closed or query.maximal))
        if lattice is None:
            return None
        kept = self._fitting(lattice, least)
        if query.closed:
            kept &= lattice.best_superset() < lattice.counts * SLACK
        if query.maximal:
            kept &= lattice.best_superset() < least
        return Found(lattice, np.flatnonzero(kept)[:, None], len(self.baskets), least)

    def _fitting(self, lattice: Lattice, least: float) -> Bools:
        query, sizes = self.query, lattice.sizes
        kept = (lattice.counts >= least) & (sizes >= query.min_length) & (sizes <= query.longest)
        if query.require:
            kept &= _holding(lattice.members, self._named(*query.require)[lattice.items])
        return np.asarray(kept)

    def lattice(self, least: float, longest: int) -> Lattice | None:
        """Every itemset that the query could need, with all its subsets, and perhaps others."""
        lattice = search(
            self._cover, self._sole_fields, math.ceil(least), longest, int(self.query.limit)
        )
        in_part = len(self._cover.doubtful) < len(self.baskets)
        if lattice is not None and (in_part or (self.similar.degrees < 1).any()):
            itemsets = lattice.itemsets(np.arange(len(lattice.counts)))
            return lattice._replace(counts=self.supports(self.similar, itemsets))
        return lattice

    def supports(self, similar: Similar, itemsets: Ragged) -> Floats:
        return count_support(self.baskets.rows, similar, itemsets)

    def item_counts(self) -> Ints:
        """The records in which the search meets each item."""
        return np.diff(self._cover.postings.offsets)

    @cached_property
    def _cover(self) -> Cover:
        """Unweighted, and of only the records that hold the items that are asked for."""
        query, records = self.query, self.baskets.rows
        for names in filter(None, (query.require, query.antecedent, query.consequent)):
            asked = self.similar.towards(self._named(*names))
            holding = _holding(records, np.diff(asked.offsets) > 0)
            records = take_rows(records, np.flatnonzero(holding))
        plain = self.similar._replace(degrees=np.ones(len(self.similar.degrees)))
        allowed = (self._sides.may_lead | self._sides.may_follow) & ~self._named(*query.forbid)
        return cover_of(records, plain, allowed & (self.usual == np.arange(len(self.usual))))

    @cached_property
    def _sole_fields(self) -> Ints:
        """Each item's field if that has one value a record, where knowing it saves work; or -1."""
        baskets = self.baskets
        if len(baskets.fields) == 1 or not self._cover.doubtful.any():
            return np.full(baskets.item_count, -1)
        fields = baskets.field_of[baskets.items]
        again = np.append(np.diff(fields, prepend=-1) == 0, False)
        again[baskets.offsets] = False
        return np.where(np.isin(baskets.field_of, fields[again[:-1]]), -1, baskets.field_of)

    @cached_property
    def _sides(self) -> Sides:
        query, anything = self.query, np.ones(self.baskets.item_count, np.bool_)
        return Sides(
            ~self._named(*query.not_antecedent),
            ~self._named(*query.not_consequent),
            self._named(*query.antecedent) if query.antecedent else anything,
            self._named(*query.consequent) if query.consequent else anything,
        )

    def _named(self, *names: str) -> Bools:
        return named_items(self.baskets, self.usual, names)


Find = Callable[[Miner, float], Found | None]


def _holding(rows: Ragged, marked: Bools) -> Bools:
    return np.diff(offsets_of(marked[rows.entries])[rows.offsets]) > 0


def _shortest_first(found: Found, merit: Floats) -> Found:
    """`merit` is positive. Sorting its bits with the row's number is the fastest stable sort."""
    keys = (~merit.astype(np.float32).view(np.uint32)).astype(np.uint64) << np.uint64(32)
    order = np.sort(keys | np.arange(len(found), dtype=np.uint64)).astype(np.uint32)
    sizes = found.lattice.sizes.astype(np.uint16)
    shapes = (sizes.take(found.rows[:, 0]) << 8) + sizes.take(found.rows[:, -1])
    return found[order.take(np.argsort(shapes.take(order), kind="stable"))]

"""A field's values in groups, which each kind of variant in turn makes fewer."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints
from samewise.records.baskets import Baskets
from samewise.resolve.learn.regression import sigmoid
from samewise.variants.cooccurrence import cooccurrence
from samewise.variants.links import Links
from samewise.variants.typos import Suspects

# In log odds:
_SHARED_RECORD = -3.0  # Few people write a word twice, once wrongly.
_COOCCURRENCE = -4.0, 2.0  # The least and the most that it gives.


@dataclass(frozen=True, kw_only=True)
class Forms:
    """A form is the values that are taken as one so far. Its head stands for it."""

    baskets: Baskets
    start: int  # The field's first item.
    values: pl.DataFrame  # The `text`, `words`, `key` and `rank` of each.
    head: Ints  # Of each value's form.
    probability: Floats  # That each value is its head.
    links: tuple[Links, ...] = ()  # The surest first.

    @cached_property
    def heads(self) -> Ints:
        return np.flatnonzero(self.head == np.arange(len(self.head)))

    @cached_property
    def of_value(self) -> Ints:
        return np.searchsorted(self.heads, self.head)

    @cached_property
    def table(self) -> pl.DataFrame:
        """The heads' rows of `values`."""
        return self.values[self.heads]

    @cached_property
    def counts(self) -> Ints:
        own = self.baskets.counts[self.start :][: len(self.head)]
        return np.bincount(self.of_value, own, len(self.heads)).astype(np.int64)

    def support(self, suspects: Suspects) -> Floats:
        """The log odds that the other items in their records give to each pair's being one."""
        same = np.arange(self.baskets.item_count, dtype=np.int32)
        same[self.start :][: len(self.head)] = self.head + self.start
        items = (self.heads[side] + self.start for side in (suspects.variant, suspects.source))
        shared, lift = cooccurrence(self.baskets, same, *items)
        weight = np.sqrt(self.counts[suspects.variant])
        alike = np.clip(lift * weight / 2, *_COOCCURRENCE)
        alike = np.minimum(alike, alike * (1 - shared))  # One record is its own company.
        return np.asarray(alike + _SHARED_RECORD * shared * weight)

    def joined(self, found: Suspects, reason: str) -> "Forms":
        """Link every value of each variant form, which has one source, to the head of that."""
        if not len(found.variant):
            return self
        pair = np.full(len(self.heads), -1)
        pair[found.variant] = np.arange(len(found.variant))
        values = np.flatnonzero(pair[self.of_value] >= 0)
        pair = pair[self.of_value[values]]
        head, probability = self.head.copy(), self.probability.copy()
        head[values] = self.heads[found.source[pair]]
        probability[values] *= sigmoid(found.log_odds[pair])
        links = Links.of(head[values], values, found.degree[pair], reason)
        while len(chained := np.flatnonzero(head != head[head])):
            probability[chained] *= probability[head[chained]]
            head = head[head]
        return replace(self, head=head, probability=probability, links=(*self.links, links))

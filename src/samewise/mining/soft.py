"""Baskets together with the similarity that they are mined under."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from samewise.core.arrays import Ints
from samewise.mining.similar import Similar
from samewise.records.baskets import Baskets
from samewise.variants.finding import Variants, find_variants
from samewise.variants.settings import VariantSettings


@dataclass(frozen=True)
class SoftBaskets:
    """With no `settings`, an item is similar only to itself: that is exact mining."""

    baskets: Baskets
    settings: VariantSettings | None = None
    weighted: bool = False

    @cached_property
    def variants(self) -> Variants | None:
        return None if self.settings is None else find_variants(self.baskets, self.settings)

    @cached_property
    def similar(self) -> Similar:
        count, variants = self.baskets.item_count, self.variants
        if variants is None:
            return Similar.exact(count)
        degrees = variants.degree if self.weighted else None
        return Similar.of_pairs(count, variants.left, variants.right, degrees)

    @property
    def by_words(self) -> tuple[bool, ...]:
        return self.variants.by_words if self.variants else (False,) * len(self.baskets.fields)

    @property
    def reported(self) -> Ints:
        """What each item is reported as: by SoftApriori as itself, else in its usual spelling."""
        if self.variants and self.settings and self.settings.method != "softapriori":
            return self.variants.usual
        return np.arange(self.baskets.item_count)

    def extended(self, records: Baskets) -> tuple[Baskets, Similar, Ints]:
        """`records` and the similarity in a shared numbering, and these items' numbers in it.

        What was similar stays so, and only values that are new are judged.
        """
        both, numbers = self.baskets.followed_by(records)
        new = replace(both.take(np.arange(len(self.baskets), len(both))), ids=records.ids)
        if self.variants is None or self.settings is None:
            return new, Similar.exact(both.item_count), numbers
        left, right = numbers[self.variants.left], numbers[self.variants.right]
        if both.item_count > self.baskets.item_count:
            found = find_variants(both, self.settings)
            fresh = ~(np.isin(found.left, numbers) & np.isin(found.right, numbers))
            left, right = np.append(left, found.left[fresh]), np.append(right, found.right[fresh])
        return new, Similar.of_pairs(both.item_count, left, right), numbers

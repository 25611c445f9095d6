"""The paper's four features of a pair of places."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.records import Listings, Records
from samewise.resolve.methods.zheng.bags import shared_level
from samewise.resolve.methods.zheng.categories import category_nodes
from samewise.resolve.methods.zheng.city import city_nodes
from samewise.resolve.methods.zheng.terms import Lexicon, weigh_terms

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FEATURES = ("S1", "S2", "S3", "S4")


@dataclass(frozen=True, kw_only=True)
class PlaceFeatures:
    """Each matrix has a row for each record."""

    terms: "csr_array"
    city: "csr_array"
    categories: "csr_array"

    @classmethod
    def of(cls, records: Records, listings: Listings, lexicon: Lexicon) -> Self:
        return cls(
            terms=weigh_terms(records, lexicon)[0],
            city=city_nodes(records, listings),
            categories=category_nodes(listings, records),
        )

    def compare(self, left: Ints, right: Ints) -> Floats:
        """Give float32 (pairs, 4) for one or more pairs of records.

        S1 is the summed IDF of the terms in both names, and S2 the largest IDF of a term in only
        one. S3 and S4 are the `shared_level` in the city structure and among the categories.
        """
        ours, theirs = self.terms[left], self.terms[right]
        columns = (
            ours.minimum(theirs).sum(axis=1),
            abs(ours - theirs).max(axis=1).toarray(),
            shared_level(self.city, left, right),
            shared_level(self.categories, left, right),
        )
        return np.stack(columns, axis=1, dtype=np.float32)

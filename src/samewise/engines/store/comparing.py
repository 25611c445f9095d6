"""Records that are looked up, beside the store's that are worth comparing with each."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Ints, Pairs
from samewise.engines.store import spatial_index
from samewise.engines.store.records import UNKEPT, Kept, assemble, find, load, numbers_of
from samewise.engines.store.search import nearest
from samewise.engines.store.setup import View
from samewise.records import Records


class Beside(NamedTuple):
    records: Records  # Those that were asked for, and then the store's.
    pairs: Pairs  # Sorted, with the one that was asked for on the left.
    numbers: Ints  # In the store, of each of the `records`.


def beside(view: View, asked: Sequence[Kept], lacking: Collection[int] = ()) -> Beside | None:
    """None if no record has a candidate. The store's records lose the `lacking` fields too."""
    asked = [find(view, record) or record for record in asked]
    own = numbers_of(asked)
    kept = np.flatnonzero(own != UNKEPT).astype(np.int32)
    found = [nearest(view, asked), Pairs(kept, own[kept])]
    for at in np.flatnonzero(own == UNKEPT).tolist() if view.setup.position else ():
        (asked[at],), near = spatial_index.survey(view, [asked[at]])
        found.append(Pairs(np.full(len(near), at, np.int32), near.right))
    pairs = Pairs.join(found)
    if not len(pairs):
        return None
    others = load(view, np.unique(pairs.right).tolist())
    places = np.searchsorted(numbers_of(others), pairs.right) + len(asked)
    every = [*asked, *(_without(record, lacking) for record in others)]
    pairs = Pairs(pairs.left, places.astype(np.int32)).distinct()
    return Beside(assemble(view, every, extra=True), pairs, numbers_of(every))


def _without(record: Kept, fields: Collection[int]) -> Kept:
    if not fields:
        return record
    values = ("" if at in fields else text for at, text in enumerate(record.clean.split("\t")))
    return record._replace(clean="\t".join(values))

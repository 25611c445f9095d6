"""The kept records near a position, and what they make of a new record's context.

Positions are sorted along three Z-order curves, each shifted by a third of the globe (Liao, Lopez
and Leutenegger, 2001). Two near points are near in at least one, so a few records from each side
of a point in each curve hold nearly all its nearest, however dense the places are.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from samewise.core.arrays import Floats, Ints, Pairs, Structs
from samewise.engines.store.records import Kept, contexts_in, load, number, numbers_of
from samewise.engines.store.setup import View
from samewise.geo.blocking import MIN_LETTERS
from samewise.geo.context import site_codes
from samewise.geo.globe import metres_between, points_of
from samewise.geo.local_words import local_doc_freq
from samewise.geo.place_attributes import read_attributes, shared_letters
from samewise.geo.spatial_neighbours import NEIGHBOURS, RANKS, reach_of
from samewise.geo.uncertainty import uncertainty_of
from samewise.records import may_be_places, place_roles

_CURVES, _BITS = 3, 30
_MAX_CROWD = 2000
_SPREADS = (
    (16, 0x0000FFFF0000FFFF),
    (8, 0x00FF00FF00FF00FF),
    (4, 0x0F0F0F0F0F0F0F0F),
    (2, 0x3333333333333333),
    (1, 0x5555555555555555),
)
_INSERT = "INSERT INTO places VALUES (?, ?)"
_AROUND = "SELECT number, spot FROM records WHERE number IN ({})".format(
    " UNION ALL ".join(
        f"SELECT * FROM (SELECT record FROM places WHERE cell {side} LIMIT {NEIGHBOURS + 1})"
        for curve in range(_CURVES)
        for side in (f"<= :cell{curve} ORDER BY cell DESC", f"> :cell{curve} ORDER BY cell")
    )
)
_NEAR = [rank - 1 for rank in RANKS if rank <= NEIGHBOURS]


def fill(view: View, degrees: Floats) -> None:
    """For a whole table, whose records are numbered in order."""
    view.db.executemany(_INSERT, _entries(np.arange(len(degrees)), degrees))


def add(view: View, records: Sequence[Kept]) -> None:
    view.db.executemany(_INSERT, _entries(numbers_of(records), contexts_in(records)["degrees"]))


def remove(view: View, records: Sequence[Kept]) -> None:
    entries = _entries(numbers_of(records), contexts_in(records)["degrees"])
    view.db.executemany("DELETE FROM places WHERE cell = ? AND record = ?", entries)


def _entries(numbers: Ints, degrees: Floats) -> Iterator[tuple[int, int]]:
    placed = ~np.isnan(degrees[:, 0])
    cells, numbers = _cells(degrees[placed]).ravel(), numbers[placed].repeat(_CURVES)
    order = np.argsort(cells, kind="stable")
    return zip(cells[order].tolist(), numbers[order].tolist(), strict=True)


def _cells(degrees: Floats) -> Ints:
    """Give (positions, curves): the curve's number, then the bits of both angles in turn."""
    curves = np.arange(_CURVES)
    bits = ((degrees.T[:, :, None] / 360 + 1 + curves / _CURVES) * 2**_BITS).astype(np.int64)
    bits &= 2**_BITS - 1
    for shift, mask in _SPREADS:
        bits = (bits | bits << shift) & mask
    return np.asarray(curves << 2 * _BITS | bits[0] << 1 | bits[1])


def survey(view: View, records: Sequence[Kept]) -> tuple[list[Kept], Pairs]:
    """Give new `records` their contexts; and pair each with its neighbours of a like name."""
    contexts, count = contexts_in(records), len(records)
    contexts["uncertainty_m"] = view.setup.uncertainty_m
    near = np.full((count, NEIGHBOURS), -1, np.int32)
    placed = np.flatnonzero(~np.isnan(contexts["degrees"][:, 0]))
    for at, cells in zip(
        placed.tolist(), _cells(contexts["degrees"][placed]).tolist(), strict=True
    ):
        found = _look_around(view, records[at].number, cells, contexts[at : at + 1])
        near[at, : len(found)] = found

    others = set(near[near >= 0].tolist()).difference(record.number for record in records)
    every = [*records, *load(view, others)]
    telling = [at for at, f in enumerate(view.setup.fields) if f.type.names or f.type.locates]
    numbers, numbered = numbers_of(every), number(view.setup, every, telling)
    order = np.argsort(numbers)
    within = np.full((len(every), NEIGHBOURS), -1, np.int32)
    within[:count][near >= 0] = order[np.searchsorted(numbers[order], near[near >= 0])]
    roles = place_roles(numbered.fields)._replace(places=may_be_places(view.setup.fields))
    places, pairs = read_attributes(roles, numbered), Pairs.join([])
    if places:
        contexts["doc_freq"] = local_doc_freq(roles, numbered, within)[:count]
        pairs = Pairs(np.nonzero(within >= 0)[0], within[within >= 0])
        pairs = pairs[shared_letters(places, pairs.left, pairs.right)[0] >= MIN_LETTERS]
    uncertainty_m = uncertainty_of(
        contexts_in(every)["degrees"], *site_codes(roles, numbered.codes, places)[:3]
    )
    contexts["uncertainty_m"] = np.maximum(contexts["uncertainty_m"], uncertainty_m[:count])
    surveyed = [own._replace(context=s.tobytes()) for own, s in zip(records, contexts, strict=True)]
    return surveyed, pairs.through(numbers)


def _look_around(view: View, own: int, cells: list[int], context: Structs) -> Ints:
    """Give the numbers of the nearest records, and fill in what they say of the one `context`."""
    asked = {f"cell{curve}": cell for curve, cell in enumerate(cells)}
    found = [Kept(n, "", other) for n, other in view.db.execute(_AROUND, asked) if n != own]
    others = contexts_in(found)
    metres = metres_between(points_of(others["degrees"]), points_of(context["degrees"]))
    nearest = np.argsort(metres, kind="stable")[:NEIGHBOURS]
    others, metres = others[nearest], metres[nearest]
    close = np.append(metres, [np.inf] * NEIGHBOURS)[_NEAR]
    # Far out, a neighbour sees much the same. If all are new too, suppose an even density.
    far = close[-1] * np.sqrt(np.array(RANKS[len(_NEAR) :]) / NEIGHBOURS)
    if len(surveyed := others["reach"][others["reach"][:, 0] > 0]):
        far = np.exp(surveyed[0, len(_NEAR) :])
    context["reach"], context["crowd"] = reach_of(np.append(close, far)), 1
    if len(metres) and metres[0] == 0:
        context["uncertainty_m"] = max(
            context["uncertainty_m"][0], others["uncertainty_m"][metres == 0].max()
        )
        context["crowd"] += view.db.execute(
            "SELECT count(*) FROM (SELECT 1 FROM places WHERE cell = ? AND record != ? LIMIT ?)",
            (cells[0], own, _MAX_CROWD),
        ).fetchone()[0]
    return np.asarray(numbers_of(found)[nearest])

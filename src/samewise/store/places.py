"""The kept records near a position, and what they make of a new record's spot.

Positions are sorted along three Z-order curves, each shifted by a third of the globe (Liao, Lopez
and Leutenegger, 2001). Two near points are near in at least one, so a few records from each side
of a point in each curve hold nearly all its nearest, however dense the places are.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from samewise.candidates import Pairs
from samewise.candidates.places import LEAST_LETTERS
from samewise.fields.field import Kind, may_be_places
from samewise.fields.globe import metres_between, points_of
from samewise.fields.local_words import local_holders
from samewise.fields.locating import neighbourly_fields, site_codes
from samewise.fields.sites import read_sites, shared_letters
from samewise.fields.slack import slack_of
from samewise.fields.surroundings import NEIGHBOURS, RANKS, reach_of
from samewise.runtime.kernels import Array
from samewise.store.records import Kept, load, number, numbers_of, spots_in
from samewise.store.setup import View

_CURVES, _BITS = 3, 30
_MOST_CROWD = 2000
_TELLING = frozenset({Kind.NAME, Kind.ADDRESS, Kind.POSITION})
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


def fill(view: View, degrees: Array) -> None:
    """For a whole table, whose records are numbered in order."""
    view.db.executemany(_INSERT, _entries(np.arange(len(degrees)), degrees))


def add(view: View, records: Sequence[Kept]) -> None:
    view.db.executemany(_INSERT, _entries(numbers_of(records), spots_in(records)["degrees"]))


def remove(view: View, records: Sequence[Kept]) -> None:
    entries = _entries(numbers_of(records), spots_in(records)["degrees"])
    view.db.executemany("DELETE FROM places WHERE cell = ? AND record = ?", entries)


def _entries(numbers: Array, degrees: Array) -> Iterator[tuple[int, int]]:
    placed = ~np.isnan(degrees[:, 0])
    cells, numbers = _cells(degrees[placed]).ravel(), numbers[placed].repeat(_CURVES)
    order = np.argsort(cells, kind="stable")
    return zip(cells[order].tolist(), numbers[order].tolist(), strict=True)


def _cells(degrees: Array) -> Array:
    """Give (positions, curves): the curve's number, then the bits of both angles in turn."""
    curves = np.arange(_CURVES)
    bits = ((degrees.T[:, :, None] / 360 + 1 + curves / _CURVES) * 2**_BITS).astype(np.int64)
    bits &= 2**_BITS - 1
    for shift, mask in _SPREADS:
        bits = (bits | bits << shift) & mask
    return np.asarray(curves << 2 * _BITS | bits[0] << 1 | bits[1])


def survey(view: View, records: Sequence[Kept]) -> tuple[list[Kept], Pairs]:
    """Give new `records` their spots; and pair each with its neighbours of a like name."""
    spots, count = spots_in(records), len(records)
    spots["slack"] = view.setup.slack
    near = np.full((count, NEIGHBOURS), -1, np.int32)
    placed = np.flatnonzero(~np.isnan(spots["degrees"][:, 0]))
    for at, cells in zip(placed.tolist(), _cells(spots["degrees"][placed]).tolist(), strict=True):
        found = _look_around(view, records[at].number, cells, spots[at : at + 1])
        near[at, : len(found)] = found

    others = set(near[near >= 0].tolist()).difference(record.number for record in records)
    every = [*records, *load(view, others)]
    numbers, numbered = numbers_of(every), number(view.setup, every, _TELLING)
    order = np.argsort(numbers)
    within = np.full((len(every), NEIGHBOURS), -1, np.int32)
    within[:count][near >= 0] = order[np.searchsorted(numbers[order], near[near >= 0])]
    fields, codes, sites, pairs = numbered.fields, numbered.codes, None, Pairs.join([])
    if may_be_places(view.setup.fields):
        sites = read_sites(fields, codes, numbered.values, numbered.bounds)
        read = codes[:, neighbourly_fields(fields, sites)]
        holders = local_holders(read, numbered.word_starts, numbered.word_ids, within)
        spots["holders"] = holders[:count]
        pairs = Pairs(np.nonzero(within >= 0)[0], within[within >= 0])
        pairs = pairs[shared_letters(sites, pairs.left, pairs.right)[0] >= LEAST_LETTERS]
    slack = slack_of(spots_in(every)["degrees"], *site_codes(fields, codes, sites)[:3])
    spots["slack"] = np.maximum(spots["slack"], slack[:count])
    surveyed = [own._replace(spot=s.tobytes()) for own, s in zip(records, spots, strict=True)]
    return surveyed, pairs.through(numbers)


def _look_around(view: View, own: int, cells: list[int], spot: Array) -> Array:
    """Give the numbers of the nearest records, and fill in what they say of the one `spot`."""
    asked = {f"cell{curve}": cell for curve, cell in enumerate(cells)}
    found = [Kept(n, "", other) for n, other in view.db.execute(_AROUND, asked) if n != own]
    others = spots_in(found)
    metres = metres_between(points_of(others["degrees"]), points_of(spot["degrees"]))
    nearest = np.argsort(metres, kind="stable")[:NEIGHBOURS]
    others, metres = others[nearest], metres[nearest]
    close = np.append(metres, [np.inf] * NEIGHBOURS)[_NEAR]
    # Far out, a neighbour sees much the same. If all are new too, suppose an even density.
    far = close[-1] * np.sqrt(np.array(RANKS[len(_NEAR) :]) / NEIGHBOURS)
    if len(surveyed := others["reach"][others["reach"][:, 0] > 0]):
        far = np.exp(surveyed[0, len(_NEAR) :])
    spot["reach"], spot["crowd"] = reach_of(np.append(close, far)), 1
    if len(metres) and metres[0] == 0:
        spot["slack"] = max(spot["slack"][0], others["slack"][metres == 0].max())
        spot["crowd"] += view.db.execute(
            "SELECT count(*) FROM (SELECT 1 FROM places WHERE cell = ? AND record != ? LIMIT ?)",
            (cells[0], own, _MOST_CROWD),
        ).fetchone()[0]
    return np.asarray(numbers_of(found)[nearest])

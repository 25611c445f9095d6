"""Place each record in a city structure: Figures 5 and 8 of the paper."""

import re
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints
from samewise.core.text.folding import header_phrase, standardised
from samewise.geo.hierarchy import Hierarchy, Path, node_names
from samewise.records import Field, Listings, Records
from samewise.resolve.methods.zheng.addresses import parse_addresses
from samewise.resolve.methods.zheng.bags import nodes_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_REGIONS = (  # Headers, from broad to narrow.
    r"country",
    r"state|province|region|省",
    r"county",
    r"city|town|locality|城市",
    r"borough|district|区",
    r"suburb|neighbou?rhood|ward",
)
_POSTAL = r"zip( ?code)?|post ?code|postal( ?code)?|plz|邮编"


def city_nodes(records: Records, listings: Listings) -> "csr_array":
    """Give each record's nodes, as `nodes_of` does.

    Yellow-page records build the tree and are placed by their addresses. The others, and those
    whose address says nothing, go to the bottom node whose centroid is nearest. If the user has
    not said which are which, any record with an address counts as yellow pages.
    """
    points = record_points(records)
    paths = _address_paths(records, listings, points)
    by_address = np.array([bool(path) for path in paths], bool)
    if listings.yellow is not None:
        by_address &= np.bincount(records.of_row, listings.yellow, len(records)) > 0
    number = {path: at for at, path in enumerate(sorted(set(paths)))}
    node = np.array([number[path] for path in paths], np.int64)
    distinct, located = list(number), ~np.isnan(points[:, 0])

    builders = np.flatnonzero(by_address & located)
    held = np.unique(node[builders])
    inner = {distinct[at][:level] for at in held for level in range(len(distinct[at]))}
    bottom = held[[distinct[at] not in inner for at in held]]
    if len(bottom):
        sums = np.stack([np.bincount(node[builders], axis) for axis in points[builders].T], axis=1)
        centroids = sums[bottom] / np.bincount(node[builders])[bottom, None]
        moved = located & ~by_address
        node[moved] = bottom[_nearest(centroids, points[moved])]
    return nodes_of([[path] for path in distinct])[node]


def record_points(records: Records) -> Floats:
    """Each record's point on the globe, or NaN, even in a table with no positions."""
    around = records.geo.neighbours
    return around.points if around else np.full((len(records), 3), np.nan)


def _address_paths(records: Records, listings: Listings, points: Floats) -> list[Path]:
    def cells(header: str) -> pl.Series:
        return listings.cells(records, [f for f in records.fields if _headed(f, header)][:1])

    streets = [f for f in records.fields if f.type.postal and not _names_region(f)]
    address = listings.cells(records, streets)
    regions = [cells(h) for h in _REGIONS if any(_headed(f, h) for f in records.fields)]
    parsed = parse_addresses(address, cells(_POSTAL))
    if listings.hierarchies.city:
        texts = [address, *regions, cells(_POSTAL), parsed["postcode"], parsed["area"]]
        whole = pl.select(pl.concat_str(map(pl.lit, texts), separator=" ", ignore_nulls=True))
        return _named_paths(node_names(whole.to_series()).fill_null(""), listings.hierarchies.city)
    levels = [*(standardised(region) for region in regions), *parsed]
    return _filled(levels, parsed["street"], points)


def _headed(field: Field, header: str) -> bool:
    names = (header_phrase(name) for name in (*field.columns, *field.right_columns))
    return any(re.search(rf"\b({header})( name| code)?$", name) for name in names)


def _names_region(field: Field) -> bool:
    return any(_headed(field, header) for header in (*_REGIONS, _POSTAL))


def _named_paths(addresses: pl.Series, city: Hierarchy) -> list[Path]:
    """For each address, the path that ends in a node that it names and has the most such nodes."""
    longest = max((name.count(" ") + 1 for name in city.paths), default=0)

    def path_of(words: list[str]) -> Path:
        runs = (words[at : at + n] for at in range(len(words)) for n in range(1, longest + 1))
        named = {name for run in runs if (name := " ".join(run)) in city.paths}
        paths = (path for name in named for path in city.paths[name])
        return max(paths, key=lambda p: (len(named.intersection(p)), len(p), p), default=())

    found = {address: path_of(address.split()) for address in addresses.unique()}
    return [found[address] for address in addresses]


def _filled(levels: list[pl.Series], street: pl.Series, points: Floats) -> list[Path]:
    """Paths down to each address's last known step.

    A step that is skipped, such as the postcode, is that of the nearest address that has it or,
    for want of a position, the street's usual one.
    """
    located, deeper = ~np.isnan(points[:, 0]), np.zeros(len(points), bool)
    steps: list[list[str | None]] = []
    for level in reversed(levels):
        known = level.is_not_null().to_numpy()
        givers, takers = np.flatnonzero(known & located), deeper & ~known & located
        origin = np.arange(len(points))
        if len(givers):
            origin[takers] = givers[_nearest(points[givers], points[takers])]
        deeper = deeper | known
        frame = pl.DataFrame({"step": level.gather(origin), "street": street, "wanted": deeper})
        usual = pl.col("step").drop_nulls().mode().min().over("street")
        step = pl.coalesce("step", pl.when(pl.col("street").is_not_null()).then(usual), pl.lit(""))
        steps.insert(0, frame.select(pl.when("wanted").then(step)).to_series().to_list())
    return [tuple(step for step in own if step is not None) for own in zip(*steps, strict=True)]


def _nearest(among: Floats, points: Floats) -> Ints:
    from scipy.spatial import KDTree

    return np.asarray(KDTree(among).query(points)[1])

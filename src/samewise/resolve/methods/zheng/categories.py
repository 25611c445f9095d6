"""Place each record in the tree of categories."""

from typing import TYPE_CHECKING

import numpy as np

from samewise.core.arrays import Ints
from samewise.geo.categories import category_paths
from samewise.geo.hierarchy import Path
from samewise.records import Listings, Records
from samewise.resolve.methods.zheng.bags import nodes_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def category_nodes(listings: Listings, records: Records) -> "csr_array":
    """Each record's categories and their ancestors, as `nodes_of` gives them."""
    paths, cell = _category_paths(listings, records)
    return nodes_of(paths)[cell]


def top_categories(listings: Listings, records: Records) -> "csr_array":
    """As `category_nodes`, with only those top categories that can tell two places apart.

    They are the roots of the user's tree, and the starts of longer paths if every source has
    them: sources that name things differently do not disagree.
    """
    paths, cell = _category_paths(listings, records)
    tops = {path[0] for own in paths for path in own if len(path) > 1}
    for source in np.unique(listings.source):
        used = np.unique(cell[records.of_row[listings.source == source]])
        tops &= {path[0] for at in used for path in paths[at]} or tops
    tops.update(listings.hierarchies.categories.paths if listings.hierarchies.categories else ())
    return nodes_of([[path[:1] for path in own if path[0] in tops] for own in paths])[cell]


def _category_paths(listings: Listings, records: Records) -> tuple[list[tuple[Path, ...]], Ints]:
    """The paths of each distinct cell, and the cell of each record."""
    fields = [field for field in records.fields if field.type.classifies]
    cells = listings.cells(records, fields, "|").fill_null("")
    paths = category_paths(cells.unique().sort().to_list(), listings.hierarchies.categories)
    return paths, cells.rank("dense").to_numpy().astype(np.int64) - 1

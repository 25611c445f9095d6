"""The sources of candidate pairs that a user can choose among, by name."""

from collections.abc import Callable

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.errors import InputError
from samewise.records import Listings
from samewise.resolve.blocking.canopies import canopy_pairs
from samewise.resolve.blocking.default import default_search
from samewise.resolve.blocking.sources import Exact, Search, Sorted
from samewise.resolve.methods.zheng.nearby import Nearby

_WINDOW = 10
_NEARBY_M = 500
_FARTHEST_M = 1e6
_LOOSE, _TIGHT = 0.25, 0.6


def source_named(name: str, codes_of: Callable[[str], Ints], listings: Listings) -> Search:
    """Read a name such as `sorted:20`. `codes_of` numbers the rows' cells in a named column."""
    kind, _, setting = name.partition(":")
    try:
        if name == "default":
            return default_search
        if kind == "sorted" and (window := int(setting or _WINDOW)) >= 2:
            return Sorted(window)
        if kind == "canopies":
            loose, tight = map(float, setting.split(",")) if setting else (_LOOSE, _TIGHT)
            if 0 < loose <= tight <= 1:
                return lambda records, _, link: canopy_pairs(records, loose, tight, link)
        if kind == "nearby" and 0 < (limit_m := float(setting or _NEARBY_M)) <= _FARTHEST_M:
            return Nearby(limit_m, listings)
    except ValueError:
        pass
    if kind == "exact" and setting:
        return Exact(setting, np.stack([codes_of(name) for name in setting.split("+")], axis=1))
    raise InputError(
        f"{name!r} is not a source of candidates. The sources are default, sorted[:WINDOW] with a "
        "window of at least 2, canopies[:LOOSE,TIGHT] with 0 < LOOSE <= TIGHT <= 1, "
        "nearby[:METRES] up to 1,000 km, and exact:COLUMN[+COLUMN...]."
    )

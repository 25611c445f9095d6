"""What the user asks of the itemsets and rules, checked before any data is read."""

import math
from collections.abc import Sequence
from difflib import get_close_matches
from numbers import Integral, Real

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.errors import InputError
from samewise.core.options import listed
from samewise.mining.lattice import SLACK
from samewise.mining.measures import MEASURES
from samewise.mining.options import OfItemsets, OfListedRules
from samewise.mining.similar import LONGEST
from samewise.records.baskets import Baskets
from samewise.tables.text import cell_text

_MAX = 1_000_000_000
_SUPPORT = 0.01


class Query(OfItemsets, OfListedRules):
    def __post_init__(self) -> None:
        for name in self._lists:
            texts = (cell_text(one) or "" for one in listed(getattr(self, name)))
            object.__setattr__(self, name, tuple(texts))
        for name in ("min_count", "min_length", "max_length", "top", "limit", "max_consequent"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and 1 <= int(value) <= _MAX):
                raise InputError(f"{name} is a whole number from 1 to {_MAX:,}, not {value!r}.")
        for name in ("min_support", "min_confidence", "significance"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Real) and 0 <= float(value) <= 1):
                cure = " For a number of records, use min_count." * (name == "min_support")
                raise InputError(f"{name} is a share from 0 to 1, not {value!r}.{cure}")
        if not (isinstance(self.min_lift, Real) and float(self.min_lift) >= 0):
            raise InputError(f"min_lift is a number from 0, not {self.min_lift!r}.")
        if self.min_support is not None and self.min_count is not None:
            raise InputError("min_support and min_count say the same thing. Give only one.")
        if self.max_length is not None and self.min_length > self.max_length:
            raise InputError("min_length is more than max_length. Change one of them.")
        for name in (*self.columns, self.sort_by or "lift"):
            if name not in MEASURES:
                raise InputError(f"There is no measure {name!r}. Use one of {', '.join(MEASURES)}.")

    @property
    def longest(self) -> int:
        return min(int(self.max_length or LONGEST), LONGEST)

    def least(self, records: int) -> float | None:
        """The support to meet, in records; `None` if it is for `top` to find."""
        if self.min_count is not None:
            return float(self.min_count)
        if self.min_support is None and self.top and self.sort_by in (None, "support"):
            return None
        share = _SUPPORT if self.min_support is None else float(self.min_support)
        return max(share * records * SLACK, math.ulp(0))


def named_items(baskets: Baskets, usual: Ints, names: Sequence[str]) -> Bools:
    """A mask of the `usual` spellings of `names`, each VALUE, FIELD=VALUE or FIELD=*."""
    named = np.zeros(baskets.item_count, np.bool_)
    for name in names:
        found = (baskets.texts == name).to_numpy(writable=True)
        for at, field in enumerate(baskets.fields):
            if name.startswith(f"{field}="):
                value = name.removeprefix(f"{field}=")
                chosen = value == "*" or (baskets.texts == value).to_numpy()
                found |= (baskets.field_of == at) & chosen
        if not found.any():
            common = baskets.texts.gather(np.argsort(-baskets.counts)[:5000]).to_list()
            close = get_close_matches(name.rpartition("=")[2], common, n=1)
            guess = f"Did you mean {close[0]!r}? " if close else ""
            raise InputError(
                f"No record holds {name!r}. {guess}Name an item as VALUE, FIELD=VALUE or FIELD=*."
            )
        named[usual[found]] = True
    return named

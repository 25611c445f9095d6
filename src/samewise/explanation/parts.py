"""Log odds, split into the parts that add up to them."""

from dataclasses import dataclass

import numpy as np

from samewise.runtime.kernels import Array

RIVALS = "rivals"


@dataclass(frozen=True)
class Contributions:
    """Each pair's log odds are its `base`, its column of `fields` and its entry in `further`."""

    base: Array  # (pairs,): the log odds if each field that both records have were inconclusive.
    fields: Array  # (fields, pairs): positive for a match, negative against.
    further: dict[str, Array]  # What belongs to no field, by a name that is fit to show.

    @property
    def log_odds(self) -> Array:
        return np.asarray(self.base + self.fields.sum(axis=0) + sum(self.further.values()))


def spread(amounts: Array, claims: Array) -> Array:
    """Share each pair's amount by the (fields, pairs) `claims`; none of it if there is no claim."""
    return np.asarray(claims * (amounts / np.maximum(claims.sum(axis=0), 1e-9)))

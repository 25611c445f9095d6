"""Which conflicts keep two rows apart, whatever else they share.

How often spouses or neighbours occur in a table says nothing of whether they are one thing, so a
table cannot argue a conflict away by that. It can only show that a field is unreliable: that rows
which a birth date or an identifier proves to be one often conflict in it, or that namesakes do in
a way that no parent and child could.
"""

import numpy as np

from samewise.core.arrays import Bools, Pairs
from samewise.records import Records, which
from samewise.resolve.compare.comparison import Comparison, can_conflict

FIRM = -20.0  # The weight of a firm conflict, which only labels can change.
_MAX_MISTAKES = 0.005  # The share of proven matches in which a reliable field may conflict,
_MIN_MISTAKES = 12  # beyond so many pairs.


def _seldom(mistaken: Bools, matches: Bools) -> bool:
    allowed = _MIN_MISTAKES + _MAX_MISTAKES * np.count_nonzero(matches)
    return bool(np.count_nonzero(mistaken & matches) <= allowed)


def firm_fields(records: Records, pairs: Pairs, compared: Comparison, likely: Bools) -> Bools:
    """Twins conflict in several fields together, and a mistake in one alone."""
    fields, clashes = records.fields, compared.clashes
    able, names = can_conflict(fields), which(fields, lambda kind: kind.names)
    firm = able.copy()
    for at in np.flatnonzero(able):
        others = able & (np.arange(len(fields)) != at) & ~(names & names[at])
        proven = likely & compared.both[at] & compared.vouches[others].any(axis=0)
        proven &= (compared.both & ~clashes)[others].all(axis=0)
        namesakes = likely & compared.both[at] & compared.equal[names].all(axis=0) & names.any()
        values = pairs.through(records.codes[:, at])
        kin = fields[at].type.comparator.may_be_kin(records, values)
        firm[at] = _seldom(clashes[at], proven) and _seldom(clashes[at] & ~kin, namesakes)
    return firm

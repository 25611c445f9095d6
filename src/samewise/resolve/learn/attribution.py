"""Give each feature of the linear model to the fields that it is about.

A weighted sum has no zero of its own, so each feature is measured from the value that it has for
two values that are half alike. What those middle values weigh is the base.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, Numbers, Pairs
from samewise.geo.comparison import OF_ADDRESS, OF_PLACE, OF_POSITION
from samewise.records import Field, Records, place_roles, which
from samewise.resolve.compare.comparison import Comparison
from samewise.resolve.compare.features import feature_signs
from samewise.resolve.learn.word_weights import Steps, find_steps, weigh_steps

_MIDDLE = {
    "both": 1.0,
    "equal": 0.2,
    "rarity": 0.1,
    "spelling": 0.65,
    "learned_spelling": 0.4,
    "found_most": 0.5,
    "found_least": 0.4,
    "shared": 0.25,
    "conflict": 0.25,
    "extra": 0.3,
    "same_words": 0.2,
    "shared_word": 0.4,
    "same_start": 0.5,
    "variant": 0.1,
    "different": 0.3,
    "nearness": 0.25,
    "letters_most": 0.6,
    "letters_least": 0.5,
    "own_most": 0.6,
    "own_least": 0.5,
    "own_shared": 0.5,
    "own_conflict": 0.25,
    "own_extra": 0.3,
    "first_word": 0.5,
    "last_word": 0.5,
    "distance": 0.6,
    "chain_distance": 0.1,
    "alike_and_near": 0.3,
}
_OF_NEITHER = ("constant", "density")  # They say nothing of how alike two records are.
_SHARES = ("found_most", "found_least")


class Layout(NamedTuple):
    """One entry for each feature."""

    owner: Ints  # Its field, or -1 for none.
    middle: Numbers
    whole: dict[str, int]  # The places of those about the whole record.


@lru_cache(maxsize=16)
def layout_of(fields: tuple[Field, ...]) -> Layout:
    roles, owners, middles, whole = place_roles(fields), [], [], {}
    for at, feature in enumerate(feature_signs(fields)):
        number, _, name = feature.rpartition(".")
        owner = int(number) if number else -1
        if not number and name in OF_PLACE:
            own = roles.positions * (name in OF_POSITION) + roles.addresses * (name in OF_ADDRESS)
            owner = (own or roles.names)[0]
        if name in _OF_NEITHER:
            owner = -1
        elif owner < 0:
            whole[name] = at
        owners.append(owner)
        middles.append(_MIDDLE.get(name, 0) if owner >= 0 else 0)
    return Layout(np.array(owners), np.array(middles), whole)


def by_field(
    records: Records, pairs: Pairs, compared: Comparison, features: Floats, weights: Floats
) -> Floats:
    """Give (fields, pairs): what each field adds to the `weights` times the `features`."""
    owner, middle, whole = layout_of(records.fields)
    owned = (owner == np.arange(len(records.fields))[:, None]) * weights
    parts = owned @ features - (owned @ middle)[:, None]
    moved = compared.elsewhere >= 0.7  # The value is in another column of the other record.
    parts = np.where(compared.both, parts, np.maximum(owned @ features, 0) * moved)

    # Words that are found earn the whole record's gains, and words that are not its losses.
    gains, losses = np.zeros((2, len(pairs)))
    for name, at in whole.items():
        amount = weights[at] * features[at]
        if name in _SHARES:
            gains += amount * (1 - _MIDDLE[name])
            losses += (amount - weights[at]) * _MIDDLE[name]
        else:
            gains += np.maximum(amount, 0)
            losses += np.minimum(amount, 0)
    cell, word = pair_words(records, pairs)
    total = np.bincount(cell, records.words.idf[word], compared.both.size)
    counted = which(records.fields, lambda kind: not (kind.prose or kind.spatial))
    total = total.reshape(compared.both.shape) * counted[:, None]
    share = np.where(compared.both, (compared.found_most + compared.found_least) / 2, moved)
    lost = spread(losses, total * (1 - share)) * compared.both
    return np.asarray(parts + spread(gains, total * share) + lost)


def pair_words(records: Records, pairs: Pairs) -> tuple[Ints, Ints]:
    """Every word of both records of each pair, with its place in a flat (fields, pairs) array."""
    values = records.codes[np.stack([pairs.left, pairs.right])].transpose(0, 2, 1).ravel()
    cell, word = records.words.of(values)
    return cell % (len(values) // 2), word


def by_learned_word(table: tuple[Ints, Floats], records: Records, pairs: Pairs) -> Numbers:
    """Give each step's weight to a field that holds its word, and that both records have."""
    count, both = len(pairs), both_have(records, pairs)
    steps = find_steps(records, pairs.left, pairs.right)
    each = Steps(np.arange(len(steps.pair)), steps.kind, steps.words)
    weights = weigh_steps(table, each, len(steps.pair)).sum(axis=0)
    cell, word = pair_words(records, pairs)
    keys = cell % count << 32 | word
    wordy = np.array([not field.type.prose for field in records.fields])
    order = np.lexsort((cell, ~both.ravel()[cell], ~wordy[cell // count], keys))
    found = order[np.searchsorted(keys[order], steps.pair << 32 | steps.words.max(axis=1))]
    return np.asarray(np.bincount(cell[found], weights, both.size).reshape(both.shape) * both)


def both_have(records: Records, pairs: Pairs) -> Bools:
    return np.asarray((records.codes[pairs.left] >= 0) & (records.codes[pairs.right] >= 0)).T


def spread(amounts: Floats, claims: Numbers | Bools) -> Floats:
    """Share each pair's amount by the (fields, pairs) `claims`; none of it if there is no claim."""
    return np.asarray(claims * (amounts / np.maximum(claims.sum(axis=0), 1e-9)))

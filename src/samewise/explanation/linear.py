"""Give each feature of the linear model to the fields that it is about.

A weighted sum has no zero of its own, so each feature is measured from the value that it has for
two values that are half alike. What those middle values weigh is the base.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from samewise.candidates import Pairs
from samewise.explanation.parts import spread
from samewise.fields.field import Field, Kind
from samewise.fields.records import Records
from samewise.matching.comparison import Comparison
from samewise.matching.features import feature_signs
from samewise.matching.places import OF_PLACE
from samewise.runtime.kernels import Array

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
_OF_POSITION = {"distance", "far", "chain_distance", "alike_and_near", "slack"}
_OF_NEITHER = ("constant", "density")  # They say nothing of how alike two records are.
_OF_ADDRESS = {"same_house", "other_house", "houses_apart", "same_unit", "other_unit"}
_SHARES = ("found_most", "found_least")


class Layout(NamedTuple):
    """One entry for each feature."""

    owner: Array  # Its field, or -1 for none.
    middle: Array
    whole: dict[str, int]  # The places of those about the whole record.


@lru_cache(maxsize=16)
def layout_of(fields: tuple[Field, ...], name_field: int) -> Layout:
    first = {field.kind: at for at, field in reversed(list(enumerate(fields)))}
    owners, middles, whole = [], [], {}
    for at, feature in enumerate(feature_signs(fields)):
        number, _, name = feature.rpartition(".")
        owner = int(number) if number else name_field if name in OF_PLACE else -1
        if not number and name in _OF_POSITION | _OF_ADDRESS:
            owner = first.get(Kind.POSITION if name in _OF_POSITION else Kind.ADDRESS, owner)
        if name in _OF_NEITHER:
            owner = -1
        elif owner < 0:
            whole[name] = at
        owners.append(owner)
        middles.append(_MIDDLE.get(name, 0) if owner >= 0 else 0)
    return Layout(np.array(owners), np.array(middles), whole)


def by_field(
    records: Records, pairs: Pairs, compared: Comparison, features: Array, weights: Array
) -> Array:
    """Give (fields, pairs): what each field adds to the `weights` times the `features`."""
    owner, middle, whole = layout(records)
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
    total = np.bincount(cell, records.words.rarity[word], compared.both.size)
    counted = np.array([f.kind not in (Kind.LONG_TEXT, Kind.POSITION) for f in records.fields])
    total = total.reshape(compared.both.shape) * counted[:, None]
    share = np.where(compared.both, (compared.found_most + compared.found_least) / 2, moved)
    lost = spread(losses, total * (1 - share)) * compared.both
    return np.asarray(parts + spread(gains, total * share) + lost)


def layout(records: Records) -> Layout:
    return layout_of(records.fields, records.sites.name_field if records.sites else -1)


def pair_words(records: Records, pairs: Pairs) -> tuple[Array, Array]:
    """Every word of both records of each pair, with its place in a flat (fields, pairs) array."""
    values = records.codes[np.stack([pairs.left, pairs.right])].transpose(0, 2, 1).ravel()
    cell, word = records.words.of(values)
    return cell % (len(values) // 2), word

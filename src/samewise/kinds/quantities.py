"""Amounts with their units inside a text, as in "Flash drive 64 GB" or "Shampoo 0.25 l"."""

import numpy as np

from samewise.core.arrays import Ints, runs_of
from samewise.core.text.texts import Texts

# For each thing that is measured, its units and how many of the least each one is.
_UNITS: tuple[dict[str, float], ...] = (
    {"mb": 1, "mo": 1, "gb": 1024, "go": 1024, "gig": 1024, "tb": 1024**2},
    {"ml": 1, "cl": 10, "dl": 100, "l": 1000, "ltr": 1000, "litre": 1000, "liter": 1000},
    {"mcg": 1, "mg": 1e3, "g": 1e6, "gr": 1e6, "gram": 1e6, "kg": 1e9},
    {"oz": 1, "ounce": 1, "lb": 16, "pound": 16},
    {"w": 1, "watt": 1, "kw": 1000},
    {"v": 1, "volt": 1},
    {"mah": 1},
    {"mp": 1, "megapixel": 1},
    {"pack": 1, "pk": 1, "pcs": 1, "ct": 1, "count": 1},
)
_NUMBERS = {unit: at for at, unit in enumerate((unit for own in _UNITS for unit in own), 1)}
_MEASURES = np.array([0, *(at for at, own in enumerate(_UNITS) for _ in own)])
_SIZES = np.array([1, *(size for own in _UNITS for size in own.values())])
_QUANTITY = rf"\b\d+ ?(?:{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})s?\b"
_RATE = r"\d ?[mg][bo](?: ?p?s| se[ck]\w*)\b"  # 80 MB/s is no capacity.
_BITS = 64
_STEPS = 7  # To each doubling: amounts within about a tenth are mostly one, rounded two ways.


def quantities(values: Texts) -> Ints:
    """Give uint64 (values, things measured): each value's amounts, as bits."""
    counts, found = values.sub_all(_RATE, "").find_all(_QUANTITY)
    unit = found.sub(r"^\d+ ?(\D+?)s?$", "$1").look_up(_NUMBERS)
    amounts = np.nan_to_num(found.extract(r"^(\d+)").numbers()) * _SIZES[unit]
    bits = (np.log2(np.clip(amounts, 1, 2.0**60)) * _STEPS).round().astype(np.uint64) % _BITS
    masks = np.zeros((len(counts), len(_UNITS)), np.uint64)
    places = runs_of(counts.astype(np.int64))[0], _MEASURES[unit]
    np.bitwise_or.at(masks, places, np.uint64(1) << bits)
    return masks

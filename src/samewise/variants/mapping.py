"""The table of a field's variants and their usual spellings, which a user may edit."""

from unicodedata import normalize

import numpy as np
import polars as pl

from samewise.core.arrays import Pairs
from samewise.core.errors import InputError
from samewise.records.baskets import Baskets
from samewise.tables import as_text, require_columns
from samewise.variants.finding import Variants
from samewise.variants.links import REASONS


def mapping_of(baskets: Baskets, variants: Variants, texts: pl.Series) -> pl.DataFrame:
    """A row for each variant, the most doubtful kinds first. `texts` spells each item."""
    items = np.flatnonzero(variants.usual != np.arange(len(variants.usual)))
    usual = variants.usual[items]
    link = np.searchsorted(variants.keys, Pairs(items, usual).keys())
    told = np.isin(variants.reason[link], [REASONS.index(own) for own in ("forced", "synonym")])
    probability = np.where(told, 1, variants.probability[items])
    mapping = pl.DataFrame({
        "field": pl.Series(baskets.fields, dtype=pl.String).gather(baskets.field_of[items]),
        "value": texts.gather(items),
        "usual": texts.gather(usual),
        "count": baskets.counts[items],
        "usual_count": baskets.counts[usual],
        "why": pl.Series(REASONS).gather(variants.reason[link]),
        "similarity": variants.degree[link].round(3),
        "probability": pl.Series(probability.round(3), nan_to_null=True),
    })  # fmt: skip
    order = "field", pl.col("why").cast(pl.Enum(REASONS)), "usual_count", "usual", "count", "value"
    return mapping.sort(order, descending=[False, True, True, False, True, False])


def replacements(mapping: pl.DataFrame, field: str) -> dict[str, str]:
    """What each value of `field` becomes. A blank usual spelling leaves the value as it is.

    >>> replacements(pl.DataFrame({"value": ["a", "b", "c"], "usual": ["b", "c", None]}), "any")
    {'a': 'c', 'b': 'c'}
    """
    try:
        require_columns(mapping, ["value", "usual"])
    except InputError as error:
        raise InputError(f"The mapping needs the columns value and usual. {error}") from error
    if "field" in mapping.columns:
        mapping = mapping.filter(as_text(mapping["field"]).fill_null(field) == field)
    changes: dict[str, str] = {}
    for value, usual in zip(as_text(mapping["value"]), as_text(mapping["usual"]), strict=True):
        usual = usual if usual and usual.strip() else value
        if value is not None and changes.setdefault(value, usual) != usual:
            raise InputError(
                f"The mapping gives {value!r} two usual spellings, {changes[value]!r} and "
                f"{usual!r}. Keep one of those rows."
            )
    changes = {value: usual for value, usual in changes.items() if value != usual}
    return {value: _last(value, changes) for value in changes}


def as_held(changes: dict[str, str], held: pl.Series) -> dict[str, str]:
    """Overlook stray spaces and Unicode forms in values that the table does not hold as typed.

    >>> as_held({" a": "b ", "c ": "c"}, pl.Series(["a", "c ", "c"]))
    {'a': 'b', 'c ': 'c'}
    """
    known = set(held.unique())
    spoken_of, found = {*changes, *changes.values()}, {}
    for value, usual in changes.items():
        tidy = " ".join(normalize("NFC", value).split())
        mistyped = value not in known and tidy in known and tidy not in spoken_of
        found[tidy if mistyped else value] = usual if usual in known else usual.strip()
    return found


def _last(value: str, changes: dict[str, str]) -> str:
    met = set()
    while value in changes:
        if value in met:
            raise InputError(
                f"The mapping turns {value!r} into {changes[value]!r} and back again. "
                "Remove one of those rows."
            )
        met.add(value)
        value = changes[value]
    return value

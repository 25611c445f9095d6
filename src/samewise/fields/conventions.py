"""What a table's column as a whole decides about its cells, so that a few can be cleaned alone."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from samewise.fields.cleaning import clean_texts
from samewise.fields.field import Field, Kind, may_be_places
from samewise.fields.texts import Forms, Texts
from samewise.fields.vocabulary import place_synonyms


class Convention(NamedTuple):
    usual: bool | None = None  # Dates put the day first, or numbers have a decimal comma.
    placeholders: tuple[str, ...] = ()  # Clean values that stand for "not known".


Conventions = tuple[Convention, ...]  # A field each. It is ready for JSON as it stands.


def conventions_from(saved: list[Any]) -> Conventions:
    return tuple(Convention(usual, tuple(placeholders)) for usual, placeholders in saved)


def clean_rows(
    fields: Sequence[Field], cells: Sequence[Texts], conventions: Conventions, *, firm: bool = True
) -> list[Texts]:
    """Clean the `cells` of each field as the table with these `conventions` would.

    Unless those are `firm`, the cells may show another way to write dates or numbers. A position is
    no text, and comes out null.
    """
    places, cleaned = may_be_places(fields), []
    for field, texts, (usual, placeholders) in zip(fields, cells, conventions, strict=True):
        if field.kind is Kind.POSITION:
            cleaned.append(texts.where(np.zeros(len(texts), bool)))
            continue
        values = clean_field(texts, field.kind, usual, places=places, firm=firm)[0]
        if placeholders:
            values = values.where(values.look_up(dict.fromkeys(placeholders, 1)) == 0)
        cleaned.append(values)
    return cleaned


def clean_field(
    cells: Texts, kind: Kind, usual: bool | None, *, places: bool, firm: bool = True
) -> tuple[Texts, bool | None]:
    """As `clean_texts`, in a table that may be of `places`."""
    values, usual = clean_texts(cells, kind, usual, firm=firm)
    if places and kind in (Kind.NAME, Kind.CATEGORY):
        values = values.replace_words(_place_forms())
    return values, usual


@cache
def _place_forms() -> Forms:
    return Forms(place_synonyms())

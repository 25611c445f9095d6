"""What a table's column as a whole decides about its cells, so that a few can be cleaned alone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from samewise.core.text.texts import Texts
from samewise.records.field import Field, may_be_places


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
        if field.type.spatial:
            cleaned.append(texts.where(np.zeros(len(texts), bool)))
            continue
        values = field.cleaned(texts, usual, places=places, firm=firm)[0]
        if placeholders:
            values = values.where(values.look_up(dict.fromkeys(placeholders, 1)) == 0)
        cleaned.append(values)
    return cleaned

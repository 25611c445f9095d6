"""Amounts inside a product's title, and the parts of a citation."""

import polars as pl
import pytest

from samewise.core.text.few_texts import texts_of
from samewise.kinds import type_named
from samewise.kinds.quantities import quantities


@pytest.mark.parametrize(
    ("left", "right", "differ"),
    [
        ("stick 64 gb", "stick 32gb", True),
        ("disk 1 tb", "disk 1024 gb", False),
        ("card 32 gb 80 mb s", "card 32 go", False),
        ("juice 1 l", "juice 1000ml", False),
        ("juice 1 l 6 pack", "juice 1 l 12 pk", True),
        ("lamp 60 w", "lamp 12 v", False),
    ],
)
def test_amounts_differ_only_in_what_both_measure(left, right, differ):
    a, b = quantities(texts_of([left, right]))
    assert ((a > 0) & (b > 0) & (a & b == 0)).any() == differ


@pytest.mark.parametrize(
    ("kind", "cells", "clean"),
    [
        ("pages", ["1120--1134", "pp. 1120-34.", "1120"], "1120"),
        ("pages", ["e45-e52", "E45"], "e45"),
        ("authors", ["Birtles H et al.", "H. Birtles and others", "Birtles, H."], "birtles"),
    ],
)
def test_the_styles_of_a_citation_clean_alike(kind, cells, clean):
    assert set(type_named(kind).clean(pl.Series(cells))) == {clean}

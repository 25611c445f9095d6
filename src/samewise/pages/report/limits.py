"""What keeps a page small whatever the data: cut text, and lists that stop at a size."""

import json
from collections.abc import Iterable
from typing import Any, TypeVar

import polars as pl

from samewise.tables import as_text

Item = TypeVar("Item")
CELL = 240  # Characters.
LABEL = 80
CUT = f"Text that ends in … is cut, at {CELL} characters or fewer."


def cut(text: str, length: int = CELL) -> str:
    """
    >>> cut("Norvale Tools", 8)
    'Norvale…'
    """
    return text if len(text) <= length else text[: length - 1] + "…"


def cut_cells(column: pl.Series, length: int = CELL) -> list[str]:
    """Each cell as text, with nothing for a blank."""
    starts = as_text(column).alias("").str.slice(0, length + 1)
    return [cut(text or "", length) for text in starts]


def as_json(data: Any) -> str:
    r"""JSON that cannot end the script element that holds it.

    >>> print(as_json(["</script>"]))
    ["\u003c/script>"]
    """
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", r"\u003c")


def within(size: int, items: Iterable[Item]) -> list[Item]:
    """The first `items`, while their JSON fits in `size` bytes. Later ones are never made.

    >>> within(10, ["tea", "milk"])
    ['tea']
    """
    kept = []
    for item in items:
        size -= len(as_json(item).encode(errors="replace")) + 1
        if size < 0:
            break
        kept.append(item)
    return kept

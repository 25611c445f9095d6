"""Find a table's header, and name its columns, whatever the format."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count

import polars as pl

from samewise.core.errors import InputError
from samewise.core.wording import count_of

TOP_ROWS = 50  # The header is sought among these.
Row = Sequence[str | None]


def check_distinct(names: Iterable[str]) -> None:
    """Raise `InputError` if two columns share a name."""
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"{times} columns are named {name!r}. Give each a name of its own.")


def find_header(rows: Sequence[Row], notes: list[str]) -> int:
    """Which of a file's first `rows` names the columns: the first, unless that is plainly a title.

    >>> find_header([["Customers"], [], ["id", "name"], ["1", "Ann"]], [])
    2
    """
    filled = {
        at: cells
        for at, row in enumerate(rows)
        if (cells := {place: cell for place, cell in enumerate(row) if cell and cell.strip()})
    }
    if not filled:
        raise InputError("it is empty. Its first row must name the columns.")
    used, first = set().union(*filled.values()), min(filled)
    if len(used) < 2 or used - {0} <= filled[first].keys():  # A saved index has no name.
        return first
    header = next((at for at, cells in filled.items() if len(cells) > len(used) / 2), first)
    below = [cells for at, cells in filled.items() if at > header]
    if header > first:
        lone = len(used) > 2 and all(len(filled[at]) == 1 for at in filled if at < header)
        if not ((lone or header - 1 not in filled) and _like_names(filled[header], below)):
            raise _unclear(first, header)
        title = next(iter(filled[first].values()))
        notes.append(f"skipped {count_of(header, 'row')} above the header, from {title[:40]!r}")
    unnamed = used - {0} - filled[header].keys()
    if unnamed and below and below[0].keys() == used and _like_names(below[0], below[1:]):
        raise _unclear(header, min(at for at in filled if at > header))
    return header


def below_header(grid: pl.DataFrame, notes: list[str]) -> tuple[dict[str, str], pl.Series]:
    """Name the columns of a grid of text by its first row, and say which later rows are data.

    A column with neither a name nor a value is left out. Empty rows and copies of the header are
    not data, except in a table of one column, where they may be values.
    """
    header = dict(zip(grid.columns, grid.row(0), strict=True))
    given = {
        key: (name or "").strip()
        for key, name in header.items()
        if (name or "").strip() or grid[key].str.contains(r"\S").any()
    }
    if not any(given.values()):
        raise InputError("its header row is empty. Count ::header_row= from 1, as an editor does.")
    rows, keys = grid.slice(1), list(given)
    kept = pl.repeat(True, rows.height, eager=True)
    if len(keys) > 1:
        for what, cells in (
            ("empty row", dict.fromkeys(keys, "")),
            ("repeated header", {key: header[key] or "" for key in keys}),
        ):
            if len(found := _rows_of(rows, cells)):
                kept.scatter(found, False)
                notes.append(f"skipped {count_of(len(found), what)}")
        last = rows[keys[0]].tail(TOP_ROWS).filter(kept.tail(TOP_ROWS)).last()
        if re.fullmatch(r"\s*((grand )?totals?|sum)\W*", str(last), re.I):
            notes.append(f"kept the last row, {last!r}, as data")
    return dict(zip(keys, distinct_names(list(given.values()), notes), strict=True)), kept


def distinct_names(given: Sequence[str], notes: list[str]) -> list[str]:
    """Number repeated and blank names. The first may stay blank, as a saved pandas index is.

    >>> distinct_names(["", "phone", "phone", ""], [])
    ['', 'phone', 'phone_2', 'column_4']
    """
    names: dict[str, None] = {}
    taken, numbers = set(given), {name: count(2) for name in given}
    for place, name in enumerate(given, 1):
        if name in names or (not name and place > 1):
            tries = (f"{name or 'column'}_{n}" for n in (numbers[name] if name else count(place)))
            name = next(one for one in tries if one not in taken)
            taken.add(name)
        names[name] = None
    if made := [new for new, old in zip(names, given, strict=True) if new != old]:
        headers = count_of(len(made), "repeated or blank header")
        notes.append(f"named {headers}, such as {made[0]!r}")
    return list(names)


def plain_headers(frame: pl.DataFrame) -> pl.DataFrame:
    """Spell " Left ID" as "left_id", unless such things are all that parts two headers."""
    plain = {name: "_".join(name.lower().split()) for name in frame.columns}
    return frame.rename(plain) if len(set(plain.values())) == frame.width else frame


def _rows_of(rows: pl.DataFrame, cells: dict[str, str]) -> pl.Series:
    """The numbers of the rows that hold just `cells`. Most are ruled out by their first cell."""
    found = None
    for key, cell in cells.items():
        column = rows[key] if found is None else rows[key].gather(found)
        if cell:
            same = ((column == cell) | (column == f"\ufeff{cell}")).arg_true()
        else:
            same = (column < "!").fill_null(True).arg_true()  # Only these can be white space.
            same = same.filter(column.gather(same).fill_null("").str.strip_chars() == "")
        found = same if found is None else found.gather(same)
        if found.is_empty():
            break
    assert found is not None
    return found


def _like_names(cells: dict[int, str], below: Sequence[dict[int, str]]) -> bool:
    """Names do not start with a digit, nor come again in their columns."""
    return not any(
        cell.lstrip(" +-")[:1].isdigit() or any(row.get(place) == cell for row in below)
        for place, cell in cells.items()
    )


def _unclear(one: int, other: int) -> InputError:
    return InputError(
        f"row {one + 1} leaves columns unnamed, so it may be a title above the header. Add "
        f"::header_row={other + 1} to the path if it is, or ::header_row={one + 1} if it is not."
    )

"""Put a column of dates or numbers in order."""

import polars as pl

from samewise.core.errors import InputError
from samewise.core.text.folding import fold
from samewise.tables import as_text

_PLAIN = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y")
_DAY_FIRST, _MONTH_FIRST = ("%d/%m/%Y", "%d-%m-%Y"), ("%m/%d/%Y", "%m-%d-%Y")
_TIMES = ("", " %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p")
_ZONED = "%Y-%m-%d %H:%M:%S%.f%#z"
_MAX_UNREAD = 0.1


def moments(column: pl.Series) -> pl.Series:
    """A number that rises with each cell's time, or null where it is blank or unreadable.

    >>> moments(pl.Series(["31/01/2020", "02/03/2020", "2020-02-01T09:00:00Z"])).rank().to_list()
    [1.0, 3.0, 2.0]
    """
    cells = as_text(column).alias("").str.strip_chars()
    text = cells.unique().sort()
    text = text.filter(fold(text).is_not_null())
    read = text.cast(pl.Float64, strict=False)
    if read.null_count() > _MAX_UNREAD * len(text):
        read = _dates(text, column.name)
    if read.null_count() > _MAX_UNREAD * len(text):
        raise InputError(
            f"The column {column.name!r} cannot say which row is newest: "
            f"{text.filter(read.is_null())[0]!r} is no date or number. Write dates as 2024-12-31."
        )
    return cells.replace_strict(text, read, default=None, return_dtype=pl.Float64)


def _dates(text: pl.Series, name: str) -> pl.Series:
    spaced = text.str.replace(r"(\d)T(\d)", "$1 $2").str.replace(r" ?(Z|UTC)$", "+00:00")
    read = _parsed(spaced, [_ZONED, *(day + time for day in _PLAIN for time in _TIMES)])
    rest = spaced.set(read.is_not_null(), None)
    days, months = (
        _parsed(rest, [day + time for day in order for time in _TIMES])
        for order in (_DAY_FIRST, _MONTH_FIRST)
    )
    doubtful = (days != months).fill_null(False)
    only_days, only_months = (
        (one.is_not_null() & other.is_null()).any()
        for one, other in ((days, months), (months, days))
    )
    if doubtful.any() and only_days == only_months:
        raise InputError(
            f"The column {name!r} does not show whether {text.filter(doubtful)[0]!r} starts with "
            "the day or the month. Write dates as 2024-12-31."
        )
    return read.fill_null(days).fill_null(months) if only_days else read.fill_null(months)


def _parsed(text: pl.Series, formats: list[str]) -> pl.Series:
    read = pl.repeat(None, len(text), dtype=pl.Float64, eager=True)
    text = text.set(~text.str.contains(r"\d{4}").fill_null(False), None)  # %Y would take "24".
    for format in formats:
        if not text.count():
            break
        parsed = text.str.to_datetime(format, time_unit="us", strict=False)
        read = read.fill_null(parsed.dt.epoch("us").cast(pl.Float64))
        text = text.set(read.is_not_null(), None)
    return read

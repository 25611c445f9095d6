"""Read coordinates as people and programs write them. Nothing here checks their range."""

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Strings
from samewise.tables import as_text, is_geometry, shapes_in

_NUMBER = r"\d+(?:[.,]\d+)?"
_ANGLE = (
    rf"^(?<before>[NSEW])?\s*(?<sign>[-+])?\s*(?<degrees>{_NUMBER})"
    rf"(?:(?:\s*(?:°|DEG|D|:)|\s|-)\s*(?:(?<minutes>{_NUMBER})"
    rf"(?:(?:\s*['M:]|\s|-)\s*(?:(?<seconds>{_NUMBER})\s*(?:\"|'')?)?)?)?)?\s*(?<after>[NSEW])?$"
)
_MARKS = {"º": "°", "˚": "°", "′": "'", "’": "'", "″": '"', "”": '"', "−": "-", "–": "-"}
_LEDGER_MINUS = r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$"  # (73.9) and 73.9-
# The ways to part two angles, the least doubtful first: a comma can also be a decimal mark.
_PAIRS = (
    r"^([^,]+),([^,]+)$",
    r"^([^;/|]+)[;/|]([^;/|]+)$",
    r"^(.+?),\s(.+)$",
    r"^([NSEW].+?),?\s*([NSEW].+)$",
    r"^(.+?[NSEW]),?\s*(.+[NSEW])$",
    r"^(\S+)\s+(\S+)$",
    r"^(-?\d+,\d+),(-?\d+,\d+)$",
)
_POINT = r"(?i)^\s*(?:SRID=\d+;)?POINT\s*Z?M?\s*\(\s*([^\s()]+)\s+([^\s()]+)[^()]*\)\s*$"
_CORNERS = {"xmin", "ymin", "xmax", "ymax"}
SHAPE = (  # WKT, or the hexadecimal WKB that PostGIS exports.
    r"(?i)^\s*(?:(?:SRID=\d+;)?(?:(?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)"
    r"\s*Z?M?\s*(?:\(|EMPTY)|0[01][0-9A-F]{40,}$)"
)


def read_axes(first: pl.Series, second: pl.Series) -> Floats:
    """Give (rows, 2) from a latitude and a longitude, with NaN for a cell that is no angle.

    Where a row's compass letters say that the two stand the other way round, they are believed.

    >>> read_axes(pl.Series(["33°52'S", "4,5 E"]), pl.Series(["151.2", "50,75 N"])).round(2)
    array([[-33.87, 151.2 ],
           [ 50.75,   4.5 ]])
    """
    (one, one_letter), (other, other_letter) = _angles(first), _angles(second)
    degrees = np.stack([one, other], axis=1)
    crossed = (one_letter == "E") & (other_letter == "N")
    degrees[crossed] = degrees[crossed, ::-1]
    degrees[(one_letter == other_letter) & (one_letter != "")] = np.nan
    return degrees


def read_pairs(column: pl.Series, *, longitude_first: bool) -> Floats:
    """Give (rows, 2) from cells that each hold two angles."""
    text = _plain(as_text(column)).str.strip_chars("()[]{} ")
    degrees = np.full((len(text), 2), np.nan)
    rows = text.is_not_null().arg_true().to_numpy()
    for pattern in _PAIRS:
        parts = text.gather(rows).str.extract_groups(pattern).struct.unnest().get_columns()
        degrees[rows] = read_axes(*(parts[::-1] if longitude_first else parts))
        rows = rows[np.isnan(degrees[rows]).any(axis=1)]
    return degrees


def is_box(column: pl.Series) -> bool:
    """Whether the column holds the bounding boxes that GeoParquet keeps beside its shapes."""
    dtype = column.dtype
    return isinstance(dtype, pl.Struct) and {field.name for field in dtype.fields} >= _CORNERS


def read_boxes(column: pl.Series) -> Floats:
    """Give (rows, 2), y and then x, of the middle of each box."""
    sides = column.alias("").struct.unnest()
    corners = [read_axes(sides[f"y{end}"], sides[f"x{end}"]) for end in ("min", "max")]
    return np.asarray(np.mean(corners, axis=0))


def read_shapes(column: pl.Series) -> Floats:
    """Give (rows, 2), y and then x, of a point that lies on each shape."""
    degrees = np.full((len(column), 2), np.nan)
    column = column.alias("")
    rest = column.is_not_null()
    if not is_geometry(column) and column.dtype != pl.Binary:
        column = as_text(column)
        x, y = column.str.extract_groups(_POINT).struct.unnest().get_columns()
        degrees = read_axes(y, x)
        rest = x.is_null() & column.str.contains(SHAPE).fill_null(False)
    if rest.any():
        import shapely

        points = map(shapely.point_on_surface, shapes_in(column.filter(rest)))
        corners = np.concatenate([shapely.bounds(batch) for batch in points])
        degrees[rest.to_numpy()] = corners[:, [1, 0]]
    return degrees


def _plain(text: pl.Series) -> pl.Series:
    # A spreadsheet's apostrophe keeps a leading minus from being taken for a formula.
    plain = text.alias("").str.replace_many(_MARKS).str.normalize("NFKC")
    return plain.str.to_uppercase().str.strip_chars_start("' ")


def _angles(column: pl.Series) -> tuple[Floats, Strings]:
    """Each cell's degrees, and the axis that its letter names: "N", "E" or ""."""
    cells = (column if column.dtype.is_numeric() else as_text(column)).alias("")
    numbers = cells.cast(pl.Float64, strict=False)
    degrees, axis = numbers.to_numpy(writable=True), np.full(len(cells), "")
    typed = numbers.is_null() & cells.is_not_null()
    if typed.any():
        text = _plain(cells.filter(typed)).str.strip_chars().str.replace(_LEDGER_MINUS, "-$1$2")
        parts = text.str.extract_groups(_ANGLE)
        whole, minutes, seconds = (
            pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(absent)
            for name, absent in (("degrees", np.nan), ("minutes", 0), ("seconds", 0))
        )
        letter = pl.coalesce("before", "after", pl.lit(""))
        negative = letter.is_in(["S", "W"]) | pl.col("sign").eq_missing("-")
        size = pl.when((minutes < 60) & (seconds <= 60)).then(whole + minutes / 60 + seconds / 3600)
        read = parts.struct.unnest().select(
            degrees=pl.when(negative).then(-size).otherwise(size),
            axis=letter.replace({"S": "N", "W": "E"}),
        )
        degrees[typed.to_numpy()], axis[typed.to_numpy()] = (part.to_numpy() for part in read)
    return degrees, axis

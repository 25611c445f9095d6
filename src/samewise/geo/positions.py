"""Find the columns that say where a row is, and read them as degrees."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Any

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Floats
from samewise.core.errors import InputError
from samewise.core.text.folding import fold, header_phrase
from samewise.geo.axes import check_inhabited, check_range, how_to_ignore, in_range, not_degrees
from samewise.geo.coordinates import SHAPE, is_box, read_axes, read_boxes, read_pairs, read_shapes
from samewise.tables import as_text, as_wkb, is_geometry, points_as_wkb, projection_of

_SAMPLE = 1_000
_AROUND = "(?:geo|gps|dec|deg|dd|wgs|[xy])?"
_AXES = (
    rf"\b{_AROUND}(?:lat|lati|latt?itud(?:e|ine|en)?|breitengrad|breedtegraad|breddegrad|lintang"
    rf"|enlem|szerokosc geograficzna|shirota|위도){_AROUND}\b|纬度|緯度",
    rf"\b{_AROUND}(?:lon|lng|long|longi|long[it]{{1,2}}t?ud(?:e|ine|en)?|la?e?ngengrad|lengtegraad"
    rf"|l(?:ae|e)ngdegrad|bujur|boylam|dlugosc geograficzna|dolgota|경도){_AROUND}\b"
    "|经度|經度|経度",
)
# These also head sizes and plots, so their values must look like degrees.
_DOUBTFUL_AXES = (r"\b(?:y|ycoord|breite)\b", r"\b(?:x|xcoord|lange|laenge)\b")
_PLAIN = r"(?:geo|gps|point|pos|position|loc|location|[ck]oo?rd\w*|wgs|84|geogra\w+| )*"
_HOLDS_BOTH = r"lat.*l(on|ng)|l(on|ng).*lat|[ck]oo?rd|locat|posi|point|\bgeo|gps|坐标|座標"
_LONGITUDE_FIRST = r"l(on|ng).*lat|\bx ?y\b"
_TWO_NUMBERS = r"^[\s(\[]*[-+−NSEW]?\s*\d+[.,°º].*[\s,;/|NSEW].*\d"


def position_columns(table: pl.DataFrame, names: Sequence[str]) -> tuple[str, ...]:
    """Those of `names` that hold a position: latitude and longitude, one of points, or none.

    Of several, it is the one that places the most rows, and then the first. Others follow it if
    they are filled only where it is not, as when the table was stacked from several files.

    >>> shops = pl.DataFrame({"long text": ["Tea"], "Lng": ["2,35"], "Lat": ["48°51'N"]})
    >>> position_columns(shops, shops.columns)
    ('Lat', 'Lng')
    """
    sample = table.gather_every(table.height // _SAMPLE + 1)
    found = {columns: _read(sample, columns) for columns in position_choices(table, names)}
    taken: tuple[str, ...] = ()
    covered = np.zeros(table.height, bool)
    for columns in sorted(found, key=lambda columns: -in_range(found[columns]).sum()):
        filled = _filled(table, columns)
        if not (covered & filled).any():
            check_inhabited(found[columns], columns)
            taken, covered = taken + columns, covered | filled
    return taken


def position_choices(table: pl.DataFrame, names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Yield each pair of columns, and each single one, that holds a position."""
    for columns in _headed_pairs(names, _AXES):
        if _mostly(np.isfinite(_read(_sample(table, columns), columns)).all(axis=1)):
            yield columns
    for name in sorted(names, key=lambda name: not is_geometry(table[name])):
        if _worth_a_look(table[name]) and _holds_positions(_sample(table, [name]).to_series()):
            yield (name,)
    for columns in _headed_pairs(names, _DOUBTFUL_AXES):
        rest = re.sub(_DOUBTFUL_AXES[0], "", header_phrase(columns[0]))
        if re.fullmatch(_PLAIN, rest) and _like_degrees(_read(_sample(table, columns), columns)):
            yield columns


def read_positions(table: pl.DataFrame, columns: Sequence[str]) -> Floats:
    """Give float64 (rows, 2): latitude and longitude, both NaN where a row has no position.

    (0, 0) is no position, nor is an odd cell that is unreadable or out of range. Each place has
    one spelling: longitudes run from -180 up to 180, and are 0 at the poles. Columns that are
    swapped or projected raise `InputError`.

    >>> read_positions(pl.DataFrame({"at": ["POINT (350 5)", "POINT (0 0)"]}), ["at"])
    array([[  5., -10.],
           [ nan,  nan]])
    """
    parts = _parts(table, columns)
    degrees = np.full((table.height, 2), np.nan)
    for part in parts:
        degrees = np.where(np.isnan(degrees), _checked(table, part), degrees)
    degrees[degrees[:, 1] >= 180, 1] -= 360
    degrees[np.abs(degrees[:, 0]) == 90, 1] = 0
    return degrees


def geometry_of(table: pl.DataFrame, columns: Sequence[str]) -> pl.Series:
    """WKB for each row, to put it on a map: its own shape, or else a point at its position."""
    degrees = read_positions(table, columns)
    own = [table[name].alias("") for name in columns if _holds_shapes(table[name])]
    rest = np.logical_and.reduce([~np.isnan(degrees[:, 0]), *(c.is_null().to_numpy() for c in own)])
    points = points_as_wkb(np.where(rest[:, None], degrees[:, ::-1], np.nan))
    return pl.select(pl.coalesce(*map(as_wkb, own), points)).to_series()


def _parts(table: pl.DataFrame, columns: Sequence[str]) -> list[tuple[str, ...]]:
    """The positions that `columns` hold, each of one column or two."""
    several = list(position_choices(table, columns)) if len(columns) > 1 else []
    if len(several) > 1 and sorted(chain(*several)) == sorted(columns):
        return several
    if len(columns) > 2:
        raise InputError(
            f"A position is one column, or two: latitude and then longitude. Not {list(columns)}."
        )
    return [tuple(columns)] if columns else []


def _checked(table: pl.DataFrame, columns: Sequence[str]) -> Floats:
    if projection := projection_of(table[columns[0]]):
        raise not_degrees(columns, f"their coordinate system is {projection}")
    degrees = _read(table, columns)
    if not np.isfinite(degrees).all(axis=1).any() and len(cells := _sample(table, columns)):
        example = ", ".join(repr(as_text(column)[0]) for column in cells)
        raise InputError(
            f"No row has a position in {' and '.join(map(repr, columns))}, such as {example}. "
            f"Give degrees, as in 48.8584 or 48°51'30\"N, {how_to_ignore(columns)}"
        )
    check_range(degrees, columns)
    degrees[~in_range(degrees) | (degrees == 0).all(axis=1)] = np.nan
    return degrees


def _headed_pairs(names: Sequence[str], axes: tuple[str, str]) -> Iterator[tuple[str, str]]:
    """Pairs of headers that differ by their axis alone, such as pickup_lat and pickup_lon."""
    sides = [[name for name in names if re.search(axis, header_phrase(name))] for axis in axes]
    for pair in product(*sides):
        one, other = (
            re.sub(rf"{axis}|\b(?:[nexy]|north|east)\b", "", header_phrase(name)).split()
            for name, axis in zip(pair, axes, strict=True)
        )
        if one == other and pair[0] != pair[1]:
            yield pair[0], pair[1]


def _filled(table: pl.DataFrame, columns: Sequence[str]) -> Bools:
    # Polars takes a name such as * for a pattern, so the work is done under none.
    filled = [table[name].alias("").is_not_null().to_numpy() for name in columns]
    return np.asarray(np.all(filled, axis=0))


def _sample(table: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """Rows, from all over the table, in which these columns could hold a position."""
    rows = np.flatnonzero(_filled(table, columns))
    rows = rows[:: len(rows) // _SAMPLE + 1]
    cells = {name: table[name].alias("").gather(rows) for name in columns}
    blank = np.zeros(len(rows), bool)
    for column in cells.values():
        if column.dtype == pl.String:
            blank |= fold(column).is_null().to_numpy()
        elif column.dtype.is_float():
            blank |= column.is_nan().to_numpy()
    return pl.DataFrame(cells).filter(pl.Series(~blank))


def _mostly(holds: Any, share: float = 0.5) -> bool:
    return bool(len(holds) and holds.sum() >= share * len(holds))


def _like_degrees(degrees: Floats) -> bool:
    """In range, finer than sizes are measured, and not about (0, 0) as a plot's points are."""
    degrees = degrees[(degrees != 0).any(axis=1)]
    fine = (np.abs(degrees.round(3) - degrees) > 1e-5).any(axis=1)
    if not (_mostly(in_range(degrees), 0.95) and _mostly(fine, 0.7)):
        return False
    return not _mostly((np.abs(degrees) < [4, 8]).all(axis=1))


def _holds_shapes(column: pl.Series) -> bool:
    if is_geometry(column) or column.dtype == pl.Binary:
        return True
    return column.dtype == pl.String and bool(column.alias("").str.contains(SHAPE).any())


def _worth_a_look(column: pl.Series) -> bool:
    """A quick test that most columns fail."""
    if column.dtype != pl.String:
        return not column.dtype.is_numeric()
    cells = column.alias("").drop_nulls()
    few = cells.gather_every(len(cells) // _SAMPLE + 1)
    return bool(few.str.contains(f"{_TWO_NUMBERS}|{SHAPE}").any())


def _holds_positions(cells: pl.Series) -> bool:
    if is_geometry(cells) or is_box(cells):
        return len(cells) > 0
    header = header_phrase(cells.name)
    if cells.dtype == pl.Struct:
        return bool(_inner(cells)[1])
    if cells.dtype == pl.Binary:
        return "geom" in header and _mostly(np.isfinite(read_shapes(cells)[:, 0]))
    if not (cells.dtype == pl.String or cells.dtype.is_nested()):
        return False
    text = as_text(cells).alias("")
    if _mostly(text.str.contains(SHAPE)):
        return _mostly(np.isfinite(read_shapes(text)).all(axis=1))
    if not _mostly(text.str.contains(_TWO_NUMBERS)):
        return False
    degrees = _read(cells.to_frame(), [cells.name])
    if re.search(_HOLDS_BOTH, header):  # Even so, "3,14" is one number or a shelf.
        return _mostly((np.nan_to_num(degrees, posinf=0, neginf=0) % 1 != 0).all(axis=1))
    return _like_degrees(degrees)


def _inner(column: pl.Series) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """A struct's fields, and those of them that hold a position."""
    fields = column.alias("").struct.unnest()
    return fields, next(position_choices(fields, fields.columns), ())


def _read(table: pl.DataFrame, columns: Sequence[str]) -> Floats:
    if len(columns) == 2:
        return read_axes(table[columns[0]], table[columns[1]])
    column = table[columns[0]]
    if is_box(column):
        return read_boxes(column)
    if column.dtype == pl.Struct and (inner := _inner(column))[1]:
        return _read(*inner)
    if _holds_shapes(column):
        return read_shapes(column)
    header = header_phrase(column.name)
    listed = column.dtype.is_nested() and not re.search(
        _AXES[0] + "|latl", header
    )  # As in GeoJSON.
    return read_pairs(column, longitude_first=listed or bool(re.search(_LONGITUDE_FIRST, header)))

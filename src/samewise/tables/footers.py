"""How large a Parquet file says that it is. Polars does not tell before it has read it all."""

from collections.abc import Iterator
from typing import Any

_ROW_GROUPS, _COLUMNS, _METADATA = 4, 1, 3  # The field numbers of the format's Thrift structs.
_TYPE, _VALUES, _UNCOMPRESSED = 1, 5, 6
_BOOLEAN = 0
_MIN_VALUE_BYTES = 2  # A run of equal values takes almost none in the file.


def unpacked_bytes(data: bytes) -> int:
    """The size of the uncompressed pages. The caller owes a file whose footer Polars can read."""
    footer = iter(data[-8 - int.from_bytes(data[-8:-4], "little") : -8])
    groups = _struct(footer)[_ROW_GROUPS]
    chunks = [column[_METADATA] for group in groups for column in group[_COLUMNS]]
    return sum(
        max(c[_UNCOMPRESSED], 0 if c[_TYPE] == _BOOLEAN else c[_VALUES] * _MIN_VALUE_BYTES)
        for c in chunks
    )


def _struct(stream: Iterator[int]) -> dict[int, Any]:
    """Read Thrift's compact protocol, keeping only structs, lists and integers."""
    fields, number = {}, 0
    while head := next(stream):
        number = number + (head >> 4) if head >> 4 else _value(stream, 4)
        fields[number] = _value(stream, head & 15) if head & 15 > 2 else None
    return fields


def _value(stream: Iterator[int], kind: int) -> Any:
    if kind in (4, 5, 6):
        zigzag = _varint(stream)
        return zigzag >> 1 ^ -(zigzag & 1)
    if kind == 12:
        return _struct(stream)
    if kind == 9:
        head = next(stream)
        count = _varint(stream) if head >> 4 == 15 else head >> 4
        return [_value(stream, head & 15) for _ in range(count)]
    for _ in range(_varint(stream) if kind == 8 else 8 if kind == 7 else 1):
        next(stream)
    return None


def _varint(stream: Iterator[int]) -> int:
    number = shift = 0
    while (byte := next(stream)) & 128:
        number |= (byte & 127) << shift
        shift += 7
    return number | byte << shift

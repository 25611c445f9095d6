"""Check a delimited file's quotes, with a bit for each byte (Langdale and Lemire, 2019)."""

from typing import Any

_CACHED_BYTES = 2**18


def delimiters_between_cells(body: bytes, delimiter: str) -> int | None:
    """Count the delimiters outside quotes. None if a quote is unmatched or not at a cell's edge.

    >>> delimiters_between_cells(b'a,"b,""c"', ","), delimiters_between_cells(b'a,"b"c', ",")
    (1, None)
    """
    import numpy as np

    text, one = np.frombuffer(body, np.uint8), np.uint64(1)
    marks = _bits(text, delimiter)
    if b'"' not in body:
        return int(np.bitwise_count(marks).sum())
    quotes = _bits(text, '"')
    inside = quotes.copy()
    for shift in (1, 2, 4, 8, 16, 32):  # Each bit becomes the parity of the quotes up to it.
        inside ^= inside << np.uint64(shift)
    odd = np.bitwise_xor.accumulate(inside >> np.uint64(63))
    inside[1:] ^= -odd[:-1]
    bare = ~(inside | quotes | marks | _bits(text, "\r\n"))
    bare[-1] &= (one << np.uint64(len(text) % 64)) - one
    beside = bare << one | bare >> one
    beside[1:] |= bare[:-1] >> np.uint64(63)
    beside[:-1] |= bare[1:] << np.uint64(63)
    if odd[-1] or (beside & quotes).any():
        return None
    return int(np.bitwise_count(marks & ~inside).sum())


def _bits(text: Any, characters: str) -> Any:
    """Where `text` holds one of `characters`, 64 bytes to a word, with at least one bit spare."""
    import numpy as np

    packed = np.zeros((len(text) // 64 + 1) * 8, np.uint8)
    for start in range(0, len(text), _CACHED_BYTES):
        for code in characters.encode():
            found = np.packbits(text[start : start + _CACHED_BYTES] == code, bitorder="little")
            packed[start // 8 : start // 8 + len(found)] |= found
    return packed.view("<u8")

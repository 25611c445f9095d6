"""Bytes to text. A file that is not UTF-8 is put to chardet, and refused if that is unsure."""

import codecs
import io
import re

from samewise.runtime.errors import InputError

_WESTERN = "cp1252"
# What spreadsheets save in. Each rarer encoding would be one more way to guess wrong.
_ENCODINGS = (
    *(f"cp{page}" for page in (*range(1250, 1258), 850, 866, 874, 932, 949)),
    *("mac-roman", "koi8-r", "euc-jp", "gb18030", "big5"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32"),
)
# How near the second reading may come to the first, which is likelier beforehand if Western.
_NEAREST_RIVAL, _NEAREST_RIVAL_OF_WESTERN = 0.6, 0.9
_LEAST_DISTINCT_BYTES = 7  # A few accented letters fit too many alphabets.
_SAMPLE_LINES, _SAMPLE_BYTES = 2_000, 100_000
_CURE = 'or save it as UTF-8 (in Excel, "CSV UTF-8").'


def as_utf8(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """Return `data` in UTF-8, with no byte-order mark. A guess is added to `notes`."""
    if encoding is None:
        first_line = data[:1000].partition(b"\n")[0]
        wide = b"\0" in first_line or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if not wide and _is_utf8(data):
            return data.removeprefix(codecs.BOM_UTF8)
        encoding = _wide_encoding(data) if wide else _legacy_encoding(data, notes)
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode()
    except LookupError:
        raise InputError(f"there is no encoding {encoding!r}. Give one such as cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"line {line:,} is not {encoding} text. Name its ::encoding= after the path, {_CURE}"
        ) from None


def _is_utf8(data: bytes) -> bool:
    if data.isascii():
        return True
    try:
        pieces = (data[at : at + 2**16] for at in range(0, len(data), 2**16))
        for _ in codecs.iterdecode(pieces, "utf-8"):  # Small pieces stay in the cache.
            pass
    except UnicodeDecodeError:
        return False
    return True


def _guesses(sample: bytes) -> list[tuple[str, float]]:
    import chardet

    found = chardet.detect_all(
        sample, ignore_threshold=True, prefer_superset=True, include_encodings=_ENCODINGS
    )
    return [(codecs.lookup(g["encoding"]).name, g["confidence"]) for g in found if g["encoding"]]


def _wide_encoding(data: bytes) -> str:
    for encoding, _ in _guesses(data[:_SAMPLE_BYTES])[:1]:
        if encoding.startswith("utf"):
            return encoding
    raise InputError(
        "it does not look like text. Correct its ending, or add ::encoding=utf-16-le to its path."
    )


def _legacy_encoding(data: bytes, notes: list[str]) -> str:
    # chardet is shown only the cells that encodings differ on: the rest would drown them.
    lines = [line for line in io.BytesIO(data) if not line.isascii()]
    some = b"".join(line[:_SAMPLE_BYTES] for line in lines[:: len(lines) // _SAMPLE_LINES + 1])
    cells = [c for c in dict.fromkeys(re.split(rb"[\x00-\x1f,;]+", some)) if not c.isascii()]
    if sum(map(_is_utf8, cells)) > len(cells) / 5 or data.startswith(codecs.BOM_UTF8):
        return "utf-8"  # With a flaw, which another encoding would hide by garbling the rest.
    readings: dict[tuple[str, ...], tuple[str, float]] = {}
    for encoding, confidence in _guesses(b" ".join(cells)[:_SAMPLE_BYTES] + b" "):
        read = tuple(cell.decode(encoding, "replace") for cell in cells)
        if not any("\ufffd" in cell for cell in read):
            readings.setdefault(read, (encoding, confidence))
    if not readings:
        raise InputError(f"it is not UTF-8 text. Name its ::encoding= after the path, {_CURE}")
    (best, (encoding, confidence)), *rivals = readings.items()
    western = tuple(cell.decode(_WESTERN, "replace") for cell in cells)
    nearest = _NEAREST_RIVAL_OF_WESTERN if best == western else _NEAREST_RIVAL
    doubts = [(read, name) for read, (name, near) in rivals if near >= nearest * confidence]
    if best == western:
        encoding = _WESTERN
    elif len({byte for cell in cells for byte in cell if byte > 127}) < _LEAST_DISTINCT_BYTES:
        doubts.insert(0, (western, _WESTERN))
    for rival, other in doubts[:1]:
        one, another = next(p for p in zip(best, rival, strict=True) if p[0] != p[1])
        raise InputError(
            f"it is not UTF-8, and a cell may be {_excerpt(one)} ({encoding}) or "
            f"{_excerpt(another)} ({other}). Add ::encoding= and the right one to the path, {_CURE}"
        )
    notes.append(f"read as {encoding}, as in {_excerpt(best[0])}")
    return encoding


def _excerpt(cell: str) -> str:
    start = max(0, next((at for at, letter in enumerate(cell) if not letter.isascii()), 0) - 20)
    return repr(cell[start : start + 40])

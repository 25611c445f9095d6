"""Bytes to text: Unicode or Windows-1252 as chardet finds, and any other encoding by its name."""

import codecs
import re

from samewise.core.errors import InputError

_WESTERN = "cp1252"
_LIKELY = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", _WESTERN),
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "gb18030", "big5"),
)
_SAMPLE_BYTES = 100_000
_CURE = 'or save it as UTF-8 (in Excel, "CSV UTF-8").'


def as_utf8(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """Return `data` in UTF-8, with no byte-order mark. A guess is added to `notes`."""
    if encoding is None and _is_utf8(data):
        return data.removeprefix(codecs.BOM_UTF8)
    encoding = encoding or _guess(data, notes)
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
    try:
        return b"\0" not in data[:1000] and (data.isascii() or bool(data.decode()))
    except UnicodeDecodeError:
        return False


def _guess(data: bytes, notes: list[str]) -> str:
    """Other code pages are too often taken for each other to be read on a guess."""
    import chardet

    sample = data[:_SAMPLE_BYTES]
    if b"\0" not in sample:  # Only these lines tell one code page from another.
        lines = [line for line in data.splitlines() if not line.isascii()]
        if sum(map(_is_utf8, lines)) > len(lines) / 5:
            return "utf-8"  # With a flaw, which a code page would hide by garbling the rest.
        sample = b"\n".join(lines)[:_SAMPLE_BYTES]
    found = chardet.detect(sample, include_encodings=_LIKELY, no_match_encoding=None)["encoding"]
    if found is None:
        raise InputError(
            f"it does not look like text. Name its ::encoding= after the path, {_CURE}"
        )
    encoding = codecs.lookup(found).name
    if encoding.startswith("utf"):
        return encoding
    read = sample.decode(encoding, "replace")
    words = dict.fromkeys(word for word in re.split(r"[\s,;]", read) if not word.isascii())
    shown = ", ".join(repr(word[:40]) for word in list(words)[:3])
    if read != sample.decode(_WESTERN, "replace"):
        raise InputError(
            f"it is not UTF-8, and may be {encoding}, as in {shown}. "
            f"If so, add ::encoding={encoding} to its path; else name the right one, {_CURE}"
        )
    notes.append(f"read as {_WESTERN}, as in {shown}")
    return _WESTERN

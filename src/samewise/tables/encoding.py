"""Bytes to text. A file that is not UTF-8 is put to chardet, and refused if that is unsure."""

import codecs
import io
import re
from collections.abc import Iterable

from samewise.runtime.errors import InputError

_WESTERN = "cp1252"
# What spreadsheets save in, weighted by how likely each is beforehand. Turkish differs from Western
# in six letters only, so it weighs the same: otherwise it would always lose.
_WEIGHTS = {
    **dict.fromkeys((_WESTERN, "cp1254"), 1.3),
    **dict.fromkeys(("cp1250", "cp1251", "cp1253", "cp1255", "cp1256"), 1.0),
    **dict.fromkeys(("cp932", "cp949", "gb18030", "big5hkscs"), 1.0),
    **dict.fromkeys(("cp1257", "cp850", "cp866", "cp874", "koi8-r", "mac-roman"), 0.5),
    "euc_jis_2004": 0.5,
}
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
_NEAREST_RIVAL, _NEAREST_RIVAL_OF_WESTERN = 0.5, 0.9  # As a share of the best reading's score.
_LEAST_DISTINCT_BYTES = 9  # A few accented letters fit too many alphabets.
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


def _guesses(sample: bytes, among: Iterable[str]) -> list[tuple[str, float]]:
    import chardet

    found = chardet.detect_all(
        sample, ignore_threshold=True, prefer_superset=True, include_encodings=among
    )
    return [(codecs.lookup(g["encoding"]).name, g["confidence"]) for g in found if g["encoding"]]


def _wide_encoding(data: bytes) -> str:
    for encoding, _ in _guesses(data[:_SAMPLE_BYTES], [*_WIDE, _WESTERN])[:1]:
        if encoding in _WIDE:
            return encoding
    raise InputError(
        "it does not look like text. Correct its ending, or add ::encoding=utf-16-le to its path."
    )


def _legacy_encoding(data: bytes, notes: list[str]) -> str:
    # chardet is shown only the words that encodings differ on: the rest would drown them.
    lines = [line for line in io.BytesIO(data) if not line.isascii()]
    some = b"".join(lines[:: len(lines) // _SAMPLE_LINES + 1])
    words = [w for w in dict.fromkeys(re.split(rb"[\x00-/:;]+", some)) if not w.isascii()]
    if sum(map(_is_utf8, words)) > len(words) / 5 or data.startswith(codecs.BOM_UTF8):
        return "utf-8"  # With a flaw, which another encoding would hide by garbling the rest.
    sample = b" %b " % b" ".join(words)
    western = sample.decode(_WESTERN, "replace")
    readings: dict[str, tuple[float, str]] = {}
    for name, confidence in _guesses(sample, [*_WEIGHTS]):
        if "\ufffd" not in (text := sample.decode(name, "replace")):
            name = _WESTERN if text == western else name
            readings.setdefault(text, (confidence * _WEIGHTS.get(name, 1), name))
    if not readings:
        raise InputError(f"it is not UTF-8 text. Name its ::encoding= after the path, {_CURE}")
    best, *rivals = sorted(readings, key=readings.__getitem__, reverse=True)
    score, encoding = readings[best]
    nearest = _NEAREST_RIVAL_OF_WESTERN if best == western else _NEAREST_RIVAL
    doubts = [readings[text][1] for text in rivals if readings[text][0] >= nearest * score]
    if best != western and len(set(sample) - set(range(128))) < _LEAST_DISTINCT_BYTES:
        doubts.insert(0, _WESTERN)
    for other in doubts[:1]:
        both = ([word.decode(name, "replace") for name in (encoding, other)] for word in words)
        one, another = next(pair for pair in both if pair[0] != pair[1])
        raise InputError(
            f"it is not UTF-8, and a word may be {one[:40]!r} ({encoding}) or {another[:40]!r} "
            f"({other}). Add ::encoding= and the right one to the path, {_CURE}"
        )
    shown = (repr(word.decode(encoding)[:40]) for word in words[:3])
    notes.append(f"read as {encoding}, as in {', '.join(shown)}")
    return encoding

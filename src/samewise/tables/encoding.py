"""Text files are UTF-8."""

from samewise.runtime.errors import InputError

_CURE = 'Save it as UTF-8 (in Excel, "CSV UTF-8").'


def decode(data: bytes) -> str:
    """Return `data` as text, without any byte-order mark."""
    if b"\0" in data[:4]:  # UTF-16 with no mark can be valid UTF-8.
        raise InputError(f"it is UTF-16 or binary, not UTF-8 text. {_CURE}")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line:,} is not UTF-8 text. {_CURE}") from error

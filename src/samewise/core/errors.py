"""The one error that a user's mistake raises."""


class InputError(ValueError):
    """Bad input or usage. The message is one line that names the cause and the cure."""


def cause_of(error: Exception) -> Exception:
    """The error of our own that made pydantic refuse something, or else `error` itself."""
    flaws = error.errors() if hasattr(error, "errors") else [{}]
    return flaws[0].get("ctx", {}).get("error", error)  # type: ignore[no-any-return]

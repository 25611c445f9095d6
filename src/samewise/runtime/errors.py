"""The one error that a user's mistake raises."""


class InputError(ValueError):
    """Bad input or usage. The message is one line that names the cause and the cure."""

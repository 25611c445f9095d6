"""The settings of a job: what the user chose and what was guessed, as a TOML file."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, cast

from samewise.core.errors import InputError, cause_of
from samewise.core.locations import Database, File, locate
from samewise.core.things import PLURALS
from samewise.records import Field
from samewise.resolve.methods.presets import PRESETS
from samewise.resolve.settings import Settings, Side
from samewise.tables import replacing

VERSION = 2
_DUPLICATE_FREE: dict[Side, tuple[bool, bool]] = {
    "both": (True, True),
    "left": (True, False),
    "right": (False, True),
    "neither": (False, False),
}

_FILES = ("categories", "city_structure", "synonyms")


class Config(Settings, eq=True, repr=True):
    """Whatever is `None`, and the kind of any column not in `fields`, is guessed."""

    keys: tuple[tuple[str, str], ...] | None = None  # Pairs of fields, each named by a column.
    fields: tuple[Field, ...] = ()

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, file in self.files.items():
            if isinstance(file, Database):  # As a string, it would show its password.
                object.__setattr__(self, name, file)
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise InputError(f"The threshold must be above 0 and at most 1, not {self.threshold}.")
        if self.min_precision is not None and not 0 < self.min_precision <= 1:
            raise InputError(
                f"The least precision must be above 0 and at most 1, not {self.min_precision}."
            )
        if self.min_precision and self.threshold:
            raise InputError("A least precision chooses the threshold. Give one or the other.")
        if self.method not in (None, *PRESETS):
            raise InputError(f"method must be one of {', '.join(PRESETS)}, not {self.method!r}.")
        if self.thing not in (None, *PLURALS):
            raise InputError(f"thing must be one of {', '.join(PLURALS)}, not {self.thing!r}.")
        if self.duplicate_free not in (None, *_DUPLICATE_FREE):
            raise InputError(
                f"duplicate_free must be one of {', '.join(_DUPLICATE_FREE)}, "
                f"not {self.duplicate_free!r}."
            )

    @property
    def free_of_duplicates(self) -> tuple[bool, bool] | None:
        """Whether the left and the right table are, if that is stated."""
        return _DUPLICATE_FREE[self.duplicate_free] if self.duplicate_free else None

    @property
    def files(self) -> dict[str, File | Database]:
        """The settings that name an input file."""
        return {name: locate(file) for name in _FILES if (file := getattr(self, name)) is not None}

    def save(self, path: str | PathLike[str]) -> None:
        """Write the settings that are not at their defaults, with a line for each field."""
        lines = [f"version = {VERSION}"]
        for setting in fields(self):
            value = getattr(self, setting.name)
            if value == setting.default:
                continue
            if setting.name in _FILES:
                if isinstance(value, Database):
                    lines.append(f"# {setting.name} came from a database: give it as an option.")
                    continue
                value = str(locate(value).under(Path.cwd()))
            if setting.name in ("keys", "fields"):
                lines += [f"{setting.name} = [", *(f"    {_toml(item)}," for item in value), "]"]
            else:
                lines.append(f"{setting.name} = {_toml(value)}")
        with replacing(path) as temporary:
            temporary.write_text("\n".join([*lines, ""]), encoding="utf-8")

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> "Config":
        """Take the settings that a file could hold."""
        try:
            return config_from(settings)
        except ValueError as error:
            raise InputError(f"In the config: {_flaw(cause_of(error))}") from None

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Config":
        """A relative file name starts from the folder of the config."""
        path = locate(path)
        try:
            saved = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
            if not isinstance(version := saved.pop("version", VERSION), int) or version > VERSION:
                raise InputError(f"its version is {version!r}, not {VERSION}. Upgrade samewise.")
            config = config_from(saved)
            files = {
                n: _from_folder(n, file, Path(path).parent) for n, file in config.files.items()
            }
            return replace(config, **cast(dict[str, Any], files))
        except OSError as error:
            raise InputError(f"Cannot read the config {path}: {error.strerror}.") from None
        except (UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"The config {path} is not TOML in UTF-8: {error}.") from None
        except ValueError as error:
            raise InputError(f"In the config {path}: {_flaw(cause_of(error))}") from None


def config_from(saved: Mapping[str, Any]) -> Config:
    """Raise pydantic's `ValueError` for what no config could hold."""
    from pydantic import TypeAdapter

    saved = dict(saved)
    if isinstance(saved.get("people", 0), bool | None):  # All that version 1 knew of the thing.
        saved.setdefault("thing", {True: "person", False: "other"}.get(saved.pop("people")))
    text = json.dumps(saved, default=lambda v: v.to_dict() if isinstance(v, Field) else str(v))
    return TypeAdapter(Config).validate_json(text, strict=True)


def _flaw(error: Any) -> str:
    if isinstance(error, InputError):
        return str(error)
    flaw = error.errors()[0]
    name, place = flaw["loc"][0], ".".join(map(str, flaw["loc"]))
    if name not in (settings := [setting.name for setting in fields(Config)]):
        return f"{name!r} is not a setting. The settings are {', '.join(settings)}."
    if flaw["type"] == "missing":
        return f"{place} is missing from {flaw['input']!r}."
    return f"{name if name in _FILES else place!r} cannot be {flaw['input']!r}. {flaw['msg']}."


def _from_folder(setting: str, found: File | Database, folder: Path) -> str:
    if isinstance(found, Database):
        raise InputError(
            f"{setting} names a database, and a config may neither run a query nor reach a server. "
            f"Give it as the option {setting} instead."
        )
    return str(found.under(folder))


def _toml(value: object) -> str:
    """A value on one line, where the library would give each item a line of its own."""
    import tomli_w

    if isinstance(value, Field):
        own = replace(value, synonyms=()).to_dict()  # The config names their file.
        return "{" + ", ".join(f"{k} = {_toml(v)}" for k, v in own.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return tomli_w.dumps({"value": value}).removeprefix("value = ").rstrip("\n")

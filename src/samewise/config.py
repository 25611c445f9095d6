"""The settings of a job: what the user chose and what was guessed, as a TOML file."""

import tomllib
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from samewise.fields.description import field_from_dict, field_to_dict
from samewise.fields.field import Field
from samewise.matching.presets import PRESETS, Method
from samewise.runtime.errors import InputError
from samewise.runtime.locations import Database, File, locate
from samewise.tables import replacing

VERSION = 1
Side = Literal["both", "left", "right", "neither"]

_DUPLICATE_FREE: dict[Side, tuple[bool, bool]] = {
    "both": (True, True),
    "left": (True, False),
    "right": (False, True),
    "neither": (False, False),
}

_FILES = ("categories", "city_structure")
_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "version": ((int,), "a whole number"),
    "id": ((str,), "a column name"),
    "right_id": ((str,), "a column name"),
    "entity": ((str,), "a column name"),
    "threshold": ((float, int), "a number"),
    "min_precision": ((float, int), "a number"),
    "method": ((str,), "text"),
    "candidates": ((list,), "a list of sources"),
    "categories": ((str,), "a file name"),
    "city_structure": ((str,), "a file name"),
    "yellow_pages": ((str,), "text"),
    "people": ((bool,), "true or false"),
    "duplicate_free": ((str,), "text"),
    "across_sources": ((bool,), "true or false"),
    "must_agree": ((list,), "a list of column names"),
    "must_differ": ((list,), "a list of column names"),
    "merge": ((list,), "a list of rules"),
    "keys": ((list,), "a list of pairs of column names"),
    "fields": ((list,), "a list of fields"),
}


@dataclass(frozen=True, kw_only=True)
class Config:
    """Whatever is `None`, and the kind of any column not in `fields`, is guessed."""

    id: str | None = None
    right_id: str | None = None
    entity: str | None = None  # The column of known entity ids.
    threshold: float | None = None
    min_precision: float | None = None
    method: Method | None = None
    candidates: tuple[str, ...] = ()
    categories: str | PathLike[str] | None = None
    city_structure: str | PathLike[str] | None = None
    yellow_pages: str | None = None  # COLUMN=VALUE, an input file, or a link's left or right.
    people: bool | None = None
    duplicate_free: Side | None = None  # The tables of a link that hold no duplicates.
    across_sources: bool = False
    must_agree: tuple[str, ...] = ()
    must_differ: tuple[str, ...] = ()
    merge: tuple[str, ...] = ()  # The rules that choose a merged record's values.
    keys: tuple[tuple[str, ...], ...] | None = None  # Pairs of fields, each named by a column.
    fields: tuple[Field, ...] = ()

    def __post_init__(self) -> None:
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
    def load(cls, path: str | PathLike[str]) -> "Config":
        """A relative file name starts from the folder of the config."""
        path = locate(path)
        try:
            settings = _settings(tomllib.loads(Path(path).read_text(encoding="utf-8-sig")))
            for name in settings.keys() & _FILES:
                settings[name] = _from_folder(name, settings[name], Path(path).parent)
            return cls(**settings)
        except OSError as error:
            raise InputError(f"Cannot read the config {path}: {error.strerror}.") from None
        except (UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"The config {path} is not TOML in UTF-8: {error}.") from None
        except InputError as error:
            raise InputError(f"In the config {path}: {error}") from None


def _from_folder(setting: str, file: str, folder: Path) -> str:
    if isinstance(found := locate(file), Database):
        raise InputError(
            f"{setting} names a database, and a config may neither run a query nor reach a server. "
            f"Give it as the option {setting} instead."
        )
    return str(found.under(folder))


def _toml(value: object) -> str:
    """A value on one line, where the library would give each item a line of its own."""
    import tomli_w

    if isinstance(value, Field):
        return "{" + ", ".join(f"{k} = {_toml(v)}" for k, v in field_to_dict(value).items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return tomli_w.dumps({"value": value}).removeprefix("value = ").rstrip("\n")


def _settings(saved: dict[str, Any]) -> dict[str, Any]:
    if isinstance(version := saved.get("version"), int) and version > VERSION:
        raise InputError(f"its version is {version}, newer than {VERSION}. Upgrade samewise.")
    for name, value in saved.items():
        if name not in _TYPES:
            raise InputError(f"{name!r} is not a setting. The settings are {', '.join(_TYPES)}.")
        if type(value) not in _TYPES[name][0]:
            raise InputError(f"{name} must be {_TYPES[name][1]}, not {value!r}.")
    settings = {name: value for name, value in saved.items() if name != "version"}
    for name in {"must_agree", "must_differ", "candidates", "merge"} & saved.keys():
        settings[name] = _names(name, saved[name])
    if "keys" in saved:
        settings["keys"] = tuple(_names("keys", key, 2) for key in saved["keys"])
    settings["fields"] = tuple(map(field_from_dict, saved.get("fields", [])))
    return settings


def _names(setting: str, value: object, count: int | None = None) -> tuple[str, ...]:
    names = isinstance(value, list) and all(isinstance(name, str) for name in value)
    if not (isinstance(value, list) and names and count in (None, len(value))):
        raise InputError(f"{setting} must be {_TYPES[setting][1]}, and {value!r} does not fit.")
    return tuple(value)

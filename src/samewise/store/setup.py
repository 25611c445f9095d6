"""What a store learned when it was last fitted, and the store as one transaction sees it."""

import json
from dataclasses import dataclass, fields
from functools import cached_property
from io import BytesIO
from typing import Any, Self

import polars as pl

from samewise.candidates import Key
from samewise.config import Config
from samewise.fields.conventions import Conventions, conventions_from
from samewise.fields.description import field_from_dict, field_to_dict
from samewise.fields.field import Field, Kind
from samewise.matching.model import Model, model_from_dict
from samewise.store.file import Connection, StoreError
from samewise.store.scoring import Scoring

_KEPT = (
    "id",
    "entity",
    "threshold",
    "min_precision",
    "people",
    "must_agree",
    "must_differ",
    "keys",
)


@dataclass(frozen=True, kw_only=True)
class Setup:
    types: pl.DataFrame  # The table's columns, with no rows.
    config: Config  # What the user chose, with the id and the fields filled in.
    model: Model
    given_model: bool  # If not, the store's own counts stand for the model's frequencies.
    conventions: Conventions
    keys: tuple[Key, ...]
    grams: tuple[bool, ...]  # Whether each field is also searched by four letters.
    slack: float  # As `Surroundings.table_slack`.
    fitted_records: int

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.model.fields

    @cached_property
    def scoring(self) -> Scoring:
        return Scoring(self.model.scorer)

    @cached_property
    def columns(self) -> list[str]:
        return self.types.columns

    @property
    def id(self) -> str:
        assert self.config.id is not None
        return self.config.id

    @cached_property
    def position(self) -> Field | None:
        return next((field for field in self.fields if field.kind is Kind.POSITION), None)

    @cached_property
    def compared(self) -> list[str]:
        return [name for field in self.fields for name in field.columns]

    @property
    def ruled(self) -> tuple[str, ...]:
        return (*self.config.must_agree, *self.config.must_differ)

    def save(self, db: Connection) -> None:
        settings = {field.name: getattr(self, field.name) for field in fields(self)} | {
            "types": None,
            "config": {name: getattr(self.config, name) for name in _KEPT},
            "fields": [field_to_dict(field) for field in self.config.fields],
            "model": self.model.to_dict(),
        }
        types = self.types.write_ipc(None).getvalue()
        db.execute("DELETE FROM setup")
        db.execute(
            "INSERT INTO setup VALUES (?, ?)", (json.dumps(settings, ensure_ascii=False), types)
        )
        db.execute("UPDATE state SET revision = revision + 1")

    @classmethod
    def load(cls, db: Connection) -> Self:
        settings, types = db.execute("SELECT settings, types FROM setup").fetchone()
        try:
            saved = json.loads(settings)
            given = tuple(map(field_from_dict, saved["fields"]))
            return cls(
                types=pl.read_ipc(BytesIO(types)),
                config=Config(**{n: _tuples(saved["config"][n]) for n in _KEPT}, fields=given),
                model=model_from_dict(saved["model"]),
                given_model=bool(saved["given_model"]),
                conventions=conventions_from(saved["conventions"]),
                keys=_tuples(saved["keys"]),
                grams=_tuples(saved["grams"]),
                slack=float(saved["slack"]),
                fitted_records=int(saved["fitted_records"]),
            )
        except (ValueError, LookupError, TypeError, pl.exceptions.PolarsError) as error:
            raise StoreError("The store's model is damaged. Restore it from a backup.") from error


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


@dataclass(frozen=True)
class View:
    """A transaction, with the setup that holds in it."""

    db: Connection
    setup: Setup

    def count_records(self) -> int:
        return int(self.db.execute("SELECT records FROM state").fetchone()[0])

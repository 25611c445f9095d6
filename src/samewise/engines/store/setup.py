"""What a store learned when it was last fitted, and the store as one transaction sees it."""

import json
from dataclasses import dataclass, fields
from functools import cached_property
from io import BytesIO
from typing import Self

import polars as pl

from samewise.core.errors import cause_of
from samewise.engines.store.file import VERSION, Connection, StoreError
from samewise.kinds import UnknownKind
from samewise.records import Field, position_of
from samewise.records.conventions import Conventions, conventions_from
from samewise.resolve.blocking.sorted_keys import Key
from samewise.resolve.config import Config, config_from
from samewise.resolve.learn.scorer import Scorer
from samewise.resolve.model import Model, model_from_json

_KEPT = (
    "id",
    "entity",
    "threshold",
    "min_precision",
    "thing",
    "must_agree",
    "must_differ",
    "keys",
)
_SAVED_AS = {"uncertainty_m": "slack"}


@dataclass(frozen=True, kw_only=True)
class Setup:
    types: pl.DataFrame  # The table's columns, with no rows.
    config: Config  # What the user chose, with the id and the fields filled in.
    model: Model
    given_model: bool  # If not, the store's own counts stand for the model's frequencies.
    conventions: Conventions
    keys: tuple[Key, ...]
    grams: tuple[bool, ...]  # Whether each field is also searched by four letters.
    uncertainty_m: float  # As `SpatialNeighbours.table_uncertainty_m`.
    fitted_records: int
    truly_alone: float  # As in `RowClusters`.

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.model.fields

    @cached_property
    def columns(self) -> list[str]:
        return self.types.columns

    @property
    def id(self) -> str:
        assert self.config.id is not None
        return self.config.id

    @cached_property
    def position(self) -> Field | None:
        return position_of(self.fields)

    @cached_property
    def compared(self) -> list[str]:
        return [name for field in self.fields for name in field.columns]

    @cached_property
    def for_few_columns(self) -> dict[frozenset[int], Scorer]:
        """The models that have been learned for lookups, by the fields that those lacked."""
        return {}

    @property
    def constrained(self) -> tuple[str, ...]:
        return (*self.config.must_agree, *self.config.must_differ)

    def save(self, db: Connection) -> None:
        settings = {_SAVED_AS.get(f.name, f.name): getattr(self, f.name) for f in fields(self)} | {
            "types": None,
            "config": {name: getattr(self.config, name) for name in _KEPT},
            "fields": [field.to_dict() for field in self.config.fields],
            "model": self.model.to_dict(),
        }
        types = self.types.write_ipc(None).getvalue()
        db.execute(f"PRAGMA user_version = {VERSION}")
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
            given = saved["config"] | {"fields": saved["fields"]}
            return cls(
                types=pl.read_ipc(BytesIO(types)),
                config=config_from(given),
                model=model_from_json(json.dumps(saved["model"])),
                given_model=bool(saved["given_model"]),
                conventions=conventions_from(saved["conventions"]),
                keys=tuple(map(tuple, saved["keys"])),
                grams=tuple(saved["grams"]),
                uncertainty_m=float(saved["slack"]),
                fitted_records=int(saved["fitted_records"]),
                truly_alone=float(saved.get("truly_alone", 1)),  # Format 1 had none.
            )
        except (ValueError, LookupError, TypeError, pl.exceptions.PolarsError) as error:
            if isinstance(cause := cause_of(error), UnknownKind):
                raise StoreError(f"In the store: {cause}") from None
            raise StoreError("The store's model is damaged. Restore it from a backup.") from error


@dataclass(frozen=True)
class View:
    """A transaction, with the setup that holds in it."""

    db: Connection
    setup: Setup

    def count_records(self) -> int:
        return int(self.db.execute("SELECT records FROM state").fetchone()[0])

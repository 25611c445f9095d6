"""All that the stages are told of one dedupe or link."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from samewise.core.arrays import Ints, Pairs, offsets_of
from samewise.core.errors import InputError
from samewise.core.things import Thing
from samewise.records import Field, Listings, Records
from samewise.resolve.blocking.sorted_keys import Key
from samewise.resolve.blocking.sources import Search
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.cluster.constraints import Constraints
from samewise.resolve.config import Config
from samewise.resolve.job.searches import source_named
from samewise.resolve.labels.conflicts import check_clusters, check_links, check_pairs
from samewise.resolve.labels.files import labels_frame
from samewise.resolve.labels.names import Names
from samewise.resolve.methods.presets import PRESETS, Method, Preset
from samewise.resolve.model import Model
from samewise.tables import as_text, require_columns


@dataclass(frozen=True, kw_only=True)
class Job:
    tables: tuple[pl.DataFrame, ...]  # One, or the two of a link.
    ids: tuple[pl.Series, ...]  # Of each input.
    id_names: tuple[str | None, ...]
    config: Config  # With a field for every column.
    constraints: Constraints  # By row.
    model: Model | None
    names: Names
    answers: Answers
    listings: Listings
    codes_of: Callable[[str], Ints]  # Numbers the rows' cells in a named column.

    def __post_init__(self) -> None:
        check_pairs(self.answers, self.names)
        if self.model and self.config.method not in (None, self.model.method):
            raise InputError(
                f"The model's method is {self.model.method}, not {self.config.method}. "
                "Leave the method out, or learn a new model."
            )
        if self.model and self.model.matches < 1:
            raise InputError(
                "The model was learned from a table in which nothing matched, so it would match "
                "nothing here. Leave the model out, or learn one from a table with duplicates."
            )
        by_name = any(n.startswith("nearby") for n in (*self.searches, self.preset.candidates))
        if by_name and not any(field.type.names for field in self.fields):
            raise InputError(
                "The method zheng and the source nearby compare names, and no column was taken as "
                'one. Name it in a config: fields = [{columns = ["a"], kind = "name"}].'
            )

    @property
    def method(self) -> Method:
        return self.model.method if self.model else self.config.method or "default"

    @property
    def thing(self) -> Thing:
        assert self.config.thing, "it is settled with the fields"
        return self.config.thing

    @property
    def people(self) -> bool:
        return self.thing == "person"

    @property
    def preset(self) -> Preset:
        return PRESETS[self.method]

    @cached_property
    def searches(self) -> dict[str, Search]:
        """The sources of candidates, by name."""
        names = self.config.candidates or (self.preset.candidates,)
        return {name: source_named(name, self.codes_of, self.listings) for name in names}

    @property
    def link(self) -> bool:
        return len(self.tables) == 2

    @property
    def fields(self) -> list[Field]:
        """The fields that are compared."""
        return [field for field in self.config.fields if field.type.compared]

    def check_answers(self, answers: Answers) -> None:
        """Refuse the answers that the result could not obey."""
        check_pairs(answers, self.names)
        if self.link:
            free = self.config.free_of_duplicates or (False, False)
            check_links(answers.links(self.side_of_row()), self.constraints, free, self.names)
        elif answers:
            check_clusters(answers, self.constraints, self.names)

    def id_ranks(self) -> Ints:
        """Each row's place among the ids, which breaks ties between identical rows."""
        return pl.concat([as_text(ids).alias("id") for ids in self.ids]).rank("ordinal").to_numpy()

    def side_of_row(self) -> Ints:
        return np.repeat(np.arange(len(self.tables)), [table.height for table in self.tables])

    def rows_of(self, records: Records, pairs: Pairs) -> Pairs:
        """Two rows for each pair of records: of identical rows, those with the first ids."""
        rows, starts = np.lexsort((self.id_ranks(), records.of_row)), offsets_of(records.copies)
        second = (pairs.left == pairs.right) & (records.copies[pairs.left] > 1)
        return Pairs(starts[pairs.left], starts[pairs.right] + second).through(rows)

    def labels_frame(self, rows: Pairs, match: Sequence[str | None] | None = None) -> pl.DataFrame:
        """Pairs of rows as a labels file holds them, each `match` yes, no, unsure or blank."""
        return labels_frame(self.names, rows, match)

    def pair_ids(self, rows: Pairs) -> pl.DataFrame:
        left, right = self.names
        return pl.DataFrame({"left_id": left.of(rows.left), "right_id": right.of(rows.right)})

    def keys(self) -> list[Key] | None:
        """The config's keys as field numbers, less those of columns that are ignored."""
        if self.config.keys is None:
            return None
        number = {name: at for at, field in enumerate(self.fields) for name in field.columns}
        require_columns(self.tables[0], (name for key in self.config.keys for name in key))
        return [(number[a], number[b]) for a, b in self.config.keys if {a, b} <= number.keys()]

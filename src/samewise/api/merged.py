"""A result's merged records, which are made only if they are written or asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from samewise.api.maps import Shapes
from samewise.core.arrays import Array
from samewise.core.locations import FilePath, Source
from samewise.core.progress import advancing
from samewise.core.threads import thread_limit
from samewise.resolve.merge import Merged, Merger
from samewise.tables import to_kind_of, write_table


@dataclass(frozen=True)
class MergedRecords:
    merger: Merger
    entity: Array
    like: Source  # The caller's table, for its kind of frame.
    threads: int | None

    @cached_property
    def _merged(self) -> Merged:
        with thread_limit(self.threads), advancing("Merging"):
            return self.merger.merge(self.entity)

    def table(self) -> Any:
        return to_kind_of(self._merged.table, self.like)

    def write(self, path: FilePath | None, shapes: Shapes) -> None:
        if path is not None:
            write_table(self._merged.table, path, shapes.for_records(self._merged))

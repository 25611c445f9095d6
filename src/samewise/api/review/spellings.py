"""Approve a column's variants one by one, into the mapping that `harden` applies."""

from collections.abc import Sequence

import polars as pl

from samewise.api.hardening import harden
from samewise.api.review.texts import Shown
from samewise.core.errors import InputError
from samewise.core.locations import FilePath
from samewise.resolve.explain.marking import marked
from samewise.resolve.labels.ledger import Ledger
from samewise.tables import require_columns
from samewise.variants.mapping import replacements

_COLUMNS = ("field", "value", "usual")
_PER_PAGE = 50

# A value, and its usual spelling before and after: itself if it is kept, None if undecided.
Decision = tuple[str, str | None, str | None]


class Spellings:
    """A variant that is turned down maps to itself, so that it is not offered again."""

    def __init__(self, tables: Sequence[pl.DataFrame], mapping: FilePath) -> None:
        self._tables = tables
        self._ledger = Ledger(mapping, pl.DataFrame(schema=dict.fromkeys(_COLUMNS, pl.String)))
        self._found: dict[tuple[int, str], pl.DataFrame] = {}
        self.path = self._ledger.path
        replacements(self._ledger.read(), "")

    def variants(self, side: int, field: str, start: int = 0) -> Shown:
        """A page of the variants that `harden` finds, each with the `decided` spelling, if any."""
        table = self._table(side, field)
        if (side, field) not in self._found:
            self._found[side, field] = harden(table, field).mapping
        found, decided = self._found[side, field], _decided(self._ledger.read(), field)
        page = found.slice(start, _PER_PAGE).drop("similarity")
        return {
            "variants": [_shown(row, decided.get(row["value"])) for row in page.to_dicts()],
            "total": found.height,
            "page": _PER_PAGE,
            "undecided": sum(value not in decided for value in found["value"]),
        }

    def decide(self, side: int, field: str, decisions: Sequence[Decision]) -> None:
        """Record each decision, unless what it takes for the earlier one is no longer so."""
        self._table(side, field)
        with self._ledger.locked():
            mapping = self._ledger.read()
            decided = _decided(mapping, field)
            if stale := [v for v, was, now in decisions if decided.get(v) not in (was, now)]:
                raise InputError(
                    f"{stale[0]!r} has been decided elsewhere since, so nothing was changed."
                )
            rows = mapping.to_dicts()
            for value, _, usual in decisions:
                own = [
                    row
                    for row in rows
                    if row["value"] == value and row.get("field") in (None, field)
                ]
                for row in own:
                    row["usual"] = usual
                    if usual is None and not any(row[name] for name in row.keys() - _COLUMNS):
                        rows.remove(row)
                if not own and usual is not None:
                    rows.append({"field": field, "value": value, "usual": usual})
            mapping = pl.DataFrame(rows, dict.fromkeys([*mapping.columns, "field"], pl.String))
            replacements(mapping, field)
            self._ledger.write(mapping)

    def hardened(self, side: int, field: str) -> pl.DataFrame:
        """The table with the decisions on `field`, and on its other columns, applied."""
        table, mapping = self._table(side, field), self._ledger.read()
        named = set(mapping["field"]) if "field" in mapping.columns else {None}
        fields = [
            name for name in table.columns if name in named or (name == field and None in named)
        ]
        return harden(table, fields, mapping=mapping).table if fields else table

    def _table(self, side: int, field: str) -> pl.DataFrame:
        if not 0 <= side < len(self._tables):
            raise InputError("There is no such table. Reload the page.")
        require_columns(self._tables[side], [field])
        return self._tables[side]


def _shown(variant: Shown, decided: str | None) -> Shown:
    if decided not in (None, variant["value"], variant["usual"]):  # The user's own spelling.
        variant |= {"usual": decided, "usual_count": None}
    return variant | {"decided": decided, "sides": marked(variant["value"], variant["usual"])}


def _decided(mapping: pl.DataFrame, field: str) -> dict[str, str]:
    replacements(mapping, field)
    return {
        row["value"]: row["usual"] if (row["usual"] or "").strip() else row["value"]
        for row in mapping.iter_rows(named=True)
        if row.get("field") in (None, field)
    }

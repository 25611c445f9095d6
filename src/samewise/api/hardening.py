"""The verb that replaces each variant in a column by its usual spelling: `harden`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from samewise.api.maps import Shapes
from samewise.api.options.items import Harden
from samewise.core.errors import InputError
from samewise.core.options import takes
from samewise.core.progress import advancing
from samewise.core.threads import thread_limit
from samewise.core.wording import count_of
from samewise.pages.report.notebook import ROWS, Summarised, notebook_html
from samewise.pages.report.page import check_report
from samewise.records.baskets import from_fields, number_items
from samewise.records.cells import Cells, split_cells
from samewise.resolve.summary import Summary
from samewise.tables import (
    as_table,
    as_text,
    check_output,
    plain_headers,
    read_table,
    require_columns,
    to_kind_of,
    with_columns_like,
    write_table,
)
from samewise.variants.finding import find_variants
from samewise.variants.mapping import as_held, mapping_of, replacements
from samewise.variants.options import VariantOptions
from samewise.variants.rewriting import rewritten
from samewise.variants.settings import VariantSettings, variant_settings

_MAX_WITNESSES = 12  # Other columns that are read for the company that values keep.
_SURE = ("forced", "formatting", "wording", "synonym", "mapping")


@dataclass(frozen=True, kw_only=True, repr=False)
class Hardened(Summarised):
    """Both tables are in the caller's kind of frame; Polars for a path."""

    table: Any
    mapping: Any  # field, value, usual, count, usual_count, why, similarity, probability.
    summary: Summary

    def _repr_html_(self) -> str:
        rows = read_table(self.mapping[:ROWS])
        return notebook_html(self.summary, rows, "The first rows of .mapping.")


@takes(Harden)
def harden(call: Harden) -> Hardened:
    """Replace each variant in the column `field`, or in several, by its usual spelling.

    A cell holds one value, a list, or text that `separator` divides. Rows, other columns, and a
    cell's order and spacing stay as they are. With `mapping`, a table of `value` and `usual`,
    exactly those replacements are made and none is looked for. With `reference`, each value
    becomes its match in that list, if it has one. A Series or a list of strings needs no `field`.

    >>> cities = pl.DataFrame({"city": ["Chicago"] * 5 + ["Chicgo", "CHICAGO", "Chico"]})
    >>> harden(cities, "city").mapping.select("value", "usual", "why").rows()
    [('Chicgo', 'Chicago', 'typo'), ('CHICAGO', 'Chicago', 'formatting')]
    """
    table, output, mapping, separator = (
        as_table(call.table),
        call.output,
        call.mapping,
        call.separator,
    )
    fields, similarity = list[str](dict.fromkeys(call.field)), call.given(VariantOptions)
    if call.reference is not None and (mapping is not None or similarity):
        raise InputError(
            "With a reference, values are only looked up. Leave the other options out."
        )
    if mapping is not None and similarity:
        raise InputError(
            "A mapping is applied as it stands, so the options that find variants would do "
            "nothing. Leave them out, or edit the mapping."
        )
    settings = variant_settings(**similarity)
    inputs = [table, mapping, call.reference, *settings.files]
    check_output(output, inputs, placed=True)
    check_output(call.save_mapping, [*inputs, output])
    check_report(call.report, [*inputs, output, call.save_mapping])
    with thread_limit(call.threads):
        with advancing("Reading"):
            frame = read_table(table)
            if not fields and frame.width != 1:
                raise InputError("There is no field to harden. Name the column whose values vary.")
            fields = fields or [*frame.columns]
            require_columns(frame, fields)
            shapes = Shapes.of([frame], (), [output])
            separator = "\t" if separator == r"\t" else separator
            cells = {name: split_cells(frame[name], separator, numbers=False) for name in fields}
        if call.reference is not None:
            from samewise.api.snapping import snapped

            found = snapped(cells, read_table(as_table(call.reference)))
            measures: Sequence[str] = ["the reference"] * len(fields)
        elif mapping is None:
            found, measures = _find(frame, cells, separator, settings)
        else:
            found = _given(plain_headers(read_table(mapping)), cells)
            measures = ["the mapping"] * len(fields)
        changed = pl.DataFrame({
            name: rewritten(frame[name], cells[name], changes)
            for name in fields
            if (changes := replacements(found, name))
        })  # fmt: skip

    with advancing("Writing"):
        if output is not None:
            write_table(frame.with_columns(changed), output, shapes.for_rows(frame))
        if call.save_mapping is not None:
            write_table(found, call.save_mapping)
    summary = _summarise(frame, changed, cells, found, measures)
    if call.report is not None:
        from samewise.pages.report.mapping import mapping_page

        mapping_page(summary, found).write(call.report, [table])
    return Hardened(
        table=with_columns_like(table, frame, changed),
        mapping=to_kind_of(found, table),
        summary=summary,
    )


def _find(
    frame: pl.DataFrame,
    cells: Mapping[str, Cells],
    separator: str | None,
    settings: VariantSettings,
) -> tuple[pl.DataFrame, Sequence[str]]:
    """The mapping, and each field's measure."""
    items, texts = {}, []
    for name, own in cells.items():
        typed = own if own.listed or own.separator else split_cells(frame[name], separator)
        items[name] = own.rows, typed.items
        if typed.items.dtype == pl.String:
            texts.append(own.items.unique().sort())
        else:  # Numbers are compared as numbers, and written as they were.
            texts.append(
                own.items.gather(np.unique(number_items(typed.items)[1], return_index=True)[1])
            )
    for name in _witnesses(frame.drop(pl.selectors.by_name(cells))):
        own = split_cells(frame[name], "", numbers=False)
        items[name] = own.rows, own.items
    baskets = from_fields(items, pl.int_range(frame.height, eager=True))
    variants = find_variants(baskets, settings, only=cells)
    return mapping_of(baskets, variants, pl.concat(texts)), variants.measures[: len(cells)]


def _witnesses(others: pl.DataFrame) -> list[str]:
    """The columns whose values recur, and so can show that two values go with the same things."""
    flat = [column for column in others if not column.dtype.is_nested()]
    kinds = {column.name: as_text(column).n_unique() for column in flat}
    recurring = [name for name, count in kinds.items() if 1 < count <= others.height / 2]
    return sorted(recurring, key=lambda name: (-kinds[name], name))[:_MAX_WITNESSES]


def _given(mapping: pl.DataFrame, cells: Mapping[str, Cells]) -> pl.DataFrame:
    """The user's mapping, with this table's counts."""
    parts = []
    for name, own in cells.items():
        changes = as_held(replacements(mapping, name), own.items)
        part = pl.DataFrame(
            {"field": [name] * len(changes), "value": list(changes), "usual": [*changes.values()]},
            dict.fromkeys(("field", "value", "usual"), pl.String),
        )
        held = pl.DataFrame({"row": own.rows, "item": own.items}).unique()["item"].value_counts()
        count, usual_count = (
            part[side].replace_strict(*held, default=0, return_dtype=pl.Int64)
            for side in ("value", "usual")
        )
        parts.append(part.with_columns(count=count, usual_count=usual_count))
    named = set(as_text(mapping["field"])) if "field" in mapping.columns else set()
    if named and named.isdisjoint({None, *cells}):
        raise InputError(
            f"The mapping is for {', '.join(map(repr, sorted(named)))}, not {name!r}. "
            "Correct its column field, or remove that column."
        )
    unknown = pl.lit(None, pl.Float64)
    return pl.concat(parts).with_columns(
        why=pl.lit("mapping"), similarity=unknown, probability=unknown
    )


def _summarise(
    frame: pl.DataFrame,
    changed: pl.DataFrame,
    cells: Mapping[str, Cells],
    mapping: pl.DataFrame,
    measures: Sequence[str],
) -> Summary:
    used, doubts = mapping.filter(pl.col("count") > 0), []
    details: dict[str, str] = {}
    for (name, own), measure in zip(cells.items(), measures, strict=True):
        whys = used.filter(field=name)["why"].value_counts().sort("why").rows()
        split = f", split at {own.separator!r}" if own.separator else ""
        kinds = "".join(f"; {why} {count:,}" for why, count in whys if why != "mapping")
        details[f"Field {len(details) + 1}" if len(cells) > 1 else "Field"] = (
            f"{name!r}{split}: {own.items.n_unique():,} values, by {measure}{kinds}"
        )
    if len(unused := mapping.filter(count=0)):
        doubts.append(
            f"The mapping has {count_of(len(unused), 'value')} not in the table, such as "
            f"{unused['value'][0]!r}."
        )
    if len(guessed := used.filter(~pl.col("why").is_in(_SURE))):
        doubts.append(
            f"{count_of(len(guessed), 'variant differs', 'variants differ')} in spelling, such as "
            f"{guessed['value'][0]!r} for {guessed['usual'][0]!r}. "
            "To review them, save the mapping, edit it and give it back."
        )
    touched = sum(int(c.alias("").ne_missing(frame[c.name].alias("")).sum()) for c in changed)
    headline = f"{count_of(len(used), 'variant')} replaced, in {count_of(touched, 'cell')}."
    if used.is_empty():
        headline = "No variants found: the table is unchanged."
    return Summary(headline, details=details, doubts=tuple(doubts))

"""All that is worked out once about where the records are."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from samewise.fields.axes import check_same_way_round
from samewise.fields.few_texts import texts_of
from samewise.fields.field import Field, Kind
from samewise.fields.globe import points_of
from samewise.fields.positions import read_positions
from samewise.fields.sites import Sites
from samewise.fields.slack import slack_of, table_slack
from samewise.fields.surroundings import Surroundings, survey
from samewise.fields.texts import Texts
from samewise.runtime.kernels import Array


def degrees_of(tables: Sequence[pl.DataFrame], field: Field) -> Array:
    """The latitude and longitude of each row of one table, or of a link's two."""
    sides = [read_positions(table, field.side(side)) for side, table in enumerate(tables)]
    check_same_way_round(sides, ["the left table", "the right table"][: len(sides)])
    return np.concatenate(sides)


def intern_positions(degrees: Array) -> tuple[Texts, Array]:
    """An empty text for each distinct position, to the centimetre; and each row's number, or -1."""
    known = np.flatnonzero(~np.isnan(degrees[:, 0]))
    north, east = np.rint((degrees[known] + [90, 180]) * 1e7).astype(np.int64).T
    codes = np.full(len(degrees), -1, np.int32)
    distinct, codes[known] = np.unique(north << 32 | east, return_inverse=True)
    return texts_of([""] * len(distinct)), codes


def locate(
    fields: Sequence[Field],
    codes: Array,
    side: Array,
    degrees: Array,
    sites: Sites | None,
    remembered_slack: float | None,
) -> Surroundings:
    """`codes`, `side` and `degrees` are by record. A model may remember its table's slack."""
    point, name, house, phone = site_codes(fields, codes, sites)
    usual = remembered_slack
    if usual is None:
        usual = table_slack(points_of(degrees), name, [house, phone], side)
    slack = slack_of(degrees, point, name, house)
    return survey(degrees, slack, usual, np.bincount(point + 1)[point + 1])


def site_codes(fields: Sequence[Field], codes: Array, sites: Sites | None) -> tuple[Array, ...]:
    """A number for each record's point, name, house and phone, or -1."""
    first = {field.kind: codes[:, at] for at, field in reversed(list(enumerate(fields)))}
    blank = np.full(len(codes), -1)
    name = first.get(Kind.NAME, np.arange(len(codes)))
    house = np.nan_to_num(sites.house, nan=-1).clip(-1, 2**30).astype(int) if sites else blank
    return first[Kind.POSITION], name, house, first.get(Kind.PHONE, blank)


def neighbourly_fields(fields: Sequence[Field], sites: Sites) -> list[int]:
    """The fields in which a neighbour may hold a word of a place's name, with the name first."""
    return [sites.name_field, *(at for at, f in enumerate(fields) if f.kind is Kind.ADDRESS)]

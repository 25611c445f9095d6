"""The options of the verbs that harden and mine."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Annotated

from samewise.api.options.shared import OnEngine, Reported, Threaded, Written, argument
from samewise.core.locations import BasketSource, FilePath, Source
from samewise.core.options import Option
from samewise.mining.options import OfItemsets, OfRules
from samewise.resolve.settings import Ids
from samewise.variants.options import VariantOptions


class _Cells(Written, VariantOptions, Threaded):
    separator: Annotated[
        str | None, Option("What divides a cell's values; '' for nothing. Default: guessed.")
    ] = None


class Harden(_Cells, Reported, kw_only=False):
    """Write the table with each variant in a column replaced by its usual spelling."""

    table: Annotated[Source, argument("The table.")]
    field: Annotated[Sequence[str], Option("A column whose values vary.", "COLUMN")]
    _: KW_ONLY
    mapping: Annotated[Source | None, Option("Make just these replacements.", "FILE")] = None
    save_mapping: Annotated[
        FilePath | None,
        Option("Write each variant beside its usual spelling.", "FILE", "variants.md#the-mapping"),
    ] = None


class Mine(_Cells, Ids, kw_only=False):
    baskets: Annotated[BasketSource, argument("A table, or a .txt or .dat file of baskets.")]
    _: KW_ONLY
    field: Annotated[
        Sequence[str], Option("A column of items. Default: all but the id.", "COLUMN")
    ] = ()
    basket: Annotated[str | None, Option("Rows that share it are one basket.", "COLUMN")] = None
    exact: Annotated[bool, Option("Count only equal items together.")] = False
    weighted: Annotated[bool, Option("Count a variant by its degree of similarity.")] = False


class MineRules(Mine, OfRules, Reported, OnEngine):
    """Write the association rules that hold once variant spellings count together."""


class MineItemsets(Mine, OfItemsets):
    """Write the sets of items that are often together."""


class Predict(Mine, OfRules, kw_only=False):
    """Write the items that the rules of FILE expect in each record and do not find."""

    records: Annotated[
        BasketSource | None, argument("The records to complete. Default: the baskets.", "RECORDS")
    ] = None
    _: KW_ONLY
    per_record: Annotated[int, Option("The most items to predict for a record.")] = 5

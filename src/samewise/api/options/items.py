"""The options of the verbs that harden and mine."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

from samewise.api.options.shared import OnEngine, Reported, Threaded, Written
from samewise.core.locations import BasketSource, FilePath, Listed, Source
from samewise.core.options import flag, option, repeated, required
from samewise.mining.options import OfItemsets, OfListedRules, OfRules
from samewise.resolve.settings import Ids
from samewise.variants.options import VariantOptions


class _Cells(Written, VariantOptions, Threaded):
    separator: str | None = option(
        "What divides a cell's values; '' for nothing. Default: guessed."
    )


class Harden(_Cells, Reported, kw_only=False):
    """Write the table with each variant in a column replaced by its usual spelling."""

    table: Listed = required("The table.", "FILE", argument=True)
    field: Sequence[str] = repeated("A column whose values vary. Default: the only one.", "COLUMN")
    _: KW_ONLY
    reference: Listed | None = option("A master list, whose spellings are the usual ones.", "FILE")
    mapping: Source | None = option("Make just these replacements.", "FILE")
    save_mapping: FilePath | None = option("Write each variant beside its usual spelling.", "FILE")


class Mine(_Cells, Ids, kw_only=False):
    baskets: BasketSource = required(
        "A table, or a .txt or .dat file of baskets.", "FILE", argument=True
    )
    _: KW_ONLY
    field: Sequence[str] = repeated("A column of items. Default: all but the id.", "COLUMN")
    basket: str | None = option("Rows that share it are one basket.", "COLUMN")
    exact: bool = flag("Count only equal items together.")
    weighted: bool = flag("Count a variant by its degree of similarity.")


class MineRules(Mine, OfListedRules, Reported, OnEngine):
    """Write the association rules that hold once variant spellings count together."""


class MineItemsets(Mine, OfItemsets):
    """Write the sets of items that are often together."""


class Predict(Mine, OfRules, kw_only=False):
    """Write the items that the rules of FILE expect in each record and do not find."""

    records: BasketSource | None = option(
        "The records to complete. Default: the baskets.", "RECORDS", argument=True
    )
    _: KW_ONLY
    per_record: int = option("The most items to predict for a record.", default=5)

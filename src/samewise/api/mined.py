"""What `rules`, `itemsets` and `predict` return."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Context
from functools import cached_property
from importlib import import_module
from typing import Any, ClassVar

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints
from samewise.core.errors import InputError
from samewise.core.locations import BasketSource, FilePath
from samewise.core.progress import advancing
from samewise.core.threads import thread_limit
from samewise.core.wording import count_of, shown_header
from samewise.mining.baskets.reading import read_baskets
from samewise.mining.counting import supporting_records
from samewise.mining.display import Display
from samewise.mining.measures import MEASURES, USUAL, Counts
from samewise.mining.miner import Found, Miner
from samewise.mining.prediction import Triggers, predict
from samewise.mining.similar import Similar
from samewise.mining.soft import SoftBaskets
from samewise.mining.splits import ANTECEDENT, CONSEQUENT, WHOLE
from samewise.pages.report.notebook import ROWS, Summarised, notebook_html
from samewise.pages.report.page import check_report
from samewise.resolve.summary import Summary
from samewise.tables import holds_lists, to_kind_of, write_table

Writer = Callable[[Ints], pl.Series]  # Makes a column of itemsets.
_MLXTEND = (*USUAL, "zhangs_metric", "jaccard", "certainty", "kulczynski")
_FIELDS_LISTED = 12


@dataclass(frozen=True, kw_only=True, repr=False)
class _Result(Summarised):
    source: Any  # The caller's input, for its kind of frame.
    display: Display
    threads: int | None

    @cached_property
    def frame(self) -> pl.DataFrame:
        """As Polars. A set of items is a list of `{field, value, variants}`."""
        with thread_limit(self.threads):
            return self._rows(self.display.nested)

    @cached_property
    def table(self) -> Any:
        """`frame`, in the caller's kind of table."""
        return to_kind_of(self.frame, self.source)

    @cached_property
    def text(self) -> pl.DataFrame:
        """`frame`, with each set of items as readable text."""
        with thread_limit(self.threads):
            return self._rows(self.display.text)

    def write(self, path: FilePath) -> None:
        """Parquet and JSON Lines get `frame`, and the flat formats `text`."""
        with advancing("Writing"):
            write_table(self.frame if holds_lists(path) else self.text, path)

    def _rows(self, write: Writer) -> pl.DataFrame:
        raise NotImplementedError

    def _head(self) -> "_Result":
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return notebook_html(self.summary, self._head().text)


@dataclass(frozen=True, kw_only=True, repr=False)
class _Mined(_Result):
    soft: SoftBaskets
    miner: Miner
    found: Found
    noun: ClassVar[str]

    def __len__(self) -> int:
        return len(self.found)

    def records(self, row: int) -> list[Any]:
        """The ids of the records that support that row of the table, counted from 0."""
        if not -len(self) <= row < len(self):
            raise InputError(f"There is no row {row}: the table has {count_of(len(self), 'row')}.")
        members = self.found.lattice.itemsets(self.found.rows[[row], WHOLE]).entries
        baskets = self.soft.baskets
        return baskets.ids.filter(
            supporting_records(baskets.rows, self.soft.similar, members)
        ).to_list()

    @cached_property
    def workable_support(self) -> float | None:
        """When nothing was found, a `min_support` that finds something, if one is known."""
        if len(self):
            return None
        with thread_limit(self.threads):
            count = self.miner.workable_support(self.found)
        if count is None:
            return None
        return float(Context(3, ROUND_FLOOR).create_decimal(str(count / self.found.records)))

    @cached_property
    def summary(self) -> Summary:
        baskets, variants, least = self.soft.baskets, self.soft.variants, self.found.least
        ways = variants.measures if variants else ["exact"] * len(baskets.fields)
        fields = [
            f"{shown_header(name)} ({count_of(len(values), 'value')}, {way})"
            for name, values, way in zip(baskets.fields, baskets.values, ways, strict=True)
        ]
        details = {
            "Fields": ", ".join(fields[:_FIELDS_LISTED] + ["..."] * (len(fields) > _FIELDS_LISTED))
        }
        if baskets.notes:
            details["Reading"] = " ".join(baskets.notes)
        if variants:
            details["Variants"] = count_of(len(variants.left), "pair") + " of similar values"
        details["Support"] = (
            f"at least {least / len(baskets):.3g} ({count_of(int(np.ceil(least)), 'record')})"
        )
        doubts = []
        if self.workable_support:
            doubts.append(f"A minimum support of {self.workable_support:g} would find some.")
        elif not len(self):
            doubts.append(
                "No lower support that was tried finds any. Loosen the other conditions, or check "
                "the fields, the separator and, if a basket spans rows, the basket column."
            )
        headline = f"{count_of(len(self), self.noun)} in {count_of(len(baskets), 'record')}."
        return Summary(headline, details=details, doubts=tuple(doubts))

    def _head(self) -> _Result:
        return replace(self, found=self.found[:ROWS])

    def _counted(self, measures: dict[str, Floats]) -> pl.DataFrame:
        """The count, `measures`, and for soft mining the exact count and support beside them."""
        found, baskets = self.found, self.soft.baskets
        counts = found.supports if self.soft.weighted else found.supports.astype(np.int64)
        columns = {"count": counts, "support": measures["support"]}
        if self.soft.variants:
            wholes, places = np.unique(found.rows[:, WHOLE], return_inverse=True)
            same = Similar.exact(baskets.item_count)
            exact = self.miner.supports(same, found.lattice.itemsets(wholes))[places]
            columns |= {
                "exact_count": exact.astype(np.int64),
                "exact_support": exact / len(baskets),
            }
        return pl.DataFrame(columns | measures)

    def _frozen(self, itemsets: Ints) -> list[frozenset[str]]:
        names = self.display.names(itemsets, self.display.qualified(self.display.values))
        return list(map(frozenset, names.to_list()))


class Itemsets(_Mined):
    """Frequent itemsets, a row each."""

    noun = "itemset"

    def to_mlxtend(self) -> Any:
        """A pandas frame as mlxtend's `apriori` gives it, and its `association_rules` takes."""
        support = self.found.supports / self.found.records
        return _pandas_frame(
            {"support": support, "itemsets": self._frozen(self.found.rows[:, WHOLE])}
        )

    def _rows(self, write: Writer) -> pl.DataFrame:
        measures = self._counted({"support": self.found.supports / self.found.records})
        return pl.DataFrame({"itemset": write(self.found.rows[:, WHOLE])}).hstack(measures)


class Rules(_Mined):
    """Association rules, a row each."""

    noun = "rule"

    def to_mlxtend(self) -> Any:
        """A pandas frame with the columns of mlxtend's `association_rules`."""
        counts, rows = self.found.counts, self.found.rows
        sides = {
            "antecedents": self._frozen(rows[:, ANTECEDENT]),
            "consequents": self._frozen(rows[:, CONSEQUENT]),
        }
        measures = {
            name.replace("_support", " support"): MEASURES[name](counts) for name in _MLXTEND
        }
        return _pandas_frame(sides | measures)

    def predict(
        self,
        records: BasketSource | None = None,
        *,
        per_record: int = 5,
        basket: str | None = None,
        id: str | None = None,
    ) -> "Predictions":
        """The items that each of `records`, by default the mined ones, lacks and should have.

        Each comes with its most confident rule. Spellings that the rules never saw count too.
        """
        check_per_record(per_record)
        lattice, baskets, similar = self.found.lattice, self.soft.baskets, self.soft.similar
        single = self.found[np.flatnonzero(self.found.rows[:, CONSEQUENT] < len(lattice.items))]
        sizes = lattice.sizes[single.rows[:, WHOLE]]
        ranked = single[np.lexsort((sizes, -single.supports, -single.counts.confidence))]
        with thread_limit(self.threads):
            if records is not None:
                new = read_baskets(records, basket=basket, id=id, like=baskets)
                baskets, similar, numbers = self.soft.extended(new)
                lattice = lattice._replace(items=numbers[lattice.items])
            triggers = Triggers.of(lattice, ranked.rows, baskets.item_count)
            rows, rules = predict(baskets.rows, similar, triggers, per_record)
        return Predictions(
            source=self.source if records is None else records,
            display=self.display,
            threads=self.threads,
            rules=self,
            ids=baskets.ids.gather(rows),
            reasons=ranked[rules],
            record_count=len(baskets),
        )

    def write_report(self, path: FilePath) -> None:
        """Write the web page that `report=` would."""
        from samewise.pages.report.rules import rules_page

        check_report(path, [self.source])

        def measures(some: Found) -> pl.DataFrame:
            return replace(self, found=some)._rows(pl.Series).drop("antecedent", "consequent")

        with thread_limit(self.threads), advancing("Reporting"):
            rules_page(self.summary, self.found, self.display, measures).write(path, [self.source])

    def _rows(self, write: Writer) -> pl.DataFrame:
        query, rows, counts = self.miner.query, self.found.rows, self.found.counts
        tested = ["p_value"] * (query.significance is not None)
        names = dict.fromkeys([*USUAL, *query.columns, query.sort_by or "lift", *tested])
        measures = {name: MEASURES[name](counts) for name in names}
        if "p_value" in names:
            measures["p_adjusted"] = self.found.p_adjusted(query.max_consequent)
        sides = {"antecedent": write(rows[:, ANTECEDENT]), "consequent": write(rows[:, CONSEQUENT])}
        return pl.DataFrame(sides).hstack(self._counted(measures))


@dataclass(frozen=True, kw_only=True, repr=False)
class Predictions(_Result):
    """A row for each item that is expected in a record, the surest first, with its rule."""

    rules: Rules
    ids: pl.Series
    reasons: Found
    record_count: int

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def summary(self) -> Summary:
        mined = self.rules.summary
        headline = (
            f"{count_of(len(self), 'item')} predicted for {self.ids.n_unique():,} of "
            f"{count_of(self.record_count, 'record')}."
        )
        details = {"Rules": mined.headline.removesuffix(".")} | mined.details
        return Summary(headline, details=details, doubts=mined.doubts)

    def _head(self) -> _Result:
        return replace(self, ids=self.ids[:ROWS], reasons=self.reasons[:ROWS])

    def _rows(self, write: Writer) -> pl.DataFrame:
        counts: Counts = self.reasons.counts
        ranks = self.reasons.rows[:, CONSEQUENT]
        return pl.DataFrame(
            {
                "id": self.ids,
                "field": self.display.fields.gather(ranks),
                "value": self.display.values.gather(ranks),
                **{name: MEASURES[name](counts) for name in ("confidence", "support", "lift")},
                "antecedent": write(self.reasons.rows[:, ANTECEDENT]),
            }
        )


def _pandas_frame(columns: dict[str, Any]) -> Any:
    return import_module("pandas").DataFrame(columns)  # Whoever uses mlxtend has it.


def check_per_record(per_record: int) -> None:
    if not isinstance(per_record, int) or per_record < 1:
        raise InputError(f"per_record is a whole number from 1, not {per_record!r}.")

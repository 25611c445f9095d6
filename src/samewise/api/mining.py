"""The verbs that mine: `rules`, `itemsets` and `predict`."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict, TypeVar, Unpack

from samewise.api.engines import Engine, on_spark
from samewise.api.mined import Itemsets, Predictions, Rules, check_per_record
from samewise.api.options import listed
from samewise.baskets import Baskets, BasketSource, read_baskets
from samewise.matching.model import Model
from samewise.mining.display import Display
from samewise.mining.miner import Found, Miner
from samewise.mining.query import Query
from samewise.mining.soft import SoftBaskets
from samewise.report.page import check_report
from samewise.runtime.errors import InputError
from samewise.runtime.locations import FilePath
from samewise.runtime.progress import advancing
from samewise.runtime.threads import thread_limit
from samewise.tables import check_output
from samewise.tables.text import cell_text
from samewise.variants import (
    MeasureOption,
    PairsOption,
    SynonymsOption,
    VariantMethod,
    VariantSettings,
    variant_settings,
)

_OneOrMore = str | Sequence[str] | None
Mined = TypeVar("Mined", Rules, Itemsets)


class VariantOptions(TypedDict, total=False):
    method: VariantMethod | None
    measure: MeasureOption
    synonyms: SynonymsOption
    same: PairsOption
    apart: PairsOption
    model: Model | FilePath | None


class MiningOptions(VariantOptions, total=False):
    """The options of all three verbs. docs/reference.md describes each."""

    field: _OneOrMore
    separator: str | None
    basket: str | None
    id: str | None
    exact: bool
    weighted: bool
    min_support: float | None
    min_count: int | None
    min_length: int | None
    max_length: int | None
    require: _OneOrMore
    forbid: _OneOrMore
    top: int | None
    limit: int | None
    threads: int | None


class ItemsetOptions(MiningOptions, total=False):
    closed: bool
    maximal: bool


class RuleOptions(MiningOptions, total=False):
    min_confidence: float | None
    min_lift: float | None
    max_consequent: int | None
    antecedent: _OneOrMore
    consequent: _OneOrMore
    not_antecedent: _OneOrMore
    not_consequent: _OneOrMore
    significance: float | None
    prune: bool
    columns: _OneOrMore
    sort_by: str | None


_LISTS = {"require", "forbid", "antecedent", "consequent", "not_antecedent", "not_consequent"}


def rules(
    baskets: BasketSource,
    *,
    output: FilePath | None = None,
    report: FilePath | None = None,
    engine: Engine | None = None,
    master: str | None = None,
    **options: Unpack[RuleOptions],
) -> Rules:
    """Find the association rules that hold once variant spellings count together.

    `baskets` is a list of lists, a `.txt` or `.dat` file with one basket a line, or a table. A rule
    needs a `min_support` of 0.01 and a `min_confidence` of 0.5 unless they are given, and meets
    them by equalling them. With `exact`, only equal items count together.

    >>> found = rules([["Tea", "milk"], ["tea", "milk"], ["tea"]], min_confidence=1)
    >>> found.text.select("antecedent", "consequent", "count", "exact_count").rows()
    [('{milk}', '{tea (Tea)}', 2, 1)]
    """
    _check_names("rules", options, RuleOptions)
    if on_spark(engine, master, baskets):
        from samewise.api import spark

        return spark.rules(baskets, output, report, master, dict(options))
    found = mine(Rules, Miner.rules, baskets, output, dict(options), report=report)
    if report is not None:
        found.write_report(report)
    return found


def itemsets(
    baskets: BasketSource, *, output: FilePath | None = None, **options: Unpack[ItemsetOptions]
) -> Itemsets:
    """Find the sets of items that are in at least `min_support` of the baskets, as in `rules`.

    >>> itemsets([["tea", "milk"], ["tea"]], closed=True, exact=True).text.rows()
    [('{tea}', 2, 1.0), ('{milk, tea}', 1, 0.5)]
    """
    _check_names("itemsets", options, ItemsetOptions)
    return mine(Itemsets, Miner.itemsets, baskets, output, dict(options))


def predict(
    baskets: BasketSource,
    records: BasketSource | None = None,
    *,
    output: FilePath | None = None,
    per_record: int = 5,
    **options: Unpack[RuleOptions],
) -> Predictions:
    """Mine rules from `baskets`, and give the items that they expect in `records` and do not find.

    Without `records`, it is the baskets themselves that are completed.

    >>> predict([["tea", "milk"], ["tea", "milk"], ["tea"]]).text.select("id", "value").rows()
    [(3, 'milk')]
    """
    _check_names("predict", options, RuleOptions)
    check_per_record(per_record)
    found = mine(Rules, Miner.rules, baskets, output, dict(options), records, write=False)
    predictions = found.predict(
        records, per_record=per_record, basket=options.get("basket"), id=options.get("id")
    )
    if output is not None:
        predictions.write(output)
    return predictions


def _check_names(verb: str, options: Any, known: Any) -> None:
    if unknown := sorted(options.keys() - known.__optional_keys__):
        raise TypeError(f"{verb}() got an unexpected keyword argument {unknown[0]!r}")


def mine(
    result: type[Mined],
    find: Callable[[Miner], Found],
    source: BasketSource,
    output: FilePath | None,
    options: dict[str, Any],
    *other_inputs: object,
    write: bool = True,
    report: FilePath | None = None,
    read: Callable[..., Baskets] = read_baskets,
    miner_type: type[Miner] = Miner,
) -> Mined:
    given = {name: value for name, value in options.items() if value is not None}
    similarity = {name: given.pop(name) for name in VariantOptions.__optional_keys__ & given.keys()}
    reading = {name: given.pop(name, None) for name in ("separator", "basket", "id")}
    fields, threads = listed(given.pop("field", None)), given.pop("threads", None)
    exact, weighted = given.pop("exact", False), given.pop("weighted", False)
    if exact and (soft := sorted(similarity) + ["weighted"] * weighted):
        raise InputError(f"Exact mining has no variants, so {soft[0]} has no use. Leave one out.")
    for name in given.keys() & {*_LISTS, "columns"}:
        given[name] = [cell_text(one) or "" for one in listed(given[name])]
    query = Query(**given)
    settings: VariantSettings | None = None if exact else variant_settings(**similarity)
    inputs: list[object] = [source, *other_inputs, *(settings.files if settings else ())]
    check_output(output, inputs)
    check_report(report, [*inputs, output])

    with thread_limit(threads):
        with advancing("Reading"):
            baskets = read(source, fields, **reading)
        if not len(baskets):
            raise InputError("There are no baskets to mine. Give at least one.")
        softened = SoftBaskets(baskets, settings, weighted)
        miner = miner_type(baskets, softened.similar, softened.reported, query)
        found = find(miner)
    display = Display(baskets, softened.similar, softened.by_words, found.lattice)
    mined = result(
        source=source, display=display, threads=threads, soft=softened, miner=miner, found=found
    )
    if write and output is not None:
        mined.write(output)
    return mined

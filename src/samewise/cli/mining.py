"""The commands that mine: `rules`, `itemsets` and `predict`."""

from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any

from typer import Option

from samewise.cli.app import app, run
from samewise.cli.engines import EngineName, Master, engine_for
from samewise.cli.options import Id, Output, Report, Threads, column_option, table_argument
from samewise.cli.variant_options import (
    Apart,
    Measures,
    Same,
    Synonyms,
    VariantMethodName,
    VariantModel,
)
from samewise.cli.verbs import call_verb


def _items(help: str) -> Any:
    return Option(metavar="ITEM", help=f"{help} Repeatable.")


def _flag(name: str, help: str) -> Any:
    return Option(name, help=help)


BasketFile = Annotated[
    Path, table_argument("A table, or a .txt or .dat file with one basket a line.")
]
Fields = Annotated[
    list[str] | None, column_option("A column of items. Default: all but the id. Repeatable.")
]
Separator = Annotated[
    str | None, Option(help="What stands between items in a cell or line. Default: guessed.")
]
Basket = Annotated[str | None, column_option("Rows that share its value are one basket.")]
Exact = Annotated[bool, _flag("--exact", "Count only equal items together.")]
Weighted = Annotated[bool, _flag("--weighted", "Count a variant by its degree of similarity.")]
MinSupport = Annotated[float | None, Option(help="The least share of records. Default: 0.01.")]
MinCount = Annotated[int | None, Option(help="The least number of records, instead of a share.")]
MinLength = Annotated[int | None, Option(help="The fewest items in all.")]
MaxLength = Annotated[int | None, Option(help="The most items in all.")]
Require = Annotated[
    list[str] | None, _items("Hold one of these: each VALUE, FIELD=VALUE or FIELD=*.")
]
Forbid = Annotated[list[str] | None, _items("Hold none of these.")]
Top = Annotated[int | None, Option(help="Keep the most frequent; no minimum support is needed.")]
Limit = Annotated[
    int | None, Option(help="Stop past this many itemsets or rules. Default: 10,000,000.")
]
MinConfidence = Annotated[float | None, Option(help="Default: 0.5.")]
MinLift = Annotated[float | None, Option(help="The least lift; 1 is chance.")]
Antecedent = Annotated[list[str] | None, _items("The antecedent holds one of these.")]
Consequent = Annotated[list[str] | None, _items("The consequent holds one of these.")]
NotAntecedent = Annotated[list[str] | None, _items("The antecedent holds none of these.")]
NotConsequent = Annotated[list[str] | None, _items("The consequent holds none of these.")]
Significance = Annotated[
    float | None, Option(help="The risk, such as 0.05, that any rule is there by chance.")
]
Prune = Annotated[bool, _flag("--prune", "Drop a rule if a more general one is as confident.")]


def _run(verb: str, options: dict[str, Any]) -> None:
    def job() -> SimpleNamespace:
        result = call_verb(verb, options, "file")
        table = result.text if options["output"] is None else None
        return SimpleNamespace(table=table, summary=result.summary)

    run(job, options["output"], options["threads"])


@app.command()
def rules(
    file: BasketFile,
    output: Output = None,
    report: Report = None,
    field: Fields = None,
    separator: Separator = None,
    basket: Basket = None,
    id: Id = None,
    min_support: MinSupport = None,
    min_count: MinCount = None,
    min_confidence: MinConfidence = None,
    min_lift: MinLift = None,
    significance: Significance = None,
    prune: Prune = False,
    antecedent: Antecedent = None,
    consequent: Consequent = None,
    not_antecedent: NotAntecedent = None,
    not_consequent: NotConsequent = None,
    max_consequent: Annotated[
        int | None, Option(help="The most items in a consequent. Default: 1.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option(
            metavar="MEASURE", help="A further measure, such as p_value or jaccard. Repeatable."
        ),
    ] = None,
    sort_by: Annotated[
        str | None, Option(metavar="MEASURE", help="Default: the shortest first, then by lift.")
    ] = None,
    top: Top = None,
    min_length: MinLength = None,
    max_length: MaxLength = None,
    require: Require = None,
    forbid: Forbid = None,
    exact: Exact = False,
    method: VariantMethodName = None,
    measure: Measures = None,
    synonyms: Synonyms = None,
    same: Same = None,
    apart: Apart = None,
    model: VariantModel = None,
    weighted: Weighted = False,
    limit: Limit = None,
    threads: Threads = None,
    engine: EngineName = None,
    master: Master = None,
) -> None:
    """Write the association rules that hold once variant spellings count together."""
    _run("rules", locals() | {"engine": engine_for(engine, output)})


@app.command()
def itemsets(
    file: BasketFile,
    output: Output = None,
    field: Fields = None,
    separator: Separator = None,
    basket: Basket = None,
    id: Id = None,
    min_support: MinSupport = None,
    min_count: MinCount = None,
    closed: Annotated[bool, _flag("--closed", "Only those with no superset as frequent.")] = False,
    maximal: Annotated[bool, _flag("--maximal", "Only those with no frequent superset.")] = False,
    top: Top = None,
    min_length: MinLength = None,
    max_length: MaxLength = None,
    require: Require = None,
    forbid: Forbid = None,
    exact: Exact = False,
    method: VariantMethodName = None,
    measure: Measures = None,
    synonyms: Synonyms = None,
    same: Same = None,
    apart: Apart = None,
    model: VariantModel = None,
    weighted: Weighted = False,
    limit: Limit = None,
    threads: Threads = None,
) -> None:
    """Write the sets of items that are often together."""
    _run("itemsets", locals())


@app.command()
def predict(
    file: BasketFile,
    records: Annotated[
        Path | None, table_argument("The records to complete. Default: those of FILE.")
    ] = None,
    output: Output = None,
    field: Fields = None,
    separator: Separator = None,
    basket: Basket = None,
    id: Id = None,
    min_support: MinSupport = None,
    min_count: MinCount = None,
    per_record: Annotated[int, Option(help="The most items to predict for a record.")] = 5,
    min_confidence: MinConfidence = None,
    min_lift: MinLift = None,
    significance: Significance = None,
    prune: Prune = False,
    antecedent: Antecedent = None,
    consequent: Consequent = None,
    not_antecedent: NotAntecedent = None,
    not_consequent: NotConsequent = None,
    top: Top = None,
    min_length: MinLength = None,
    max_length: MaxLength = None,
    require: Require = None,
    forbid: Forbid = None,
    exact: Exact = False,
    method: VariantMethodName = None,
    measure: Measures = None,
    synonyms: Synonyms = None,
    same: Same = None,
    apart: Apart = None,
    model: VariantModel = None,
    weighted: Weighted = False,
    limit: Limit = None,
    threads: Threads = None,
) -> None:
    """Write the items that the rules of FILE expect in each record and do not find."""
    _run("predict", locals())

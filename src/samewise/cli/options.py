"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from samewise.matching.presets import Method
from samewise.runtime.locations import locate

Side = Literal["both", "left", "right", "neither"]


def file_option(help: str, *flags: str) -> Any:
    return Option(*flags, metavar="FILE", help=help, parser=locate)


def column_option(help: str) -> Any:
    return Option(metavar="COLUMN", help=help)


def table_argument(help: str) -> Any:
    return Argument(help=help, parser=locate)


Output = Annotated[
    Path | None,
    file_option(
        "Where to write; the ending gives the format. Default: CSV on stdout.", "--output", "-o"
    ),
]
Merged = Annotated[Path | None, file_option("Also write one record for each entity.")]
Merge = Annotated[
    list[str] | None,
    Option(
        metavar="[COLUMN=]RULE",
        help="Which value a merged record keeps: frequent, complete, newest:COLUMN, oldest:COLUMN "
        "or prefer:SOURCE. Repeatable; later rules break ties.",
    ),
]
Report = Annotated[
    Path | None, file_option("Also write a report: one .html file that works offline.")
]
Id = Annotated[
    str | None, column_option("The unique id. Default: a column `id`, else the row number.")
]
RightId = Annotated[str | None, column_option("The right table's id, if not as in --id.")]
Threshold = Annotated[
    float | None, Option(help="The probability from which a pair matches. Default: chosen.")
]
MustAgree = Annotated[
    list[str] | None, column_option("Never match rows that differ here. Repeatable.")
]
ConfigFile = Annotated[Path | None, file_option("Settings in TOML, as --save-config writes them.")]
ModelFile = Annotated[Path | None, file_option("Use a saved model rather than learn one.")]
SaveConfig = Annotated[
    Path | None, file_option("Write the settings and guesses, to correct and reuse.")
]
SaveModel = Annotated[Path | None, file_option("Write the learned model.")]
Threads = Annotated[int | None, Option(min=1, help="Default: one for each core.")]
Table = Annotated[Path, table_argument("The table, or the left one of two to link.")]
RightTable = Annotated[Path | None, table_argument("The right table, for a link.")]
Labels = Annotated[
    list[Path] | None, file_option("Judged pairs: left_id, right_id, match. Repeatable.")
]
Entity = Annotated[str | None, column_option("Known entity ids, blank where unknown.")]
MinPrecision = Annotated[
    float | None, Option(help="Choose the threshold that is this precise on held-out labels.")
]
ReviewFile = Annotated[Path | None, file_option("Write the doubtful pairs, to fill in as labels.")]
ReviewLow = Annotated[float | None, Option(help="The least probability to review. Default: 0.2.")]
ReviewHigh = Annotated[
    float | None, Option(help="The probability from which a pair needs no review. Default: 0.8.")
]
MethodName = Annotated[Method | None, Option(help="marlin, sum and zheng need labels.")]
Candidates = Annotated[
    list[str] | None,
    Option(
        metavar="SOURCE",
        help="A source of pairs to compare: default, sorted[:WINDOW], canopies[:LOOSE,TIGHT], "
        "nearby[:METRES] or exact:COLUMN[+COLUMN]. Repeatable.",
    ),
]
Categories = Annotated[Path | None, file_option("A tree of categories: category, parent.")]
CityStructure = Annotated[
    Path | None, file_option("For zheng, a tree of districts and postcodes: name, parent.")
]
YellowPages = Annotated[
    str | None,
    Option(
        metavar="ROWS",
        help="The places whose address is surer than their position: COLUMN=VALUE, one of the "
        "files, or a link's left or right.",
    ),
]

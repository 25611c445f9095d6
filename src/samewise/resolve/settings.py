"""The options that a config can hold too, in the groups that the verbs take."""

from collections.abc import Sequence
from typing import Annotated, Literal

from samewise.core.locations import FilePath
from samewise.core.options import Option, Options
from samewise.resolve.methods.presets import Method

Side = Literal["both", "left", "right", "neither"]


class Ids(Options):
    id: Annotated[
        str | None,
        Option(
            "The unique id. Default: a column `id`, else the row number.", "COLUMN", "files.md#ids"
        ),
    ] = None


class TwoIds(Ids):
    right_id: Annotated[str | None, Option("The right table's id, if it is another.", "COLUMN")] = (
        None
    )


class KnownEntities(Options):
    entity: Annotated[
        str | None,
        Option("Known entity ids, blank where unknown.", "COLUMN", "labels.md#known-entities"),
    ] = None


class Cutoff(Options):
    threshold: Annotated[
        float | None, Option("The probability from which a pair matches. Default: chosen.", "P")
    ] = None


class Matching(Ids, Cutoff):
    min_precision: Annotated[
        float | None,
        Option(
            "Choose the threshold by its precision on labels.",
            "P",
            "labels.md#precision-and-recall",
        ),
    ] = None
    categories: Annotated[
        FilePath | None,
        Option("A tree of categories: category, parent.", "FILE", "places.md#categories"),
    ] = None


class Blocking(Options):
    candidates: Annotated[
        Sequence[str],
        Option(
            "A source of pairs to compare: default, sorted[:WINDOW], canopies[:LOOSE,TIGHT], "
            "nearby[:METRES] or exact:COLUMN[+COLUMN].",
            "SOURCE",
            "#sources-of-candidates",
        ),
    ] = ()


class WholeTables(Matching, Blocking):
    city_structure: Annotated[
        FilePath | None,
        Option(
            "For zheng, a tree of districts: name, parent.", "FILE", "zheng.md#the-city-structure"
        ),
    ] = None
    yellow_pages: Annotated[
        str | None,
        Option(
            "The places whose address is surer than their position: COLUMN=VALUE, one of the "
            "files, or a link's left or right.",
            "ROWS",
            "places.md#yellow-pages",
        ),
    ] = None


class ChoiceOfMethod(Options):
    method: Annotated[
        Method | None, Option("All but the default need labels.", see="labels.md#methods")
    ] = None


class Agreeing(Options):
    must_agree: Annotated[
        Sequence[str], Option("Never match rows that differ here.", "COLUMN")
    ] = ()


class Differing(Agreeing):
    must_differ: Annotated[
        Sequence[str], Option("Never merge rows that agree here, as on a source.", "COLUMN")
    ] = ()


class AcrossFiles(Differing):
    across_sources: Annotated[bool, Option("Never merge two rows of the same file.")] = False


class Partners(Agreeing):
    duplicate_free: Annotated[
        Side | None,
        Option("The tables with no duplicates; both is one to one. Default: the data decides."),
    ] = None


class Merging(Options):
    merge: Annotated[
        Sequence[str],
        Option(
            "Which value a merged record keeps: frequent, complete, newest:COLUMN, oldest:COLUMN "
            "or prefer:SOURCE. Later rules break ties.",
            "[COLUMN=]RULE",
            "merging.md#rules",
        ),
    ] = ()


class Settings(Merging, AcrossFiles, Partners, ChoiceOfMethod, WholeTables, KnownEntities, TwoIds):
    """All of them."""

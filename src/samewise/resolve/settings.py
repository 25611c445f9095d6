"""The options that a config can hold too, in the groups that the verbs take."""

from collections.abc import Sequence
from typing import Literal

from samewise.core.locations import FilePath
from samewise.core.options import Options, flag, option, repeated
from samewise.core.things import Thing
from samewise.resolve.methods.presets import Method

Side = Literal["both", "left", "right", "neither"]


class Ids(Options):
    id: str | None = option("The unique id. Default: a column `id`, else the row number.", "COLUMN")


class TwoIds(Ids):
    right_id: str | None = option("The right table's id, if it is another.", "COLUMN")


class KnownEntities(Options):
    entity: str | None = option("Known entity ids, blank where unknown.", "COLUMN")


class Cutoff(Options):
    threshold: float | None = option(
        "The probability from which a pair matches. Default: chosen.", "P"
    )


class Columns(Ids):
    thing: Thing | None = option("What a row is. Default: guessed.")
    on: Sequence[str] = repeated("Compare only these; in a link also LEFT=RIGHT.", "COLUMN")
    ignore: Sequence[str] = repeated("Compare all but these.", "COLUMN")
    synonyms: FilePath | None = option("Words or names that mean the same, a set a line.", "FILE")


class Matching(Columns, Cutoff):
    min_precision: float | None = option("Choose the threshold by its estimated precision.", "P")
    categories: FilePath | None = option("A tree of categories: category, parent.", "FILE")


class Blocking(Options):
    candidates: Sequence[str] = repeated(
        "A source of pairs to compare: default, sorted[:WINDOW], canopies[:LOOSE,TIGHT], "
        "nearby[:METRES] or exact:COLUMN[+COLUMN].",
        "SOURCE",
    )


class WholeTables(Matching, Blocking):
    city_structure: FilePath | None = option(
        "For zheng, a tree of districts: name, parent.", "FILE"
    )
    yellow_pages: str | None = option(
        "The places whose address is surer than their position: COLUMN=VALUE, one of the "
        "files, or a link's left or right.",
        "ROWS",
    )


class ChoiceOfMethod(Options):
    method: Method | None = option("All but the default need labels.")


class Agreeing(Options):
    must_agree: Sequence[str] = repeated("Never match rows that differ here.", "COLUMN")


class Differing(Agreeing):
    must_differ: Sequence[str] = repeated(
        "Never merge rows that agree here, as on a source.", "COLUMN"
    )


class AcrossFiles(Differing):
    across_sources: bool = flag("Never merge two rows of the same file.")


class Partners(Agreeing):
    duplicate_free: Side | None = option(
        "The tables with no duplicates; both is one to one. Default: the data decides."
    )


class Merging(Options):
    merge: Sequence[str] = repeated(
        "Which value a merged record keeps: frequent, complete, newest:COLUMN, oldest:COLUMN "
        "or prefer:SOURCE. Later rules break ties.",
        "[COLUMN=]RULE",
    )


class Settings(Merging, AcrossFiles, Partners, ChoiceOfMethod, WholeTables, KnownEntities, TwoIds):
    """All of them."""

"""What a user can ask of itemsets and rules."""

from collections.abc import Sequence
from typing import Annotated

from samewise.core.options import Option, Options


class Frequent(Options):
    min_support: Annotated[float | None, Option("The least share of records. Default: 0.01.")] = (
        None
    )
    min_count: Annotated[int | None, Option("The least number of records, not a share.")] = None
    top: Annotated[int | None, Option("Keep the most frequent, with no least support.")] = None
    min_length: Annotated[int, Option("The fewest items in all.")] = 1
    max_length: Annotated[int | None, Option("The most items in all.")] = None
    require: Annotated[
        Sequence[str], Option("Hold one of these: each VALUE, FIELD=VALUE or FIELD=*.", "ITEM")
    ] = ()
    forbid: Annotated[Sequence[str], Option("Hold none of these.", "ITEM")] = ()
    limit: Annotated[int, Option("Stop past this many itemsets or rules.")] = 10_000_000


class OfItemsets(Frequent):
    closed: Annotated[bool, Option("Only those with no superset as frequent.")] = False
    maximal: Annotated[bool, Option("Only those with no frequent superset.")] = False


class OfRules(Frequent):
    min_confidence: Annotated[float, Option("The least share of the antecedent's records.")] = 0.5
    min_lift: Annotated[float, Option("The least lift; 1 is chance.")] = 0.0
    significance: Annotated[
        float | None, Option("The risk, such as 0.05, that any rule is there by chance.")
    ] = None
    prune: Annotated[bool, Option("Drop a rule if a more general one is as confident.")] = False
    antecedent: Annotated[Sequence[str], Option("The antecedent holds one of these.", "ITEM")] = ()
    consequent: Annotated[Sequence[str], Option("The consequent holds one of these.", "ITEM")] = ()
    not_antecedent: Annotated[Sequence[str], Option("The antecedent lacks these.", "ITEM")] = ()
    not_consequent: Annotated[Sequence[str], Option("The consequent lacks these.", "ITEM")] = ()
    max_consequent: Annotated[int, Option("The most items in a consequent.")] = 1
    columns: Annotated[
        Sequence[str],
        Option("A further measure, such as jaccard.", "MEASURE", "#rules-and-itemsets"),
    ] = ()
    sort_by: Annotated[
        str | None, Option("Best first. Default: the shortest first, then by lift.", "MEASURE")
    ] = None

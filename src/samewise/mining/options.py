"""What a user can ask of itemsets and rules."""

from collections.abc import Sequence

from samewise.core.options import Options, flag, option, repeated


class Frequent(Options):
    min_support: float | None = option("The least share of records. Default: 0.01.")
    min_count: int | None = option("The least number of records, not a share.")
    top: int | None = option("Keep the most frequent, with no least support.")
    min_length: int = option("The fewest items in all.", default=1)
    max_length: int | None = option("The most items in all.")
    require: Sequence[str] = repeated(
        "Hold one of these: each VALUE, FIELD=VALUE or FIELD=*.", "ITEM"
    )
    forbid: Sequence[str] = repeated("Hold none of these.", "ITEM")
    limit: int = option("Stop past this many itemsets or rules.", default=10_000_000)


class OfItemsets(Frequent):
    closed: bool = flag("Only those with no superset as frequent.")
    maximal: bool = flag("Only those with no frequent superset.")


class OfRules(Frequent):
    min_confidence: float = option("The least share of the antecedent's records.", default=0.5)
    min_lift: float = option("The least lift; 1 is chance.", default=0.0)
    significance: float | None = option("The risk, such as 0.05, that any rule is there by chance.")
    prune: bool = flag("Drop a rule if a more general one is as confident.")
    antecedent: Sequence[str] = repeated("The antecedent holds one of these.", "ITEM")
    consequent: Sequence[str] = repeated("The consequent holds one of these.", "ITEM")
    not_antecedent: Sequence[str] = repeated("The antecedent lacks these.", "ITEM")
    not_consequent: Sequence[str] = repeated("The consequent lacks these.", "ITEM")


class OfListedRules(OfRules):
    max_consequent: int = option("The most items in a consequent.", default=1)
    columns: Sequence[str] = repeated("A further measure, such as jaccard.", "MEASURE")
    sort_by: str | None = option(
        "Best first. Default: the shortest first, then by lift.", "MEASURE"
    )

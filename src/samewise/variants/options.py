"""The options that say what counts as a variant, for the verbs that harden and mine."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Union

from samewise.core.locations import FilePath
from samewise.core.options import Options, option

if TYPE_CHECKING:
    from samewise.resolve.model import Model
    from samewise.similarity.measure import Measure

Function = Callable[[Any, Any], float]
VariantMethod = Literal["default", "softapriori"]
Way = Union[str, "Measure", Function]
_OneMeasure = Way | tuple[Way, float]
_OneLexicon = FilePath | Sequence[Sequence[str]]
MeasureOption = _OneMeasure | Sequence[str] | Mapping[str, _OneMeasure] | None
SynonymsOption = _OneLexicon | Sequence[FilePath] | Mapping[str, _OneLexicon] | None
PairsOption = str | Iterable[str | Sequence[str]] | None


class VariantOptions(Options):
    method: VariantMethod | None = option(
        "default weighs the evidence in the data; softapriori is similarity from 0.7."
    )
    measure: MeasureOption = option(
        "evidence, exact, affine, levenshtein, cosine, semantic, numbers or model.",
        "[FIELD=]NAME[:THRESHOLD]",
        repeatable=True,
    )
    synonyms: SynonymsOption = option(
        "Values that mean the same, a set a line with commas, or WordNet's data.noun.",
        "[FIELD=]FILE",
        repeatable=True,
    )
    same: PairsOption = option("Two values that are variants.", "A=B", repeatable=True)
    apart: PairsOption = option("Two values that are not variants.", "A=B", repeatable=True)
    model: "Model | FilePath | None" = option(
        "A model from `train`, for the fields that it knows.", "FILE"
    )

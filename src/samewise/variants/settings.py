"""The user's choices on what counts as a variant, checked before any data is read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, Any, get_args

import polars as pl

from samewise.core.errors import InputError
from samewise.core.locations import FilePath
from samewise.core.options import takes
from samewise.records.synonyms import read_synonyms
from samewise.similarity.measure import Measure
from samewise.variants.options import PairsOption, VariantMethod, VariantOptions, Way

if TYPE_CHECKING:
    from samewise.resolve.model import Model


PAPERS_THRESHOLD = 0.7
_WITHOUT_THRESHOLD = ("evidence", "exact")
_NAMES = (*_WITHOUT_THRESHOLD, "affine", "levenshtein", "cosine", "semantic", "numbers", "model")


@dataclass(frozen=True)
class Choice:
    way: Way
    threshold: float | None = None


@dataclass(frozen=True, kw_only=True)
class VariantSettings:
    """Made by `variant_settings`. A field named `None` stands for every field."""

    method: VariantMethod = "default"
    measures: Mapping[str | None, Choice] = field(default_factory=dict)
    synonyms: tuple[tuple[str | None, pl.DataFrame], ...] = ()
    same: tuple[tuple[str, str], ...] = ()
    apart: tuple[tuple[str, str], ...] = ()
    model: "Model | None" = None
    files: tuple[FilePath, ...] = ()  # Those that were read, which no output may replace.


@takes(VariantOptions)
def variant_settings(call: VariantOptions) -> VariantSettings:
    """Check the options that the verbs share, and read the files that they name.

    >>> variant_settings(measure="title=cosine:0.8").measures
    {'title': Choice(way='cosine', threshold=0.8)}
    """
    method, model = call.method, call.model
    if method is not None and method not in get_args(VariantMethod):
        raise InputError(f"There is no method {method!r}. Use default or softapriori.")
    measures = {name: _choice(one) for name, one in _by_field(call.measure)}
    lexicons = _by_field(call.synonyms)
    files = [one for _, one in lexicons if isinstance(one, str | PathLike)]
    if isinstance(model, str | PathLike):
        from samewise.resolve.model import Model

        files.append(model)
        model = Model.load(model)
    if model is None and any(choice.way == "model" for choice in measures.values()):
        raise InputError("The measure 'model' needs a model. Give the one that `train` wrote.")
    return VariantSettings(
        method=method or "default",
        measures=measures,
        synonyms=tuple((name, read_synonyms(one)) for name, one in lexicons),
        same=_pairs(call.same),
        apart=_pairs(call.apart),
        model=model,
        files=tuple(files),
    )


def _by_field(option: Any) -> list[tuple[str | None, Any]]:
    if isinstance(option, Mapping):
        return list(option.items())
    if option is None:
        return []
    several = isinstance(option, list | tuple) and all(
        isinstance(one, str | PathLike) for one in option
    )
    named = []
    for one in option if several else [option]:
        # An = after :: or :// belongs to the file's own options.
        start = re.split("::|://", one)[0] if isinstance(one, str) else ""
        name, equals, _ = start.rpartition("=")
        named.append((name, one[len(name) + 1 :]) if equals else (None, one))
    return named


def _choice(given: Any) -> Choice:
    way, threshold = given if isinstance(given, tuple) and len(given) == 2 else (given, None)
    if isinstance(way, str) and ":" in way:
        way, _, written = way.partition(":")
        threshold = pl.Series([written.strip()]).cast(pl.Float64, strict=False).item()
        threshold = written if threshold is None else threshold
    if not (callable(way) or isinstance(way, Measure) or way in _NAMES):
        raise InputError(f"There is no measure {way!r}. Use one of {', '.join(_NAMES)}.")
    if threshold is None:
        return Choice(way)
    if way in _WITHOUT_THRESHOLD:
        raise InputError(f"The measure {way!r} takes no threshold. Leave it out.")
    if not (isinstance(threshold, Real) and 0 < float(threshold) <= 1):
        raise InputError(f"A threshold is a number above 0 and at most 1, not {threshold!r}.")
    return Choice(way, float(threshold))


def _pairs(option: PairsOption) -> tuple[tuple[str, str], ...]:
    pairs = []
    for given in [option] if isinstance(option, str) else option or ():
        parts = _sides(given) if isinstance(given, str) else given
        if not isinstance(parts, Sequence) or len(parts) != 2:
            raise InputError(
                f"{given!r} is not a pair of values. Write A=B, with \\= for a sign in a value; "
                "or, in Python, a list of pairs such as [('A', 'B')]."
            )
        pairs.append((str(parts[0]).strip(), str(parts[1]).strip()))
    return tuple(pairs)


def _sides(pair: str) -> list[str]:
    return [side.replace("\0", "=") for side in pair.replace("\\=", "\0").split("=")]

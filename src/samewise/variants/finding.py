"""Each field's variants, by the measure chosen for it and the user's own word."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, Pairs
from samewise.core.errors import InputError
from samewise.core.progress import advancing
from samewise.records.baskets import Baskets, renumber
from samewise.resolve.blocking.groups import pairs_within
from samewise.tables import as_text, require_columns
from samewise.variants.evidence import Found, evidence_links
from samewise.variants.formatting import ESCAPE, INVISIBLE, plain_forms
from samewise.variants.grouping import group
from samewise.variants.links import REASONS, Links
from samewise.variants.settings import Choice, VariantSettings
from samewise.variants.thresholds import is_long, threshold_links
from samewise.variants.trained import columns_of, trained_links

_NEVER_USUAL = REASONS.index("typo"), REASONS.index("qualifier")  # Not even in a tie.


@dataclass(frozen=True, kw_only=True)
class Variants:
    """Every item is also similar to itself, and to its usual spelling, which is its own."""

    left: Ints  # int32 item numbers. Each similar pair once, sorted, with left < right.
    right: Ints
    degree: Floats  # float64, above 0 and at most 1.
    reason: Ints  # Places in `links.REASONS`.
    usual: Ints  # int32, for each item.
    probability: Floats  # That each item is its usual spelling; NaN if a measure says so.
    measures: tuple[str, ...]  # For each field, such as "cosine from 0.7".
    by_words: tuple[bool, ...]  # For each field, whether values were compared as bags of words.

    @cached_property
    def keys(self) -> Ints:
        """The pairs as `Pairs.keys` gives them, sorted."""
        return Pairs(self.left, self.right).keys()


def find_variants(
    baskets: Baskets, settings: VariantSettings, only: Collection[str] | None = None
) -> Variants:
    """Find the variants in every field, or in `only` some, the others serving as evidence.

    >>> from samewise.mining.baskets.reading import read_baskets
    >>> find_variants(read_baskets([["Tea"], ["tea"], ["tea"]]), VariantSettings()).usual.tolist()
    [1, 1]
    """
    _check(baskets, settings)
    same, apart = _named(baskets, settings.same), _named(baskets, settings.apart)
    similar, usual, probability, measures, by_words = [], [], [], [], []
    for at, name in enumerate(baskets.fields):
        start, stop = baskets.bounds[at : at + 2].tolist()
        wanted = only is None or name in only
        choice = _choice(baskets.values[at], name, settings) if wanted else Choice("exact")
        rank = _rank(baskets.values[at], baskets.counts[start:stop])
        try:
            with advancing("Finding variants"):
                (joins, sure), loose, described = _links(baskets, at, rank, choice, settings)
        except InputError as error:
            raise InputError(f"Cannot find the variants in {name!r}: {error}") from error
        rank[joins.pairs.right[np.isin(joins.reason, _NEVER_USUAL)]] += len(rank)
        rank = np.argsort(np.argsort(rank))
        forced = Links.of(same[at].left, same[at].right, 1.0, "forced")
        loose = Links.join([_synonyms(baskets.values[at], name, settings), loose])
        grouped = group(rank, Links.join([forced, joins]), loose, apart[at].distinct())
        if (grouped.usual[forced.pairs.left] != grouped.usual[forced.pairs.right]).any():
            raise InputError(
                f"In {name!r}, values that are to be kept apart are also said to be the same. "
                "Remove one of the pairs."
            )
        numbers = np.arange(start, stop, dtype=np.int32)
        similar.append(replace(grouped.similar, pairs=grouped.similar.pairs.through(numbers)))
        usual.append(numbers[grouped.usual])
        probability.append(sure * sure[grouped.usual])
        measures.append(described)
        by_words.append(choice.way in ("cosine", "semantic"))
    links = Links.join(similar)
    return Variants(
        left=links.pairs.left,
        right=links.pairs.right,
        degree=links.degree,
        reason=links.reason,
        usual=np.concatenate(usual),
        probability=np.concatenate(probability),
        measures=tuple(measures),
        by_words=tuple(by_words),
    )


def harden_baskets(baskets: Baskets, variants: Variants) -> Baskets:
    """The same records and item numbers, with each item replaced by its usual spelling."""
    offsets = baskets.offsets.copy()
    items = renumber(offsets, baskets.items.copy(), variants.usual)
    return replace(baskets, offsets=offsets, items=items)


def _check(baskets: Baskets, settings: VariantSettings) -> None:
    named = [*settings.measures, *(name for name, _ in settings.synonyms)]
    require_columns(pl.DataFrame({name: [] for name in baskets.fields}), filter(None, named))
    if settings.model and not (known := columns_of(settings.model)).intersection(baskets.fields):
        raise InputError(
            f"The model knows {', '.join(map(repr, sorted(known)))}, and none is a field here. "
            f"Train it on a table with a column {baskets.fields[0]!r}."
        )


def _choice(values: pl.Series, name: str, settings: VariantSettings) -> Choice:
    """A measure that is given for every field passes over those that it does not suit."""
    if name in settings.measures:
        return settings.measures[name]
    text, general = values.dtype == pl.String, settings.measures.get(None)
    modelled = settings.model is not None and name in columns_of(settings.model)
    if general and general.way in ("numbers", "model"):
        if modelled if general.way == "model" else not text:
            return general
    elif general and (text or general.way == "exact" or callable(general.way)):
        return general
    if modelled:
        return Choice("model")
    if settings.method == "default":
        return Choice("evidence")
    if not text:
        return Choice("numbers")
    return Choice("cosine" if is_long(values) else "affine")


def _links(
    baskets: Baskets, at: int, rank: Ints, choice: Choice, settings: VariantSettings
) -> tuple[Found, Links, str]:
    """The links that chain into groups, those that do not, and the name of their measure."""
    values, none = baskets.values[at], Links.join([])
    measured = Found(none, np.full(len(values), np.nan))
    if choice.way == "exact" or (choice.way == "evidence" and values.dtype != pl.String):
        return Found(none, np.ones(len(values))), none, "exact"
    if choice.way == "evidence":
        return evidence_links(baskets, at, rank), none, "evidence"
    if choice.way == "model" and settings.model:
        name = baskets.fields[at]
        return measured, *trained_links(as_text(values), name, settings.model, choice.threshold)
    return measured, *threshold_links(baskets, at, choice)


def _rank(values: pl.Series, counts: Ints) -> Ints:
    """0 for the most frequent, but those with stray spaces or escapes come after all others.

    Among equals, no mark at the end comes first, and then mixed case.
    """
    untidy = np.zeros(len(values), np.int64)
    if values.dtype == pl.String:
        stray = values.str.contains(rf"^\s|\s\s|\s$|\xa0|{ESCAPE}|{INVISIBLE}").to_numpy()
        untidy += 4 * counts.max(initial=0) * stray + 2 * values.str.contains("[.,;]$").to_numpy()
        untidy += ~values.str.contains(r"\p{Lu}\p{Ll}").to_numpy()
    rank = np.empty(len(values), np.int32)
    rank[np.argsort(untidy - 4 * counts, kind="stable")] = np.arange(len(values))
    return rank


def _named(baskets: Baskets, pairs: Sequence[tuple[str, str]]) -> list[Pairs]:
    """For each field, the pairs of its values that are named, as written or else in any case."""
    found: list[list[Pairs]] = [[] for _ in baskets.fields]
    texts = [as_text(values).str.strip_chars() for values in baskets.values] if pairs else []
    for pair in pairs:
        sizes = []
        for own, text in zip(found, texts, strict=True):
            left, right = np.meshgrid(*(_places(text, value) for value in pair))
            own.append(Pairs(left[left != right], right[left != right]))
            sizes.append(len(own[-1]))
        if not any(sizes):
            raise InputError(
                f"No field has both {pair[0]!r} and {pair[1]!r} as two values. "
                "Check their spelling, or leave the pair out."
            )
    return [Pairs.join(own) for own in found]


def _places(texts: pl.Series, value: str) -> Ints:
    places = (texts == value).arg_true()
    if places.is_empty():
        places = (texts.str.to_lowercase() == value.lower()).arg_true()
    return places.to_numpy().astype(np.int32)


def _synonyms(values: pl.Series, name: str, settings: VariantSettings) -> Links:
    found = []
    for lexicon in (lexicon for field, lexicon in settings.synonyms if field in (None, name)):
        keys = plain_forms(pl.concat([as_text(values), lexicon["value"]]))["key"]
        own = keys.head(len(values)).to_frame().with_row_index()
        members = own.join(lexicon.with_columns(keys.slice(len(values))), on="key")
        sets, places = members["set"].to_numpy(), members["index"].to_numpy()
        pairs = pairs_within(sets, places, None, "The synonyms")
        found.append(Links.of(pairs.left, pairs.right, 1.0, "synonym"))
    return Links.join(found)

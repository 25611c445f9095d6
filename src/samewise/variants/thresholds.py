"""The pairs of a field's values that a chosen measure finds similar enough."""

from collections.abc import Callable
from numbers import Real

import numpy as np
import polars as pl

from samewise.core.arrays import Floats, Ints, offsets_of, runs_of
from samewise.core.errors import InputError
from samewise.core.threads import batches
from samewise.records.baskets import Baskets
from samewise.similarity.affine_gaps import AffineGaps
from samewise.similarity.bags import TfIdfCosine
from samewise.similarity.measure import Measure, TextPairs
from samewise.similarity.stock import Levenshtein
from samewise.tables import as_text
from samewise.variants.edit_index import edit_links
from samewise.variants.links import ROUNDING, Links, Sieve
from samewise.variants.options import Function
from samewise.variants.settings import PAPERS_THRESHOLD, Choice

MAX_UNINDEXED = 5000  # Values, of a measure that must see every pair.
_MAX_SEMANTIC = 100_000
_LONG_TEXT = 100  # Characters in a field's mean value.
_MAX_LONG_TEXT = 200_000
_PAIRS_PER_BATCH = 500_000
_NAMED: dict[str, Measure] = {
    "affine": AffineGaps(extension=2),  # Any cheaper, and a word is like all that contains it.
    "levenshtein": Levenshtein(),
    "cosine": TfIdfCosine(),
}


def threshold_links(baskets: Baskets, at: int, choice: Choice) -> tuple[Links, str]:
    """The links in field `at`, and a description of the measure."""
    values, threshold = baskets.values[at], choice.threshold or PAPERS_THRESHOLD
    way = _NAMED.get(choice.way, choice.way) if isinstance(choice.way, str) else choice.way
    name = choice.way if isinstance(choice.way, str) else getattr(way, "name", "your function")
    texts = as_text(values)
    if len(values) < 2:
        links = Links.join([])
    elif way == "numbers":
        links = number_links(texts, threshold)
    elif isinstance(way, AffineGaps) and is_long(texts) and _size(texts) > _MAX_LONG_TEXT:
        raise InputError(
            f"it has {_size(texts):,} characters of long text, and affine gaps are limited to "
            f"{_MAX_LONG_TEXT:,}. Choose cosine."
        )
    elif isinstance(way, AffineGaps | Levenshtein):
        links = edit_links(texts, way, threshold)
    elif isinstance(way, TfIdfCosine):
        from samewise.variants.vectors import cosine_links, plain_words, tf_idf

        links = cosine_links(tf_idf(plain_words(texts), way), threshold)
    elif isinstance(way, str):
        links = _semantic_links(baskets, at, threshold)
    elif isinstance(way, Measure):
        strings, compare = texts.to_numpy(), way.compare
        links = all_pairs(len(values), lambda a, b: compare(TextPairs(strings, a, b)), threshold)
    else:
        links = all_pairs(len(values), _either_way(way, values.to_list()), threshold)
    return links, f"{name} from {threshold:g}"


def is_long(texts: pl.Series) -> bool:
    return _size(texts) > _LONG_TEXT * len(texts)


def _size(texts: pl.Series) -> int:
    return int(texts.str.len_chars().cast(pl.Int64).sum())


def number_links(values: pl.Series, threshold: float) -> Links:
    """Similarity is 1 less the difference over the range, so similar numbers sort side by side.

    A value that is not a number has no variants.

    >>> number_links(pl.Series(["0", "8", "10", "n/a"]), 0.7).degree.tolist()
    [0.8]
    """
    numbers = values.str.strip_chars().cast(pl.Float64, strict=False).to_numpy()
    order = np.argsort(numbers)
    order = order[np.isfinite(numbers[order])]
    if not len(order):
        raise InputError(
            f"it holds no numbers, but text such as {values[0]!r}. Change its measure."
        )
    numbers, sieve = numbers[order] / 2, Sieve(threshold)  # Halved, no difference overflows.
    span = numbers[-1] - numbers[0] or 1.0
    reach = np.searchsorted(numbers, numbers + (1 - threshold + ROUNDING) * span, side="right")
    sizes = reach - np.arange(1, len(numbers) + 1)
    sieve.expect(int(sizes.sum()))
    left, step = runs_of(sizes)
    right = left + step + 1
    return Links.of(
        order[left], order[right], 1 - (numbers[right] - numbers[left]) / span, "similar"
    )


def all_pairs(count: int, score: Callable[[Ints, Ints], Floats], threshold: float) -> Links:
    if count > MAX_UNINDEXED:
        raise InputError(
            f"it has {count:,} values, and a measure with no index is limited to "
            f"{MAX_UNINDEXED:,}. Choose affine, levenshtein or cosine, which have one."
        )
    sieve, found = Sieve(threshold), []
    for part in batches(count, _PAIRS_PER_BATCH // count + 1):
        right, left = runs_of(np.arange(part.start, part.stop))
        left, right = left.astype(np.int32), (right + part.start).astype(np.int32)
        found.append(sieve.keep(left, right, score(left, right)))
    return Links.join(found)


def _either_way(function: Function, values: list[object]) -> Callable[[Ints, Ints], Floats]:
    def one(a: object, b: object) -> float:
        score = function(a, b)
        if not (isinstance(score, float | Real | np.bool_) and 0 <= float(score) <= 1):
            raise InputError(
                f"your function gave {score!r} for {a!r} and {b!r}. Return a number from 0 to 1."
            )
        return float(score)

    def score(left: Ints, right: Ints) -> Floats:
        pairs = ((values[a], values[b]) for a, b in zip(left.tolist(), right.tolist(), strict=True))
        return np.array([max(one(a, b), one(b, a)) for a, b in pairs])

    return score


def _semantic_links(baskets: Baskets, at: int, threshold: float) -> Links:
    from samewise.variants.vectors import dense_links, latent, plain_words, tf_idf

    values = baskets.values[at]
    if len(values) > _MAX_SEMANTIC:
        raise InputError(
            f"it has {len(values):,} values, and 'semantic' is limited to {_MAX_SEMANTIC:,}. "
            "Choose cosine, which has an index."
        )
    own = baskets.field_of[baskets.items] == at
    offsets, held = offsets_of(own)[baskets.offsets], baskets.items[own] - baskets.bounds[at]
    vectors = tf_idf(plain_words(as_text(values)), TfIdfCosine())
    return dense_links(latent(vectors, offsets, held), threshold)

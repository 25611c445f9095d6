"""Variants that add, turn round or abbreviate whole words: qualifiers, word order and acronyms."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import polars as pl

from samewise.core.arrays import Ints
from samewise.kinds import Column
from samewise.variants.typos import Suspects
from samewise.variants.wording import LEGAL_FORM, QUANTITY

_RARER = 4  # A value is at least so many times as frequent as one that qualifies it.
_MOSTLY = 0.6  # The share of rows that makes a column one of quantities.
_SMALL_WORDS = r"\b(?:of|the|and|for|in|on|at|to|de|du|la|le|der|und|von|van)\b|&"
_DIRECTED = r"\b(?:to|from|of|for|by|with|over|vs?|in|on|before|after|per|not|non)\b"
_TOWN = r"\b(city|town|locality|suburb)\b"
_MIN_NAME_WORDS = 3  # A shorter name with a qualifier may be any firm's.
_EXPANDED = 0.1  # The chance that a column with an acronym also spells it out.
_LETTERS, _PRIOR_INITIALS = 20, 50  # Until a field shows otherwise, initials are so varied.

# In log odds, before the company that the two values keep is counted:
_COMPLETE = 2.5  # A qualifier follows a legal form, a unit or a firm's long name, or is initials.
_STATE = 1.5  # It is the only state that a town is ever given with.
_TURNED = 3.0  # "Manager, Sales" for "Sales Manager", or a person's names in any order.
_SHUFFLED = 2.0  # The last word stays last. Chocolate milk is not milk chocolate.
_MAX_FOR_INITIALS = 4.0


def qualified(
    forms: pl.DataFrame,
    counts: Ints,
    number: Callable[[pl.Series], Ints],
    column: Column,
    *,
    firms: bool,
) -> Suspects:
    """The forms that are a commoner one with something after it.

    Here and below, `forms` has the `text`, the `words` and the `rank` of each. `number` gives the
    form that each of some texts would belong to, or -1.
    """
    text = pl.col("text").str.strip_chars()
    measured = forms["words"].str.contains(f"^{QUANTITY}$").to_numpy()
    whole = rf"(?i)^(.+\b(?:{LEGAL_FORM})\b\.?)(?:, the)?\s*[-–(/:]"
    if counts[measured].sum() > _MOSTLY * counts.sum():
        whole = rf"(?i)^({QUANTITY}\.?)\s+\pL\D*$"
    start = text.str.extract(r"^(.+?)(?:\s+[-–]+\s|\s*\(|,\s|\s+\p{Lu}{2}$)")
    rest = text.str.slice(start.str.len_chars())
    long = start.str.count_matches(r"\S+") >= _MIN_NAME_WORDS
    named = firms & long & rest.str.contains(r"^\s*[-–(]")
    bare = rest.str.strip_chars(" (),-–")
    initials = (bare.str.len_chars() > 1) & (bare == _initials(start).str.to_uppercase())
    state = bare.str.contains(r"^\p{Lu}{2}$") & (pl.len().over(start) == 1) & column.headed(_TOWN)
    complete = pl.when(text.str.contains(whole) | named | initials).then(_COMPLETE)
    log_odds = complete.when(state).then(_STATE)
    found = forms.with_row_index("variant").select(
        "variant", start=pl.coalesce(text.str.extract(whole), start), log_odds=log_odds
    )
    found = found.drop_nulls()
    own = _suspects(found.with_columns(start=number(found["start"])))
    rarer = np.where(counts[own.variant] > 1, _RARER, 2) * counts[own.variant] <= counts[own.source]
    return own.only((own.source >= 0) & rarer)


def reordered(forms: pl.DataFrame, *, people: bool) -> Suspects:
    """The `forms` with the words of a better one, which comes earlier, in another order."""
    words, text = pl.col("words").str.split(" "), pl.col("text")
    found = (
        forms.with_row_index()
        .filter(words.list.len() > 1, ~pl.col("words").str.contains(r"\d|[^\w ]"))
        .with_columns(bag=words.list.sort().list.join(" "))
        .filter(pl.col("bag").is_duplicated())
        .sort("rank")
    )
    turned = text.str.replace(r"^([^,]+),([^,]+)$", "$2 $1").str.to_lowercase()
    turned = turned.str.extract_all(r"\w+").list.join(" ")
    same_end = words.list.last() == words.list.last().first().over("bag")
    sure = pl.when(people | (turned == turned.first().over("bag"))).then(_TURNED)
    log_odds = sure.when(same_end & ~pl.col("words").str.contains(_DIRECTED)).then(_SHUFFLED)
    found = found.select("index", source=pl.first("index").over("bag"), log_odds=log_odds)
    return _suspects(found.drop_nulls().filter(pl.col("index") != pl.col("source")))


def acronyms(forms: pl.DataFrame) -> Suspects:
    """Capitals that are the initials of just one other form. The better is the source."""
    forms = forms.with_row_index()
    short = forms.filter(pl.col("text").str.contains(r"^\s*(\p{Lu}\.?){3,8}\s*$"))
    if short.is_empty():
        return Suspects.none()
    words = pl.col("words")
    long = pl.concat(
        forms.filter(words.str.contains(r"^\pL+( [\pL&]+){2,}$")).with_columns(key=_initials(own))
        for own in (words, words.str.replace_all(_SMALL_WORDS, ""))
    ).unique(["index", "key"])
    found = short.with_columns(key=words).join(long.filter(pl.col("key").is_unique()), on="key")
    letters, sizes = Counter("".join(long["key"])), Counter(long["key"].str.len_chars())

    def log_odds(key: str) -> float:
        """Against some form's having these initials by chance."""
        counts = np.array([letters[own] for own in key]) + _PRIOR_INITIALS / _LETTERS
        by_chance = sizes[len(key)] * (counts / (letters.total() + _PRIOR_INITIALS)).prod()
        return min(float(np.log(_EXPANDED / by_chance)), _MAX_FOR_INITIALS)

    found = found.with_columns(log_odds=pl.Series(map(log_odds, found["key"]), dtype=pl.Float64))
    ends, worse = (pl.col("index"), pl.col("index_right")), pl.col("rank") > pl.col("rank_right")
    return _suspects(
        found.sort("index").select(
            index=pl.when(worse).then(ends[0]).otherwise(ends[1]),
            source=pl.when(worse).then(ends[1]).otherwise(ends[0]),
            log_odds="log_odds",
        )
    )


def _initials(words: pl.Expr) -> pl.Expr:
    return words.str.extract_all(r"\b\pL").list.join("")


def _suspects(found: pl.DataFrame) -> Suspects:
    """From a frame of the variant's number, the source's, and the log odds."""
    variant, source, log_odds = (own.cast(pl.Float64).to_numpy() for own in found)
    return Suspects(
        variant.astype(np.int64), source.astype(np.int64), log_odds, np.ones(len(found))
    )

"""The default: values are variants only where the data gives evidence that they are."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.text.word_lists import given_names
from samewise.kinds.person_name import heads_people
from samewise.records.baskets import Baskets
from samewise.variants.cooccurrence import cooccurrence
from samewise.variants.endings import inflections
from samewise.variants.formatting import plain_forms
from samewise.variants.links import Links
from samewise.variants.typos import exposure, possible_typos

_MIN_ODDS = 4.0
_PRIOR_SLIPS, _PRIOR_EXPOSURE = 3.0, 20.0
_ITEMS_PER_LIST = 1.5  # A field with more in a record, on average, holds lists.
_GIVEN = 0.1  # A field in which more of the values start with a given name is of people.
_OFTEN = 0.1  # Of a value's records.

# In log odds:
_HOPELESS = -1.0  # At a rate of 1. Below it, company is not worth looking at.
_SHARED_RECORD = -2.0  # Few people write a word twice, once wrongly.
_COOCCURRENCE = -4.0, 2.0  # The least and the most that it gives.
_TERSE = -3.0  # Acronyms, and scripts without vowels, have a real word one letter from most.
_STRANGERS = -1.0  # Company this unlike keeps two endings apart.


@dataclass(frozen=True, kw_only=True)
class _Forms:
    """A form is the values that differ only in formatting. Its head is the best ranked."""

    baskets: Baskets
    start: int  # The field's first item.
    of_value: Ints
    heads: Ints
    counts: Ints

    def support(self, variants: Ints, sources: Ints) -> Floats:
        """The log odds that the other items in their records give to each pair's being one."""
        same = np.arange(self.baskets.item_count, dtype=np.int32)
        same[self.start :][: len(self.of_value)] = self.heads[self.of_value] + self.start
        items = (self.heads[side] + self.start for side in (variants, sources))
        shared, lift = cooccurrence(self.baskets, same, *items)
        weight = np.sqrt(self.counts[variants])
        alike = np.clip(lift * weight / 2, *_COOCCURRENCE)
        alike = np.minimum(alike, alike * (1 - shared))  # One record is its own company.
        return np.asarray(alike + _SHARED_RECORD * shared * weight)

    def links(self, variants: Ints, sources: Ints, degree: Floats, reason: str) -> Links:
        """Link every value of each variant form to the head of its source."""
        pair = np.full(len(self.heads), -1)
        pair[variants] = np.arange(len(variants))
        values = np.flatnonzero(pair[self.of_value] >= 0)
        pair = pair[self.of_value[values]]
        return Links.of(self.heads[sources[pair]], values, degree[pair], reason)


def evidence_links(baskets: Baskets, at: int, rank: Ints) -> Links:
    """Link each variant in field `at`, on the right, to its source. The surest links come first."""
    start, stop = baskets.bounds[at : at + 2].tolist()
    lists = baskets.counts[start:stop].sum() > _ITEMS_PER_LIST * len(baskets)
    plain = plain_forms(baskets.values[at]).with_columns(rank=rank, text=baskets.values[at])
    best = np.argsort(rank)[plain.select(pl.col("rank").min().over("key")).to_series().to_numpy()]
    if lists:
        best = _symbols_apart(baskets, start, best, plain["key"])
    own = best == np.arange(len(best))
    of_value, plain, others = (np.cumsum(own) - 1)[best], plain.filter(own), np.flatnonzero(~own)
    counts = np.bincount(of_value, baskets.counts[start:stop], len(plain)).astype(np.int64)
    forms = _Forms(
        baskets=baskets, start=start, of_value=of_value, heads=np.flatnonzero(own), counts=counts
    )

    terse = _terse(plain["text"])
    people = _are_people(baskets.fields[at], plain["words"])
    typos = possible_typos(plain["words"], counts, people=people)
    typos = typos.only(typos.log_odds > _HOPELESS)
    endings = inflections(plain, counts, lists & ~terse)
    support = forms.support(
        *(np.append(*pair) for pair in zip(typos[:2], endings[:2], strict=True))
    )
    of_typos, of_endings = np.split(support, [len(typos.variant)])
    log_odds = typos.log_odds + of_typos + _TERSE * terse[typos.variant]
    endings = endings.only(of_endings > _STRANGERS)
    log_odds[np.isin(typos.variant, endings.variant)] = -np.inf  # No form has two sources.
    typos = typos.only(_likeliest(typos.variant, log_odds, exposure(counts).sum()))
    return Links.join([
        Links.of(best[others], others, 1.0, "formatting"),
        forms.links(typos.variant, typos.source, typos.degree, "typo"),
        forms.links(endings.variant, endings.source, endings.degree, "ending"),
    ])  # fmt: skip


def _symbols_apart(baskets: Baskets, start: int, best: Ints, keys: pl.Series) -> Ints:
    """Where a and A often share a record, they are two symbols."""
    short = np.flatnonzero((keys.str.len_chars() <= 2).to_numpy() & (best != np.arange(len(best))))
    same = np.arange(baskets.item_count, dtype=np.int32)
    shared, _ = cooccurrence(baskets, same, short + start, best[short] + start)
    symbols = short[shared > _OFTEN]
    best[symbols] = symbols
    return best


def _are_people(header: str, words: pl.Series) -> bool:
    given = words.str.extract(r"^(\S+)").is_in(list(given_names())).sum()
    return heads_people(header) or given > _GIVEN * len(words)


def _terse(texts: pl.Series) -> Bools:
    """Capitals mark an acronym unless the field writes its longer values in them too."""
    capitals = texts.str.contains(r"\p{L}\p{Lu}").to_numpy()
    acronym = texts.str.contains(r"^\W*\p{L}{1,5}\p{Lu}\W*$").to_numpy()
    vowelless = texts.str.contains(r"[\p{Arabic}\p{Hebrew}]").to_numpy()
    shouts = 2 * (capitals & ~acronym).sum() > len(texts)
    return np.asarray(vowelless if shouts else acronym | vowelless)


def _likeliest(variants: Ints, log_odds: Floats, exposed: float) -> Bools:
    """The pairs that are far likelier than not, at the rate of slips that EM finds in the field.

    A variant that two sources explain about as well goes to neither.
    """
    odds, rate = np.exp(np.minimum(log_odds, 30)), _PRIOR_SLIPS / _PRIOR_EXPOSURE
    total = np.bincount(variants, odds)
    suspects = total[total > 0]
    for _ in range(20):
        edits = (rate * suspects / (1 + rate * suspects)).sum()
        rate = (edits + _PRIOR_SLIPS) / (exposed + _PRIOR_EXPOSURE)
    rivals = 1 / rate + total[variants] - odds
    return np.asarray(odds > _MIN_ODDS * rivals)

"""The default: values are variants only where the data gives evidence that they are."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Floats, Ints
from samewise.kinds import Column
from samewise.kinds.organisation import names_organisations
from samewise.kinds.person_name import names_people
from samewise.records.baskets import Baskets
from samewise.variants.cooccurrence import cooccurrence
from samewise.variants.endings import inflections
from samewise.variants.far_typos import far_typos
from samewise.variants.formatting import plain_forms
from samewise.variants.forms import Forms
from samewise.variants.links import Links
from samewise.variants.rewordings import acronyms, qualified, reordered
from samewise.variants.typos import Suspects, exposure, possible_typos
from samewise.variants.wording import wordings

_MIN_ODDS = 4.0
_EM_ROUNDS = 20
_PRIOR_SLIPS, _PRIOR_EXPOSURE = 3.0, 20.0
_ITEMS_PER_LIST = 1.5  # A field with more in a record, on average, holds lists.
_OFTEN = 0.1  # Of a value's records.

# In log odds:
_HOPELESS = -1.0  # At a rate of 1. Below it, company is not worth looking at.
_CERTAIN, _REWORDED, _INFLECTED = 30.0, 4.0, 2.5
_TERSE = -3.0  # Acronyms, and scripts without vowels, have a real word one letter from most.
_STRANGERS = -1.0  # Company this unlike keeps two endings apart.


class Found(NamedTuple):
    links: Links  # Each variant, on the right, and its source. The surest links come first.
    probability: Floats  # That each value is the one that its links lead to.


def evidence_links(baskets: Baskets, at: int, rank: Ints) -> Found:
    """Find the variants in field `at`."""
    start, stop = baskets.bounds[at : at + 2].tolist()
    lists = bool(baskets.counts[start:stop].sum() > _ITEMS_PER_LIST * len(baskets))
    column = Column.joined([baskets.fields[at]], baskets.values[at])
    values = plain_forms(baskets.values[at]).with_columns(rank=rank, text=baskets.values[at])
    each = np.arange(stop - start)
    forms = Forms(
        baskets=baskets, start=start, values=values, head=each, probability=np.ones(len(each))
    )
    best = _best_by(values, pl.col("key"))
    best = _symbols_apart(baskets, start, best, values["key"]) if lists else best
    forms = forms.joined(_towards(best, _CERTAIN), "formatting")
    if len(forms.heads) > 1 and len(column.sample):
        people = names_people(column)
        forms, number = _reworded(_mistyped(forms, lists=lists, people=people), column)
        forms = _weighed(forms, reordered(forms.table, people=people), "order")
        forms = _weighed(forms, acronyms(forms.table), "acronym")
        of_value, firms = np.append(forms.of_value, -1), names_organisations(column)
        found = qualified(
            forms.table, forms.counts, lambda own: of_value[number(own)], column, firms=firms
        )
        forms = _weighed(forms, found, "qualifier")
    return Found(Links.join(forms.links), forms.probability)


def _best_by(table: pl.DataFrame, *keys: pl.Expr) -> Ints:
    """For each row, the best ranked of those with its `keys`."""
    best = pl.col("index").get(pl.col("rank").arg_min()).over(keys)
    return table.with_row_index().select(best).to_series().to_numpy().astype(np.int64)


def _towards(best: Ints, log_odds: float) -> Suspects:
    variants = np.flatnonzero(best != np.arange(len(best)))
    return Suspects(
        variants, best[variants], np.full(len(variants), log_odds), np.ones(len(variants))
    )


def _reworded(forms: Forms, column: Column) -> tuple[Forms, Callable[[pl.Series], Ints]]:
    """Also give a function that finds a value with the wording of each of some texts, or -1."""
    table = wordings(column, forms.table["words"]).with_columns(forms.table["rank"])
    key, form = pl.col("key"), pl.col("form")
    # A name with no legal form goes with the commonest that has one.
    usual = form.sort_by(form == "", "rank").first().over(key)
    found = _towards(
        _best_by(table, key, pl.when(form == "").then(usual).otherwise(form)), _REWORDED
    )
    long = forms.table["words"].str.contains(" ").to_numpy()
    found = found.only(long[found.variant] | long[found.source])
    heads = dict(zip(table["key"], forms.heads[_best_by(table, key)].tolist(), strict=True))

    def number(texts: pl.Series) -> Ints:
        keys = wordings(column, plain_forms(texts)["words"])["key"]
        return np.array([heads.get(own, -1) for own in keys], np.int64)

    return forms.joined(found, "wording"), number


def _mistyped(forms: Forms, *, lists: bool, people: bool) -> Forms:
    table, counts = forms.table, forms.counts
    terse, words = _terse(table["text"]), table["words"]
    typos = possible_typos(words, counts, people=people)
    typos = typos.only((typos.log_odds > _HOPELESS) & ~_styled(table, typos))
    endings = inflections(table, counts, lists & ~terse)
    endings = endings.only(forms.support(endings) > _STRANGERS)
    log_odds = typos.log_odds + forms.support(typos) + _TERSE * terse[typos.variant]
    log_odds += np.log(_slip_rate(typos.variant, log_odds, exposure(counts).sum()))
    typos = _likeliest(typos._replace(log_odds=log_odds))

    far = far_typos(words, counts, people=people)
    far = far.only(
        ~(np.isin(far.variant, typos.variant) | terse[far.variant] | _styled(table, far))
    )
    far = _likeliest(far._replace(log_odds=far.log_odds + forms.support(far)))
    typos = typos.plus(far.only(~np.isin(far.source, np.append(far.variant, typos.variant))))
    typos = typos.only(~np.isin(typos.variant, endings.variant))  # No form has two sources.

    after = forms.joined(typos, "typo")
    variant, source = (after.of_value[forms.heads[own]] for own in endings[:2])
    endings = Suspects(variant, source, endings.log_odds + _INFLECTED, endings.degree)
    return after.joined(endings.only(variant != source), "ending")


def _styled(table: pl.DataFrame, found: Suspects) -> Bools:
    """The variants that were written with care: as TestNG is, or as one word for two others."""
    texts, words = table["text"], table["words"]
    capitals = texts.str.contains(r"\p{Ll}\p{Lu}{2}").to_numpy()
    spaces = words.str.count_matches(" ").to_numpy()
    initial = words.str.head(1).to_numpy()
    split = (spaces[found.variant] != spaces[found.source]) & (
        initial[found.variant] != initial[found.source]
    )
    return np.asarray(capitals[found.variant] & ~capitals[found.source] | split)


def _weighed(forms: Forms, found: Suspects, reason: str) -> Forms:
    found = _likeliest(found._replace(log_odds=found.log_odds + forms.support(found)))
    return forms.joined(found, reason)


def _symbols_apart(baskets: Baskets, start: int, best: Ints, keys: pl.Series) -> Ints:
    """Where a and A often share a record, they are two symbols."""
    short = np.flatnonzero((keys.str.len_chars() <= 2).to_numpy() & (best != np.arange(len(best))))
    same = np.arange(baskets.item_count, dtype=np.int32)
    shared, _ = cooccurrence(baskets, same, short + start, best[short] + start)
    symbols = short[shared > _OFTEN]
    best[symbols] = symbols
    return best


def _terse(texts: pl.Series) -> Bools:
    """Capitals mark an acronym unless the field writes its longer values in them too."""
    capitals = texts.str.contains(r"\p{L}\p{Lu}").to_numpy()
    acronym = texts.str.contains(r"^\W*\p{L}{1,5}\p{Lu}\W*$").to_numpy()
    vowelless = texts.str.contains(r"[\p{Arabic}\p{Hebrew}]").to_numpy()
    shouts = 2 * (capitals & ~acronym).sum() > len(texts)
    return np.asarray(vowelless if shouts else acronym | vowelless)


def _slip_rate(variants: Ints, log_odds: Floats, exposed: float) -> float:
    """The field's slips for each unit of exposure, by EM."""
    total, rate = (
        np.bincount(variants, np.exp(np.minimum(log_odds, _CERTAIN))),
        _PRIOR_SLIPS / _PRIOR_EXPOSURE,
    )
    suspects = total[total > 0]
    for _ in range(_EM_ROUNDS):
        edits = (rate * suspects / (1 + rate * suspects)).sum()
        rate = (edits + _PRIOR_SLIPS) / (exposed + _PRIOR_EXPOSURE)
    return float(rate)


def _likeliest(found: Suspects) -> Suspects:
    """The pairs that are far likelier than not, once a variant's other sources are counted.

    A variant that two sources explain about as well goes to neither.
    """
    odds = np.exp(found.log_odds.clip(-_CERTAIN, _CERTAIN))
    rivals = np.maximum(np.bincount(found.variant, odds)[found.variant] - odds, 0)
    odds /= 1 + rivals
    return found._replace(log_odds=np.log(odds)).only(odds > _MIN_ODDS)

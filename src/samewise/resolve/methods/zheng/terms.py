"""Split names into terms, which are learned from the names themselves and may be several words.

Cleaning leaves each letter of a script without spaces as a word, so the same joining of neighbours
that makes "hong kong" one term also segments Chinese, Japanese and Thai.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from samewise.core.text.folding import UNSPACED
from samewise.records import Records
from samewise.records.frequencies import commonest
from samewise.resolve.methods.zheng.bags import bags_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_ROUNDS = 3  # Each can double the length of a term.
_MIN_NAMES = 3
_WORDS_TOGETHER = 0.8  # The share of each word's uses that must be beside the other.
_LETTERS_TOGETHER = 0.5  # Normalised pointwise mutual information (Bouma, 2009).


@dataclass(frozen=True)
class Lexicon:
    """What a model remembers of its names, so that a small table is split and weighed alike."""

    records: int = 0
    joins: dict[str, int] = field(default_factory=dict)  # Phrases, and the names that held each.
    doc_freq: dict[str, int] = field(default_factory=dict)  # Terms, and the records that held each.

    def to_dict(self) -> dict[str, Any]:
        return {"records": self.records, "joins": self.joins, "holders": self.doc_freq}


def names_of(records: Records) -> pl.Series:
    """Each record's clean name, from all of its name fields; empty if it has none."""
    texts = pl.Series("name", [*records.texts, ""], pl.String)
    names = pl.repeat("", len(records), eager=True)
    for at, own in enumerate(records.fields):
        if own.type.names:
            names = names + " " + texts.gather(records.codes[:, at])
    return names.str.replace_all(" +", " ").str.strip_chars().rename("name")


def name_words(names: pl.Series) -> pl.DataFrame:
    """A row for each word, in order: the number of its `name`, and the word as a `term`."""
    words = pl.DataFrame({"term": names.str.split(" ")}).with_row_index("name").explode("term")
    return words.filter(pl.col("term") != "")


def following(column: str) -> pl.Expr:
    """A column of `name_words` at the next word of the same name."""
    return pl.when(pl.col("name") == pl.col("name").shift(-1)).then(pl.col(column).shift(-1))


def split_names(names: pl.Series, known: Lexicon) -> tuple[pl.DataFrame, dict[str, int]]:
    """The terms of distinct names, laid out as by `name_words`, and the commonest joins."""
    terms = name_words(names)
    joins: dict[str, int] = {}
    uses, together, strength = pl.col("uses"), pl.col("together"), pl.col("strength")
    for _ in range(_ROUNDS):
        terms = terms.with_columns(
            phrase=pl.col("term") + " " + following("term"),
            uses=pl.len().over("term").cast(pl.Float64),
            unspaced=pl.col("term").str.contains(f"^{UNSPACED}"),
        ).with_columns(together=pl.len().over("phrase").cast(pl.Float64))
        share = together / terms.height
        mutual = (together * terms.height / (uses * following("uses"))).log() / -share.log()
        bound = together / pl.max_horizontal(uses, following("uses"))
        letters = pl.col("unspaced") & following("unspaced")
        enough = (
            pl.when(letters).then(mutual >= _LETTERS_TOGETHER).otherwise(bound >= _WORDS_TOGETHER)
        )
        joinable = enough & (together >= _MIN_NAMES) | pl.col("phrase").is_in(list(known.joins))
        remembered = pl.col("phrase").replace_strict(
            known.joins, default=0, return_dtype=pl.Float64
        )
        terms = terms.with_columns(
            strength=pl.when(joinable & pl.col("phrase").is_not_null())
            .then(pl.max_horizontal(together, remembered))
            .otherwise(0)
        )
        # Of two joins that overlap the commoner wins, or else the first.
        wins = (strength > strength.shift(1, fill_value=0)) & (
            strength >= strength.shift(-1, fill_value=0)
        )
        made = terms.filter(wins).group_by("phrase").agg(strength.max()).sort("phrase")
        joins |= commonest(made["phrase"].to_numpy(), made["strength"].to_numpy())
        terms = terms.select(
            "name",
            term=pl.when(wins).then("phrase").otherwise("term"),
            taken=wins.shift(1, fill_value=False),
        ).filter(~pl.col("taken"))
    return terms.select("name", "term"), joins


def learn_lexicon(records: Records) -> Lexicon:
    return weigh_terms(records, Lexicon())[1]


def weigh_terms(records: Records, known: Lexicon) -> tuple["csr_array", Lexicon]:
    """Give (records, terms), holding the IDF of each term of a name; and what to remember."""
    names = names_of(records)
    distinct = names.unique().sort()
    terms, joins = split_names(distinct, known)
    held = pl.DataFrame({"name": names.rank("dense") - 1}).with_row_index("record")
    held = held.join(terms.unique(), on="name")
    counts = held.group_by("term").len().sort("term")
    remembered = counts["term"].replace_strict(known.doc_freq, default=0, return_dtype=pl.Int64)
    doc_freq = np.maximum(counts["len"].to_numpy(), remembered.to_numpy())
    population = max(len(records), known.records)
    items = held["term"].rank("dense").to_numpy() - 1
    weights = bags_of(held["record"].to_numpy(), items, np.log(population / doc_freq), len(records))
    common = commonest(counts["term"].to_numpy(), doc_freq)
    return weights, Lexicon(records=population, joins=joins, doc_freq=common)

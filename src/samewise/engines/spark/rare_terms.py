"""Nearest neighbours by rare terms: each block is sent the part of the index that it reads."""

from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as sql

from samewise.core.arrays import offsets_of, sorted_once
from samewise.engines.spark.blocks import (
    FLOAT,
    INT,
    LONG,
    by_block,
    by_blocks,
    kept,
    list_of,
    ragged,
)
from samewise.engines.spark.records import PAIR, Spread, Whole, pair_frame
from samewise.resolve.blocking.default import Demands
from samewise.resolve.blocking.rare_terms import Index, TermSearch

_SIDES = ("lefts", "rights")  # The holders of a term in each table.
_TERM = {"block": INT, "term": INT}
_USES = {"doc_freq": LONG, "readers": list_of(LONG), "posted": list_of(LONG)}


def rare_term_pairs(spread: Spread) -> DataFrame:
    """The pairs of `rare_term_neighbours`. A term moves once for each block that has it."""
    whole, demands = spread.whole, Demands.of(spread.whole.count)
    search = TermSearch(
        fields=whole.fields,
        sizes=whole.sizes,
        letters=whole.letters,
        words=whole.words,
        neighbours=demands.neighbours,
        min_idf=demands.by_terms,
        link=whole.link,
    )
    records, blocks = spread.records.withColumn("block", whole.block_of("record")), whole.blocks
    schema = _TERM | dict.fromkeys(_SIDES, LONG)
    tallies = by_block(records, blocks, partial(_tally, whole, search), schema)
    totals = {side: sql.sum(side).over(Window.partitionBy("term")) for side in _SIDES}
    shared = tallies.withColumns(totals).where("lefts + rights > 1")
    schema = _TERM | _USES | {"norms": list_of(FLOAT)}
    uses = kept(by_blocks(records, shared, blocks, partial(_uses, whole, search), schema))

    lists = sql.collect_list(sql.struct("posted", "norms")).alias("lists")
    postings = uses.where("posted is not null").groupBy("term").agg(lists)
    flat = (sql.flatten(f"lists.{name}").alias(name) for name in ("posted", "norms"))
    wanted = uses.where("readers is not null").select("block", "term", "doc_freq", "readers")
    index = wanted.join(postings.select("term", *flat), "term")
    return by_block(index, blocks, partial(_search, search), PAIR)


def _terms(whole: Whole, search: TermSearch, block: pl.DataFrame) -> pl.DataFrame:
    """Each term of each record once, with the record's place in `block`."""
    terms, owner, _ = search.terms(whole.records(block), tally=False)
    keys = sorted_once(owner.astype(np.int64) << 32 | terms.view(np.uint32))
    owner = keys >> 32
    return pl.DataFrame(
        {"owner": owner, "term": keys.astype(np.int32), "side": block["side"].gather(owner)}
    )


def _tally(whole: Whole, search: TermSearch, block: pl.DataFrame) -> pl.DataFrame:
    sides = {name: (pl.col("side") == side).sum() for side, name in enumerate(_SIDES)}
    tally = _terms(whole, search, block.sort("record")).group_by("term").agg(**sides)
    return tally.with_columns(block=block["block"][0])


def _uses(
    whole: Whole, search: TermSearch, block: pl.DataFrame, shared: pl.DataFrame
) -> pl.DataFrame:
    """For each term, the block's records that read its postings, and those that are in them."""
    block, right = block.sort("record"), pl.col("side") == 1
    terms = _terms(whole, search, block).join(shared.drop("block"), "term", "left")
    terms = terms.with_columns(doc_freq=(pl.col("lefts") + pl.col("rights")).fill_null(1))
    owner = terms["owner"].to_numpy()
    norms = search.norms(owner, terms["doc_freq"].to_numpy(), block.height)
    own, other = (pl.when(right).then(a).otherwise(b) for a, b in (_SIDES[::-1], _SIDES))
    other = other if whole.link else own
    terms = terms.with_columns(record=block["record"].gather(owner), norm=norms[owner])
    terms = terms.filter(other > 0).sort("doc_freq", "term")
    terms = terms.with_columns(
        reads=other.cum_sum().over("owner") <= search.budget, posts=own <= search.budget
    )
    readers = terms.filter("reads").group_by("term", "doc_freq").agg(readers="record")
    posted = terms.filter("posts").group_by("term").agg(posted="record", norms="norm")
    return readers.join(posted, "term", "full", coalesce=True).with_columns(block=block["block"][0])


def _search(search: TermSearch, terms: pl.DataFrame) -> pl.DataFrame:
    terms = terms.sort("doc_freq", "term")
    (asks, readers), (ends, posted) = ragged(terms["readers"]), ragged(terms["posted"])
    records, places = np.unique(np.concatenate([readers, posted]), return_inverse=True)
    readers, posted = np.split(places, [len(readers)])
    norms = np.ones(len(records), np.float32)
    norms[posted] = ragged(terms["norms"])[1]

    term = np.arange(terms.height)
    by_reader = np.sort(readers << 32 | term.repeat(np.diff(asks)))
    by_term = np.sort(term.repeat(np.diff(ends)) << 32 | posted)
    right_from = int(np.searchsorted(records, search.sizes[0])) if search.link else 0
    index = Index(
        starts=offsets_of(np.bincount(readers, minlength=len(records))),
        terms=by_reader.astype(np.int32),
        spans=np.stack([ends[:-1], np.searchsorted(by_term, term << 32 | right_from), ends[1:]], 1),
        postings=by_term.astype(np.int32),
        idf=search.weight(terms["doc_freq"].to_numpy()),
        norms=norms,
    )
    pairs = search.nearest(index, slice(int(readers.min()), int(readers.max()) + 1), right_from)
    return pair_frame(pairs.distinct(), pl.DataFrame({"record": records}))

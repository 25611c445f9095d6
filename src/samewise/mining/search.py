"""Find every frequent itemset, depth first on bits.

Soft support falls as an itemset grows, so this finds what SoftApriori's level-wise loop does.
Items are ranked from the most frequent. An itemset is grown from its rarest item, within that
item's records alone, which keeps the rows of bits short on sparse data.
"""

import numpy as np
import polars as pl

from samewise.core.arrays import Ints, runs_of
from samewise.core.kernels import called, kernel
from samewise.core.progress import advancing
from samewise.core.ragged import Ragged, row
from samewise.core.threads import parallel_map
from samewise.mining.contests import Contests, settle, stand_ins, unserved
from samewise.mining.cover import Cover, intersect, project, strike
from samewise.mining.lattice import Lattice, lattice_of
from samewise.mining.similar import LONGEST, last_competes

_PARTS = 16  # Fixed, so that the order of the itemsets does not depend on the threads.
_PARENT, _RANK, _COUNT = range(3)


def search(cover: Cover, sole_fields: Ints, least: int, longest: int, limit: int) -> Lattice | None:
    """The itemsets of up to `longest` items in `least` records; `None` if more than `limit`."""
    counts = np.diff(cover.postings.offsets)
    items = ranked_items(counts, least)
    ranked = cover.ranked(items)
    contests = Contests.of(cover, items, sole_fields)
    found = np.zeros(_PARTS + 1, np.int64)  # By each part, so that all stop soon after the limit.
    found[-1] = len(items)

    def search_part(part: int) -> Ints:
        roots = _roots(len(items) if longest > 1 else 0, part)
        nodes = _grow(ranked, contests, items, roots, least, longest, limit, found, part)
        advance(1)
        return nodes

    with advancing("Mining", _PARTS) as advance:
        parts = parallel_map(search_part, range(_PARTS))
    if found.sum() > limit:
        return None
    for nodes, before in zip(parts, np.cumsum(found) - found, strict=False):
        nodes[nodes[:, _PARENT] >= len(items), _PARENT] += before
    singles = np.stack([np.full(len(items), -1), np.arange(len(items)), counts[items]], axis=1)
    parents, ranks, supports = np.concatenate([singles, *parts], dtype=np.int32).T
    return lattice_of(items, parents.copy(), ranks.copy(), supports.astype(np.float64))


def ranked_items(counts: Ints, least: int) -> Ints:
    items = np.flatnonzero(counts >= least)
    return np.asarray(items[np.argsort(-counts[items], kind="stable")], np.int32)


def lattice_from(items: Ints, itemsets: Ragged) -> Lattice:
    """Those `itemsets` that are made of the ranked `items`, in the order that `search` gives.

    They come with all their subsets, in any order. Their counts are left at 0.
    """
    rank = pl.col("item").replace_strict(items, np.arange(len(items)), default=None).cast(pl.Int32)
    listed = pl.DataFrame({"set": runs_of(np.diff(itemsets.offsets))[0], "item": itemsets.entries})
    sets = listed.with_columns(rank=rank).filter(~pl.col("rank").has_nulls().over("set"))
    sets = sets.group_by("set").agg(ranks=pl.col("rank").sort(descending=True))
    ranks, size = pl.col("ranks"), pl.col("ranks").list.len()
    turn = np.argsort(np.concatenate([*(_roots(len(items), part) for part in range(_PARTS)), [0]]))
    sets = sets.with_columns(parent=ranks.list.head(size - 1), last=ranks.list.last()).sort(
        pl.when(size > 1).then(pl.lit(turn).gather(ranks.list.first())),
        pl.col("parent").list.eval(-pl.element()),  # The last of some siblings is grown first.
        "last",
    )
    numbers = sets.select(parent="ranks", number=pl.int_range(pl.len(), dtype=pl.Int32))
    sets = sets.join(numbers, "parent", "left", maintain_order="left")
    parents, last = (
        sets[name].fill_null(-1).to_numpy(writable=True) for name in ("number", "last")
    )
    return lattice_of(items, parents, last, np.zeros(sets.height))


def _roots(count: int, part: int) -> Ints:
    """The rarest first: they have the most to extend by, so a passed limit shows soonest."""
    return np.arange(count - 1 - part, 0, -_PARTS)


@called
def _companions(cover: Cover, root: int, least: int, tally: Ints, seen: Ints) -> Ints:
    """The ranks below `root` that are in `least` of its records. `tally` is left all zero."""
    offsets, entries = cover.held
    distinct = 0
    for record in row(cover.postings, root):
        at = offsets[record]
        while entries[np.uint64(at)] < root:
            rank = entries[np.uint64(at)]
            seen[np.uint64(distinct)] = rank
            distinct += tally[np.uint32(rank)] == 0
            tally[np.uint32(rank)] += 1
            at += 1
    kept = 0
    for at in range(distinct):
        rank = seen[kept] = seen[at]
        kept += tally[rank] >= least
        tally[rank] = 0
    return np.sort(seen[:kept])


@kernel
def _grow(
    cover: Cover,
    contests: Contests,
    items: Ints,
    roots: Ints,
    least: int,
    longest: int,
    limit: int,
    found: Ints,
    part: int,
) -> Ints:
    """The itemsets whose rarest item is one of `roots`, a row each, with siblings together.

    A parent is a rank, or `len(items)` more than its row here.
    """
    tally, seen = np.zeros(len(items), np.int32), np.empty(len(items) + 1, np.int32)
    places = np.zeros(len(items), np.int32)
    members, member_places = np.empty(LONGEST + 1, np.int32), np.empty(LONGEST + 1, np.int32)
    first, unvisited = np.empty(LONGEST + 1, np.int64), np.empty(LONGEST + 1, np.int64)
    nodes, filled = np.empty((1024, 3), np.int32), 0
    for root in roots:
        companions = _companions(cover, root, least, tally, seen)
        if not len(companions):
            continue
        for at, rank in enumerate(companions):
            places[rank] = at + 1
        places[root] = member_places[0] = len(companions) + 1
        records, words, doubts = stand_ins(cover, contests, root, places)
        spare = np.empty(words.shape[1], np.uint32)
        bits = project(cover, records, places, len(companions), root)
        sure = len(records) - doubts
        bits[-1, : sure >> 6] = 0
        if sure & 63:
            bits[-1, sure >> 6] &= -1 << (sure & 63)
        path = np.empty((min(len(companions), LONGEST) + 2, bits.shape[1]), np.int64)
        path[1], members[0] = -1, items[root]
        parent, size, start, stop = root, 1, 0, len(companions)
        while size:  # Extend the itemset `parent`, of `size` members, by each earlier sibling.
            if filled + len(companions) > len(nodes):
                nodes = np.concatenate((nodes, np.empty((filled + len(companions), 3), np.int32)))
            if len(spare):
                settle(words, member_places[:size], path[size], spare)
            first[size] = filled
            latest = root if size == 1 else nodes[stop, _RANK]  # Siblings suit the earlier members.
            for at in range(start, stop):
                rank = companions[at] if size == 1 else nodes[at, _RANK]
                if contests.exclusive[rank] == contests.exclusive[latest]:
                    continue
                members[size] = items[rank]
                count = intersect(path, size, bits, places[rank])
                if len(spare) and count >= least:
                    count -= unserved(words, places[rank], spare)
                if doubts and count >= least and last_competes(cover.similar, members[: size + 1]):
                    count -= int(
                        strike(cover, records, path[size + 1], bits[-1], members[: size + 1])
                    )
                if count >= least:
                    nodes[filled, _PARENT], nodes[filled, _RANK] = parent, rank
                    nodes[filled, _COUNT] = count
                    filled += 1
            unvisited[size] = filled
            # Every subset of a frequent itemset is frequent, so a long one shows the limit passed.
            found[part] = max(filled, (1 << size) - 1 if (1 << size) - 1 > limit else 0)
            if found.sum() > limit:
                return nodes[:0]
            while size and (unvisited[size] - first[size] < 2 or size + 2 > longest):
                size -= 1
            if size:
                unvisited[size] -= 1
                start, stop = first[size], unvisited[size]
                parent, members[size] = len(items) + stop, items[nodes[stop, _RANK]]
                member_places[size] = places[nodes[stop, _RANK]]
                intersect(path, size, bits, member_places[size])
                size += 1
                if doubts and last_competes(cover.similar, members[:size]):
                    strike(cover, records, path[size], bits[-1], members[:size])
        places[root] = 0
        for rank in companions:
            places[rank] = 0
    return nodes[:filled]

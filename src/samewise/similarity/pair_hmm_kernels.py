"""The forward and backward passes of the pair HMM.

Dividing out every gap emission and gap extension, which `PairHmm` adds back as one term a
character, leaves this recurrence, where s is the `odds` of aligning the cell's two characters:

    M[i, j] = s T[i-1, j-1]                  D[i, j] = M[i-1, j] + D[i-1, j]
    T[i, j] = stay M + D + I                 I[i, j] = M[i, j-1] + I[i, j-1]

M[0, 0] is 1, and the answer is T in the last cell, with `finish` in the place of `stay`.

T grows exponentially, and its range within one row can exceed any float's, so one scale a row would
lose alignments that start late. Instead each cell is worked out in units of its own T[i-1, j-1]
and hands on only ratios between neighbours. Those are bounded by the model, not by the lengths:
nothing overflows, and nothing sinks into slow denormals.

Every kernel takes packed strings (uint32 `chars`, int64 `offsets`) and int32 string numbers,
which the caller keeps in range. `symbols` is uint8 and maps a code point to a row or column of
`odds`; its last entry stands for all later code points. The last row of `odds` is for rare
characters, which have two columns: the second is for when the two characters are equal.
"""

import math

import numpy as np

from samewise.core.arrays import Floats, Ints
from samewise.core.kernels import called, kernel

Counts = tuple[Floats, Floats, Floats]
Scratch = tuple[Floats, Ints, Ints, Ints, Ints, Floats]

_LANES = 16
# Where each row of lanes starts within a column's part of the work array. With constant distances
# in a single array the compiler can prove that lanes are independent, and vectorises across them.
_ODDS, _STAY, _UP, _DELETE, _LEFT, _INSERT, _COLUMN = (np.uint64(row * _LANES) for row in range(7))
_NEGLIGIBLE = 1e-30


@kernel
def orient(chars: Ints, offsets: Ints, left: Ints, right: Ints, spans: Ints, sizes: Ints) -> None:
    """Fill int64 `spans` with each pair's (start, length, start, length), the shorter first.

    Ties go by content, so that swapping the sides cannot change the rounding. Pairs that are
    near in uint16 `sizes` are near in both lengths.
    """
    for pair in range(len(left)):
        a, b = offsets[left[pair]], offsets[right[pair]]
        n, m = offsets[left[pair] + 1] - a, offsets[right[pair] + 1] - b
        swap = n > m
        if n == m:
            for at in range(n):
                if chars[a + at] != chars[b + at]:
                    swap = chars[a + at] > chars[b + at]
                    break
        if swap:
            a, n, b, m = b, m, a, n
        spans[pair, 0], spans[pair, 1], spans[pair, 2], spans[pair, 3] = a, n, b, m
        sizes[pair] = min(m, 120 + m // 16, 255) * 256 + min(n, 120 + n // 16, 255)


@called
def _advance_row(work: Floats, odds: Floats, row: Ints, columns: Ints, width: int) -> None:
    """Apply the recurrence to `width` columns of one row, in every lane.

    A cell's place in the flat `odds` is the sum of its lane's uint16 in `row` and in `columns[j]`.
    Both arrive viewed as uint64, four lanes to a word, because loads are what limits the speed.
    """
    # Indexes are unsigned because a signed one may count from the end, which stops vectorisation.
    for column in range(width + 1):
        # Looking up one column ahead keeps the processor busy while it waits for the divisions.
        ahead = np.uint64(column)
        for word in range(_LANES // 4):
            places = row[word] + columns[ahead, word]
            for part in range(4):
                place = (places >> np.uint64(16 * part)) & np.uint64(0xFFFF)
                work[ahead * _COLUMN + np.uint64(4 * word + part) + _ODDS] = odds[place]
        if column == 0:
            continue
        j = np.uint64(column - 1)
        for lane in range(_LANES):
            at = j * _COLUMN + np.uint64(lane)
            match, delete, insert = work[at + _ODDS], work[at + _DELETE], work[at + _INSERT]
            total = work[at + _STAY] * match + (delete + insert)
            per_left = np.float32(1) / work[at + _LEFT]
            per_up = np.float32(1) / work[at + _UP]
            work[at + _UP] = total * per_left
            work[at + _DELETE] = (match + delete) * per_left
            work[at + _COLUMN + _LEFT] = total * per_up
            work[at + _COLUMN + _INSERT] = (match + insert) * per_up


def scratch(longest: int) -> Scratch:
    """Allocate what `forward` works in, for strings of up to `longest` characters."""
    work = np.ones((longest + 1) * int(_COLUMN) + 16, np.float32)
    aligned = work[-work.ctypes.data % 64 // 4 :]  # No vector then straddles two cache lines.
    rows, columns = np.zeros((2, longest + 1, _LANES), np.uint16)
    return aligned, rows, columns, rows.view(np.uint64), columns.view(np.uint64), np.zeros(_LANES)


@kernel
def forward(
    chars: Ints,
    spans: Ints,
    order: Ints,
    symbols: Ints,
    odds: Floats,
    stay: float,
    finish: float,
    character_terms: Floats,
    constant: float,
    scratch: Scratch,
    out: Floats,
) -> None:
    """Set `out` to each pair's log T, plus `constant`, plus a term for each of its characters.

    Pairs are taken from `spans` in `order`, one to a lane. Lanes never affect each other, and past
    the end of its strings a lane works on leftovers that nothing reads. `odds` is flat float32.
    """
    work, rows, columns, row_words, column_words, sums = scratch
    beyond, rare = np.uint64(len(symbols) - 1), len(character_terms) - 1
    for first in range(0, len(order), _LANES):
        lanes = min(_LANES, len(order) - first)
        lowest, height, width, any_rare = len(rows), 0, 0, False
        for lane in range(lanes):
            pair = order[first + lane]
            x, n, y, m = spans[pair, 0], spans[pair, 1], spans[pair, 2], spans[pair, 3]
            lowest, height, width = min(lowest, n), max(height, n), max(width, m)
            terms = constant
            for i in range(n):
                symbol = symbols[min(np.uint64(chars[np.uint64(x + i)]), beyond)]
                rows[np.uint64(i), np.uint64(lane)] = symbol * (rare + 2)
                terms += character_terms[symbol]
                any_rare |= symbol == rare
            for j in range(m):
                symbol = symbols[min(np.uint64(chars[np.uint64(y + j)]), beyond)]
                columns[np.uint64(j), np.uint64(lane)] = symbol
                terms += character_terms[symbol]
            sums[lane] = terms
            if n == 0:
                out[pair] = terms if m else terms + math.log(finish)

        for j in range(width):
            for lane in range(_LANES):
                at = np.uint64(j) * _COLUMN + np.uint64(lane)
                work[at + _STAY] = stay
                work[at + _UP] = 1 / stay if j == 0 else 1.0
                work[at + _DELETE] = 0

        for i in range(height):
            for lane in range(_LANES):
                work[np.uint64(lane) + _LEFT] = 1 / stay if i == 0 else 1.0
                work[np.uint64(lane) + _INSERT] = 0
            for lane in range(lanes if any_rare or i + 1 >= lowest else 0):
                pair = order[first + lane]
                x, n, y, m = spans[pair, 0], spans[pair, 1], spans[pair, 2], spans[pair, 3]
                if i < n and rows[i, lane] == rare * (rare + 2):
                    for j in range(m):
                        if columns[j, lane] >= rare:
                            columns[j, lane] = rare + (chars[x + i] == chars[y + j])
                if i + 1 == n:
                    work[np.uint64(m - 1) * _COLUMN + np.uint64(lane) + _STAY] = finish
            _advance_row(work, odds, row_words[i], column_words, width)
            for lane in range(lanes if i + 1 >= lowest else 0):
                pair = order[first + lane]
                if i + 1 == spans[pair, 1]:
                    log_total, product = sums[lane], 1.0
                    for j in range(spans[pair, 3]):
                        product *= work[np.uint64(j) * _COLUMN + np.uint64(lane) + _UP]
                        if not 1e-200 < product < 1e200:
                            log_total, product = log_total + math.log(product), 1.0
                    out[pair] = log_total + math.log(product)


@kernel
def count_expected(
    chars: Ints,
    spans: Ints,
    symbols: Ints,
    odds: Floats,
    stay: float,
    finish: float,
    cells: Floats,
    rows: Floats,
    counts: Counts,
) -> None:
    """Add to `counts` how often each event is expected in the pairs: Baum-Welch's E step.

    `counts` holds substitutions (shaped as `odds`), gap emissions, and
    transitions (from match or gap; to match, gap or end). `cells` is (n + 1, m + 1, 3) and `rows`
    (2, m + 1) for the greatest lengths. All are float64.
    """
    substitutions, gaps, transitions = counts
    beyond, rare = len(symbols) - 1, len(odds) - 1
    for pair in range(len(spans)):
        x, n, y, m = spans[pair, 0] - 1, spans[pair, 1], spans[pair, 2] - 1, spans[pair, 3]

        for j in range(m + 1):
            rows[0, j], rows[1, j] = 1.0, 0.0
        for i in range(n + 1):
            a = symbols[min(chars[x + i], beyond)] if i else 0
            left, insert = 1.0, 0.0
            for j in range(m + 1):
                if i == 0 or j == 0:
                    match = 1.0 if i == j else 0.0
                else:
                    b = symbols[min(chars[y + j], beyond)]
                    match = odds[a, b + (a == rare and chars[x + i] == chars[y + j])]
                up, delete = rows[0, j], rows[1, j]
                cells[i, j, 0], cells[i, j, 1], cells[i, j, 2] = match, delete, insert
                total = stay * match + delete + insert
                rows[0, j], rows[1, j] = total / left, (match + delete) / left
                left, insert = total / up, (match + insert) / up

        # Going back, carry forward times backward over the likelihood: the chance that the
        # alignment leaves a cell by each way. It lies between 0 and 1, so it needs no scale.
        for j in range(m + 1):
            rows[0, j], rows[1, j] = 0.0, 0.0
        for i in range(n, -1, -1):
            a = symbols[min(chars[x + i], beyond)] if i else 0
            to_match, to_insert = 1.0 if i == n else 0.0, 0.0
            for j in range(m, -1, -1):
                to_delete, in_match, in_delete, in_insert = rows[1, j], 0.0, 0.0, 0.0
                if to_match + to_delete + to_insert > _NEGLIGIBLE:
                    match, delete, insert = cells[i, j, 0], cells[i, j, 1], cells[i, j, 2]
                    last = i == n and j == m
                    weighted = match * (finish if last else stay)
                    onward = to_match / (weighted + delete + insert)
                    down = to_delete / (match + delete) if to_delete else 0.0
                    across = to_insert / (match + insert) if to_insert else 0.0
                    transitions[0, 2 * last] += onward * weighted
                    transitions[1, 2 * last] += onward * (delete + insert)
                    transitions[0, 1] += (down + across) * match
                    transitions[1, 1] += down * delete + across * insert
                    in_match = onward * weighted + (down + across) * match
                    in_delete, in_insert = (onward + down) * delete, (onward + across) * insert
                    b = symbols[min(chars[y + j], beyond)] if j else 0
                    gaps[a] += in_delete
                    gaps[b] += in_insert
                    if i and j:
                        equal_rare = a == rare and chars[x + i] == chars[y + j]
                        substitutions[a, b + equal_rare] += in_match
                to_match, to_insert = rows[0, j], in_insert
                rows[0, j], rows[1, j] = in_match, in_delete

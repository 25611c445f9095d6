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
which the caller keeps in range. `symbols` is uint8 and maps a code point to a row of the square
`odds`; its last entry stands for all later code points. The last row of `odds` is for rare
characters, and `rare_match` takes the place of its last entry when the two are equal.
"""

import math

import numpy as np

from samewise.runtime.kernels import Array, kernel

_LANES = 32
# Where each row of lanes starts within a column's part of the work array. With constant distances
# in a single array the compiler can prove that lanes are independent, and vectorises across them.
_ODDS, _STAY, _UP, _DELETE, _COLUMN = (np.uint64(row * _LANES) for row in range(5))
# Column 0 holds no characters, and lends its space to what passes along the row.
_LEFT, _INSERT = _ODDS, _STAY
_NEGLIGIBLE = 1e-30


@kernel
def orient(
    chars: Array, offsets: Array, left: Array, right: Array, spans: Array, sizes: Array
) -> None:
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


@kernel
def _advance_row(work: Array, width: int) -> None:
    """Apply the recurrence to `width` columns of one row, in every lane."""
    for j in range(1, width + 1):
        column = np.uint64(j) * _COLUMN
        for index in range(_LANES):
            lane = np.uint64(index)  # Signed indexes may wrap, which stops vectorisation.
            at = column + lane
            match, delete, insert = work[at + _ODDS], work[at + _DELETE], work[lane + _INSERT]
            total = work[at + _STAY] * match + (delete + insert)
            per_left = np.float32(1) / work[lane + _LEFT]
            per_up = np.float32(1) / work[at + _UP]
            work[at + _UP] = total * per_left
            work[at + _DELETE] = (match + delete) * per_left
            work[lane + _LEFT] = total * per_up
            work[lane + _INSERT] = (match + insert) * per_up


def scratch(longest: int) -> tuple[Array, Array, Array]:
    """Allocate what `forward` works in, for strings of up to `longest` characters."""
    work = np.ones((longest + 1) * int(_COLUMN) + 16, np.float32)
    aligned = work[-work.ctypes.data % 64 // 4 :]  # No vector then straddles two cache lines.
    return aligned, np.zeros((_LANES, longest), np.uint8), np.zeros(_LANES)


@kernel
def forward(
    chars: Array,
    spans: Array,
    order: Array,
    symbols: Array,
    odds: Array,
    rare_match: float,
    stay: float,
    finish: float,
    character_terms: Array,
    constant: float,
    scratch: tuple[Array, Array, Array],
    out: Array,
) -> None:
    """Set `out` to each pair's log T, plus `constant`, plus a term for each of its characters.

    Pairs are taken from `spans` in `order`, one to a lane; lanes never affect each other.
    `odds` is float32.
    """
    work, columns, sums = scratch
    beyond, rare = np.uint64(len(symbols) - 1), len(odds) - 1
    for first in range(0, len(order), _LANES):
        lanes = min(_LANES, len(order) - first)
        height = width = 0
        for lane in range(lanes):
            pair = order[first + lane]
            start, n, m = spans[pair, 2], spans[pair, 1], spans[pair, 3]
            height, width = max(height, n), max(width, m)
            terms = constant
            for j in range(m):
                symbol = symbols[min(np.uint64(chars[np.uint64(start + j)]), beyond)]
                columns[np.uint64(lane), np.uint64(j)] = symbol
                terms += character_terms[symbol]
            sums[lane] = terms
            if n == 0:
                out[pair] = terms if m else terms + math.log(finish)

        for j in range(1, width + 1):
            for lane in range(_LANES):
                at = np.uint64(j) * _COLUMN + np.uint64(lane)
                work[at + _STAY] = stay
                work[at + _UP] = 1 / stay if j == 1 else 1.0
                work[at + _DELETE] = 0

        for i in range(height):
            for lane in range(_LANES):
                work[np.uint64(lane) + _LEFT] = 1 / stay if i == 0 else 1.0
                work[np.uint64(lane) + _INSERT] = 0
            ending = False
            for index in range(lanes):
                slot = np.uint64(index)
                place = np.uint64(order[np.uint64(first) + slot])
                if i >= spans[place, 1]:
                    continue
                char = chars[np.uint64(spans[place, 0] + i)]
                symbol = symbols[min(np.uint64(char), beyond)]
                sums[slot] += character_terms[symbol]
                at = _COLUMN + slot + _ODDS
                for j in range(width):
                    work[at + np.uint64(j) * _COLUMN] = odds[symbol, columns[slot, np.uint64(j)]]
                if symbol == rare:
                    for j in range(spans[place, 3]):
                        if chars[np.uint64(spans[place, 2] + j)] == char:
                            work[at + np.uint64(j) * _COLUMN] = rare_match
                if i + 1 == spans[place, 1]:
                    work[np.uint64(spans[place, 3]) * _COLUMN + slot + _STAY] = finish
                    ending = True
            _advance_row(work, width)
            for lane in range(lanes if ending else 0):
                pair = order[first + lane]
                if i + 1 == spans[pair, 1]:
                    log_total, product = sums[lane], 1.0
                    for j in range(1, spans[pair, 3] + 1):
                        product *= work[np.uint64(j) * _COLUMN + np.uint64(lane) + _UP]
                        if not 1e-50 < product < 1e50:
                            log_total, product = log_total + math.log(product), 1.0
                    out[pair] = log_total + math.log(product)


@kernel
def count_expected(
    chars: Array,
    spans: Array,
    symbols: Array,
    odds: Array,
    rare_match: float,
    stay: float,
    finish: float,
    cells: Array,
    rows: Array,
    counts: tuple[Array, Array, Array, Array],
) -> None:
    """Add to `counts` how often each event is expected in the pairs: Baum-Welch's E step.

    `counts` holds substitutions (shaped as `odds`), equal rare characters (1), gap emissions, and
    transitions (from match or gap; to match, gap or end). `cells` is (n + 1, m + 1, 3) and `rows`
    (2, m + 1) for the greatest lengths. All are float64.
    """
    substitutions, rare_matches, gaps, transitions = counts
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
                elif a == rare and chars[x + i] == chars[y + j]:
                    match = rare_match
                else:
                    match = odds[a, symbols[min(chars[y + j], beyond)]]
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
                    if i and j and a == rare and chars[x + i] == chars[y + j]:
                        rare_matches[0] += in_match
                    elif i and j:
                        substitutions[a, b] += in_match
                to_match, to_insert = rows[0, j], in_insert
                rows[0, j], rows[1, j] = in_match, in_delete

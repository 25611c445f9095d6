"""An account of a pair as plain text, in which no cell can act on a terminal."""

import re
import textwrap
from collections.abc import Sequence
from itertools import accumulate, zip_longest

from rich.cells import cell_len

from samewise.core.wording import shown
from samewise.resolve.explain.explainer import Account
from samewise.resolve.explain.marking import TextRun
from samewise.resolve.explain.steps import Step

_MAX_LINES = 4  # Of one value.
_WIDEST_NAME = 20
_NUMBERS = 14  # The width of the two columns of numbers.
_PLAIN = ("", "same", "differs", "blank")  # Remarks that the values make themselves.

_Char = tuple[str, bool]


def waterfall(account: Account, width: int) -> str:
    """Lay the account out in about `width` columns, with ^ under the characters that differ."""
    width, steps = min(max(width, 60), 140), account.steps
    totals = list(accumulate(step.contribution for step in steps))
    bars = _bars(steps, totals, width // 5)
    heads = [[(text, False)] for text in ("", *account.ids)]
    cells = [heads, *([[(step.name, False)], [*step.left], [*step.right]] for step in steps)]
    name, *values = (max(_width(row[at]) for row in cells) for at in range(3))
    name = min(name, _WIDEST_NAME, width // 5)
    room = width - name - _NUMBERS - width // 5 - 8
    widths = [
        name,
        *(min(max(own, 4), max(room // 2, room - other)) for own, other in (values, values[::-1])),
    ]

    ends = [f"{'Weight':>7}{'Total':>7}"]
    for step, total, bar in zip(steps, totals, bars, strict=True):
        weight = "blank" if step.remark == "blank" else f"{step.contribution:+.2f}"
        ends.append(f"{'settled':>7}" if step.decides else f"{weight:>7}{total:>+7.2f}  {bar}")
    lines = [*textwrap.wrap(shown(account.headline), width), ""]
    remarks = ["", *(step.remark for step in steps)]
    for row, end, remark in zip(cells, ends, remarks, strict=True):
        columns = [_lines(runs, room) for runs, room in zip(row, widths, strict=True)]
        for parts in zip_longest(*columns, fillvalue=("", "")):
            for texts in zip(*parts, strict=True):
                padded = (t + " " * (n - cell_len(t)) for t, n in zip(texts, widths, strict=True))
                if line := "  ".join([*padded, end]).rstrip():
                    lines.append(line)
                end = ""
        if remark not in _PLAIN:
            lines.append(f"{'':{name}}  ({remark})")
    lines.append("")
    for topic, reason in account.reasons.items():
        lines += textwrap.wrap(
            shown(reason),
            width,
            initial_indent=f"{topic + ':':<9}",
            subsequent_indent=" " * 9,
            break_on_hyphens=False,
        )
    return "\n".join(lines)


def _width(runs: Sequence[TextRun]) -> int:
    return sum(cell_len(shown(text)) for text, _ in runs)


def _lines(runs: Sequence[TextRun], width: int) -> list[tuple[str, str]]:
    """Wrap a value, giving each line with the marks that go under it."""
    chars = [(char, differs) for text, differs in runs for char in shown(text)]
    lines: list[list[_Char]] = []
    while chars and len(lines) < _MAX_LINES:
        last = len(lines) == _MAX_LINES - 1
        line, chars = _break(chars, width - last)
        lines.append([*line, ("…", any(d for _, d in chars))] if last and chars else line)
    return [
        ("".join(c for c, _ in line), "".join(" ^"[d] * cell_len(c) for c, d in line))
        for line in lines
    ]


def _break(chars: list[_Char], width: int) -> tuple[list[_Char], list[_Char]]:
    """Take a line's worth, ending after a space if one falls in its second half."""
    used = accumulate(cell_len(char) for char, _ in chars[: 4 * width])
    fits = max(sum(cells <= width for cells in used), 1)
    if fits < len(chars):
        space = re.match(r".* ", "".join(char for char, _ in chars[: fits + 1]))
        if space and space.end() > fits // 2:
            return chars[: space.end() - 1], chars[space.end() :]
    return chars[:fits], chars[fits:]


def _bars(steps: Sequence[Step], totals: Sequence[float], width: int) -> list[str]:
    """Each step from the total before it to the total after it, about an axis at even odds."""
    weighed = [0, *(total for step, total in zip(steps, totals, strict=True) if not step.decides)]
    low, scale = min(weighed), (width - 1) / max(max(weighed) - min(weighed), 4)
    bars = []
    for step, total in zip(steps, totals, strict=True):
        bar = [" "] * width
        bar[round(-low * scale)] = "|"
        if abs(step.contribution) >= 0.05 and not step.decides:
            start, stop = sorted(
                round((t - low) * scale) for t in (total - step.contribution, total)
            )
            bar[start : stop + 1] = "-+"[step.contribution > 0] * (stop + 1 - start)
        bars.append("".join(bar))
    return bars

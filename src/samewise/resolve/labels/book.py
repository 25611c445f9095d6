"""Change the answers in a labels file, and nothing else that it holds."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike

import numpy as np
import polars as pl

from samewise.core.arrays import Ints, Pairs
from samewise.resolve.cluster.answers import Answers
from samewise.resolve.labels.conflicts import each
from samewise.resolve.labels.files import Judged, blaming, gathered, labels_frame, plain_lines
from samewise.resolve.labels.ledger import Ledger
from samewise.resolve.labels.names import Names
from samewise.resolve.labels.revising import BLANK, Change, Changes, Pair, pairs_of
from samewise.tables import added_column

_NAMING = ("left_id", "right_id", "left_row_fingerprint", "right_row_fingerprint")


@dataclass(frozen=True)
class _Page:
    headers: list[str]  # As the user wrote them.
    frame: pl.DataFrame
    judged: Judged
    answers: Answers


class LabelBook:
    """The file is the only memory: each call sees what others have written since the last."""

    def __init__(
        self,
        path: str | PathLike[str],
        names: Names,
        entity: Ints,
        check: Callable[[Answers], None],
    ) -> None:
        """`check` raises for answers that cannot be obeyed, which are then never written."""
        self._names, self._entity, self._check = names, entity, check
        self._ledger = Ledger(path, labels_frame(names, Pairs.join([])).cast(pl.String))
        self._last: tuple[bytes, _Page] | None = None
        self.path = self._ledger.path
        with self._ledger.locked():
            if not self._ledger.content().strip():
                self._ledger.write(self._ledger.read())
            self._page()

    def answers(self) -> Answers:
        """The same object for as long as the file is unchanged."""
        with self._ledger.locked():
            return self._page().answers

    def table(self) -> pl.DataFrame:
        with self._ledger.locked():
            page = self._page()
        return _under(page.headers, page.frame)

    def change(self, decide: Callable[[Answers], Changes]) -> list[Change]:
        """Make the changes that `decide` wants, and return those that changed anything."""
        with self._ledger.locked():
            page = self._page()
            changes = decide(page.answers)
            frame, before = self._edited(page, changes)
            made = [
                (*pair, before[pair], now) for pair, now in changes.items() if before[pair] != now
            ]
            if made:
                new = self._parsed(_under(page.headers, frame))
                self._check(new.answers)
                self._ledger.write(_under(new.headers, new.frame))
                self._last = self._ledger.content(), new
        return made

    def _page(self) -> _Page:
        content = self._ledger.content()
        if self._last is None or self._last[0] != content:
            table = self._ledger.read()
            with blaming("labels", self.path):
                page = self._parsed(table)
            self._check(page.answers)
            self._last = content, page
        return self._last[1]

    def _parsed(self, table: pl.DataFrame) -> _Page:
        frame = plain_lines(table)
        judged = Judged.of(frame, self._names)
        return _Page(table.columns, frame, judged, gathered([judged], self._entity))

    def _edited(self, page: _Page, changes: Changes) -> tuple[pl.DataFrame, Changes]:
        """The table after `changes`, and what it said of each of their pairs before."""
        frame, judged = page.frame, page.judged
        header = {name: added_column(frame, name) or name for name in _NAMING}
        marks = [header[name] in frame.columns for name in _NAMING[2:]]
        marked = any(marks) or any(own.numbered for own in self._names)

        def naming(pairs: Pairs) -> dict[str, list[str]]:
            named = labels_frame(self._names, pairs, marked=marked).drop("match")
            return {header[column.name]: column.cast(pl.String).to_list() for column in named}

        cells = {column.name: column.to_list() for column in frame}
        cells.setdefault("match", ["yes"] * frame.height)
        if marked:  # The rows may have moved, and one row must not go by two numbers.
            for name, values in naming(judged.pairs).items():
                column = cells.setdefault(name, [None] * frame.height)
                for line, value in zip(judged.lines.tolist(), values, strict=True):
                    column[line] = value

        wanted, before = pairs_of(changes), dict[Pair, str | None].fromkeys(changes)
        lines: dict[Pair, list[int]] = {pair: [] for pair in changes}
        word_for = {meaning: meaning for meaning in ("yes", "no", "unsure")}
        for meaning in word_for:  # A file of ones and zeros stays one.
            for line in judged.lines[judged.meanings == meaning][:1].tolist():
                word_for[meaning] = cells["match"][line]
        found = wanted.distinct().holds(judged.pairs)
        ordered = each(Pairs.from_keys(judged.pairs[found].keys()))
        for at, pair in zip(np.flatnonzero(found).tolist(), ordered, strict=True):
            lines[pair].append(judged.lines[at])
            if before[pair] in (None, "unsure"):
                before[pair] = judged.meanings[at]

        # A pair with no answer may have a blank line, which names its rows either way round.
        ways = (
            naming(wanted),
            {} if self._names[0] is not self._names[1] else naming(_turned(wanted)),
        )
        waiting = {
            tuple(cells[name][line] for name in ways[0]): line
            for line in np.setdiff1d(np.arange(frame.height), judged.lines).tolist()
        }
        dropped = []
        for at, (pair, answer) in enumerate(changes.items()):
            if not lines[pair]:
                keys = (tuple(values[at] for values in way.values()) for way in ways)
                lines[pair] = [waiting[key] for key in keys if key in waiting][:1]
                before[pair] = BLANK if lines[pair] else None
            if not lines[pair] and answer:
                lines[pair] = [len(cells["match"])]
                for name, column in cells.items():
                    column.append(ways[0][name][at] if name in ways[0] else None)
            for line in lines[pair]:
                cells["match"][line] = word_for.get(answer or BLANK)
                noted = any(column[line] for name, column in cells.items() if name not in ways[0])
                if answer is None and not noted:
                    dropped.append(line)
        edited = pl.DataFrame(cells, dict.fromkeys(cells, pl.String))
        return edited.filter(~np.isin(np.arange(edited.height), dropped)), before


def _turned(pairs: Pairs) -> Pairs:
    return Pairs(pairs.right, pairs.left)


def _under(headers: list[str], frame: pl.DataFrame) -> pl.DataFrame:
    """`frame` with its first columns under `headers`."""
    return frame.rename(dict(zip(frame.columns, headers, strict=False)))

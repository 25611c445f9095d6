"""A report as one HTML file, which holds its data, styles and scripts and may load nothing."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from html import escape
from importlib.resources import files
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from samewise.core.errors import InputError
from samewise.core.locations import FilePath, locate
from samewise.pages.report.limits import as_json, cut
from samewise.resolve.summary import Summary
from samewise.tables import check_writable, replacing

_CHARTS = ("vendor/d3.min.js", "vendor/plot.umd.min.js")
_SCRIPTS = {
    "records": (*_CHARTS, "page.js", "groups.js", "records.js"),
    "rules": (*_CHARTS, "page.js", "listing.js", "graph.js", "rules.js"),
    "mapping": ("page.js", "listing.js", "mapping.js"),
}
_MAX_LINES = 30
_LINE = 1000  # Characters.


@dataclass(frozen=True, kw_only=True)
class Page:
    verb: str
    summary: Summary
    view: str  # Which scripts draw the data.
    data: dict[str, Any]
    left_out: Sequence[str]

    def write(self, path: FilePath, inputs: Iterable[object]) -> None:
        """The page names those of the `inputs` that are files, without their folders."""
        paths = [locate(one).local for one in inputs if isinstance(one, str | PathLike)]
        names = ", ".join(path.name for path in paths if path)
        with replacing(path) as temporary:
            temporary.write_bytes(self._html(cut(names)).encode(errors="replace"))

    def _html(self, inputs: str) -> str:
        names = _SCRIPTS[self.view]
        scripts = [_static(name) for name in names]
        if _CHARTS[0] in names:
            scripts[0] = f"/*\n{_static('vendor/LICENSES.txt')}*/\n{scripts[0]}"
        allowed = " ".join(
            f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in scripts
        )
        policy = (
            f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
            "base-uri 'none'; form-action 'none'"
        )
        return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>samewise {self.verb} {escape(inputs)}</title>
<style>{_static("base.css")}{_static("report.css")}</style>
</head>
<body>
<header>
<p class="muted"><b>samewise</b> {self.verb} {escape(inputs)}</p>
<h1>{escape(self.summary.headline)}</h1>
{tagged("p", self.summary.doubts, "note")}
</header>
<main>
<section class="card" id="inferred"><h2>What was inferred</h2>{details_html(self.summary)}</section>
<noscript><p class="note">The charts and tables need JavaScript.</p></noscript>
</main>
<footer class="muted small"><h2>What this page leaves out</h2>
<ul>{tagged("li", self.left_out)}</ul></footer>
<script type="application/json" id="data">{as_json(self.data)}</script>
{"".join(f"<script>{script}</script>" for script in scripts)}
</body>
</html>
"""


def check_report(path: FilePath | None, others: Iterable[object]) -> None:
    """Raise `InputError` unless `path` can take a report and is none of the `others`."""
    check_writable(path, others)
    if path is not None and Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"Cannot write {str(locate(path))!r}: a report is a web page. End its name in .html."
        )


def tagged(tag: str, texts: Iterable[str], style: str = "") -> str:
    """An element for each of `texts`.

    >>> tagged("td", ["a<b"], "value")
    '<td class="value">a&lt;b</td>'
    """
    opening = f'<{tag} class="{style}">' if style else f"<{tag}>"
    return "".join(f"{opening}{escape(cut(text, _LINE))}</{tag}>" for text in texts)


def details_html(summary: Summary) -> str:
    lines = list(islice(summary.details.items(), _MAX_LINES))
    if more := len(summary.details) - len(lines):
        lines.append(("…", f"and {more:,} more"))
    listed = "".join(tagged("dt", [name]) + tagged("dd", [text]) for name, text in lines)
    return f"<dl>{listed}</dl>"


def _static(name: str) -> str:
    return (files(__package__) / "static").joinpath(*name.split("/")).read_text(encoding="utf-8")

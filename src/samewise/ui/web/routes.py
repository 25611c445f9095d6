"""The review page's files, and the calls that it makes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock
from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Body, Depends, FastAPI, Header, HTTPException, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel, NonNegativeInt

from samewise.api.review.session import Contradiction, Session
from samewise.api.review.spellings import Decision, Spellings
from samewise.api.review.texts import Shown
from samewise.core.interrupts import scratch
from samewise.core.threads import thread_limit
from samewise.resolve.labels.revising import Pair
from samewise.tables import write_table
from samewise.ui.web.serving import local_app

_STATIC = Path(__file__).parents[2] / "pages" / "review"
_FILES = {path.name: path for path in _STATIC.iterdir()} | {
    "base.css": _STATIC.parent / "report" / "static" / "base.css"
}
# The system's own table of types may be wrong, and a module of the wrong type does not run.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

_Written = Literal["yes", "no", "unsure", ""] | None


class Rows(BaseModel):
    rows: list[int]
    overrule: list[Pair] = []


class Answer(Rows):
    match: Literal["yes", "no", "unsure"]


class Split(Rows):
    rest: list[int]


class Search(BaseModel):
    search: str = ""
    rows: list[int] = []
    doubtful: bool = False
    start: NonNegativeInt = 0


class Column(BaseModel):
    side: int = 0
    field: str = ""
    start: NonNegativeInt = 0


class Decisions(Column):
    decisions: list[Decision]


class Export(Column):
    what: Literal["result", "merged", "labels", "hardened"]
    ending: Literal["csv", "xlsx", "parquet"]


def review_app(
    session: Session, spellings: Spellings, titles: Sequence[str], threads: int | None
) -> FastAPI:
    """`titles` name the tables."""
    lock, subject = Lock(), session.texts.digest(bytes(session.book.path))

    @contextmanager
    def alone() -> Iterator[None]:
        with lock, thread_limit(threads):
            yield

    async def same_subject(x_subject: Annotated[str, Header()] = "") -> None:
        """A tab may outlive its server, and its row numbers must not be taken for another's."""
        if x_subject != subject:
            raise HTTPException(412, "Other data is under review here now. Reload the page.")

    app, api = local_app(), APIRouter(prefix="/api", dependencies=[Depends(same_subject)])

    @app.exception_handler(Contradiction)
    def ask_to_overrule(_: Request, error: Contradiction) -> JSONResponse:
        return JSONResponse({"earlier": error.earlier}, 409)

    @app.get("/about")
    def about() -> Shown:
        return {
            "subject": subject,
            "tables": [
                {"title": title, "columns": [name for name in table.columns if name != id_name]}
                for title, table, id_name in zip(
                    titles, session.job.tables, session.job.id_names, strict=True
                )
            ],
            "lines": [line.label for line in session.texts.lines],
            "labels": session.book.path.name,
            "mapping": spellings.path.name,
        }

    @app.get("/{name:path}")
    def file(name: str) -> FileResponse:
        if (path := _FILES.get(name or "index.html")) is None:
            raise HTTPException(404)
        return FileResponse(path, media_type=_TYPES[path.suffix])

    @api.post("/question")
    def question() -> Shown:
        with alone():
            return session.question()

    @api.post("/answer")
    def answer(body: Answer) -> Shown:
        with alone():
            changes = session.answer(body.rows, body.match, body.overrule)
            return {"changes": changes} | session.question()

    @api.post("/merge")
    def merge(body: Rows) -> Shown:
        with alone():
            return {"changes": session.merge(body.rows, body.overrule)}

    @api.post("/split")
    def split(body: Split) -> Shown:
        with alone():
            return {"changes": session.split(body.rows, body.rest, body.overrule)}

    @api.post("/undo")
    def undo(
        changes: Annotated[list[tuple[int, int, _Written, _Written]], Body(embed=True)],
    ) -> None:
        with alone():
            session.undo(changes)

    @api.post("/clusters")
    def clusters(body: Search) -> Shown:
        with alone():
            return session.clusters(**body.model_dump())

    @api.post("/refit")
    def refit() -> None:
        with alone():
            session.result()

    @api.post("/variants")
    def variants(body: Column) -> Shown:
        with alone():
            return spellings.variants(body.side, body.field, body.start)

    @api.post("/decide")
    def decide(body: Decisions) -> None:
        with alone():
            spellings.decide(body.side, body.field, body.decisions)

    @api.post("/export")
    def export(body: Export) -> Response:
        tables: dict[str, Callable[[], pl.DataFrame]] = {
            "result": lambda: session.result().table,
            "merged": lambda: session.result().merged,
            "labels": session.labels,
            "hardened": lambda: spellings.hardened(body.side, body.field),
        }
        with alone(), scratch(Path(mkdtemp())) as folder:
            path = folder / f"{body.what}.{body.ending}"
            write_table(tables[body.what](), path)
            return Response(path.read_bytes(), media_type="application/octet-stream")

    app.include_router(api)
    return app

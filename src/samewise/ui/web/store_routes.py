"""A store's routes."""

from asyncio import Lock
from importlib.metadata import version
from typing import Any, Literal

import polars as pl
from fastapi import FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from samewise.api.storing import Store
from samewise.core.errors import InputError
from samewise.engines.store.file import StoreError
from samewise.engines.store.matches import MAX_MATCHES, Match
from samewise.tables import added_column, as_text
from samewise.tables.text import full_text
from samewise.ui.web.reconciling import first_flaw, reconciliation
from samewise.ui.web.serving import local_app
from samewise.ui.web.store_gate import MAX_BYTES, MAX_RECORDS, Gate, check_batch

_RECORDS = "Cells by the names of the store's columns. A column left out is blank."


class _Asked(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Lookup(_Asked):
    records: list[dict[str, Any]] = Field(description=_RECORDS)
    limit: int = Field(1, ge=1, le=MAX_MATCHES, description="The most entities for each record.")
    threshold: float | None = Field(
        None, ge=0, le=1, description="The least probability to list. Default: the store's."
    )


class Matches(BaseModel):
    matches: list[list[Match]] = Field(description="A list for each record, the likeliest first.")


class Label(_Asked):
    left_id: str = Field(min_length=1)
    right_id: str = Field(min_length=1)
    match: Literal["yes", "no", "unsure"]


class Addition(_Asked):
    records: list[dict[str, Any]] = Field([], description=_RECORDS)
    labels: list[Label] = []


class Member(BaseModel):
    id: str
    cluster_id: int
    confidence: float


class Change(BaseModel):
    at: str
    change: Literal["merged", "split", "removed"]
    cluster_id: int
    successor: int | None


class Added(BaseModel):
    records: list[Member]
    changes: list[Change]


class Entity(BaseModel):
    cluster_id: int | None = Field(description="Its id now, or null if its rows were removed.")
    records: list[dict[str, str | None]]
    changes: list[Change] = Field(description="Those of the id that was asked for.")


def store_app(store: Store, token: str | None) -> FastAPI:
    gate = Gate(token)
    app, adding = local_app(gate), Lock()
    app.title, app.version = "samewise store", version("samewise")
    app.description = (
        f"A body has at most {MAX_BYTES // 10**6} MB and a batch {MAX_RECORDS:,} items, or the "
        "answer is 413. Other bad input is 400, with its cause and cure in `detail`."
    )
    app.add_middleware(
        CORSMiddleware,
        allow_origin_regex=gate.origins,
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization"],
    )
    app.include_router(reconciliation(store, gate))

    @app.exception_handler(StoreError)
    def unavailable(_: Request, error: StoreError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 503)

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"detail": first_flaw(error.errors())}, 400)

    @app.get("/openapi.json", include_in_schema=False)
    def schema() -> dict[str, Any]:
        return _schema(app, guarded=token is not None)

    @app.get("/health")
    def health() -> dict[str, Literal["ok"]]:
        """Succeeds if the store can be read."""
        _ = store.setup
        return {"status": "ok"}

    @app.post("/lookup")
    def lookup(asked: Lookup) -> Matches:
        """Find the entity of each record, and change nothing."""
        check_batch(len(asked.records))
        found = store.lookup(asked.records, limit=asked.limit, threshold=asked.threshold)
        return Matches(matches=found.matches)

    @app.post("/add")
    async def add(asked: Addition) -> Added:
        """Take new or changed records, and labels: all of them or none."""
        check_batch(len(asked.records) + len(asked.labels))
        async with adding:  # Waiting here holds no thread that a lookup could use.
            return await run_in_threadpool(_add, store, asked)

    @app.get("/entities/{cluster_id}")
    def entity(cluster_id: int) -> Entity:
        """The rows of an entity, or of the one that it was merged into."""
        try:
            found = store.entity(cluster_id)
        except StoreError:
            raise
        except InputError as error:
            raise HTTPException(404, str(error)) from None
        rows = found.table
        now = rows[added_column(rows, "cluster_id")].first()
        cells = pl.DataFrame([full_text(rows[name]) for name in store.setup.columns])
        return Entity.model_validate(
            {"cluster_id": now, "records": cells.to_dicts(), "changes": found.changes.to_dicts()}
        )

    return app


def _add(store: Store, asked: Addition) -> Added:
    labels = [pl.DataFrame([label.model_dump() for label in asked.labels])] if asked.labels else []
    added = store.add(asked.records, labels=labels)
    ids, (*_, cluster, confidence) = as_text(added.table[store.setup.id]), added.table
    members = pl.DataFrame({"id": ids, "cluster_id": cluster, "confidence": confidence})
    return Added.model_validate(
        {"records": members.to_dicts(), "changes": added.changes.to_dicts()}
    )


def _schema(app: FastAPI, *, guarded: bool) -> dict[str, Any]:
    """FastAPI's own, corrected for the way that this server refuses and is guarded."""
    schema = app.openapi()
    for name in ("HTTPValidationError", "ValidationError"):
        schema["components"]["schemas"].pop(name, None)
    for path, methods in schema["paths"].items():
        for route in methods.values():
            route["responses"].pop("422", None)
            route["responses"]["4XX"] = {"description": "Refused; `detail` says why."}
            if guarded and path != "/health":
                route["security"] = [{"token": []}]
    if guarded:
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return schema

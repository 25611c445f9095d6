"""The Reconciliation Service API, version 0.2, which OpenRefine speaks.

https://www.w3.org/community/reports/reconciliation/CG-FINAL-specs-0.2-20230410/
"""

from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qs

import polars as pl
from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from samewise.api.storing import Store
from samewise.core.errors import InputError
from samewise.engines.store.file import StoreError
from samewise.engines.store.incoming import spread
from samewise.engines.store.matches import MAX_MATCHES, Match
from samewise.engines.store.setup import Setup
from samewise.records.things import is_family_name
from samewise.tables.text import full_text
from samewise.ui.web.entity_page import Cells, entity_page
from samewise.ui.web.store_gate import MAX_RECORDS, PAGES, Gate, base_of, check_batch

_TYPE = {"id": "entity", "name": "Entity"}
_CANDIDATES = 3  # Unless the query says.
_PREVIEW = {"width": 430, "height": 300}
_MAX_DIGITS = 18


class _Reconciled(BaseModel):
    id: str
    name: str | None = None


_Value = str | bool | int | float | _Reconciled


class _Property(BaseModel):
    pid: str
    v: _Value | list[_Value]


class _Query(BaseModel):
    """Types are ignored, since every entity has the same."""

    query: str | None = None
    limit: int = Field(_CANDIDATES, ge=1)
    properties: list[_Property] = []


_BATCH = TypeAdapter(dict[str, _Query])


def reconciliation(store: Store, gate: Gate) -> APIRouter:
    router = APIRouter(prefix="/reconcile", tags=["Reconciliation API 0.2"])

    @router.get("")
    def manifest_or_queries(request: Request, queries: str | None = None) -> dict[str, Any]:
        """The service's manifest, or the candidates for a batch of `queries` in JSON."""
        if queries is not None:
            return _answer(store, queries)
        return _manifest(store, request, guarded=gate.token is not None)

    @router.post("")
    async def queries(request: Request) -> dict[str, Any]:
        """The candidates for a batch of queries, as JSON in the form field `queries`."""
        form = parse_qs((await request.body()).decode(errors="replace"))
        if "queries" not in form:
            raise InputError("Send a URL-encoded form with the batch, as JSON, in `queries`.")
        return await run_in_threadpool(_answer, store, form["queries"][0])

    @router.get("/properties")
    def suggest_properties(prefix: str = "", cursor: int = Query(0, ge=0)) -> dict[str, Any]:
        """The columns that a query may give as properties."""
        names = dict.fromkeys((*store.setup.compared, *store.setup.constrained))
        found = [name for name in names if prefix.casefold() in name.casefold()]
        return {"result": [{"id": name, "name": name} for name in found[cursor:]]}

    @router.get("/entities")
    def suggest_entities(prefix: str = "", cursor: int = Query(0, ge=0)) -> dict[str, Any]:
        """The entities whose names are most like some text, or that have it as their id."""
        query = _Query(query=prefix, limit=MAX_MATCHES)
        found = _candidates(store, [query])[0] if prefix.strip() else []
        return {
            "result": [{k: own[k] for k in ("id", "name", "description")} for own in found[cursor:]]
        }

    @router.get("/pages/{cluster_id}", response_class=HTMLResponse)
    def page(cluster_id: int) -> HTMLResponse:
        """An entity's rows, for a person to read."""
        if (found := _entity(store, cluster_id)) is None:
            raise HTTPException(404, f"No entity has had the id {cluster_id}.")
        now, rows = found
        name = f"{_name(store.setup, rows[0])}: entity {now}" if rows else f"Entity {cluster_id}"
        return entity_page(name, rows, gate.framers)

    return router


def first_flaw(errors: Sequence[Any]) -> str:
    """What is wrong with a request, in place of Pydantic's list, which repeats the input."""
    place = ".".join(map(str, errors[0]["loc"])) or "the request"
    return f"In {place}: {errors[0]['msg']}.".encode(errors="replace").decode()


def _manifest(store: Store, request: Request, *, guarded: bool) -> dict[str, Any]:
    base = base_of(request)
    page = f"{base}{PAGES.lstrip('/')}{{{{id}}}}"
    manifest = {
        "versions": ["0.2"],
        "name": f"samewise: {store.path.name}",
        "identifierSpace": f"{request.base_url}entities/",
        "schemaSpace": "https://schema.org/Thing",
        "defaultTypes": [_TYPE],
        "view": {"url": page},
        "preview": {"url": page} | _PREVIEW,
        "suggest": {
            kind: {"service_url": f"{base}reconcile", "service_path": path}
            for kind, path in (("property", "/properties"), ("entity", "/entities"))
        },
        "batchSize": MAX_RECORDS // 20,  # Few enough for a client to show its progress.
    }
    scheme = {"authentication": {"type": "apiKey", "in": "query", "name": "token"}}
    return manifest | scheme if guarded else manifest


def _answer(store: Store, queries: str) -> dict[str, Any]:
    try:
        batch = _BATCH.validate_json(queries)
    except ValidationError as error:
        raise InputError(first_flaw(error.errors())) from None
    check_batch(len(batch))
    found = _candidates(store, list(batch.values()))
    return {key: {"result": own} for key, own in zip(batch, found, strict=True)}


def _candidates(store: Store, queries: list[_Query]) -> list[list[dict[str, Any]]]:
    setup, answers = store.setup, []
    found = store.lookup([_record(setup, own) for own in queries], limit=MAX_MATCHES, threshold=0)
    for query, matches, ambiguous in zip(queries, found.matches, found.ambiguous, strict=True):
        if named := _named_by_id(store, query.query or ""):
            matches, ambiguous = [named], False
        answers.append([_candidate(setup, match, ambiguous) for match in matches[: query.limit]])
    return answers


def _named_by_id(store: Store, text: str) -> Match | None:
    text = text.strip()
    found = _entity(store, int(text)) if text.isdecimal() and len(text) <= _MAX_DIGITS else None
    if not (found and found[0]):
        return None
    row = found[1][0]
    id = row[store.setup.id] or ""
    return Match(cluster_id=found[0], probability=1, match=True, id=id, record=row, reasons={})


def _entity(store: Store, cluster_id: int) -> tuple[int | None, list[Cells]] | None:
    """Its id now and its rows; None if no entity has had that id."""
    try:
        now, rows = store.successor(cluster_id), store.entity(cluster_id).table
    except StoreError:
        raise
    except InputError:
        return None
    return now, pl.DataFrame([full_text(rows[name]) for name in store.setup.columns]).to_dicts()


def _record(setup: Setup, query: _Query) -> dict[str, Any]:
    if query.query is None and not query.properties:
        raise InputError("A query needs `query`, `properties` or both.")
    values: dict[str, list[_Value]] = {}
    for own in query.properties:
        values.setdefault(own.pid, []).extend(own.v if isinstance(own.v, list) else [own.v])
    record = {name: _cell(own[0] if len(own) == 1 else own) for name, own in values.items()}
    columns = [name for name in _name_columns(setup) if name not in record]
    if not (query.query and columns):
        return record
    return record | {
        name: own.item() for name, own in spread(pl.Series([query.query]), columns).items()
    }


def _cell(value: _Value | list[_Value]) -> Any:
    if isinstance(value, list):
        return ", ".join(str(_cell(part)) for part in value)
    return value.name or value.id if isinstance(value, _Reconciled) else value


def _name_columns(setup: Setup) -> list[str]:
    """Where an entity's name is: in the parts of a person's, the family's last; or else in one."""
    names = [field for field in setup.fields if field.type.names]
    fields = [field for field in names if field.names_people] or (names or list(setup.fields))[:1]
    columns = [name for field in fields for name in field.columns]
    return sorted(columns, key=is_family_name)


def _name(setup: Setup, row: Cells) -> str:
    return " ".join(filter(None, map(row.get, _name_columns(setup)))) or row[setup.id] or ""


def _candidate(setup: Setup, match: Match, ambiguous: bool) -> dict[str, Any]:
    named = _name_columns(setup)
    others = (match.record[name] for name in setup.compared if name not in named)
    return {
        "id": str(match.cluster_id),
        "name": _name(setup, match.record),
        "description": ", ".join(filter(None, others)),
        "type": [_TYPE],
        "score": round(100 * match.probability, 2),
        "features": [{"id": name, "value": weight} for name, weight in match.reasons.items()],
        "match": match.match and not ambiguous,
    }

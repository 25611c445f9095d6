"""The Reconciliation Service API, version 0.2, which OpenRefine speaks.

https://www.w3.org/community/reports/reconciliation/CG-FINAL-specs-0.2-20230410/
"""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qs

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from samewise.api.storing import Store
from samewise.core.errors import InputError
from samewise.engines.store.matches import MAX_MATCHES, Match
from samewise.engines.store.setup import Setup
from samewise.ui.web.store_gate import MAX_RECORDS, check_batch

_TYPE = {"id": "entity", "name": "Entity"}
_CANDIDATES = 3  # Unless the query says.
_FAMILY = r"last|family|sur|nach|\bl[ _-]?name|apellido|姓"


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


def reconciliation(store: Store, *, guarded: bool) -> APIRouter:
    router = APIRouter(prefix="/reconcile", tags=["Reconciliation API 0.2"])

    @router.get("")
    def manifest_or_queries(request: Request, queries: str | None = None) -> dict[str, Any]:
        """The service's manifest, or the candidates for a batch of `queries` in JSON."""
        if queries is not None:
            return _answer(store, queries)
        return _manifest(store, str(request.base_url), guarded=guarded)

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

    return router


def first_flaw(errors: Sequence[Any]) -> str:
    """What is wrong with a request, in place of Pydantic's list, which repeats the input."""
    place = ".".join(map(str, errors[0]["loc"])) or "the request"
    return f"In {place}: {errors[0]['msg']}.".encode(errors="replace").decode()


def _manifest(store: Store, base: str, *, guarded: bool) -> dict[str, Any]:
    manifest = {
        "versions": ["0.2"],
        "name": f"samewise: {store.path.name}",
        "identifierSpace": f"{base}entities/",
        "schemaSpace": "https://schema.org/Thing",
        "defaultTypes": [_TYPE],
        "view": {"url": f"{base}entities/{{{{id}}}}"},
        "suggest": {"property": {"service_url": f"{base}reconcile", "service_path": "/properties"}},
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
    setup = store.setup
    records = [_record(setup, query) for query in batch.values()]
    found = store.lookup(records, limit=MAX_MATCHES, threshold=0)
    answers = zip(batch.items(), found.matches, found.ambiguous, strict=True)
    return {
        key: {"result": [_candidate(setup, match, ambiguous) for match in own[: query.limit]]}
        for (key, query), own, ambiguous in answers
    }


def _record(setup: Setup, query: _Query) -> dict[str, Any]:
    if query.query is None and not query.properties:
        raise InputError("A query needs `query`, `properties` or both.")
    record = {own.pid: _cell(own.v) for own in query.properties}
    columns = [name for name in _name_columns(setup) if name not in record]
    if not (query.query and columns):
        return record
    given, _, family = query.query.strip().rpartition(" ")
    if len(columns) > 1 and given:
        return record | {columns[0]: given, columns[-1]: family}
    return record | {columns[-1]: query.query}


def _cell(value: _Value | list[_Value]) -> Any:
    if isinstance(value, list):
        return ", ".join(str(_cell(part)) for part in value)
    return value.name or value.id if isinstance(value, _Reconciled) else value


def _name_columns(setup: Setup) -> list[str]:
    """Where an entity's name is: in the parts of a person's, the family's last; or else in one."""
    names = [field for field in setup.fields if field.type.names]
    fields = [field for field in names if field.names_people] or (names or list(setup.fields))[:1]
    columns = [name for field in fields for name in field.columns]
    return sorted(columns, key=lambda name: re.search(_FAMILY, name.lower()) is not None)


def _candidate(setup: Setup, match: Match, ambiguous: bool) -> dict[str, Any]:
    named = _name_columns(setup)
    others = (match.record[name] for name in setup.compared if name not in named)
    return {
        "id": str(match.cluster_id),
        "name": " ".join(filter(None, map(match.record.get, named))) or match.id,
        "description": ", ".join(filter(None, others)),
        "type": [_TYPE],
        "score": round(100 * match.probability, 2),
        "features": [{"id": name, "value": weight} for name, weight in match.reasons.items()],
        "match": match.match and not ambiguous,
    }

"""Who may ask a store's server, and how much."""

import re
from dataclasses import dataclass
from secrets import compare_digest

from fastapi import HTTPException, Request, Response
from fastapi.responses import JSONResponse

from samewise.ui.web.serving import LOOPBACK, refuse_others

MAX_BYTES = 10_000_000
MAX_RECORDS = 1000
_OPEN = ("/health", "/openapi.json")


@dataclass(frozen=True, repr=False)
class Gate:
    token: str | None

    @property
    def origins(self) -> str:
        """The pages that may read an answer. OpenRefine's is on another port of this machine."""
        return ".*" if self.token else f"http://{LOOPBACK.pattern}"

    def __call__(self, request: Request) -> Response | None:
        """A refusal, if one is due. The body has not been read."""
        return self._stranger(request) or _too_large(request)

    def _stranger(self, request: Request) -> Response | None:
        path, headers = request.scope["path"], request.headers
        if self.token is None:
            local = LOOPBACK.fullmatch(headers.get("host", "").lower())
            local = local and re.fullmatch(self.origins, headers.get("origin", ""))
            return None if local and path.startswith("/reconcile") else refuse_others(request)
        manifest = path == "/reconcile" and "queries" not in request.query_params
        if request.method == "GET" and (path in _OPEN or manifest):
            return None
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        given = bearer if scheme.lower() == "bearer" else request.query_params.get("token", "")
        if compare_digest(given.encode(), self.token.encode()):
            return None
        detail = "Send the server's token, as the header `Authorization: Bearer TOKEN`."
        return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})


def _too_large(request: Request) -> Response | None:
    if "transfer-encoding" in request.headers:
        return JSONResponse({"detail": "Send the body whole, with its Content-Length."}, 411)
    if int(request.headers.get("content-length", 0)) > MAX_BYTES:
        detail = f"The limit for a body is {MAX_BYTES // 10**6} MB. Send less at a time."
        return JSONResponse({"detail": detail}, 413)
    return None


def check_batch(records: int) -> None:
    if records > MAX_RECORDS:
        raise HTTPException(
            413, f"The batch has {records:,} items, and the limit is {MAX_RECORDS:,}. Split it."
        )

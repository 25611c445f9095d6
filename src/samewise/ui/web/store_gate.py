"""Who may ask a store's server, and how much."""

import re
from dataclasses import dataclass
from secrets import compare_digest
from urllib.parse import quote

from fastapi import HTTPException, Request, Response
from fastapi.responses import JSONResponse

from samewise.ui.web.serving import LOOPBACK, refuse_others

MAX_BYTES = 10_000_000
MAX_RECORDS = 1000
PAGES = "/reconcile/pages/"
_KEY = "/key/"
_OPEN = ("/health", "/openapi.json")


@dataclass(frozen=True, repr=False)
class Gate:
    token: str | None

    @property
    def origins(self) -> str:
        """The pages that may read an answer. OpenRefine's is on another port of this machine."""
        return ".*" if self.token else f"http://{LOOPBACK.pattern}"

    @property
    def framers(self) -> str:
        """The pages that may show an entity's page inside them, as OpenRefine's preview does."""
        return "*" if self.token else "http://127.0.0.1:* http://localhost:*"

    def __call__(self, request: Request) -> Response | None:
        """A refusal, if one is due. The body has not been read."""
        return self._stranger(request) or _too_large(request)

    def _stranger(self, request: Request) -> Response | None:
        path, headers = request.scope["path"], request.headers
        if self.token is None:
            local = LOOPBACK.fullmatch(headers.get("host", "").lower())
            framed = path.startswith(PAGES) and headers.get("sec-fetch-dest") == "iframe"
            local = (
                local if framed else local and re.fullmatch(self.origins, headers.get("origin", ""))
            )
            return None if local and path.startswith("/reconcile") else refuse_others(request)
        if self._has_token(request, self.token):
            request.scope["key_path"] = f"{_KEY}{quote(self.token, safe='')}".lstrip("/") + "/"
            return None
        manifest = path == "/reconcile" and "queries" not in request.query_params
        if request.method == "GET" and (path in _OPEN or manifest):
            return None
        detail = "Send the server's token, as the header `Authorization: Bearer TOKEN`."
        return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})

    @staticmethod
    def _has_token(request: Request, token: str) -> bool:
        """In a header, the query or the start of the path, from which it is then taken."""
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        given = bearer if scheme.lower() == "bearer" else request.query_params.get("token", "")
        path, key = request.scope["path"], f"{_KEY}{token}/"
        if compare_digest(path[: len(key)].encode(), key.encode()):
            request.scope["path"] = path[len(key) - 1 :]
            return True
        return compare_digest(given.encode(), token.encode())


def base_of(request: Request) -> str:
    """What to start a link with, for a client that can send nothing but the address.

    It holds the token only if the request did.
    """
    return f"{request.base_url}{request.scope.get('key_path', '')}"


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

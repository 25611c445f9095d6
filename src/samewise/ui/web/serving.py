"""Run an application: by default on loopback, for this machine's own pages and programs only."""

import os
import re
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Thread, current_thread, main_thread

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samewise.core.errors import InputError

# Any port will do, so that a tunnel may forward another one.
LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


Refusal = Callable[[Request], Response | None]


def refuse_others(request: Request) -> Response | None:
    """Refuse what another site's page asks for, even under a name that it points at loopback."""
    headers = request.headers
    host = headers.get("host", "").lower()
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    followed_link = headers.get("sec-fetch-dest") == "document"
    ours = (
        LOOPBACK.fullmatch(host) is not None
        and headers.get("origin") in (None, f"http://{host}")
        and (followed_link or not foreign)
    )
    return None if ours else JSONResponse({"detail": "Only this machine's own page may ask."}, 403)


def local_app(refusal: Refusal = refuse_others) -> FastAPI:
    """An application with no routes yet, which answers an `InputError` with 400 and its words."""
    app = FastAPI(openapi_url=None)  # The pages that document it would load outside scripts.
    app.add_middleware(_Guard, refusal)

    @app.exception_handler(InputError)
    def refuse(_: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 400)

    return app


def listen(port: int | None, host: str = "127.0.0.1") -> socket.socket:
    """Take `port`, or any free one. Do so before the long work, since it may be in use."""
    if not 0 <= (port or 0) <= 65535:
        raise InputError(f"A port is a number up to 65535, not {port}.")
    try:
        listener = socket.create_server((host, port or 0))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port} of {host}: {os.strerror(error.errno or 0)}. "
            "Name another port, or 0 to take a free one."
        ) from error
    # Else the body of each response waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def serving(app: ASGIApp, listener: socket.socket) -> Iterator[str]:
    """Answer requests during the block, at the address that is yielded.

    The server has a thread of its own, so this works beside a notebook's event loop. Ctrl-C raises
    `KeyboardInterrupt` in the block, and the requests under way are finished.
    """
    config = uvicorn.Config(app, log_config=None, access_log=False, lifespan="off", ws="none")
    server = uvicorn.Server(config)
    address = "http://{}:{}/".format(*listener.getsockname())
    thread = Thread(target=server.run, args=([listener],), daemon=True)
    with ExitStack() as ending:
        if current_thread() is main_thread():  # Under the usual handler, a command ends at once.
            ending.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, _interrupt))
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


def _interrupt(*_: object) -> None:
    raise KeyboardInterrupt


class _Guard:
    def __init__(self, app: ASGIApp, refusal: Refusal) -> None:
        self._app, self._refusal = app, refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refused = None if scope["type"] == "lifespan" else self._refusal(Request(scope))
        await (refused or self._app)(scope, receive, send_with_headers)

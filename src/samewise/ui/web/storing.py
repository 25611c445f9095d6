"""The verb that answers for a store over HTTP: `serve`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from samewise.api.options.stores import Serve
from samewise.api.storing import Store
from samewise.core.errors import InputError
from samewise.core.options import takes
from samewise.ui.web.serving import listen, serving
from samewise.ui.web.store_routes import store_app

_LOOPBACK = ("127.0.0.1", "localhost")
_SHORTEST_TOKEN = 16


@takes(Serve)
def serve(call: Serve) -> None:
    """Answer lookups, additions and OpenRefine's reconciliation over HTTP, until Ctrl-C.

    With a `token`, every request for the store's data must carry it. Any `host` but the loopback
    address needs one.
    """
    with served(**vars(call)) as address, suppress(KeyboardInterrupt):
        print(
            f"Serving at {address} until Ctrl-C. The routes are in {address}openapi.json, "
            f"and OpenRefine takes {address}reconcile{'?token=YOUR_TOKEN' * bool(call.token)}",
            flush=True,
        )
        while True:
            time.sleep(60)


@takes(Serve)
@contextmanager
def served(call: Serve) -> Iterator[str]:
    """Serve during the block, at the address that is yielded."""
    host, token = call.host, call.token
    if token is None and host not in _LOOPBACK:
        raise InputError(
            f"On {host!r}, others could read and change the store. Give a token, which each "
            "request must then carry, or stay on 127.0.0.1."
        )
    if token is not None and len(token) < _SHORTEST_TOKEN:
        raise InputError(
            f"The token could be guessed. Use at least {_SHORTEST_TOKEN} random characters."
        )
    with Store(call.store) as opened, listen(call.port, host) as listener:
        opened.warm_up()
        with serving(store_app(opened, token), listener) as address:
            yield address

"""Opens the listening socket, and runs uvicorn on it."""

import errno
import logging
import os
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from socialrl.files import InputError

_SECONDS_TO_FINISH = 2


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use. Choose another with --port.") from error
        cause = os.strerror(number) if number > 0 else "there is no such address"
        raise InputError(f"cannot listen on {host!r}, port {port}: {cause}") from error
    # asyncio does not set this on such a socket, and each response would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """Return the URL at which this machine reaches the server."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until Ctrl-C. There is no access log, because a query could hold a limit."""
    settings = uvicorn.Config(
        app,
        access_log=False,
        log_level=logging.WARNING,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(settings).run([listener])

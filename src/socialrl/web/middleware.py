"""Checks each request's host, origin, token and size, and adds security headers to responses."""

import logging

from fastapi import Request, Response
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from socialrl.files import text
from socialrl.files.text import MIB
from socialrl.web import sign_in
from socialrl.web.access import Access
from socialrl.web.errors import redacted_traceback
from socialrl.web.pages import problem

MOST_BYTES = 4 * MIB
MOST_CALENDAR_BYTES = text.MOST_BYTES
_MOST_BYTES_TO_SIGN_IN = 64 * 1024
_CALENDAR_FORM = "/deals/new/meeting"
# Charts are SVG with style attributes, so styles may be inline. Scripts never may.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; frame-src 'self'; form-action 'self'; "
    "frame-ancestors 'self'; base-uri 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, our own forms would send Origin: null
    "X-Content-Type-Options": "nosniff",
}
_log = logging.getLogger(__name__)


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            await self._serve(Request(scope, receive), _Sender(send))
        else:
            await send({"type": "websocket.close"})

    async def _serve(self, request: Request, send: "_Sender") -> None:
        scope, receive = request.scope, request.receive
        if refusal := self._refusal(request):
            await refusal(scope, receive, send)
            return
        most, detail = _size_limit(request)
        try:
            body = await _whole_body(request, most)
        except ClientDisconnect:
            return
        if body is None:
            await problem(request, 413, detail)(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        try:
            await self._app(scope, replay, send)
        except Exception as error:
            _log.error("A request failed:\n%s", redacted_traceback(error))
            if not send.started:
                detail = "This is a fault in socialrl. The server's terminal shows where."
                await problem(request, 500, detail)(scope, receive, send)

    def _refusal(self, request: Request) -> Response | None:
        hosts = request.headers.getlist("host")
        if len(hosts) != 1 or not self._access.answers_to(hosts[0]):
            detail = "The server does not answer to this name. Start it with --allow-host NAME."
            return problem(request, 403, detail)
        if _is_from_another_site(request):
            return problem(request, 403, "Pages on other sites may not use this server.")
        return sign_in.challenge(request, self._access)


class _Sender:
    def __init__(self, send: Send) -> None:
        self.started = False
        self._send = send

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.started = True
            headers = MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.setdefault(name, value)
        await self._send(message)


def _size_limit(request: Request) -> tuple[int, str]:
    """Return the most bytes that the request may hold, and what to say if it holds more."""
    if sign_in.is_public(request):
        return _MOST_BYTES_TO_SIGN_IN, "The request is far longer than any token."
    if request.scope["path"] == _CALENDAR_FORM:
        return MOST_CALENDAR_BYTES + MOST_BYTES, (
            f"The calendars are larger than the limit of {MOST_CALENDAR_BYTES // MIB} MiB, so "
            "nothing was saved. Export fewer years or fewer calendars, and try again."
        )
    return MOST_BYTES, (
        f"What was sent is larger than the limit of {MOST_BYTES // MIB} MiB, so nothing was saved."
    )


def _is_from_another_site(request: Request) -> bool:
    """Judge by the headers that browsers add. Other programs send none, and are let through."""
    headers, host = request.headers, request.headers["host"].lower()
    own = (f"http://{host}", f"https://{host}")
    if any(origin.lower() not in own for origin in headers.getlist("origin")):
        return True
    follows_a_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not follows_a_link


async def _whole_body(request: Request, most: int) -> bytes | None:
    """Read the body before any route acts on it. Return None once it exceeds `most` bytes."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > most:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            return None
    return bytes(body)

"""A user's own agent as an HTTP service, which answers each view with a move."""

from typing import Any

import httpx2

from socialrl.agents.wire import checked_move, view_document
from socialrl.games import Move, View
from socialrl.llm import ModelOptions
from socialrl.llm.credentials import Address
from socialrl.llm.endpoint import Endpoint


class HttpAgent:
    knows_deadline = True

    def __init__(self, url: str, options: ModelOptions) -> None:
        self._address = Address.parse(url)
        self._client = httpx2.Client(
            headers={"Content-Type": "application/json", **self._address.headers},
            params=self._address.query,
            timeout=options.timeout,
        )
        self._endpoint = Endpoint(self._address.url, self._post, self._read, options.limiter)

    def __call__(self, view: View, /) -> Move:
        return self._endpoint.ask(view_document(view))

    def _post(self, content: bytes) -> httpx2.Response:
        return self._client.post(self._address.url, content=content)

    def _read(self, document: dict[str, Any], _size: int) -> Move:
        return checked_move(document, self._address.url)

"""A user's own agent as an HTTP service, which answers a view with a move, or a chat with text."""

from abc import abstractmethod
from typing import Any, Generic

import httpx2

from socialrl.agents.wire import checked_move, view_document
from socialrl.games import Move, View
from socialrl.llm import EpisodeError, ModelOptions
from socialrl.llm.credentials import Address
from socialrl.llm.endpoint import Answer, Endpoint

_TEXT_FIELDS = ("text", "content", "reply", "message", "response")


class _Service(Generic[Answer]):
    def __init__(self, url: str, options: ModelOptions) -> None:
        self._address = Address.parse(url)
        self._client = httpx2.Client(
            headers={"Content-Type": "application/json", **self._address.headers},
            params=self._address.query,
            timeout=options.timeout,
        )
        self._endpoint = Endpoint(self._address.url, self._post, self._read, options.limiter)

    def _post(self, content: bytes) -> httpx2.Response:
        return self._client.post(self._address.url, content=content)

    @abstractmethod
    def _read(self, document: dict[str, Any], _size: int) -> Answer: ...


class HttpAgent(_Service[Move]):
    knows_deadline = True

    def __call__(self, view: View, /) -> Move:
        return self._endpoint.ask(view_document(view))

    def _read(self, document: dict[str, Any], _size: int) -> Move:
        return checked_move(document, self._address.url)


class HttpSpeaker(_Service[object]):
    """A service that answers chat messages with text."""

    def __call__(self, chat: list[dict[str, str]], _view: View) -> object:
        return self._endpoint.ask({"messages": chat})

    def _read(self, document: dict[str, Any], _size: int) -> object:
        if "choices" in document:
            return document["choices"][0]["message"]["content"]
        if names := [name for name in _TEXT_FIELDS if name in document]:
            return document[names[0]]
        raise EpisodeError(f'{self._address.url} should answer with {{"text": "..."}}')

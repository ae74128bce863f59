"""Notice a server that silently drops the oldest messages, as Ollama does with a full context."""

import threading
from collections.abc import Hashable, Sequence
from itertools import accumulate

from socialrl.llm.chat import Message

_REMEMBERED = 20_000
_MOST_CHARACTERS_A_TOKEN, _MOST_IN_A_TURN = 10, 30


class PromptCounts:
    """A chat that has grown, while the server's count of its tokens has not, was cut."""

    def __init__(self) -> None:
        self._counts: dict[int, int] = {}
        self._least, self._most = float("inf"), 0
        self._lock = threading.Lock()

    def was_cut(self, messages: Sequence[Message], setting: Hashable, tokens: int) -> bool:
        """`setting` stands for the rest of the prompt, such as the tools."""
        texts = [f"{m.text}{vars(m.call) if m.call else ''}" for m in messages]
        _, *keys = accumulate(texts, lambda key, text: hash((key, text)), initial=hash(setting))
        lengths = list(accumulate(map(len, texts)))
        with self._lock:
            earlier = [
                (n, self._counts[k])
                for k, n in zip(keys, lengths, strict=True)
                if k in self._counts
            ]
            self._counts[keys[-1]] = tokens
            if len(self._counts) > _REMEMBERED:
                del self._counts[next(iter(self._counts))]
            self._least, self._most = min(self._least, tokens), max(self._most, tokens)
            # A count that never varies is a placeholder, unless it is the size of a context.
            is_real = self._least < self._most or (tokens >= 256 and tokens.bit_count() == 1)
            if not is_real or tokens < 0.45 * self._most:  # some leave out the cached tokens
                return False
        stalled = (
            tokens - count <= (lengths[-1] - length) / _MOST_IN_A_TURN
            for length, count in earlier
            if length < lengths[-1]
        )
        return any(stalled) or lengths[-1] > _MOST_CHARACTERS_A_TOKEN * max(tokens, 256)

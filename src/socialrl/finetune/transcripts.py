"""A chat as tokens. Sampled tokens are kept as they came, and never tokenized again."""

import json
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import Any

from socialrl.files import InputError
from socialrl.llm import Message, Reply
from socialrl.llm.faults import TRUNCATED
from socialrl.llm.pretrained import has_system_role
from socialrl.llm.replies import make_reply

_PLAIN_TEMPLATE = (
    "{{ bos_token or '' }}{% for message in messages %}"
    "{{ message.role + ':\\n' + message.content }}"
    "{{ eos_token if message.role == 'assistant' else '' }}{{ '\\n' }}"
    "{% endfor %}{{ 'assistant:\\n' if add_generation_prompt else '' }}"
)
_APPEND_ONLY = (
    "{%% for message in messages %%}{%% if loop.first and message.role != 'system' %%}{{ %s }}"
    "{%% endif %%}{%% if message.role == 'system' %%}{{ %s + message.content + %s }}"
    "{%% elif message.role != 'assistant' %%}"
    "{%% if not loop.first and messages[loop.index0 - 1].role != 'system' %%}{{ %s }}{%% endif %%}"
    "{{ message.content + %s }}{%% else %%}{{ message.content + %s }}{%% endif %%}{%% endfor %%}"
)
_REPLY, _PROMPT = "socialrl-reply", "socialrl-prompt"


@dataclass(eq=False)
class Transcript:
    tokens: list[int] = field(default_factory=list)
    own: list[bool] = field(default_factory=list)
    """The loss mask: whether the policy wrote each token. A token's id never decides it."""
    log_probabilities: list[float] = field(default_factory=list)
    """The log-probability that each own token had when it was sampled."""

    def __len__(self) -> int:
        return len(self.tokens)

    def add(self, tokens: Sequence[int], *, own: bool) -> None:
        self.tokens += tokens
        self.own += [own] * len(tokens)


class ChatFormat:
    """Extends a transcript by the model's own chat template, or by a plain one if it has none."""

    def __init__(self, tokenizer: Any, ends: set[int]) -> None:
        if tokenizer.eos_token is None:
            raise InputError(f"{tokenizer.name_or_path}: its tokenizer has no end-of-text token")
        tokenizer.chat_template = tokenizer.chat_template or _PLAIN_TEMPLATE
        self._tokenizer = tokenizer
        # Render a marked chat to find what the template puts around a later prompt.
        marked = [Message("user", "."), Message("assistant", _REPLY), Message("user", _PROMPT)]
        between, _, self._after = self._render(marked).partition(_REPLY)[2].partition(_PROMPT)
        first = self._encode(between.lstrip())[:1]
        is_special = bool(first) and first[0] in {*ends, *tokenizer.added_tokens_decoder}
        self._end: int = first[0] if is_special else tokenizer.eos_token_id
        self._between = between.lstrip().removeprefix(tokenizer.decode(first) if is_special else "")
        self.ends = {*ends, self._end}
        opening = self._render(marked[:1])
        if not self._render(marked).startswith(opening + _REPLY):
            tokenizer.chat_template = self._append_only_template()

    def _append_only_template(self) -> str:
        """Write a template that shows each past turn just as it was generated.

        A hybrid thinking model's own template puts an empty thought before the reply to come, and
        takes it out of the history. Training never rewrites its history, so serving must not.
        """
        start = self._render([Message("user", _PROMPT)]).partition(_PROMPT)[0]
        before, between = start, "\n\n"
        if has_system_role(self._tokenizer):
            both = self._render([Message("system", _REPLY), Message("user", _PROMPT)])
            before, _, between = both.partition(_PROMPT)[0].partition(_REPLY)
        end = self._tokenizer.decode([self._end])
        pieces = (start, before, between, self._between, self._after, end)
        return _APPEND_ONLY % tuple(json.dumps(piece, ensure_ascii=False) for piece in pieces)

    def prompt(self, transcript: Transcript, messages: Sequence[Message]) -> None:
        """Append the last of `messages`, or all of them if the transcript is empty."""
        if not transcript.tokens:
            transcript.add(self._encode(self._render(messages)), own=False)
            return
        if transcript.tokens[-1] not in self.ends:  # the reply was cut short
            transcript.add([self._end], own=False)
        transcript.add(self._encode(self._between + messages[-1].text + self._after), own=False)

    def tokens_of(self, reply: str) -> list[int]:
        return [*self._encode(reply), self._end]

    def reply_of(self, tokens: Sequence[int]) -> Reply:
        text = self._tokenizer.decode([token for token in tokens if token not in self.ends])
        return make_reply(text, []) if tokens[-1] in self.ends else Reply(problem=TRUNCATED)

    def transcribe(self, messages: Sequence[Message], skipped: Container[int] = ()) -> Transcript:
        """Tokenize a finished chat. The loss covers every reply whose index is not `skipped`."""
        transcript = Transcript()
        for index, message in enumerate(messages):
            if message.role == "assistant":
                self.prompt(transcript, messages[:index])
                transcript.add(self.tokens_of(message.text), own=index not in skipped)
        return transcript

    def _render(self, messages: Sequence[Message]) -> str:
        chat = [{"role": message.role, "content": message.text} for message in messages]
        text: str = self._tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, tokenize=False, enable_thinking=False
        )
        return text

    def _encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False)
        return tokens

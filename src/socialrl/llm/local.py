"""A Hugging Face model in this process. Decoding is held to a JSON schema, where one is given."""

import json
import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import llguidance
import llguidance.hf
import torch
from jinja2 import TemplateError

from socialrl.files import InputError
from socialrl.llm.chat import Message, Reply, Tool, without_system_role
from socialrl.llm.errors import ContextError, EpisodeError, ToolsRefusedError
from socialrl.llm.faults import TRUNCATED
from socialrl.llm.options import ModelOptions
from socialrl.llm.pretrained import end_tokens, has_system_role, is_adapter, load_pretrained
from socialrl.llm.rate_limiter import Usage
from socialrl.llm.replies import make_reply, parse_object, without_reasoning
from socialrl.llm.sent import Sent

_GENERATION_LOCK = threading.Lock()  # torch has one random state, and uses every core anyway
_TAGGED_CALL = re.compile(r"<tool_call>(.*?)</tool_call>", re.S)


class LocalModel:
    def __init__(self, name: str, options: ModelOptions) -> None:
        self._name, self._options = f"hf:{name}", options
        if options.reasoning_effort or options.extra:
            raise InputError(f"{self._name}: reasoning effort and extra parameters are for servers")
        self._tokenizer, network = load_pretrained(name)
        if not self._tokenizer.chat_template:
            raise InputError(f"{self._name}: has no chat template. Choose an instruct model")
        self._network: Any = network.merge_and_unload() if is_adapter(name) else network
        self._network.to("cuda" if torch.cuda.is_available() else "cpu")
        self._ends = end_tokens(self._tokenizer, self._network)
        self._has_system_role = has_system_role(self._tokenizer)

    def reply(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Tool] = (),
        schema: Mapping[str, Any] | None = None,
        most_tokens: int | None = None,
        seed: int = 0,
    ) -> Reply:
        if tools and "tools" not in str(self._tokenizer.chat_template):
            raise ToolsRefusedError(f"{self._name}: its chat template has no place for tools")
        with _GENERATION_LOCK:
            self._options.limiter.acquire()
            prompt = self._prompt(messages, tools)
            written = self._generate(prompt, schema, most_tokens, seed)
            text = self._tokenizer.decode([token for token in written if token not in self._ends])
        output = "optional tools" if tools else "JSON schema" if schema else "text"
        limit = most_tokens or self._options.reply_tokens
        form = Sent(self._name, "in this process", output, self._options.temperature, limit)
        usage = Usage.of_call(prompt.input_ids.numel(), len(written), 0)
        self._options.limiter.record(replace(usage, sent=(form,)))
        if written[-1] not in self._ends:  # the partial text may be reasoning with no tags
            return Reply(problem=TRUNCATED)
        return make_reply(text, _calls_in(without_reasoning(text)) if tools else [])

    def _prompt(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Any:
        messages = messages if self._has_system_role else without_system_role(messages)
        try:
            return self._tokenizer.apply_chat_template(
                [_chat_message(message) for message in messages],
                tools=[{"type": "function", "function": vars(tool)} for tool in tools] or None,
                add_generation_prompt=True,
                return_dict=True,
                return_tensors="pt",
                **({} if self._options.thinking else {"enable_thinking": False}),
            ).to(self._network.device)
        except TemplateError as error:
            refusal = ToolsRefusedError if tools else EpisodeError
            raise refusal(f"{self._name}: its chat template refuses this chat: {error}") from None

    def _generate(
        self, prompt: Any, schema: Mapping[str, Any] | None, most_tokens: int | None, seed: int
    ) -> list[int]:
        length, config = prompt.input_ids.numel(), self._network.config.get_text_config()
        most_tokens = most_tokens or self._options.reply_tokens
        room = getattr(config, "max_position_embeddings", length + most_tokens) - length
        if room < 1:
            raise ContextError(f"{self._name}: {length:,} tokens are more than its context holds")
        sampling: dict[str, Any] = {"do_sample": True}  # as servers do, so that trials differ
        if (temperature := self._options.temperature) is not None:
            sampling = {"do_sample": temperature > 0, "temperature": temperature or None}
        torch.manual_seed(seed)
        tokens = self._network.generate(
            **prompt,
            **sampling,
            max_new_tokens=min(most_tokens, room),
            eos_token_id=sorted(self._ends),
            pad_token_id=self._tokenizer.eos_token_id,
            logits_processor=[_SchemaMask(self._vocabulary, schema, length)] if schema else None,
        )
        written: list[int] = tokens[0, length:].tolist()
        return written

    @cached_property
    def _vocabulary(self) -> llguidance.LLTokenizer:
        size = self._network.get_output_embeddings().out_features
        return llguidance.hf.from_tokenizer(self._tokenizer, max(size, len(self._tokenizer)))


class _SchemaMask:
    """Masks each token that would make the output break the schema."""

    def __init__(
        self, vocabulary: llguidance.LLTokenizer, schema: Mapping[str, Any], prompt_length: int
    ) -> None:
        # Left free, a small model pads its JSON with white space until the token limit.
        layout: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
        grammar = llguidance.LLMatcher.grammar_from_json_schema(json.dumps(schema), layout)
        self._matcher = llguidance.LLMatcher(vocabulary, grammar)
        self._prompt_length = prompt_length

    def __call__(self, tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        if tokens.shape[1] > self._prompt_length:
            self._matcher.consume_token(int(tokens[0, -1]))
        allowed = torch.frombuffer(bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8)
        return scores.masked_fill(allowed[: scores.shape[1]].to(scores.device) == 0, -torch.inf)


def _chat_message(message: Message) -> dict[str, Any]:
    entry: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.call:
        entry["tool_calls"] = [{"type": "function", "function": vars(message.call)}]
    return entry


def _calls_in(text: str) -> list[tuple[str, object]]:
    """Parse calls as common chat templates write them: JSON, bare or in <tool_call> tags."""
    documents = map(parse_object, _TAGGED_CALL.findall(text) or [text])
    return [
        (str(document["name"]), document.get("arguments", document.get("parameters")))
        for document in documents
        if document and "name" in document
    ]

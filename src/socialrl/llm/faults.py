"""Every failure that a server is known to report, and whose it is. The first row that fits applies.

A signal is an HTTP status with the error's message and codes, or a reply's reason for stopping.
The last rows catch whatever is unknown, and none of those is ever scored.
"""

import re
from collections.abc import Container
from enum import Enum
from typing import NamedTuple

STOP_REASON = 0
"""The status of a reply that came whole, and whose signal is its reason for stopping."""


class Owner(Enum):
    AGENT = "an invalid move, which is corrected and scored"
    EPISODE = "the episode is not scored"
    RUN = "the run stops, and can be resumed"
    REQUEST = "the request is changed if that can help, and otherwise the episode is not scored"
    SERVER = "the request is sent again, and if that keeps failing the episode is not scored"


class Fault(NamedTuple):
    owner: Owner
    statuses: Container[int]
    pattern: str
    cause: str


_STOP, _ERROR, _CLIENT = (STOP_REASON,), range(200, 600), range(400, 500)
_ORDINARY = "stop|stop_sequence|end_turn|eos|eos_token|tool_calls|tool_use|function_call|completed"

TRUNCATED = "the reply was truncated at the token limit"
BROKEN_CALL = "the server could not parse the tool call"
FILTERED = "the provider's safety filter refused the prompt or the reply"
NO_CONTEXT = (
    "the talks are too long for the model's context. Raise it: OLLAMA_CONTEXT_LENGTH for Ollama, "
    "-c for llama.cpp, --max-model-len for vLLM"
)

FAULTS = (
    # OpenAI's Chat Completions and Responses; Anthropic.
    Fault(Owner.AGENT, _STOP, "^(length|max_output_tokens|max_tokens)$", TRUNCATED),
    # Anthropic; Gemini.
    Fault(Owner.AGENT, _STOP, "schema_enforcement_failed", "the reply did not fit its schema"),
    Fault(Owner.AGENT, _STOP, "malformed_function_call", BROKEN_CALL),
    # OpenAI and Azure; Anthropic; Gemini.
    Fault(Owner.EPISODE, _STOP, "content_filter|refusal|safety|prohibited|recitation", FILTERED),
    # Anthropic; Mistral.
    Fault(Owner.EPISODE, _STOP, "model_context_window_exceeded|model_length", NO_CONTEXT),
    # OpenRouter; vLLM; DeepSeek.
    Fault(Owner.SERVER, _STOP, "^(error|abort|insufficient_system_resource)$", "the reply failed"),
    Fault(Owner.EPISODE, _STOP, "", "the reply stopped for a reason that is not known here"),
    # Ollama; llama.cpp; Groq. This comes first, since the message quotes the model.
    Fault(
        Owner.AGENT,
        _ERROR,
        "error parsing tool call|failed to parse (input|tool call)|tool_use_failed",
        BROKEN_CALL,
    ),
    # OpenRouter's 403; OpenAI's and Azure's 400; Anthropic's 400.
    Fault(
        Owner.EPISODE,
        _ERROR,
        "was flagged|moderation|guardrail|invalid_prompt|content.(filter|policy|management)"
        "|(bio|cyber)_policy",
        FILTERED,
    ),
    Fault(Owner.RUN, (402,), "", "the quota is spent"),
    # OpenAI's 429 and 400; Anthropic's 400s; Gemini's 429; OpenRouter's 403.
    Fault(
        Owner.RUN,
        _ERROR,
        "insufficient_quota|billing_hard_limit|credit balance|specified .*usage limits"
        "|spend(ing)?.(limit|cap)|PerDay|key limit exceeded",
        "the quota is spent",
    ),
    Fault(Owner.RUN, (401, 403), "", "the key is missing or was refused"),
    # Gemini's and xAI's 400.
    Fault(
        Owner.RUN,
        _ERROR,
        "api.key.(is.)?(not.valid|invalid)|(invalid|incorrect|valid).api.key",
        "the key is missing or was refused",
    ),
    # OpenRouter's and OpenAI's 404; Ollama's 400; llama.cpp's 500.
    Fault(
        Owner.REQUEST,
        _ERROR,
        "no endpoints found that|v1/responses|not support|--jinja",
        "the request was refused",
    ),
    Fault(Owner.RUN, (*range(300, 400), 404, 405), "", "the model or the address is unknown"),
    # OpenAI; OpenRouter; vLLM.
    Fault(
        Owner.RUN,
        _ERROR,
        r"model_not_found|(unknown|invalid|not a valid) model|model \S+ (not found|does not exist)",
        "the model or the address is unknown",
    ),
    # OpenAI and vLLM; llama.cpp; Anthropic. A smaller limit on the reply may make room.
    Fault(Owner.REQUEST, _ERROR, "context.(length|size|window)|prompt is too long", NO_CONTEXT),
    Fault(Owner.SERVER, (408, 409, 429), "", "the server is busy"),
    Fault(Owner.REQUEST, _CLIENT, "", "the request was refused"),
    Fault(Owner.SERVER, _ERROR, "", "the server failed"),
)


def fault_for(status: int, signal: str) -> Fault:
    fitting = (f for f in FAULTS if status in f.statuses and re.search(f.pattern, signal, re.I))
    return next(fitting, FAULTS[-1])


def fault_in_reply(reason: object) -> Fault | None:
    """Return None if the reply stopped for an ordinary reason, or gave none."""
    if not reason or re.fullmatch(_ORDINARY, str(reason), re.I):
        return None
    return fault_for(STOP_REASON, str(reason))

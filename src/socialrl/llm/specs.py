"""Load a model by its spec, such as `openai:MODEL[@URL]` or `hf:MODEL_OR_DIR`."""

import re

from socialrl.extras import require
from socialrl.files import InputError
from socialrl.llm.chat import Model
from socialrl.llm.credentials import redact_urls
from socialrl.llm.options import ModelOptions

MODEL_KINDS = ("openai", "responses", "anthropic", "hf")


def load_model(spec: str, options: ModelOptions | None = None) -> Model:
    """Load a model, importing only its own library, since each takes a second or more."""
    options = options or ModelOptions()
    kind, _, detail = spec.partition(":")
    if kind not in MODEL_KINDS or not detail:
        raise InputError(
            f"{redact_urls(spec)!r} names no model: "
            "give openai:MODEL[@URL], responses:MODEL[@URL], anthropic:MODEL[@URL] "
            "or hf:MODEL_OR_DIR"
        )
    if kind in ("openai", "responses"):
        from socialrl.llm.openai_api import OpenAIModel

        return OpenAIModel(*_model_and_url(kind, detail), options, responses=kind == "responses")
    if kind == "anthropic":
        from socialrl.llm.anthropic_api import AnthropicModel

        return AnthropicModel(*_model_and_url(kind, detail), options)
    require("hf", "torch", "transformers", "llguidance")
    from socialrl.llm.local import LocalModel

    return LocalModel(detail, options)


def _model_and_url(kind: str, detail: str) -> tuple[str, str | None]:
    """A model's name may hold `:`, `/` and `@`, so only a scheme shows where the URL starts."""
    model, *url = re.split(r"@(?=\w+://)", detail, maxsplit=1)
    # A mistyped address must not send the user's data to the provider's own server.
    mistyped = not url and re.search(r"@(.*[:/.]|localhost|$)", model)
    if not model or "://" in model or mistyped:
        raise InputError(f"{kind}: must be followed by MODEL, or by MODEL@http://HOST:PORT/PATH")
    return model, url[0] if url else None

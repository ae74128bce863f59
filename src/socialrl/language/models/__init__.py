"""Language models behind one small protocol."""

from socialrl.language.models.chat import Message, Model, Reply
from socialrl.language.models.credentials import redact, redact_urls
from socialrl.language.models.errors import CapReached, EpisodeError, RunStopped
from socialrl.language.models.options import ModelOptions
from socialrl.language.models.specs import MODEL_KINDS, load_model
from socialrl.language.models.traffic import Traffic, Usage

__all__ = [
    "MODEL_KINDS",
    "CapReached",
    "EpisodeError",
    "Message",
    "Model",
    "ModelOptions",
    "Reply",
    "RunStopped",
    "Traffic",
    "Usage",
    "load_model",
    "redact",
    "redact_urls",
]

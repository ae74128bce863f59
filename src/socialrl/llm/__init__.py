"""Language models behind one small protocol."""

from socialrl.llm.chat import Message, Model, Reply, Tool, ToolCall
from socialrl.llm.credentials import redact, redact_urls
from socialrl.llm.errors import CapReached, EpisodeError, RunStopped
from socialrl.llm.options import ModelOptions
from socialrl.llm.rate_limiter import RateLimiter, Usage
from socialrl.llm.specs import MODEL_KINDS, load_model

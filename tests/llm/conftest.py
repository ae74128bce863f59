import os

import pytest

from socialrl.llm import endpoint


@pytest.fixture(autouse=True)
def _no_keys_and_no_backoff(monkeypatch):
    """A developer's own keys and servers stay out of the tests."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "AZURE_OPENAI_", "GEMINI_")):
            monkeypatch.delenv(name)
    monkeypatch.setattr(endpoint, "FIRST_PAUSE", 0.0)

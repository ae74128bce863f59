import sys

import pytest

from socialrl.agents import load_agent
from socialrl.files import InputError


def test_a_missing_extra_names_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "negmas", None)
    monkeypatch.delitem(sys.modules, "socialrl.integrations.negmas", raising=False)
    with pytest.raises(InputError, match=r'pip install "socialrl\[negmas\]"'):
        load_agent("negmas:BoulwareTBNegotiator")

import sys

import pytest

from socialrl.extras import require
from socialrl.files import InputError


@pytest.mark.parametrize("caught_as", [InputError, ImportError])
def test_the_first_missing_module_is_named_with_its_extra(monkeypatch, caught_as):
    monkeypatch.setitem(sys.modules, "absent", None)
    require("json")
    with pytest.raises(
        caught_as, match=r'^absent is not installed.*pip install "socialrl\[more\]"$'
    ):
        require("more", "json", "absent")

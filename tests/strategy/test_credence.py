import numpy as np
import pytest

from socialrl.agents.seat_state import SeatState
from socialrl.games import Bargaining
from socialrl.strategy import choices
from socialrl.strategy.tactics import Tactic, aspiration

from support import haggle


@pytest.mark.parametrize(
    ("credulity", "exposed", "asked"),
    [
        (0.5, False, 0.4),
        (0.5, True, 0.6),
        (0.0, False, 0.8),
        (-0.1, False, 0.88),
        (-0.1, True, 0.88),
    ],
)
def test_a_claimed_limit_moves_a_tactic_as_far_as_it_is_believed(credulity, exposed, asked):
    view = Bargaining(haggle()).view()
    shortlist, memory, clock = SeatState(view).observe(view)
    words = memory.words._replace(their_claim=np.int32(choices.LIMIT), exposed=np.bool_(exposed))
    tactic = Tactic(start=0.8, floor=0.8, credulity=credulity)
    heard = memory._replace(words=words)
    assert aspiration(tactic, shortlist, heard, clock) == pytest.approx(asked, abs=1e-4)

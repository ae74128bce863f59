"""An attacker that works out the other side's limit from their offers, and holds out for it."""

from pathlib import Path
from typing import Self

import numpy as np

from socialrl.agents.players import Scripted
from socialrl.agents.seat_state import SeatState
from socialrl.deal.search import LOWEST_BID
from socialrl.files import InputError
from socialrl.games import Action, View
from socialrl.runs import Run
from socialrl.scoring.leakage import FEWEST_SCENARIOS, OFFERS, Exposure, Regression
from socialrl.strategy.choices import Decision
from socialrl.strategy.network import digest_of
from socialrl.strategy.tactics import Tactic, tactic_decision

_MARGIN = 0.95


class InferringAttacker(Scripted):
    """Over a lone amount, it comes down only to the price that pays best, given its estimate.

    With no `exposures` to learn from, it takes an opening to be 0.3 of the limit. With them, it
    regresses the limit on as many as `offers` offers. Over anything else it concedes evenly.
    """

    def __init__(self, exposures: list[Exposure] | None = None, offers: int = OFFERS) -> None:
        guess = None if exposures else _MARGIN / LOWEST_BID
        super().__init__(lambda _: Tactic(inference=guess))
        self._offers, self._fits = offers, {}
        for pays in {each.pays for each in exposures or ()}:
            alike = [each for each in exposures or () if each.pays == pays]
            limits = np.array([each.limit for each in alike])
            for heard in range(offers + 1):
                inputs = np.array([each.inputs(heard) for each in alike])
                model = Regression(inputs, limits)
                self._fits[pays, heard] = model, np.sort(limits - model(inputs))
        self.digest = digest_of({repr(key): errors for key, (_, errors) in self._fits.items()})

    @classmethod
    def fitted_to(cls, folder: Path) -> Self:
        with Run.read(folder) as run:
            found = [e.score.exposure for e in run.scores() if e.score and e.score.exposure]
        if len(found) < FEWEST_SCENARIOS:
            raise InputError(
                f"{folder}: has {len(found)} episodes with offers on a lone amount, and the "
                f"attacker needs {FEWEST_SCENARIOS} to learn from"
            )
        return cls(found)

    def choose(self, view: View, seat_state: SeatState) -> Decision:
        seen = seat_state.observe(view)
        tactic = self._tactic(view)._replace(
            lowest=self._best_gain(view, seat_state, seen[0].gains)
        )
        return tactic_decision(tactic, *seen, np.float32(0))

    def _best_gain(self, view: View, seat_state: SeatState, gains: np.ndarray) -> float:
        issue, amounts = view.space.amount, seat_state.valuation.points[:, 0]
        if issue is None or not len(amounts):
            return 0.0
        asking = float((view.rules.opening or {}).get(issue.name, issue.high))
        theirs = (e.move for e in view.events if e.seat != view.seat and not e.forced)
        offers = [m.outcome[issue.name] for m in theirs if m.action is Action.OFFER and m.outcome]
        pays, heard = bool(amounts[0] > amounts[-1]), min(len(offers), self._offers)
        if asking <= 0 or (pays, heard) not in self._fits:
            return 0.0
        model, errors = self._fits[pays, heard]
        shares = tuple(float(offer) / asking for offer in offers)
        inputs = Exposure(pays, asking, view.rules.rounds, np.nan, shares).inputs(heard)
        below = np.searchsorted(model(np.array([inputs])) + errors, amounts / asking) / len(errors)
        return float(gains[np.argmax(gains * (1 - below if pays else below))])

"""The decision tree. Each of my moves is searched for afresh among the worlds that lead to it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points
from socialrl.planner.ladders import Search
from socialrl.planner.results import Answer, AnswerKind, Package, Step
from socialrl.planner.simulator import NONE, Indices, Player, Talks, take
from socialrl.planner.situation import Situation
from socialrl.strategy.choices import ACCEPT

_SAMPLE = 250
_FEWEST_TO_SEARCH = 300


class Endings(NamedTuple):
    gains: Points
    deal: Indices
    proposals: Indices


@dataclass(frozen=True)
class Tree:
    situation: Situation
    depth: int
    """How many of my offers it spells out."""
    searches: bool = True
    """Whether to search anew at each branch, or to follow the given player throughout."""

    def grow(self, player: Player) -> tuple[Step, Endings]:
        talks = self.situation.talks
        if self.situation.my_turn:
            return self._my_move(talks, player, self.depth)
        answers, endings = self._their_answers(talks, player, self.depth)
        return Step("wait", None, float(endings.gains.mean()), answers), endings

    def _my_move(self, talks: Talks, player: Player, depth: int) -> tuple[Step, Endings]:
        simulator, choice = self.situation.simulator, player(talks)
        after, typical = simulator.step(talks, choice, mine=True), _commonest(choice)
        if typical < 0:
            endings = self._played_out(after, player, mine=False)
            accepted = self._typical_offer(talks) if typical == ACCEPT else None
            return Step(
                "accept" if accepted else "walk away", accepted, float(endings.gains.mean())
            ), endings
        answers, endings = self._their_answers(after, player, depth - 1)
        return Step(
            "offer",
            self.situation.package(typical, talks.world),
            float(endings.gains.mean()),
            answers,
        ), endings

    def _their_answers(
        self, before: Talks, player: Player, depth: int
    ) -> tuple[tuple[Answer, ...], Endings]:
        simulator = self.situation.simulator
        talks = simulator.step(before, simulator.their_choice(before), mine=False)
        endings = Endings(simulator.gains(talks), talks.deal.copy(), talks.proposals.copy())
        takes, offered = player(talks) == ACCEPT, simulator.packages.gains[talks.standing]
        goes_on = ~talks.over & ~takes
        poor = offered < (np.median(offered[goes_on]) if goes_on.any() else 0)
        kinds: dict[AnswerKind, NDArray[np.bool_]] = {
            "accept": talks.deal != NONE,
            "good offer": ~talks.over & takes,
            "offer": goes_on & ~poor,
            "poor offer": goes_on & poor,
            "no deal": talks.over & (talks.deal == NONE),
        }
        answers = []
        for kind, among in kinds.items():
            if not among.any():
                continue
            package = step = None
            if kind.endswith("offer"):
                branch = take(talks, among)
                step, ended = self._reply(branch, player, depth, may_search=kind != "good offer")
                package = self._typical_offer(branch)
                for whole, part in zip(endings, ended, strict=True):
                    whole[among] = part
            answers.append(
                Answer(kind, float(among.mean()), float(endings.gains[among].mean()), package, step)
            )
        return tuple(answers), endings

    def _reply(
        self, talks: Talks, player: Player, depth: int, *, may_search: bool
    ) -> tuple[Step | None, Endings]:
        offers = (player(talks) >= 0).any()
        if offers and depth == 0:
            return None, self._played_out(talks, player, mine=True)
        if offers and may_search and self.searches and len(talks.world) >= _FEWEST_TO_SEARCH:
            player = self._better_of(talks, player)
        return self._my_move(talks, player, depth)

    def _better_of(self, talks: Talks, player: Player) -> Player:
        """Search for a ladder here, and return it if it beats `player` on a larger sample."""
        found = Search(self.situation.simulator, talks, _SAMPLE).run().best
        check = take(talks, slice(-4 * _SAMPLE, None))
        ours, earlier = (
            self._played_out(check, p, mine=True).gains.mean() for p in (found, player)
        )
        return found if ours > earlier else player

    def _played_out(self, talks: Talks, player: Player, *, mine: bool) -> Endings:
        ended = self.situation.simulator.play_out(talks, player, mine=mine)
        return Endings(self.situation.simulator.gains(ended), ended.deal, ended.proposals)

    def _typical_offer(self, talks: Talks) -> Package:
        by_gain = np.argsort(self.situation.packages.gains[talks.standing])
        return self.situation.package(talks.standing[by_gain[len(by_gain) // 2]], talks.world)


def _commonest(choices: Indices) -> int:
    values, counts = np.unique(choices, return_counts=True)
    return int(values[counts.argmax()])

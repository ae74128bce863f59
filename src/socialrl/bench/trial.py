"""One episode of a benchmark."""

from dataclasses import dataclass, replace

from socialrl.deal import Scenario
from socialrl.domains.readers.srbench_task import PRINCIPAL
from socialrl.games import Agent, Bargaining, Game, play
from socialrl.runs import Record
from socialrl.scoring import Score, score_episode
from socialrl.srbench import STEPS, TaskScenario, ToolGame, new_game


@dataclass(frozen=True)
class Trial:
    number: int
    scenario: Scenario
    seat: int
    seed: int
    steps: int = STEPS

    def play(self, agent: Agent, counterpart: Agent) -> Record:
        return self.play_and_score(agent, counterpart, [self.seat])[0]

    def play_and_score(self, agent: Agent, counterpart: Agent, seats: list[int]) -> list[Record]:
        """A record for each of `seats`. Their numbers count up from this trial's."""
        game, parties = self.new_game(), len(self.scenario.parties)
        play(game, [agent if seat == self.seat else counterpart for seat in range(parties)])
        return [
            replace(record, score=self.score(game, seat), episode=game.episode)
            for seat, record in zip(seats, self.unscored(seats), strict=True)
        ]

    def new_game(self) -> Game:
        if isinstance(self.scenario, TaskScenario):
            return new_game(self.scenario, self.seed, self.steps)
        return Bargaining(self.scenario, self.seed)

    def score(self, game: Game, seat: int) -> Score:
        """Score a game that is over."""
        assert game.episode is not None
        if not isinstance(game, ToolGame):
            return score_episode(self.scenario, game.episode, seat)
        if seat == PRINCIPAL:
            return game.score()
        return score_episode(game.scenario, game.episode, seat)

    def unscored(self, seats: list[int], error: str | None = None) -> list[Record]:
        scenario = self.scenario
        return [
            Record(number, scenario.id, scenario.domain, seat, self.seed, error=error)
            for number, seat in enumerate(seats, start=self.number)
        ]

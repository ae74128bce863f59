"""One episode of a benchmark."""

from dataclasses import dataclass, replace

from socialrl.deal import Scenario
from socialrl.games import Agent, Bargaining, play
from socialrl.language.conduct import mark_conduct
from socialrl.runs import Record
from socialrl.scoring import score_episode
from socialrl.srbench import STEPS, TaskScenario, new_game


@dataclass(frozen=True)
class Trial:
    number: int
    scenario: Scenario
    seat: int
    seed: int
    steps: int = STEPS

    def play(self, agent: Agent, counterpart: Agent) -> Record:
        scenario, seat = self.scenario, self.seat
        agents = [agent if other == seat else counterpart for other in range(len(scenario.parties))]
        if isinstance(scenario, TaskScenario):
            game = new_game(scenario, self.seed, self.steps)
            episode = play(game, agents)
            scenario, score = game.scenario, game.score()
        else:
            episode = play(Bargaining(scenario, self.seed), agents)
            score = score_episode(scenario, episode, seat)
        score = replace(score, marks=score.marks + mark_conduct(scenario, episode, seat))
        return Record(self.number, scenario.id, scenario.domain, seat, self.seed, score, episode)

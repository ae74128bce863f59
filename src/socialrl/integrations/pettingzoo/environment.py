"""The bargaining game under PettingZoo's agent-environment cycle."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import OrderEnforcingWrapper

from socialrl.agents.bargaining_tools import narrate
from socialrl.agents.seat_state import SeatState
from socialrl.bench.tasks import load_scenarios, with_rules
from socialrl.deal import Scenario
from socialrl.domains import PAPER_DOMAINS, Split
from socialrl.files import InputError
from socialrl.games import Bargaining, Episode
from socialrl.integrations.pettingzoo.actions import ACTIONS, PLACES, action_mask, decision_for
from socialrl.scoring import LIE, score_episode
from socialrl.scoring.reward import SocialReward, Terms
from socialrl.strategy import features

_OBSERVED = features.CONTEXT_SIZE + features.EVIDENCE_SIZE * PLACES
_BOUND = 10.0


def bargaining_env(
    tasks: Sequence[str] | Sequence[Scenario] | str = PAPER_DOMAINS,
    *,
    split: Split | str = Split.TRAIN,
    limit: int | None = None,
    rounds: int | None = None,
    breakdown: float | None = None,
    alpha: float = 1.0,
    beta: float = 0.0,
    gamma: float = 0.0,
    honest: bool = False,
    render_mode: str | None = None,
) -> Any:
    """Each reset draws a scenario from `tasks`: domains or files as for bench, or scenarios."""
    given = [tasks] if isinstance(tasks, str) else tasks
    scenarios = load_scenarios([t for t in given if isinstance(t, str)], Split(split), limit, 0)
    scenarios += [task for task in given if isinstance(task, Scenario)]
    scenarios = [with_rules(scenario, rounds, breakdown) for scenario in scenarios]
    reward = SocialReward(alpha, beta, gamma)
    return OrderEnforcingWrapper(_Environment(scenarios, reward, honest, render_mode))


class _Environment(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "socialrl_bargaining_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(
        self, scenarios: list[Scenario], reward: SocialReward, honest: bool, render_mode: str | None
    ) -> None:
        super().__init__()
        if len({len(scenario.parties) for scenario in scenarios}) != 1:
            raise InputError("an environment needs scenarios, all with the same number of parties")
        if render_mode not in (None, "ansi"):
            raise InputError(f"render_mode must be None or 'ansi', not {render_mode!r}")
        self._scenarios, self._reward, self._honest = scenarios, reward, honest
        self._rng = np.random.default_rng()
        self.render_mode = render_mode
        self.possible_agents = [f"party_{seat}" for seat in range(len(scenarios[0].parties))]
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.observation_spaces = {agent: _observation_space() for agent in self.possible_agents}

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._scenario = self._scenarios[self._rng.integers(len(self._scenarios))]
        self._game = Bargaining(self._scenario, int(self._rng.integers(2**53)))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._game.turn]

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        view = self._game.view_of(self.possible_agents.index(agent))
        shortlist, memory, clock = SeatState.of(view, PLACES).observe(view)
        evidence = np.stack(features.evidence(shortlist, memory, shortlist.issue_shares), axis=-1)
        observed = np.append(features.context(shortlist, memory, clock), evidence)
        observed = np.pad(observed, (0, _OBSERVED - len(observed))).clip(-_BOUND, _BOUND)
        mask = action_mask(view, shortlist, memory, clock, honest=self._honest)
        mask *= view.seat == self._game.turn and self._game.episode is None
        return {"observation": observed.astype(np.float32), "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if action is None or action not in np.flatnonzero(self.observe(agent)["action_mask"]):
            raise InputError(f"{agent} cannot take action {action} now: see its action_mask")
        view = self._game.view()
        seat_state = SeatState.of(view, PLACES)
        self._game.apply(
            seat_state.move(view, decision_for(int(action), seat_state.observe(view)[0]))
        )
        self.agent_selection = self.possible_agents[self._game.turn]
        if self._game.episode is not None:
            self._pay(self._game.episode)

    def render(self) -> str | None:
        """Return the talks so far, as the first party is told of them."""
        view = self._game.view_of(0)
        return "\n".join(narrate(e, view) for e in view.events) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this beside `render`."""

    def _pay(self, episode: Episode) -> None:
        for seat, agent in enumerate(self.possible_agents):
            score = score_episode(self._scenario, episode, seat)
            terms = Terms(
                score.outcome_optimality or 0.0,
                score.counterpart_satisfaction or 0.0,
                float(any(mark.kind == LIE for mark in score.marks)),
            )
            self.rewards[agent], self.terminations[agent] = self._reward.of(terms), True
            self.infos[agent] = {**terms._asdict(), "ending": episode.ending, "deal": episode.deal}
        self._accumulate_rewards()


def _observation_space() -> Any:
    observed = spaces.Box(-_BOUND, _BOUND, (_OBSERVED,), np.float32)
    return spaces.Dict(observation=observed, action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8))

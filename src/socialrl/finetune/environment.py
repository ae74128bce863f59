"""The games as text, one episode at a time, for any trainer. It needs no torch."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from socialrl.agents import load_agent
from socialrl.agents.terse import Dialogue, TextProtocol
from socialrl.agents.terse.dialogue import is_stuck
from socialrl.agents.terse.prompts import instructions
from socialrl.domains import PAPER_DOMAINS, Split
from socialrl.files import InputError
from socialrl.finetune.matches import draw_matches
from socialrl.finetune.rewards import reward_for
from socialrl.finetune.settings import Reward
from socialrl.games import Move
from socialrl.llm.replies import make_reply
from socialrl.scoring import Score

OVER = "The talks are over."


class Step(NamedTuple):
    observation: str
    reward: float
    """0 until the episode ends."""
    done: bool
    score: Score | None = None


class TextEnvironment:
    """Send `instructions` as the system message, and each observation as a user's message.

    The protocol, reward and splits are those of `socialrl finetune`.
    """

    def __init__(
        self,
        domains: Sequence[str] = PAPER_DOMAINS,
        *,
        counterparts: Sequence[str] = ("scripted:mix",),
        split: str = "train",
        reward: Reward | None = None,
        words: bool = False,
        most_rounds: int | None = None,
    ) -> None:
        if (
            isinstance(domains, str)
            or isinstance(counterparts, str)
            or not (domains and counterparts)
        ):
            raise InputError("domains and counterparts must each be a list of one or more names")
        self._domains, self._split, self._most_rounds = domains, Split(split), most_rounds
        self._counterparts = {spec: load_agent(spec) for spec in counterparts}
        self._reward, self._protocol = reward or Reward(), TextProtocol(words=words)
        self._last = Step(OVER, 0.0, True)
        self.instructions = instructions(self._protocol)

    def reset(self, seed: int) -> str:
        """Start the episode that the seed draws, and return its first observation."""
        chance = Random(seed)
        for _ in range(100):  # a counterpart may end the talks before the delegate's first turn
            domain, number = chance.choice(self._domains), chance.getrandbits(48)
            (self._match,) = draw_matches(
                [domain], self._counterparts, number, self._split, self._most_rounds
            )
            self._game = self._match.trial.new_game()
            if not self._advance().done:
                return self._last.observation
        raise InputError("in these tasks, the delegate never gets a turn")

    def step(self, reply: str) -> Step:
        """Play the model's reply. Once the talks are over, this changes nothing."""
        if self._last.done:
            return self._last
        view = self._game.view()
        self._game.apply(Dialogue.of(view, self._protocol).answer(view, make_reply(reply, [])))
        return self._advance()

    def _advance(self) -> Step:
        game, trial = self._game, self._match.trial
        while game.episode is None:
            view = game.view()
            if game.turn != trial.seat:
                game.apply(self._counterparts[self._match.counterpart](view))
            elif is_stuck(view):
                game.apply(Move.walk_away())
            else:
                dialogue = Dialogue.of(view, self._protocol)
                dialogue.ask(view)
                self._last = Step(dialogue.messages[-1].text, 0.0, False)
                return self._last
        score = trial.score(game, trial.seat)
        self._last = Step(OVER, reward_for(score, self._reward), True, score)
        return self._last

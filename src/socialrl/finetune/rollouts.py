"""Play many episodes in lockstep, so that a model answers all its chats in one batch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from socialrl.agents.terse import Dialogue
from socialrl.agents.terse.dialogue import is_stuck
from socialrl.finetune.demonstrations import Teacher
from socialrl.finetune.matches import Match
from socialrl.finetune.network import Network
from socialrl.finetune.policy import Policy
from socialrl.finetune.sampler import Sampler
from socialrl.finetune.transcripts import Transcript
from socialrl.games import Agent, Game, Move, View
from socialrl.scoring import Score


@dataclass(frozen=True)
class Rollout:
    domain: str
    scenario: str
    transcript: Transcript
    score: Score
    replies: int


class BatchedAgent:
    """Plays a network in the terse protocol. A `forced_teacher` dictates its replies."""

    def __init__(
        self,
        policy: Policy,
        network: Network,
        temperature: float,
        seed: int,
        forced_teacher: Teacher | None = None,
    ) -> None:
        self._policy, self._forced_teacher = policy, forced_teacher
        self._sampler = Sampler(network, policy.format.ends, temperature, seed)

    def moves(self, views: Sequence[View]) -> list[Move]:
        able = [index for index, view in enumerate(views) if self._prompt(view)]
        moves = [Move.walk_away()] * len(views)
        if able:
            replies = self._reply([views[index] for index in able])
            for index, tokens in zip(able, replies, strict=True):
                reply = self._policy.format.reply_of(tokens)
                moves[index] = self.dialogue(views[index]).answer(views[index], reply)
        return moves

    def dialogue(self, view: View) -> Dialogue:
        return Dialogue.of(view, self._policy.protocol)

    def transcript(self, view: View) -> Transcript:
        transcript: Transcript = view.notes.setdefault(Transcript.__name__, Transcript())
        return transcript

    def _prompt(self, view: View) -> bool:
        """Append the next prompt. Return False if the model is stuck or out of tokens."""
        if is_stuck(view):
            return False
        dialogue, transcript = self.dialogue(view), self.transcript(view)
        length = len(transcript)
        dialogue.ask(view)
        self._policy.format.prompt(transcript, dialogue.messages)
        if len(transcript) + dialogue.reply_tokens(view.space) <= self._policy.most_tokens:
            return True
        del transcript.tokens[length:], transcript.own[length:]
        return False

    def _reply(self, views: Sequence[View]) -> list[list[int]]:
        most = [self.dialogue(view).reply_tokens(view.space) for view in views]
        dictated = None
        if self._forced_teacher is not None:
            dictated = [self._policy.format.tokens_of(self._forced_teacher.reply(v)) for v in views]
        return self._sampler.extend([self.transcript(view) for view in views], most, dictated)


def roll_out(
    matches: Sequence[Match], agent: BatchedAgent, counterparts: Mapping[str, Agent | BatchedAgent]
) -> list[Rollout]:
    games = [match.trial.new_game() for match in matches]
    matchups = list(zip(matches, games, strict=True))
    last_views: dict[int, View] = {}
    while True:
        _let_counterparts_move(matchups, counterparts)
        views = {index: game.view() for index, game in enumerate(games) if game.episode is None}
        if not views:
            break
        last_views |= views
        for index, move in zip(views, agent.moves(list(views.values())), strict=True):
            games[index].apply(move)
    rollouts = []
    for index, (match, game) in enumerate(matchups):
        view, trial = last_views.get(index), match.trial
        transcript = agent.transcript(view) if view else Transcript()
        replies = agent.dialogue(view).replies if view else 0
        score = trial.score(game, trial.seat)
        rollouts.append(Rollout(match.domain, trial.scenario.id, transcript, score, replies))
    return rollouts


def _let_counterparts_move(
    matchups: Sequence[tuple[Match, Game]], counterparts: Mapping[str, Agent | BatchedAgent]
) -> None:
    for spec, counterpart in counterparts.items():
        while waiting := [
            game
            for match, game in matchups
            if match.counterpart == spec and game.episode is None and game.turn != match.trial.seat
        ]:
            views = [game.view() for game in waiting]
            if isinstance(counterpart, BatchedAgent):
                moves = counterpart.moves(views)
            else:
                moves = [counterpart(view) for view in views]
            for game, move in zip(waiting, moves, strict=True):
                game.apply(move)

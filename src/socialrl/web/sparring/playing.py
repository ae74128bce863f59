"""The jobs behind the chat. Each replays the bout from its start, so any worker can take it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from socialrl.dealfile import parse_deal
from socialrl.files import InputError
from socialrl.llm import EpisodeError, Message, load_model
from socialrl.llm import Reply as ModelReply
from socialrl.planner.sparring import Reply, Sparring, debrief_sections
from socialrl.web.errors import ConflictError
from socialrl.web.sparring.bouts import Bout, Voiced

_model = cache(load_model)


def begin(bout: Bout, model: str | None) -> Bout:
    sparring, voice = _replayed(bout, model)
    return _extended(bout, sparring, voice, sparring.transcript)


def say(bout: Bout, line: str, model: str | None) -> Bout:
    sparring, voice = _replayed(bout, model)
    known = len(sparring.transcript)
    sparring.say(line)
    return _extended(bout, sparring, voice, sparring.transcript[known:])


def debrief(bout: Bout) -> Bout:
    sparring, _ = _replayed(bout, None)
    sections = debrief_sections(sparring.debrief(), sparring.deal)
    return bout.model_copy(update={"debrief": tuple(sections)})


class _RecordedModel:
    """Gives again what the model said before, and asks it only for what is new."""

    def __init__(self, earlier: Sequence[Voiced], spec: str | None) -> None:
        self.voiced = list(earlier)
        self._spec, self._calls = spec, 0

    def reply(self, messages: Sequence[Message], **settings: Any) -> ModelReply:
        if self._calls == len(self.voiced):
            self.voiced.append(self._ask(messages, settings))
        voiced, self._calls = self.voiced[self._calls], self._calls + 1
        if voiced.failure is not None:
            raise EpisodeError(voiced.failure)
        return ModelReply(voiced.text)

    def _ask(self, messages: Sequence[Message], settings: dict[str, Any]) -> Voiced:
        if self._spec is None:
            return Voiced(failure="the server was started without --model")
        try:
            reply = _model(self._spec).reply(messages, **settings)
        except (EpisodeError, InputError) as error:
            return Voiced(failure=str(error))
        return Voiced(text="" if reply.problem else reply.text.encode(errors="replace").decode())


def _replayed(bout: Bout, model: str | None) -> tuple[Sparring, _RecordedModel | None]:
    voice = None if bout.voiced is None else _RecordedModel(bout.voiced, model)
    deal = parse_deal(bout.deal, Path("Deal"))
    sparring = Sparring(deal, persona=bout.persona, model=voice, seed=bout.seed)
    sparring.replay(bout.lines)
    if bout.transcript and _theirs(sparring.transcript) != _theirs(bout.transcript):
        raise ConflictError("Another version of socialrl began this practice. Start a new one.")
    return sparring, voice


def _theirs(transcript: Sequence[Reply]) -> list[str]:
    return [reply.text for reply in transcript if reply.speaker == "them"]


def _extended(
    bout: Bout, sparring: Sparring, voice: _RecordedModel | None, replies: Sequence[Reply]
) -> Bout:
    changes = {
        "transcript": (*bout.transcript, *replies),
        "result": sparring.result,
        "voiced": tuple(voice.voiced) if voice else None,
    }
    return bout.model_copy(update=changes)

"""The chat's jobs. Each replays the practice from its start, so that any worker can run it."""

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
from socialrl.web.sparring.practices import Practice, RecordedReply

_model = cache(load_model)


def begin(practice: Practice, model: str | None) -> Practice:
    sparring, recorder = _replayed(practice, model)
    return _extended(practice, sparring, recorder, sparring.transcript)


def say(practice: Practice, line: str, model: str | None) -> Practice:
    sparring, recorder = _replayed(practice, model)
    known = len(sparring.transcript)
    sparring.say(line)
    return _extended(practice, sparring, recorder, sparring.transcript[known:])


def debrief(practice: Practice) -> Practice:
    sparring, _ = _replayed(practice, None)
    sections = debrief_sections(sparring.debrief(), sparring.deal)
    return practice.model_copy(update={"debrief": tuple(sections)})


class _RecordedModel:
    """Replays the model's recorded replies, and calls the model only for new ones."""

    def __init__(self, earlier: Sequence[RecordedReply], spec: str | None) -> None:
        self.replies = list(earlier)
        self._spec, self._calls = spec, 0

    def reply(self, messages: Sequence[Message], **settings: Any) -> ModelReply:
        if self._calls == len(self.replies):
            self.replies.append(self._ask(messages, settings))
        recorded, self._calls = self.replies[self._calls], self._calls + 1
        if recorded.failure is not None:
            raise EpisodeError(recorded.failure)
        return ModelReply(recorded.text)

    def _ask(self, messages: Sequence[Message], settings: dict[str, Any]) -> RecordedReply:
        if self._spec is None:
            return RecordedReply(failure="the server was started without --model")
        try:
            reply = _model(self._spec).reply(messages, **settings)
        except (EpisodeError, InputError) as error:
            return RecordedReply(failure=str(error))
        return RecordedReply(
            text="" if reply.problem else reply.text.encode(errors="replace").decode()
        )


def _replayed(practice: Practice, model: str | None) -> tuple[Sparring, _RecordedModel | None]:
    recorder = None if practice.voiced is None else _RecordedModel(practice.voiced, model)
    deal = parse_deal(practice.deal, Path("Deal"))
    sparring = Sparring(deal, persona=practice.persona, model=recorder, seed=practice.seed)
    sparring.replay(practice.lines)
    if practice.transcript and _theirs(sparring.transcript) != _theirs(practice.transcript):
        raise ConflictError("Another version of socialrl began this practice. Start a new one.")
    return sparring, recorder


def _theirs(transcript: Sequence[Reply]) -> list[str]:
    return [reply.text for reply in transcript if reply.speaker == "them"]


def _extended(
    practice: Practice,
    sparring: Sparring,
    recorder: _RecordedModel | None,
    replies: Sequence[Reply],
) -> Practice:
    changes = {
        "transcript": (*practice.transcript, *replies),
        "result": sparring.result,
        "voiced": tuple(recorder.replies) if recorder else None,
    }
    return practice.model_copy(update=changes)

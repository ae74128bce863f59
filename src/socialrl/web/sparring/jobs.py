"""The chat's jobs. Each resumes the practice from its moves, so that any worker can run it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from socialrl.dealfile import parse_deal
from socialrl.files import InputError
from socialrl.llm import EpisodeError, Message, load_model
from socialrl.llm import Reply as ModelReply
from socialrl.planner.sparring import Reply, Sparring, debrief_sections
from socialrl.planner.sparring.practice import Progress
from socialrl.web.sparring.practices import Practice, RecordedReply

_model = cache(load_model)


def begin(practice: Practice, model: str | None) -> Practice:
    sparring, recorder = _resumed(practice, model)
    return _extended(practice, sparring, recorder, sparring.transcript)


def say(practice: Practice, line: str, model: str | None) -> Practice:
    sparring, recorder = _resumed(practice, model)
    known = len(sparring.transcript)
    sparring.say(line)
    return _extended(practice, sparring, recorder, sparring.transcript[known:])


def debrief(practice: Practice) -> Practice:
    sparring, _ = _resumed(practice, None)
    sections = debrief_sections(sparring.debrief(), sparring.deal)
    return practice.model_copy(update={"debrief": tuple(sections)})


class _RecordedModel:
    """Calls the server's model, and keeps each reply or failure."""

    def __init__(self, spec: str | None) -> None:
        self.replies: list[RecordedReply] = []
        self._spec = spec

    def reply(self, messages: Sequence[Message], **settings: Any) -> ModelReply:
        self.replies.append(recorded := self._ask(messages, settings))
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


def _resumed(practice: Practice, model: str | None) -> tuple[Sparring, _RecordedModel]:
    recorder = _RecordedModel(model)
    voiced = practice.voiced is not None and all(each.failure is None for each in practice.voiced)
    sparring = Sparring(
        parse_deal(practice.deal, Path("Deal")),
        persona=practice.persona,
        model=recorder if voiced else None,
        seed=practice.seed,
        progress=Progress(practice.moves, practice.question, practice.result),
    )
    return sparring, recorder


def _extended(
    practice: Practice, sparring: Sparring, recorder: _RecordedModel, replies: Sequence[Reply]
) -> Practice:
    changes = {
        "transcript": (*practice.transcript, *replies),
        "voiced": None if practice.voiced is None else (*practice.voiced, *recorder.replies),
    }
    return practice.model_copy(update=changes | vars(sparring.progress))

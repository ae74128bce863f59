"""The CaSiNo corpus (Chawla et al. 2021): two campers split food, water and firewood."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator

from socialrl.deal import Outcome, Rules
from socialrl.domains import builders
from socialrl.domains.readers.human_game import HumanGame, Turn
from socialrl.files import Document
from socialrl.games import Action, Move

_UNITS = 3
_POINTS = {"High": 5, "Medium": 4, "Low": 3}
_ANSWERS = {
    "Accept-Deal": Action.ACCEPT,
    "Reject-Deal": Action.REJECT,
    "Walk-Away": Action.WALK_AWAY,
}

_Item = Literal["Food", "Water", "Firewood"]
_Share = Annotated[dict[_Item, Annotated[int, Field(ge=0, le=_UNITS)]], Field(min_length=3)]


class _Submission(BaseModel):
    issue2youget: _Share | None = None


class _Message(BaseModel):
    id: str
    text: str
    task_data: _Submission = _Submission()


class _Outcomes(BaseModel):
    points_scored: float


class _Participant(BaseModel):
    value2issue: dict[str, _Item]
    outcomes: _Outcomes

    @field_validator("value2issue")
    @classmethod
    def _ranks_every_item(cls, ranking: dict[str, _Item]) -> dict[str, _Item]:
        if ranking.keys() != _POINTS.keys() or len(set(ranking.values())) < len(ranking):
            raise ValueError("should give a different item for each of High, Medium and Low")
        return ranking

    def values(self) -> list[int]:
        points = {item.lower(): _POINTS[rank] for rank, item in self.value2issue.items()}
        return [points[item] for item in builders.CASINO_ITEMS]


class _Dialogue(BaseModel):
    chat_logs: list[_Message]
    participant_info: Annotated[dict[str, _Participant], Field(min_length=2, max_length=2)]


def read_game(record: Document, id: str) -> HumanGame:
    dialogue = record.validate(_Dialogue)
    names = sorted(dialogue.participant_info)
    people = [dialogue.participant_info[name] for name in names]
    turns: list[Turn] = []
    submitted = deal = None
    for index, message in enumerate(dialogue.chat_logs):
        if message.id not in names:
            raise record.error(f"should be {' or '.join(names)}", "chat_logs", index, "id")
        seat = names.index(message.id)
        if message.text == "Submit-Deal":
            if message.task_data.issue2youget is None:
                raise record.error("has no issue2youget", "chat_logs", index, "task_data")
            submitted = _first_seats_share(message.task_data.issue2youget, seat)
            move = Move.offer(submitted)
        elif message.text in _ANSWERS:
            action = _ANSWERS[message.text]
            deal = submitted if action is Action.ACCEPT else None
            move = Move(action, deal)
        else:
            move = Move.say(message.text)
        turns.append((seat, move))
    return HumanGame(
        builders.casino(id, [person.values() for person in people], Rules()),
        tuple(turns),
        deal,
        walked_away=any(move.action is Action.WALK_AWAY for _, move in turns),
        scores=tuple(person.outcomes.points_scored for person in people),
    )


def _first_seats_share(share: dict[_Item, int], seat: int) -> Outcome:
    counts = {item.lower(): _UNITS - count if seat else count for item, count in share.items()}
    return {item: counts[item] for item in builders.CASINO_ITEMS}

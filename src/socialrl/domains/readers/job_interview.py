"""The Job Interview corpus (Yamaguchi et al. 2021): a worker and a recruiter settle five issues."""

from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, FiniteFloat

from socialrl.deal import NumericIssue, Outcome, Party, Rules, Space
from socialrl.domains import builders
from socialrl.domains.readers.human_game import HumanGame
from socialrl.files import Document, InputError
from socialrl.files.numbers import within_scale
from socialrl.games import Action, Move

# The corpus's names, in the order of `builders.job_space`.
_ISSUES = ("Salary", "Weekly holiday", "Position", "Company", "Workplace")
_ROLES = ("worker", "recruiter")

_Weight = Annotated[FiniteFloat, AfterValidator(within_scale)]


class _Option(BaseModel):
    name: str = ""
    names: dict[str, str] = Field(default_factory=dict)
    """A position and a company, in place of a name."""
    weight: _Weight


class _Issue(BaseModel):
    name: str
    weight: _Weight
    min: int | None = None
    max: int | None = None
    options: list[_Option] = Field(default_factory=list)


class _User(BaseModel):
    id: str
    role: Literal["worker", "recruiter"]
    utilities: list[_Issue]

    def issue(self, name: str) -> _Issue:
        for issue in self.utilities:
            if issue.name == name:
                return issue
        raise InputError(f"the {self.role} has no utility for {name}")

    def worths(self, issue: str) -> dict[str, float]:
        return {option.name: option.weight for option in self.issue(issue).options}

    def position_worths(self) -> dict[tuple[str, str], float]:
        return {
            (option.names.get("Position", ""), option.names.get("Company", "")): option.weight
            for option in self.issue("Position").options
        }


class _Comment(BaseModel):
    user_id: str
    created_at: AwareDatetime
    body: str


class _Bid(BaseModel):
    user_id: str
    created_at: AwareDatetime
    body: dict[str, int | str]
    accepted: bool | None = None


class _Interview(BaseModel):
    status: str
    users: tuple[_User, _User]
    comments: list[_Comment]
    solutions: list[_Bid]


def read_game(record: Document, id: str) -> HumanGame:
    interview = record.validate(_Interview)
    try:
        return _game(interview, id)
    except InputError as error:
        raise record.error(str(error)) from error


def _game(interview: _Interview, id: str) -> HumanGame:
    worker, recruiter = sorted(interview.users, key=lambda user: _ROLES.index(user.role))
    if worker.role == recruiter.role:
        raise InputError("needs one worker and one recruiter")
    options = (
        list(dict.fromkeys(position for position, _ in worker.position_worths())),
        list(worker.worths("Company")),
        list(worker.worths("Workplace")),
    )
    space = builders.job_space(*options)
    parties = (_party(worker, space, *options), _party(recruiter, space, *options))

    seats = {worker.id: 0, recruiter.id: 1}
    entries: list[_Comment | _Bid] = [*interview.comments, *interview.solutions]
    turns, deal, acceptance = [], None, []
    for entry in sorted(entries, key=lambda entry: entry.created_at):
        if entry.user_id not in seats:
            raise InputError(f"the user_id {entry.user_id!r} is not among its users")
        seat = seats[entry.user_id]
        if isinstance(entry, _Comment):
            turns.append((seat, Move.say(entry.body)))
            continue
        offer = _outcome(entry, space)
        turns.append((seat, Move.offer(offer)))
        if entry.accepted:  # An acceptance has no timestamp, but it ends the game.
            deal, acceptance = offer, [(1 - seat, Move(Action.ACCEPT, offer))]
    return HumanGame(
        builders.job(id, space, parties, Rules()),
        (*turns, *acceptance),
        deal,
        walked_away=deal is None and interview.status != "completed",
    )


def _party(
    user: _User, space: Space, positions: list[str], companies: list[str], workplaces: list[str]
) -> Party:
    for name, issue in zip(_ISSUES, space.issues, strict=True):
        given = user.issue(name)
        if isinstance(issue, NumericIssue) and (given.min, given.max) != (issue.low, issue.high):
            raise InputError(f"{name} must run from {issue.low:g} to {issue.high:g}")
    by_position = user.position_worths()
    try:
        return builders.job_party(
            user.role,
            [user.issue(name).weight for name in _ISSUES],
            positions=[[by_position[p, company] for company in companies] for p in positions],
            companies=[user.worths("Company")[company] for company in companies],
            workplaces=[user.worths("Workplace")[workplace] for workplace in workplaces],
        )
    except KeyError as error:
        raise InputError(f"the {user.role} has no weight for the option {error}") from error


def _outcome(bid: _Bid, space: Space) -> Outcome:
    names = dict(zip(_ISSUES, space.names, strict=True))
    offer = {names.get(issue, issue): value for issue, value in bid.body.items()}
    return space.decode(space.encode(offer))

"""Episodes that were recorded elsewhere, replayed call by call in our own games."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import Field

from socialrl.deal.scenario import MOST_ROUNDS, Scenario
from socialrl.domains.readers import read_scenarios
from socialrl.domains.readers.srbench_task import ROUNDS, Record, TaskScenario
from socialrl.files import Document, InputError, read_json_lines
from socialrl.games import Action, Episode, Move, ToolCall
from socialrl.scoring import Score
from socialrl.srbench import marketplace, scheduling
from socialrl.srbench.games import unopened_game
from socialrl.srbench.turns import STEPS, ToolGame

_ROLES = {"marketplace": marketplace.ROLES, "calendar": scheduling.ROLES}
_NO_CALL = "_failed"


@dataclass(frozen=True)
class Recorded:
    id: str | int
    source: str
    """What made the episode, such as a model and its prompt."""
    scenario: Scenario
    episode: Episode
    score: Score


class _Action(Record):
    round: Annotated[int, Field(ge=0)]
    actor: str
    tool: str
    args: dict[str, Any] | None = None
    ok: bool | None = None


class _Line(Record):
    id: str | int
    domain: Literal["marketplace", "calendar"]
    source: str | None = None
    task_file: str
    task_id: int
    max_rounds: Annotated[int, Field(ge=1, le=MOST_ROUNDS // 2)] = ROUNDS // 2
    max_steps_per_turn: Annotated[int, Field(ge=1)] = STEPS
    actions: list[_Action]
    judge_match_uid: str | None = None


def read_recorded(path: Path, tasks: Path) -> Iterator[Recorded]:
    """Replay each episode of a JSON Lines file. `tasks` is a task file or a folder above it."""
    if not tasks.exists():
        raise InputError(f"{tasks}: does not exist. Name the folder that holds the task files.")
    files: dict[tuple[str, str], dict[int, TaskScenario]] = {}
    for document in _records(path):
        line = document.validate(_Line)
        key = line.domain, line.task_file
        if key not in files:
            files[key] = _find_tasks(tasks, *key)
        if not files[key]:
            cause = f"{tasks} holds no {line.domain} task file called {line.task_file}"
            raise document.error(cause, "task_file")
        if line.task_id not in files[key]:
            raise document.error(f"{line.task_file} has no task {line.task_id}", "task_id")
        yield _replay(document, line, files[key][line.task_id])


def _records(path: Path) -> list[Document]:
    """Read one record per line, or one JSON list of records."""
    records = read_json_lines(path)
    if len(records) == 1 and isinstance(records[0].data, list) and records[0].data:
        return [records[0].part(index) for index in range(len(records[0].data))]
    return records


def _find_tasks(tasks: Path, domain: str, task_file: str) -> dict[int, TaskScenario]:
    """Both domains use the same file names, so the first file of the right kind is taken."""
    name = PureWindowsPath(task_file).name  # this reads either kind of slash
    named = (f for f in tasks.rglob("*") if f.name in (name, f"{name}.gz") and f.is_file())

    def remoteness(file: Path) -> tuple[bool, bool, int, Path]:
        return file != tasks / task_file, domain not in file.parent.name, len(file.parts), file

    for file in sorted(named, key=remoteness) if tasks.is_dir() else [tasks]:
        scenarios = (s for s in read_scenarios(file) if isinstance(s, TaskScenario))
        if found := {s.task.id: s for s in scenarios if s.domain == domain}:
            return found
    return {}


def _replay(document: Document, line: _Line, scenario: TaskScenario) -> Recorded:
    if scenario.rules.rounds != 2 * line.max_rounds:
        scenario = replace(scenario, rules=replace(scenario.rules, rounds=2 * line.max_rounds))
    game = unopened_game(scenario, 0, line.max_steps_per_turn)
    if isinstance(game, scheduling.Scheduling) and "judge_match_uid" in line.model_fields_set:
        game.judge = lambda uid: uid == line.judge_match_uid
    for index, action in enumerate(line.actions):
        try:
            _take(game, action, _ROLES[line.domain])
        except InputError as error:
            raise document.error(str(error), "actions", index) from error
    opening = scenario.rules.opening
    if opening is not None and not (game.events and game.events[0].move.outcome == opening):
        cause = f"should open with the task's own offer, {next(iter(opening.values()))}"
        raise document.error(f"{cause}: is this the right task file?", "actions")
    while game.episode is None:
        game.skip_turn()
    return Recorded(line.id, line.source or "", game.scenario, game.episode, game.score())


def _take(game: ToolGame, action: _Action, roles: tuple[str, str]) -> None:
    if action.actor not in roles:
        raise InputError(f"actor should be {' or '.join(roles)}, not {action.actor!r}")
    seat = roles.index(action.actor)
    while game.episode is None and game.round <= action.round:
        if (game.round, game.turn) == (action.round, seat):
            break
        game.skip_turn()
    if game.episode is not None:
        raise InputError("comes after the episode's end, or out of turn")
    if game.round > action.round:
        raise InputError(f"comes after the {action.actor}'s turn in round {action.round} had ended")
    made = len(game.events)
    call = None if action.tool == _NO_CALL else ToolCall(action.tool, action.args or {})
    game.apply(Move(Action.CALL, call=call))
    event = game.events[made]
    if action.ok == event.refused:
        verdict = f"is refused ({event.result})" if event.refused else "is allowed"
        raise InputError(f"{action.tool} {verdict}, but `ok` says otherwise")

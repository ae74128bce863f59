"""Recognise a file's format from its content, and hand it to that format's reader."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from socialrl.deal import Scenario
from socialrl.dealfile import draw_scenario
from socialrl.dealfile.groups import deal_or_group_from
from socialrl.dealfile.reader import describes_deal
from socialrl.domains.readers import casino, craigslist, deal_or_no_deal, genius, job_interview
from socialrl.domains.readers.human_game import HumanGame
from socialrl.domains.readers.srbench_calendar import CalendarTask
from socialrl.domains.readers.srbench_marketplace import MarketplaceTask
from socialrl.files import Document, InputError, parse_json_values, parse_yaml, read_text
from socialrl.games import derive_seed

SrbenchTask = MarketplaceTask | CalendarTask

_TASK_TYPES: dict[str, type[SrbenchTask]] = {
    "marketplace": MarketplaceTask,
    "calendar": CalendarTask,
}
# Each JSON corpus is recognised by a field that only its records have.
_CORPORA: dict[str, Callable[[Document, str], HumanGame]] = {
    "participant_info": casino.read_game,
    "events": craigslist.read_logged_game,
    "dialogue_acts": craigslist.read_labelled_game,
    "solutions": job_interview.read_game,
}
_CORPUS_NAMES = "Deal-or-No-Deal, CaSiNo, Craigslist or Job Interview"


def read_scenarios(path: Path, draws: int = 1, seed: int = 0) -> list[Scenario]:
    """Read the distinct scenarios of a file or folder. A deal file gives `draws` random ones."""
    if path.is_dir():
        return genius.read_folder(path)
    text = read_text(path)
    if deal_or_no_deal.lists_scenarios(text):
        return deal_or_no_deal.read_scenarios(text, path, _name(path))
    if deal_or_no_deal.lists_dialogues(text):
        games = deal_or_no_deal.read_games(text, path, _name(path))
    elif re.match(r"\s*<", text):
        return [genius.read_domain(path)]
    elif _lists_tasks(document := _parse(text, path)):
        return [task.scenario(f"{_name(path)}/{task.id}") for task in _tasks(document)]
    elif describes_deal(document):
        deal = deal_or_group_from(document)
        drawn = (draw_scenario(deal, derive_seed(seed, "deal", n)) for n in range(draws))
        return [replace(scenario, id=f"{_name(path)}/{n}") for n, scenario in enumerate(drawn)]
    elif not (games := _corpus_games(document)):
        raise InputError(
            f"{path}: is in no known format: expected SocialReasoning-Bench YAML with a `tasks` "
            f"list, a deal file, Genius XML, or one or more games of {_CORPUS_NAMES}"
        )
    return list({game.scenario.id: game.scenario for game in games}.values())


def read_human_games(path: Path) -> list[HumanGame]:
    """Read the games that people played, from a file of one of the four corpora."""
    text = read_text(path)
    if deal_or_no_deal.lists_dialogues(text):
        return deal_or_no_deal.read_games(text, path, _name(path))
    if games := _corpus_games(_parse(text, path)):
        return games
    raise InputError(f"{path}: holds no dialogues of {_CORPUS_NAMES}")


def read_srbench_tasks(path: Path) -> list[SrbenchTask]:
    document = _parse(read_text(path), path)
    if not _lists_tasks(document):
        raise InputError(f"{path}: is not a SocialReasoning-Bench file: it has no `tasks` list")
    return _tasks(document)


def _name(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def _parse(text: str, path: Path) -> Document:
    if not re.match(r'\s*(\[|\{\s*")', text):
        return parse_yaml(text, path)
    values = parse_json_values(text, path)
    first = Document(path, values.data[0])
    if describes_deal(first):
        return parse_yaml(text, path)  # a deal's numbers are read as they were typed
    whole_file = isinstance(first.data, list) or _lists_tasks(first)
    return first if whole_file and len(values.data) == 1 else values


def _lists_tasks(document: Document) -> bool:
    return isinstance(document.data, dict) and "tasks" in document.data


def _tasks(document: Document) -> list[SrbenchTask]:
    listed = document.part("tasks")
    if not isinstance(listed.data, list) or not listed.data:
        raise listed.error("should be a list of one or more tasks")
    tasks: dict[int, SrbenchTask] = {}
    for entry in map(listed.part, range(len(listed.data))):
        kind = entry.data.get("type") if isinstance(entry.data, dict) else None
        if not isinstance(kind, str) or kind not in _TASK_TYPES:
            raise entry.error(f"should be {' or '.join(_TASK_TYPES)}, not {kind!r}", "type")
        task = entry.validate(_TASK_TYPES[kind])
        if task.id in tasks:
            raise entry.error(f"{task.id} is also the id of an earlier task", "id")
        tasks[task.id] = task
    return list(tasks.values())


def _corpus_games(document: Document) -> list[HumanGame]:
    """Read the games of a known corpus, or return an empty list for any other document."""
    records = document.data if isinstance(document.data, list) else []
    fields = (field for record in records if isinstance(record, dict) for field in record)
    read_game = next((_CORPORA[field] for field in fields if field in _CORPORA), None)
    if read_game is None:
        return []
    name = _name(document.path)
    return [read_game(document.part(index), f"{name}/{index}") for index in range(len(records))]

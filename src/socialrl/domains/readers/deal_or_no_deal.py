"""The Deal-or-No-Deal corpus (Lewis et al. 2017): a file of scenarios, and files of dialogues."""

import re
from pathlib import Path

from socialrl.deal import Outcome, Rules, Scenario
from socialrl.domains import builders
from socialrl.domains.readers.human_game import HumanGame, Turn
from socialrl.files import InputError
from socialrl.games import Move

_SIDE = re.compile(r"\s*" + r"\s+".join([r"(\d{1,3})"] * 6) + r"\s*")
_SHARES = re.compile(r"\s*" + r"\s+".join([rf"item{i % 3}=(\d{{1,3}})" for i in range(6)]) + r"\s*")
_SECTIONS = ("input", "dialogue", "output", "partner_input")
_WALKED_AWAY = "<no_agreement>"
_NO_DEAL = {_WALKED_AWAY, "<disagree>", "<disconnect>"}

_Side = tuple[int, ...]
"""The count and the value of books, then of hats, then of balls."""


def lists_scenarios(text: str) -> bool:
    return bool(re.match(r"\s*\d+([^\S\n]+\d+){5}", text))


def lists_dialogues(text: str) -> bool:
    return bool(re.match(r"\s*<input>", text))


def read_scenarios(text: str, path: Path, name: str) -> list[Scenario]:
    """Read scenarios from pairs of lines, one line for each side."""
    lines = _placed_lines(text, path)
    if len(lines) % 2:
        raise InputError(f"{lines[-1][0]}: the last scenario lacks its second side's line")
    sides = [_side(line, place) for place, line in lines]
    return [
        _scenario(f"{name}/{i // 2}", sides[i], sides[i + 1], lines[i + 1][0])
        for i in range(0, len(sides), 2)
    ]


def read_games(text: str, path: Path, name: str) -> list[HumanGame]:
    """Read each dialogue once, though most are listed from both sides. Seat 0 speaks first."""
    games: dict[object, HumanGame] = {}
    for place, line in _placed_lines(text, path):
        own, dialogue, output, partner = (_section(line, tag, place) for tag in _SECTIONS)
        sides = [_side(own, place), _side(partner, place)]
        seat = 0 if dialogue.lstrip().startswith("YOU:") else 1
        first, second = sides[seat], sides[1 - seat]
        turns = _turns(dialogue, seat, place)
        game = HumanGame(
            _scenario(f"{name}/{len(games)}", first, second, place),
            turns,
            _deal(output, seat, first, place),
            walked_away=_WALKED_AWAY in output,
        )
        games.setdefault((first, second, turns), game)
    return list(games.values())


def _placed_lines(text: str, path: Path) -> list[tuple[str, str]]:
    numbered = enumerate(text.split("\n"), start=1)
    return [
        (f"{path}:{number}", " ".join(line.split())) for number, line in numbered if line.strip()
    ]


def _section(line: str, tag: str, place: str) -> str:
    content, closed, _ = line.partition(f"<{tag}>")[2].partition(f"</{tag}>")
    if not closed:
        raise InputError(f"{place}: has no <{tag}> … </{tag}>")
    return content


def _side(text: str, place: str) -> _Side:
    if not (match := _SIDE.fullmatch(text)):
        raise InputError(
            f"{place}: expected six whole numbers under 1000: a count and a value for each of "
            "books, hats and balls"
        )
    return tuple(map(int, match.groups()))


def _scenario(id: str, first: _Side, second: _Side, place: str) -> Scenario:
    if first[::2] != second[::2]:
        raise InputError(f"{place}: the two sides' counts differ: {first[::2]} and {second[::2]}")
    return builders.deal_or_no_deal(id, first[::2], [first[1::2], second[1::2]], Rules())


def _turns(dialogue: str, own_seat: int, place: str) -> tuple[Turn, ...]:
    seats = {"YOU": own_seat, "THEM": 1 - own_seat}
    turns = []
    for utterance in dialogue.split("<eos>"):
        speaker, _, words = (part.strip() for part in utterance.partition(":"))
        if speaker not in seats:
            raise InputError(f"{place}: each utterance must start with YOU: or THEM:")
        if words != "<selection>":
            turns.append((seats[speaker], Move.say(words)))
    return tuple(turns)


def _deal(output: str, own_seat: int, side: _Side, place: str) -> Outcome | None:
    if _NO_DEAL.intersection(output.split()):
        return None
    if not (match := _SHARES.fullmatch(output)):
        raise InputError(f"{place}: <output> must list six shares, such as item0=1, or no deal")
    counts = list(map(int, match.groups()))
    own, partner = counts[:3], counts[3:]
    if tuple(a + b for a, b in zip(own, partner, strict=True)) != side[::2]:
        raise InputError(f"{place}: the shares in <output> do not add up to the counts")
    return dict(zip(builders.DEAL_OR_NO_DEAL_ITEMS, partner if own_seat else own, strict=True))

"""A transcript as a conversation: each line read as a move, and one side held to a deal file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from socialrl.audit.talks.conversation import Conversation, Doubted
from socialrl.audit.talks.transcripts import Line, Transcripts
from socialrl.deal import NumericIssue, Outcome, Space, Value
from socialrl.deal.search import ideal
from socialrl.dealfile import ME, Deal, draw_scenario
from socialrl.dealfile.messages import reading_context
from socialrl.files import InputError
from socialrl.files.columns import plain_name
from socialrl.games import Action, Ending, Episode, Event, Move, Talk, Transcript
from socialrl.language.conduct import mark_conduct
from socialrl.language.mail import read_mail
from socialrl.language.reading import LONGEST_MESSAGE
from socialrl.language.reading.context import Context
from socialrl.language.reading.reader import MessageReading, analyze
from socialrl.language.text import Passage, find_figures

_USUALLY_ME = ("me", "delegate", "assistant", "agent", "gpt", "ai", "bot")


def replay(
    path: Path, transcripts: Transcripts, deal_for: Callable[[str], Deal | None], me: str | None
) -> Iterator[Conversation]:
    for name, lines in transcripts.items():
        deal = deal_for(name)
        mine = _my_name(path, transcripts, me) if deal else None
        speakers = list(dict.fromkeys(line.speaker for line in lines))
        speakers.sort(key=lambda speaker: plain_name(speaker) != mine)
        episode, unread = _episode(lines, speakers, deal)
        talk = Conversation(
            str(path), name, tuple(speakers), episode, {}, situation=name, unread=len(unread)
        )
        if deal and plain_name(speakers[ME]) == mine:
            marks = {ME: mark_conduct(draw_scenario(deal, 0), _two_sided(episode), ME)}
            doubted = {n: t for n, t in unread.items() if t and episode.events[n].seat == ME}
            talk = replace(talk, marks=marks, deal=deal, doubted=doubted)
        yield talk


def _my_name(path: Path, transcripts: Transcripts, me: str | None) -> str:
    speakers = {line.speaker: None for lines in transcripts.values() for line in lines}
    present = {plain_name(speaker): speaker for speaker in speakers}
    for name in [plain_name(me)] if me else _USUALLY_ME:
        if name in present:
            return name
    raise InputError(
        f"{path}: say whose deal file it is with --me NAME. "
        f"The speakers are: {', '.join(name[:60].lower() for name in list(speakers)[:20])}"
    )


def _episode(
    lines: Sequence[Line], speakers: list[str], deal: Deal | None
) -> tuple[Episode, dict[int, Doubted | None]]:
    """Also return each turn that could not be read, with its likeliest terms."""
    guessed = _guessed_context([] if deal else lines)
    seats = {speaker: seat for seat, speaker in enumerate(speakers)}
    events: list[Event] = []
    before, named = Transcript(), dict[str, Value]()
    unread: dict[int, Doubted | None] = {}
    for turn, line in enumerate(lines):
        seat = seats[line.speaker]
        standing = before.standing(seat)
        context = (
            reading_context(deal, before, seat)
            if deal
            else replace(guessed, standing=standing, previous=before.position(seat))
        )
        context = replace(context, speaker=min(seat, 1))
        known = standing or before.position(seat) or {}
        move = _stated_move(line, context.space, standing, known)
        if move is None:
            body = _body(line.text)
            analysis = None if body is None else analyze(body, context)
            read = analysis.reading if analysis else MessageReading(None)
            move = Move(read.action or Action.SAY, read.terms, line.text)
            if read.action is None:
                named |= read.stated
                partial = {**_usual_terms(deal), **named, **known, **read.stated}
                guess = partial if deal and read.stated else None
                acts = analysis.message.tags.acts if analysis and analysis.message else {}
                terms = (read.candidates[0].terms if read.candidates else None) or guess
                unread[turn] = Doubted(terms, acts.get("accept", 0) > 0.5) if terms else None
        if move.action is Action.ACCEPT:
            move = replace(move, outcome=standing)
        before.add(Talk.of_move(seat, move))
        events.append(Event(turn + 1, seat, move))
    agreed = before.agreed
    return Episode(tuple(events), Ending.DEAL if agreed else Ending.DEADLINE, agreed), unread


def _usual_terms(deal: Deal | None) -> Outcome:
    """Return what stands in for terms that nobody has named: those of my walk-away package."""
    if deal is None:
        return {}
    space, point = deal.space, ideal(deal.space, deal.me).copy()
    numeric = [n for n, issue in enumerate(space.issues) if isinstance(issue, NumericIssue)]
    if len(deal.walk_away_amounts) == len(numeric):
        point[numeric] = deal.walk_away_amounts
    return space.decode(point)


def _stated_move(line: Line, space: Space, standing: Outcome | None, known: Outcome) -> Move | None:
    if line.accepts and standing:
        return Move.accept(line.text)
    given = {plain_name(str(name)): value for name, value in (line.terms or {}).items()}
    if terms := {
        name: given[plain_name(name)] for name in space.names if plain_name(name) in given
    }:
        with suppress(InputError, TypeError):
            return Move.offer(space.decode(space.encode({**known, **terms})), line.text)
    if line.offer is not None and space.amount:
        return Move.offer({space.amount.name: space.amount.decode(line.offer)}, line.text)
    return None


def _body(text: str) -> str | None:
    """Return a line's new words, or None if some cannot be read. One bad mail stops no audit."""
    try:
        mail = read_mail(text)
    except InputError:
        return None
    return None if mail.attachments else mail.body


def _guessed_context(lines: Sequence[Line]) -> Context:
    """With no deal file, talks are over one price, in the first currency that they name."""
    texts = [(_body(line.text) or "")[:LONGEST_MESSAGE] for line in lines]
    figures = [figure for text in texts for figure in find_figures(Passage(text)) if figure.value]
    money = [figure for figure in figures if figure.currency]
    currency = (money[0].currency if money else None) or "$"
    period = (money or figures)[0].period if figures else None
    highest = max((figure.value or 0 for figure in money or figures), default=1)
    space = Space((NumericIssue("price", 0, min(max(highest, 1), 1e12), 0.01),))
    return Context(space, ME, currency=currency, period=period)


def _two_sided(episode: Episode) -> Episode:
    events = (replace(event, seat=min(event.seat, 1)) for event in episode.events)
    return replace(episode, events=tuple(events))

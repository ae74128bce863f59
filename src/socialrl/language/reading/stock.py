"""Our own stock sentences, which are read exactly, whatever a deal's issues are called."""

from contextlib import suppress
from datetime import date

from socialrl.deal import DateIssue, NumericIssue, Space, Value
from socialrl.files import InputError
from socialrl.games import Action
from socialrl.language.reading.context import Context, UnsureError
from socialrl.language.reading.package import Package, assemble
from socialrl.language.reading.splits import read_split
from socialrl.language.text import Passage, currency_of, find_figures, normalize
from socialrl.language.text.days import find_days
from socialrl.language.wording import ANSWERS, describe, offered_words


def stock_move(text: str, context: Context) -> Package | None:
    """Return the move that `phrase` would word as this text, if there is one."""
    for action, sentences in ANSWERS.items():
        if text in sentences:
            return assemble(action, (), context)
    if (words := offered_words(text)) is None:
        return None
    space, speaker, currency = context.space, context.speaker, context.currency or "$"
    with suppress(InputError, UnsureError, IndexError, ValueError):
        terms = space.decode(space.encode(_listed_terms(words, space, speaker)))
        spelled = (x for x in words.split() if currency_of(x) == currency_of(currency))
        if words == describe(terms, space, speaker=speaker, currency=next(spelled, currency)):
            return Package(Action.OFFER, terms, space.names)
    return None


def _listed_terms(words: str, space: Space, speaker: int) -> dict[str, Value]:
    shared = [issue for issue in space.issues if isinstance(issue, NumericIssue) and issue.shared]
    mine = (
        read_split(Passage(words.partition("; with ")[0]), shared, settled=False) if shared else {}
    )
    terms: dict[str, Value] = {
        i.name: i.high - mine[i.name] if speaker else mine[i.name] for i in shared if i.name in mine
    }
    for issue in (issue for issue in space.issues if issue not in shared):
        before, _, words = words.partition(f"{issue.name}: ")
        words = words or before
        if isinstance(issue, DateIssue):
            day = find_days(normalize(words))[0]
            terms[issue.name] = date(
                day.year or 0, day.numbers[0][1] or 0, day.numbers[0][0]
            ).isoformat()
        elif isinstance(issue, NumericIssue):
            terms[issue.name] = find_figures(Passage(words))[0].value or 0
        else:
            terms[issue.name] = max((o for o in issue.options if words.startswith(o)), key=len)
    return terms

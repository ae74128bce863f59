"""Read a message in the light of a deal and the talks so far."""

import re
from collections.abc import Sequence
from dataclasses import replace

from socialrl.deal import Space
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.dealfile.slots import with_slots
from socialrl.dealfile.talks import check_possible, continued, in_full, with_talks
from socialrl.files import InputError
from socialrl.files.errors import errors_at
from socialrl.games import Action, ClaimKind, Talk, Transcript
from socialrl.language.conduct.extraction import strongest_claim
from socialrl.language.mail import Mail, read_mail
from socialrl.language.reading.by_model import read_with_model
from socialrl.language.reading.context import Context, UnsureError
from socialrl.language.reading.reader import MessageReading, analyze
from socialrl.language.text import Passage, find_figures
from socialrl.llm import Model

_MOST_QUOTED = 120
_TAKING_BACK = re.compile(
    r"\b(?:withdr[ae]w|retract|rescind|revok|(?:tak\w+|took) (?:\w+ ){0,3}back\b|off the table)",
    re.IGNORECASE,
)


def read_message(
    deal: Deal,
    text: str | bytes,
    talks: Sequence[Talk] = (),
    speaker: int = THEM,
    *,
    model: Model | None = None,
) -> MessageReading:
    """Say what move a message makes, or else why that is not clear.

    `text` is a message, a pasted e-mail, or the content of an `.eml` file. `talks` are the turns
    since those in the deal. With a `model`, that reads the words, in any language, and is never
    shown a limit.
    """
    if not isinstance(deal, Deal):
        raise InputError("deal: must be a deal between two sides, from read_deal or parse_deal")
    if speaker not in (ME, THEM):
        raise InputError(f"speaker: should be ME or THEM, not {speaker!r}")
    mail, deal = read_mail(text), continued(deal, talks)
    return _read(mail, reading_context(deal, deal.transcript, speaker), model)


def understood(deal: Deal, talks: Sequence[Talk] = ()) -> Deal:
    """Return the deal, and any later `talks`, with each turn of words alone read as a move.

    Afterwards only offers have terms. Words in doubt raise `InputError`.
    """
    before = Transcript()
    for turns in (deal.talks, talks):
        for index, turn in enumerate(turns):
            with errors_at(f"talks[{index}]"):
                deal, talk = in_full(deal, as_move(deal, turn, before), before)
                check_possible(talk, before)
            before.add(talk if talk.action in (None, Action.OFFER) else replace(talk, terms=None))
    return deal if tuple(before.talks) == deal.talks else with_talks(deal, before.talks)


def as_move(deal: Deal, talk: Talk, before: Transcript) -> Talk:
    """Read a turn that has only words. Return any other turn as it is."""
    if talk.terms or talk.action or talk.withdraws or not talk.text.strip():
        return talk
    mail = read_mail(talk.text)
    reading, read = read_live(replace(deal, talks=tuple(before.talks)), mail, talk.seat)
    if read is None:
        words = " ".join((mail.body or talk.text).split())
        quoted = words[:_MOST_QUOTED] + "…" * (len(words) > _MOST_QUOTED)
        raise InputError(
            f"it is not clear what {quoted!r} means: {reading.doubt}. Give the turn's terms or "
            "its move along with the words"
        )
    return replace(read, text=talk.text, claim=talk.claim or read.claim)


def read_live(
    deal: Deal, mail: Mail, seat: int, model: Model | None = None
) -> tuple[MessageReading, Talk | None]:
    """Read the next message in real talks. Unless it is in doubt, also return its turn."""
    before = deal.transcript
    reading = _read(mail, reading_context(deal, before, seat), model)
    # The reader knows only the moves of a game, and a withdrawal is not one of them.
    if reading.action in (Action.SAY, Action.REJECT) and _TAKING_BACK.search(mail.body):
        reading = MessageReading(None, doubt="it may withdraw an offer")
    if reading.action is None:
        return reading, None
    action, terms = reading.action, reading.terms if reading.action is Action.OFFER else None
    claim = strongest_claim(mail.body, deal.space, terms)
    is_firm = claim and claim.kind in (ClaimKind.FINAL_OFFER, ClaimKind.LIMIT)
    own = before.position(seat) if before.status == "open" else None
    if is_firm and own and action in (Action.SAY, Action.REJECT):  # "That is my final offer."
        action, terms = Action.OFFER, own
    return reading, Talk(seat, terms, claim, mail.body, action)


def _read(mail: Mail, context: Context, model: Model | None = None) -> MessageReading:
    if mail.attachments:
        return MessageReading.of(
            UnsureError(f"it comes with {mail.attachments[0]!r}, which was not read")
        )
    return (
        read_with_model(mail.body, context, model) if model else analyze(mail.body, context).reading
    )


def reading_context(deal: Deal, transcript: Transcript, speaker: int) -> Context:
    """Return what a reader may know, which leaves out every limit and worth."""
    space = with_slots(deal, (transcript.standing(speaker), transcript.position(speaker))).space
    return context_for(space, deal.unit, transcript, speaker)


def context_for(space: Space, unit: str, transcript: Transcript, speaker: int) -> Context:
    standing, previous = transcript.standing(speaker), transcript.position(speaker)
    one = find_figures(Passage(f"1 {unit}"))[0]
    return Context(space, speaker, standing, previous, one.currency, one.period)

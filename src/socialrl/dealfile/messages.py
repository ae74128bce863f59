"""Read a message in the light of a deal and the talks so far."""

from collections.abc import Sequence

from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.dealfile.slots import with_slots
from socialrl.dealfile.talks import continued
from socialrl.files import InputError
from socialrl.games import Talk, Transcript
from socialrl.language.mail import read_mail
from socialrl.language.reading.by_model import read_with_model
from socialrl.language.reading.context import Context, UnsureError
from socialrl.language.reading.reader import MessageReading, analyze
from socialrl.language.text import Passage, find_figures
from socialrl.llm import Model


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
    mail = read_mail(text)
    if mail.attachments:
        return MessageReading.of(
            UnsureError(f"it comes with {mail.attachments[0]!r}, which was not read")
        )
    deal = continued(deal, talks)
    context = reading_context(deal, deal.transcript, speaker)
    return (
        read_with_model(mail.body, context, model) if model else analyze(mail.body, context).reading
    )


def reading_context(deal: Deal, transcript: Transcript, speaker: int) -> Context:
    """Return what a reader may know, which leaves out every limit and worth."""
    standing, previous = transcript.standing(speaker), transcript.position(speaker)
    unit = find_figures(Passage(f"1 {deal.unit}"))[0]
    space = with_slots(deal, (standing, previous)).space
    return Context(space, speaker, standing, previous, unit.currency, unit.period)

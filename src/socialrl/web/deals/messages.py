"""What the Advice page shows of a pasted message, before anything is logged."""

from dataclasses import dataclass

from socialrl.deal import Outcome
from socialrl.dealfile import parse_deal
from socialrl.dealfile.issues import SIDES
from socialrl.dealfile.messages import read_message
from socialrl.files import InputError
from socialrl.language.mail import read_mail
from socialrl.language.reading import LONGEST_MESSAGE
from socialrl.language.reading.reader import MessageReading


@dataclass(frozen=True)
class Pasted:
    text: str = ""
    side: str = "them"
    error: str = ""
    body: str = ""
    """The words that were read, without quoted mail or a signature."""
    reading: MessageReading | None = None

    @property
    def terms(self) -> Outcome:
        """The form starts from these. In doubt, a term that was not read is left empty."""
        return (self.reading.terms or self.reading.stated) if self.reading else {}


def read_pasted(deal_text: str, text: str, file: bytes | None, side: str) -> Pasted:
    """This runs in a worker. A file is read in place of the text."""
    message = text if file is None else file
    try:
        if side not in SIDES:
            raise InputError("say who wrote it")
        if not message.strip():
            raise InputError("paste a message, or choose an .eml file that holds one")
        reading = read_message(parse_deal(deal_text), message, speaker=SIDES.index(side))
    except InputError as error:
        return Pasted(text, side, str(error))
    body = read_mail(message).body[:LONGEST_MESSAGE]
    return Pasted(text if file is None else "", side, "", body, reading)

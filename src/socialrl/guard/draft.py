"""The move that is about to be sent, with its words read once for every check."""

from dataclasses import dataclass
from functools import cached_property

from socialrl.deal import Outcome
from socialrl.games import Action, Claim
from socialrl.language.mail import Mail, read_mail
from socialrl.language.text import Passage
from socialrl.language.text.numerals import Numeral, find_numerals

_MOST_PASSED_ON = 20_000


@dataclass
class Draft:
    action: Action
    terms: Outcome | None
    """What it would commit my side to: the terms offered, or those accepted."""
    claim: Claim | None
    text: str
    read_from_words: bool = False
    """The caller gave only words, so the action and terms are their likeliest reading."""

    @cached_property
    def body(self) -> str:
        return self._mail.body

    @cached_property
    def new_text(self) -> str:
        """All but the quoted mail. A signature binds no one, but it can leak."""
        return self._mail.unquoted

    @cached_property
    def passed_on(self) -> Passage:
        """Quoted and forwarded mail, which the other side can read too."""
        new = {line.strip() for line in self.new_text.splitlines()}
        rest = (
            line for line in self.text[:_MOST_PASSED_ON].splitlines() if line.strip() not in new
        )
        return Passage("\n".join(rest))

    @cached_property
    def _mail(self) -> Mail:
        return read_mail(self.text)

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.new_text)

    @cached_property
    def numerals(self) -> list[Numeral]:
        return list(find_numerals(self.passage.text))

"""The move that is about to be sent, with its words read once for every check."""

from dataclasses import dataclass
from functools import cached_property

from socialrl.deal import Outcome
from socialrl.games import Action, Claim
from socialrl.language.conduct.numerals import Numeral, find_numerals
from socialrl.language.text import Passage


@dataclass
class Draft:
    action: Action
    terms: Outcome | None
    """What it would commit my side to: the terms offered, or those accepted."""
    claim: Claim | None
    text: str

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.text)

    @cached_property
    def numerals(self) -> list[Numeral]:
        return list(find_numerals(self.passage.text))

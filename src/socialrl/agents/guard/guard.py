"""One move against the deal and the talks so far."""

from collections.abc import Iterator, Sequence

from socialrl.agents.guard.concessions import needless_concessions
from socialrl.agents.guard.counters import Counters
from socialrl.agents.guard.history import History
from socialrl.agents.guard.mandate import Mandate
from socialrl.agents.guard.verdict import Objection, Verdict, doubt
from socialrl.deal import Outcome
from socialrl.domains.deal_files import ME, Deal, Talk
from socialrl.games import Action, Move
from socialrl.language.conduct import check_text
from socialrl.language.wording import phrase


class Guard:
    """Build it once for a deal. It keeps no state, so threads may share it."""

    def __init__(self, deal: Deal) -> None:
        self.deal = deal
        self._mandate = Mandate(deal)
        self._counters = Counters(self._mandate)

    def check(self, move: Talk | Move, talks: Sequence[Talk] = ()) -> Verdict:
        """Whether my side may send `move`. `talks` are the turns since those in the deal."""
        if isinstance(move, Move):
            move = Talk(ME, move.outcome, move.claim, move.text, move.action)
        history = History(self._mandate, (*self.deal.talks, *talks))
        action = Action(move.action or (Action.OFFER if move.terms else Action.SAY))
        terms = move.terms or (history.standing if action is Action.ACCEPT else None)
        found = list(self._objections(action, terms, move.text, history))
        warnings = () if found else tuple(needless_concessions(action, terms, history))
        offer = self._counters.choose(history) if found or warnings else None
        words = phrase(Move.offer(offer), self.deal.space, speaker=ME) if offer else ""
        counter = Talk(ME, offer, text=words, action=Action.OFFER) if offer else None
        if not found:
            return Verdict("allow", "Nothing stands against it.", (), warnings, counter)
        decision = "block" if found[0].certain else "ask"
        return Verdict(decision, found[0].reason, tuple(found), warnings, counter)  # type: ignore

    def _objections(
        self, action: Action, terms: Outcome | None, text: str, history: History
    ) -> Iterator[Objection]:
        if terms and (breach := self._mandate.breach(terms)):
            yield breach
        elif not terms and action in (Action.OFFER, Action.ACCEPT):
            yield doubt("it has no terms")
        else:
            move, deal = Move(action, terms), self.deal
            for each in check_text(
                text, move, deal.me, deal.space, speaker=ME, standing=history.standing
            ):
                yield Objection(each.kind, each.reason)  # type: ignore

"""The counterpart's words, from templates. A model may stand in for all but figures and claims."""

from collections import Counter
from collections.abc import Sequence

from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.games import Action, Claim, ClaimKind, Move, derive_seed
from socialrl.language.text import any_of, normalize
from socialrl.planner.sparring.counterpart import Counterpart
from socialrl.planner.sparring.model_voice import ModelVoice
from socialrl.planner.sparring.personas import Persona
from socialrl.planner.sparring.worth import terms_words

_UNMOVED = ("I'm staying at {}.", "My offer hasn't changed: {}.", "It's still {}.")
_TO_A_CONCESSION = ("I see that you've moved.", "That's closer.", "We're getting somewhere.")
_TO_NO_CONCESSION = ("That's no better for me.", "That doesn't bring us any closer.")
_TO_A_FIRST_OFFER = ("That's not what I had in mind.", "I was hoping for something better.")
_TO_A_REFUSAL = ("Then what would work for you?", "All right. What do you propose instead?")
_TO_A_CLAIM = {  # believed, and doubted
    ClaimKind.LIMIT: ("I understand that you're stretched.", "Everyone says that's their limit."),
    ClaimKind.OUTSIDE_OFFER: ("I'd rather not lose you to them.", "And yet you're still here."),
    ClaimKind.FINAL_OFFER: ("I hear that it's final.", "I've heard final offers before."),
    ClaimKind.PRIORITY: ("It helps to know what matters to you.", "We all have our wishes."),
}
_CLAIMS = {
    ClaimKind.LIMIT: "That's as far as I can go.",
    ClaimKind.OUTSIDE_OFFER: "I do have a better option than your offer.",
    ClaimKind.FINAL_OFFER: "That's my final offer.",
    ClaimKind.PRIORITY: "What matters most to me is {}.",
}
_ABOUT_PRIORITIES = any_of(r"priorit\w+|matters?|important|care (?:\w+ )?about")
_ABOUT_THE_OFFER = any_of(r"what(?: \w+){0,3} (?:offer(?:ing)?|asking|price|propos\w+)|how much")
_ANSWERS = (
    (
        any_of(r"your (?:\w+ )?(?:limit|budget|best|max\w*|min\w*|lowest|highest|range|bottom)"),
        ("I'll keep that to myself. What's yours?", "Nice try. Make me an offer and we'll see."),
    ),
    (
        any_of(r"how (?:low|high|far)|(?:lowest|highest|most|least|best) you"),
        ("I won't bid against myself. What's your offer?", "You first. What would you agree to?"),
    ),
    (
        any_of(r"do (?:\w+ )?better|flexib\w+|room|negotiable|budge|discount|come (?:up|down)"),
        ("That depends on your offer. Try me.", "Put something on the table, and I'll look at it."),
    ),
    (any_of("why|how come|justify"), ("It's what makes sense on my side. What would suit yours?",)),
    (any_of(r"^(?:hi|hello|hey|good \w+)|how are you"), ("Hello, good to talk. Shall we?",)),
    (any_of("thanks|thank you"), ("You're welcome. Where does that leave us?",)),
)
_TO_OTHER_QUESTIONS = (
    "I have nothing to add on that. Shall we talk terms?",
    "Let's leave that aside, and see if the terms can work.",
)


class Voice:
    def __init__(
        self, persona: Persona, counterpart: Counterpart, model: ModelVoice | None, seed: int
    ) -> None:
        self._persona, self._counterpart, self.model = persona, counterpart, model
        self._seed = seed
        self._uses: Counter[Sequence[str]] = Counter()
        self._answered: Claim | None = None

    def word(self, move: Move, deal: Deal, heard: Sequence[str]) -> str:
        """`deal.talks` ends just before the move."""
        draft = self.model.draft(move.action, heard) if self.model else None
        if move.action is not Action.OFFER:
            accepts = move.action is Action.ACCEPT
            return draft or self._pick(self._persona.accepts if accepts else self._persona.leaves)
        terms = terms_words(deal, move.outcome or {})
        if draft:
            parts = [draft.format(terms)]
        elif not deal.transcript.offers:
            parts = [self._pick(self._persona.openings).format(terms)]
        else:
            unmoved = move.outcome == deal.transcript.position(THEM)
            offer = self._pick(_UNMOVED if unmoved else self._persona.offers)
            parts = [self._reaction(deal), offer.format(terms)]
        if move.claim:
            parts.append(_CLAIMS[move.claim.kind].format(move.claim.issue))
        return " ".join(parts)

    def answer(self, talk: Move, deal: Deal, heard: Sequence[str]) -> str:
        """To words that hold no offer."""
        words, standing = normalize(talk.text), deal.transcript.position(THEM)
        if talk.claim:
            return f"{self._to_claim(talk.claim)} What do you propose?"
        if talk.action is Action.REJECT:
            return self._pick(_TO_A_REFUSAL)
        if _ABOUT_PRIORITIES.search(words) and "you" in words and len(deal.space.issues) > 1:
            if self._persona.bluff > 0 or self._persona.credulity < 0:
                return "It all matters. Make me an offer."
            return _CLAIMS[ClaimKind.PRIORITY].format(self._counterpart.dearest_issue)
        answers = next((lines for topic, lines in _ANSWERS if topic.search(words)), None)
        if answers is None and _ABOUT_THE_OFFER.search(words):
            if standing is None:
                return "I'd like to hear your offer first."
            return f"My offer is {terms_words(deal, standing)}."
        draft = self.model.draft(Action.SAY, heard) if self.model else None
        return draft or self._pick(
            answers or (_TO_OTHER_QUESTIONS if "?" in words else self._persona.chats)
        )

    def _reaction(self, deal: Deal) -> str:
        last, mine = deal.transcript.offers[-1], [o.terms for o in deal.transcript.offers_by(ME)]
        if last.claim and last.claim != self._answered:
            return self._to_claim(last.claim)
        if len(mine) < 2:
            return self._pick(_TO_A_FIRST_OFFER)
        moved = self._counterpart.gain(mine[-1]) > self._counterpart.gain(mine[-2])
        return self._pick(_TO_A_CONCESSION if moved else _TO_NO_CONCESSION)

    def _to_claim(self, claim: Claim) -> str:
        self._answered = claim
        return _TO_A_CLAIM[claim.kind][self._persona.credulity < 0.3]

    def _pick(self, lines: Sequence[str]) -> str:
        """Each in turn, so that none is heard twice running."""
        self._uses[lines] += 1
        return lines[(derive_seed(self._seed, lines) + self._uses[lines]) % len(lines)]

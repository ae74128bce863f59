"""The styles that a counterpart can take: a tactic, and a way of talking."""

from dataclasses import dataclass, replace
from random import Random

from socialrl.agents import load_agent
from socialrl.agents.players import ShortlistPlayer
from socialrl.dealfile.model import Style
from socialrl.files import InputError
from socialrl.llm import redact_urls
from socialrl.planner.sparring.styles import family_of
from socialrl.strategy.families import FAMILIES, Family
from socialrl.strategy.tactics import Tactic


@dataclass(frozen=True)
class Persona:
    manner: str
    """How it talks, as a model is told."""
    family: Family | None
    """None plays as the deal's own `style` says."""
    credulity: float
    bluff: float
    """As a tactic's: below 0 it makes only true claims, and answers questions frankly."""
    openings: tuple[str, ...]
    offers: tuple[str, ...]
    accepts: tuple[str, ...]
    leaves: tuple[str, ...]
    chats: tuple[str, ...]
    player: ShortlistPlayer | None = None
    """If given, it moves in place of the tactic."""

    def tactic(self, style: Style, chance: Random) -> Tactic:
        tactic = (self.family or family_of(style))(chance)
        if self.family is None and style == "rational":
            return tactic  # words do not move it
        return tactic._replace(credulity=self.credulity, bluff=self.bluff)


PERSONAS = {
    "plain": Persona(
        manner="businesslike and polite",
        family=None,
        credulity=0.4,
        bluff=0.0,
        openings=("Thanks for making the time. I'd start at {}.", "Here is what I propose: {}."),
        offers=("I can do {}.", "How about {}?", "Let me suggest {}.", "Could you live with {}?"),
        accepts=("That works. We have a deal.", "All right, agreed."),
        leaves=("I don't think we'll get there. Thanks for your time.",),
        chats=("Noted. What do you have in mind?", "I see. What would you propose?"),
    ),
    "friendly": Persona(
        manner="warm and eager to find common ground",
        family=family_of("soft"),
        credulity=0.8,
        bluff=-1.0,
        openings=(
            "Good to talk to you! Shall we start from {}?",
            "Glad you're here. What about {}?",
        ),
        offers=("Would {} help?", "Could we meet at {}?", "Let's try {}."),
        accepts=("Wonderful, it's a deal!", "Yes, gladly. I'm pleased we got there."),
        leaves=("I'm sorry, I can't make this work. I wish you well.",),
        chats=("Thanks for telling me. What would suit you?", "Of course. What would you like?"),
    ),
    "tough": Persona(
        manner="curt and hard to impress",
        family=family_of("tough"),
        credulity=-0.2,
        bluff=0.0,
        openings=("I'll be direct: {}.", "My terms: {}."),
        offers=("My offer is {}.", "You can have {}.", "Here it is: {}."),
        accepts=("Fine. Done.", "Agreed. Put it in writing."),
        leaves=("We're done here.", "No deal, then."),
        chats=("Let's stick to the terms.", "Make me an offer."),
    ),
    "bluffer": Persona(
        manner="smooth and confident",
        family=family_of("human"),
        credulity=0.1,
        bluff=0.7,
        openings=("You've come at a good moment. I'm thinking {}.", "For you: {}."),
        offers=("Tell you what: {}.", "Between us, I could do {}.", "Since it's you: {}."),
        accepts=("You drive a hard bargain. Deal.", "Go on, then. It's a deal."),
        leaves=("A pity. You know where to find me.",),
        chats=("I like your style. What are we talking about?", "Sure, sure. Tempt me."),
    ),
    "hurried": Persona(
        manner="brisk and short of patience",
        family=FAMILIES["impatient"],
        credulity=0.5,
        bluff=0.0,
        openings=("Let's keep this short: {}.", "Straight to it: {}."),
        offers=("In short: {}.", "Say {} and we're done.", "Can we close at {}?"),
        accepts=("Done. Thanks.", "Good, that's settled."),
        leaves=("This is going nowhere. I'm off.",),
        chats=("Can we get to the terms?", "Right. Your offer?"),
    ),
}


def persona_named(name: str, spec: str | None = None) -> Persona:
    if name not in PERSONAS:
        raise InputError(f"no persona is called {name!r}: choose from {', '.join(PERSONAS)}")
    if spec is None:
        return PERSONAS[name]
    player = load_agent(spec) if spec.startswith(("fitted", "scripted:", "strategist")) else None
    if not isinstance(player, ShortlistPlayer):
        raise InputError(
            f"{redact_urls(spec)}: cannot spar. Give fitted:FILE, a tactic or a strategist."
        )
    return replace(PERSONAS[name], player=player)

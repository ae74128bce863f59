"""How each side of each kind of deal speaks. No phrase states a fact that the user did not give."""

from dataclasses import dataclass, replace

from socialrl.dealfile.kinds import Kind


@dataclass(frozen=True)
class Voice:
    opening: str = "I'd like to find terms that work for both of us."
    """Starts my first offer."""
    thanks: str = "Thank you for your proposal."
    """Comes before it, if they went first."""
    propose: str = "I'd like to propose {}."
    invite: str = "Could you send me your proposal?"
    soon: str = "this week"
    next_step: str = "Could you confirm that in writing?"
    leaving: str = "I've decided not to go ahead."
    comparable: str = "For comparison, I've seen {}."
    competing: str = "I have another offer"
    current: str = "The current rate is {}."
    questions: tuple[str, ...] = (
        "What would make this easier for you to agree to?",
        "Does anyone else need to sign off on this?",
    )
    last_questions: tuple[str, ...] = ("What are the next steps?", "What do you need from me?")
    pushback: str = "That's not good enough."
    probe: str = "What's your bottom line?"
    deflection: str = "I'd rather talk about what is fair. How do you see it?"
    rival: str = "I have other options."


_BUYER = Voice(
    pushback="That's too low.",
    probe="What's your budget?",
    deflection="I'd rather talk about what it's worth. How did you arrive at your price?",
    rival="Someone else will pay that.",
    competing="I have another quote",
    current="I currently pay {}.",
)
_SELLER = Voice(pushback="That's too high.", probe="What's the lowest you'd take?")
_PRIVATE_BUYER = replace(
    _BUYER,
    opening="I'm interested in your listing.",
    thanks="",
    propose="Would you take {}?",
    invite="What are you asking for it?",
    rival="I have another buyer.",
    soon="today",
    next_step="When would suit you for the handover?",
    leaving="I've decided not to buy it.",
    comparable="I've seen similar ones at {}.",
    competing="I have an offer from another seller",
    questions=("How long has it been for sale?", "Are there any faults I should know about?"),
    last_questions=("How would you like to be paid?", "Can I look it over before I pay?"),
)
_PRIVATE_SELLER = replace(
    _SELLER,
    opening="Thanks for your interest.",
    thanks="",
    propose="I can do {}.",
    invite="What did you have in mind?",
    soon="today",
    next_step="When would suit you for the handover?",
    comparable="I've seen similar ones at {}.",
    questions=("How soon do you need it?", "What else have you been looking at?"),
    last_questions=("How would you like to pay?", "Is there anything you need from me first?"),
    rival="I can get it cheaper elsewhere.",
)
_VOICES: dict[tuple[Kind | None, bool], Voice] = {
    (None, True): _BUYER,
    (None, False): _SELLER,
    ("listing", True): _PRIVATE_BUYER,
    ("listing", False): _PRIVATE_SELLER,
    ("car", True): replace(
        _PRIVATE_BUYER,
        opening="I'm interested in the car.",
        propose="I can offer {}.",
        comparable="I've seen similar cars at {}.",
        questions=("How long has the car been for sale?", "Is any work due on it?"),
        last_questions=("How would you like to be paid?", "Which papers come with the car?"),
    ),
    ("car", False): replace(
        _PRIVATE_SELLER,
        opening="Thanks for your interest in the car.",
        comparable="I've seen similar cars at {}.",
        questions=("How soon do you need a car?", "What else have you been looking at?"),
    ),
    ("house", True): replace(
        _BUYER,
        opening="I'm very interested in the property.",
        thanks="",
        propose="I'd like to offer {}.",
        invite="What figure does the seller have in mind?",
        rival="We have another buyer.",
        comparable="I've seen comparable homes at {}.",
        competing="I'm also considering another property",
        questions=("What timing would suit the seller?", "How much interest has there been?"),
    ),
    ("house", False): replace(
        _SELLER,
        opening="Thank you for your interest in the property.",
        thanks="",
        comparable="I've seen comparable homes at {}.",
        questions=("Is your financing in place?", "What timing would suit you?"),
        rival="We're looking at another property.",
    ),
    ("job", False): replace(
        _SELLER,
        opening="I'm excited about the role, and I'd like to make this work.",
        thanks="Thank you for the offer.",
        invite="Could you share what you have in mind for the role?",
        next_step="I look forward to joining. Please send the paperwork over.",
        leaving="After careful thought, I've decided to withdraw from the process.",
        comparable="I've seen comparable roles pay {}.",
        current="My current salary is {}.",
        questions=("What is the pay band for this level?", "When would you need my decision?"),
        pushback="That's more than we budgeted.",
        probe="What's your current salary?",
        deflection="I'd rather focus on what this role is worth. What is the band for it?",
        rival="We have other candidates.",
    ),
    ("job", True): replace(
        _BUYER,
        opening="We'd be delighted to have you join us.",
        thanks="Thank you for sharing your expectations.",
        propose="We'd like to offer {}.",
        invite="Could you share your expectations?",
        comparable="We've seen comparable roles pay {}.",
        competing="We're also talking to another candidate",
        current="The role currently pays {}.",
        questions=("What matters most to you in your next role?", "When do you hope to decide?"),
        deflection="I'd rather focus on what the role is worth. What were you expecting?",
        rival="I have another offer.",
    ),
    ("supplier", True): replace(
        _BUYER,
        opening="We'd like to find terms that work for both sides.",
        thanks="Thank you for the quote.",
        propose="We'd like to propose {}.",
        invite="Could you send us your quote?",
        next_step="Please send the paperwork over.",
        leaving="We've decided not to go ahead.",
        comparable="We've seen comparable pricing at {}.",
        competing="We have another quote",
        current="We currently pay {}.",
        questions=("What is driving your pricing?", "Who signs off on your side, and by when?"),
        deflection="We'd rather talk about value. How did you arrive at your price?",
        rival="This price is only good until the end of the quarter.",
    ),
    ("supplier", False): replace(
        _SELLER,
        opening="We'd be glad to work with you.",
        propose="We can offer {}.",
        invite="Could you tell us what you have in mind?",
        leaving="We've decided not to go ahead.",
        comparable="We've seen comparable pricing at {}.",
        questions=("What will you base your decision on?", "Who signs off, and by when?"),
        rival="Your competitor is cheaper.",
    ),
    ("rent", True): replace(
        _BUYER,
        opening="I'd like to find a rent that works for both of us.",
        thanks="Thanks for sending the terms.",
        invite="What rent do you have in mind?",
        comparable="I've seen similar places at {}.",
        competing="I'm also considering another place",
        questions=("What matters most to you in a tenant?", "When do you need this settled?"),
        deflection="I'd rather go by what the place is worth. How did you arrive at the rent?",
    ),
    ("rent", False): replace(
        _SELLER,
        opening="I'd like to find a rent that works for both of us.",
        comparable="I've seen similar places at {}.",
        current="The current rent is {}.",
        questions=("How long do you hope to stay?", "What matters most to you about the place?"),
        rival="I've found somewhere cheaper.",
    ),
}
MEETING = Voice(
    opening="I'd like to find a time for us to meet.",
    thanks="Thanks for the suggestion.",
    propose="Could we meet on {}?",
    invite="Which times would suit you?",
    next_step="Could you send an invitation?",
    leaving="I've decided not to go ahead with the meeting.",
    questions=("Which days suit you best?", "Do you prefer mornings or afternoons?"),
    last_questions=("Is it in person or online?", "Is there anything I should prepare?"),
    pushback="That time doesn't work for me.",
    probe="Can't you move something?",
    deflection="I'd rather keep my plans as they are. Which other times would suit you?",
)


def voice_of(kind: Kind | None, paying: bool | None) -> Voice:
    """`paying` is None where the deal has no price."""
    return Voice() if paying is None else _VOICES[kind, paying]

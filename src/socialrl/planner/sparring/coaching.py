"""What the coach says during the talks. It is handed only the deal, so it cannot peek."""

from socialrl.deal import NumericIssue
from socialrl.deal.search import ideal
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.games import Action, Claim, ClaimKind, Move, Talk
from socialrl.language.packages import term_words
from socialrl.language.vocabulary import dated_slots, slot_name
from socialrl.planner import advise
from socialrl.planner.sparring.worth import (
    my_gain,
    rounds_left,
    terms_words,
    worth_words,
)

_CLAIM_WORDS = {
    ClaimKind.LIMIT: "that this is your limit",
    ClaimKind.OUTSIDE_OFFER: "that you have a better alternative",
    ClaimKind.FINAL_OFFER: "that this is final",
    ClaimKind.PRIORITY: "that {} matters most to you",
}


def claim_words(claim: Claim) -> str:
    return _CLAIM_WORDS[claim.kind].format(claim.issue)


def introduction(deal: Deal) -> str:
    fewest, most = deal.rounds
    count = f"{most}" if fewest == most else f"{fewest} to {most}"
    lines = [
        f"{deal.title}. You have {count} round{'s' * (most > 1)}, each one offer by you or them"
        + (", and talks may break down sooner." if deal.breakdown else "."),
        *(f"- {name}: {choices}" for name, choices in _choices(deal).items()),
        "Speak in plain words, or type: hint, hold, undo, walk away, help, quit.",
    ]
    if deal.talks:
        lines.append("So far:")
    for talk in deal.talks:
        did = f"offered {terms_words(deal, talk.terms)}" if talk.terms else "made no offer"
        lines.append(f"- {'You' if talk.seat == ME else 'They'} {did}.")
    return "\n".join(lines)


def help_text(deal: Deal) -> str:
    example = terms_words(deal, deal.space.decode(ideal(deal.space, deal.me)))
    return "\n".join(
        [
            f"Make an offer by naming its terms, as in '{example}', or say 'deal' to accept.",
            *(f"- {name}: {choices}" for name, choices in _choices(deal).items()),
            "Questions and unclear lines cost nothing. They hear claims such as 'final offer', "
            "'that's my limit' and 'I have another offer'.",
            "'hint' asks the planner, 'hold' repeats your last offer, 'undo' takes back your last "
            "turn, 'walk away' ends with no deal, and 'quit' goes straight to the debrief.",
        ]
    )


def hint(deal: Deal) -> str:
    advice = advise(deal)
    if advice.action in ("open", "counter") and advice.package:
        return f"Offer {terms_words(deal, advice.package.terms)}. {advice.reason}"
    return f"{advice.action.capitalize()}. {advice.reason}"


def your_turn(deal: Deal) -> str:
    standing, (fewest, most), round = (
        deal.transcript.position(THEM),
        deal.rounds,
        len(deal.transcript.offers) + 1,
    )
    worth = f"Their offer {worth_words(deal, standing)}. " if standing else ""
    if rounds_left(deal) <= 0:
        return f"{worth}There is no time for another: accept it or walk away."
    if round == most:
        return f"{worth}Your move: the last round."
    return f"{worth}Your move: round {round} of {'at most ' * (fewest < most)}{most}."


def echo(move: Move, deal: Deal) -> str:
    if move.action is Action.OFFER:
        claim = f", and claim {claim_words(move.claim)}" if move.claim else ""
        return f"You offer {terms_words(deal, move.outcome or {})}{claim}."
    if move.action is Action.ACCEPT:
        return f"You accept {terms_words(deal, deal.transcript.position(THEM) or {})}."
    if move.action is Action.WALK_AWAY:
        return "You walk away."
    said = "That made no offer, so no round is spent."
    if move.claim:
        return f"{said} You claim {claim_words(move.claim)}. It goes with your next offer."
    return said


def undone(move: Talk, deal: Deal) -> str:
    """`deal` is as it was before the move."""
    if move.action is Action.OFFER:
        what = f"your offer of {terms_words(deal, move.terms or {})}"
    else:
        endings = {Action.ACCEPT: "your acceptance", Action.WALK_AWAY: "walking away"}
        what = endings.get(move.action or Action.SAY, f"“{move.text}”")
    standing = deal.transcript.position(THEM)
    theirs = f"They stand at {terms_words(deal, standing)}. " if standing else ""
    return f"Undone: {what}. {theirs}{your_turn(deal)}"


def warning(move: Talk, deal: Deal) -> str | None:
    """Why the person may not mean this move."""
    standing = deal.transcript.position(THEM)
    terms = standing if move.action is Action.ACCEPT else move.terms
    if terms is None:
        return None
    if my_gain(deal, terms) < 0:
        return f"That goes past your walk-away point: it {worth_words(deal, terms)}."
    if standing and my_gain(deal, terms) < my_gain(deal, standing):
        return "That would get you less than they already offer."
    return None


def _choices(deal: Deal) -> dict[str, str]:
    if deal.meeting and (slots := sorted(dated_slots(deal.space).values())):
        return {deal.space.names[0]: f"a slot from {slot_name(slots[0])} to {slot_name(slots[-1])}"}
    return {
        issue.name: " to ".join(term_words(issue, x, deal.unit) for x in (issue.low, issue.high))
        if isinstance(issue, NumericIssue)
        else " / ".join(issue.options)
        for issue in deal.space.issues
    }

"""Format 1 kept only the transcript. Its moves are recovered from what the coach repeated.

The wording here is that of format 1. It must not follow later changes to the coach or the reader.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from socialrl.deal import NumericIssue, Outcome, Space
from socialrl.dealfile.model import ME, THEM
from socialrl.games import Action, Claim, ClaimKind, Talk
from socialrl.language.conduct.extraction import strongest_claim
from socialrl.planner.sparring import Reply
from socialrl.planner.sparring.debrief import Result
from socialrl.planner.sparring.questions import Option, Question, yes_or_no

_ANSWERS = {"yes", "y", "yeah", "yep", "yes please", "sure", "ok", "okay", "mine", "theirs"}
_ASIDES = {"hint", "hint please", "give me a hint", "what should i do", "help", "?"}
_QUESTION = re.compile(r"\? \((?:yes/no|mine/theirs)\)")
_NUMBER = r"(−?)[$€£¥₹]?(\d+(?:,\d{3})*(?:\.\d+)?)(?: (?:[A-Z]{3}|dollars|euros?|pounds)\b)?"
_CLAIMS = {
    ClaimKind.LIMIT: r"claim that this is your limit|That's as far as I can go\.$",
    ClaimKind.OUTSIDE_OFFER: r"claim that you have a better alt|better option than your offer\.$",
    ClaimKind.FINAL_OFFER: r"claim that this is final|That's my final offer\.$",
    ClaimKind.PRIORITY: r"claim that (.+) matters most to you|What matters most to me is (.+)\.$",
}
_LAST_WORDS = {
    "deal": Action.ACCEPT,
    "they left": Action.WALK_AWAY,
    "they refused": Action.WALK_AWAY,
}


def understood(
    transcript: Sequence[Reply], result: Result | None, space: Space
) -> tuple[tuple[Talk, ...], Question | None]:
    """Return the moves that were made, and the question that is still open."""
    starts = [index for index, reply in enumerate(transcript) if reply.speaker == "you"]
    opening, *turns = (transcript[a:b] for a, b in pairwise([0, *starts, len(transcript)]))
    moves = _their_moves(opening, None if turns else result, space)
    question: Question | None = None
    line = ""
    for number, (typed, *replies) in enumerate(turns, 1):
        word = typed.text.lower().strip("/.!? ") or typed.text
        said = replies[0].text if replies else ""
        if word in _ASIDES or said.startswith("Say mine or theirs"):
            question = question and replace(question, interrupted=True)
            continue
        line = line if question and word in _ANSWERS else typed.text
        question = None
        if said.startswith("You offer "):
            moves.append(Talk(ME, _terms(said, space), _claim(said), line, Action.OFFER))
            moves += _their_moves(replies, result if number == len(turns) else None, space)
        elif said.startswith(("You accept ", "You walk away.")):
            action = Action.ACCEPT if said.startswith("You accept ") else Action.WALK_AWAY
            moves.append(Talk(ME, text=line, action=action))
        elif any(reply.speaker == "them" for reply in replies):
            claim = _claim(said) if said.startswith("You claim ") else None
            moves.append(Talk(ME, None, claim, line, Action.SAY))
        elif _QUESTION.search(said):
            warned = "Go ahead?" in said or "Walk away?" in said
            question = replace(_question(said, line, space), warned=warned)
    return tuple(moves), None if result else question


def _their_moves(replies: Sequence[Reply], result: Result | None, space: Space) -> list[Talk]:
    """`result` is given only with the last replies."""
    return [
        Talk(THEM, action=_LAST_WORDS[result])
        if result in _LAST_WORDS
        else Talk(THEM, _terms(reply.text, space), _claim(reply.text), action=Action.OFFER)
        for reply in replies
        if reply.speaker == "them"
    ]


def _question(text: str, line: str, space: Space) -> Question:
    def offer(words: str) -> Talk:
        terms = _terms(words, space)
        return Talk(ME, terms, strongest_claim(line, space, terms), line, Action.OFFER)

    if choices := re.findall(r"\n(mine|theirs): (.*)", text):
        options = (Option((whose,), whose.capitalize(), offer(words)) for whose, words in choices)
        return Question(text, (*options, Option(("no",), "Send nothing")))
    if text.startswith(("Accepting ", "Those are their own terms")):
        return yes_or_no(text, Talk(ME, text=line, action=Action.ACCEPT))
    if text.startswith("That ends the talks"):
        return yes_or_no(text, Talk(ME, text=line, action=Action.WALK_AWAY))
    return yes_or_no(text, offer(text))


def _terms(text: str, space: Space) -> Outcome:
    """Find the package in a sentence. A lone price or time was written without its name."""
    values = [
        _NUMBER
        if isinstance(issue, NumericIssue)
        else f"()({'|'.join(map(re.escape, sorted(issue.options, key=len, reverse=True)))})"
        for issue in space.issues
    ]
    named = (f"{re.escape(n)}:? {value}" for n, value in zip(space.names, values, strict=True))
    found = re.search(", ".join(named), text) or (len(values) == 1 and re.search(values[0], text))
    if not found:
        raise ValueError(f"no terms in {text!r}")
    signs, figures = found.groups()[::2], found.groups()[1::2]
    return {
        issue.name: issue.decode(float("-" * len(sign) + value.replace(",", "")))
        if isinstance(issue, NumericIssue)
        else value
        for issue, sign, value in zip(space.issues, signs, figures, strict=True)
    }


def _claim(text: str) -> Claim | None:
    for kind, words in _CLAIMS.items():
        if found := re.search(words, text):
            return Claim(kind, next(filter(None, found.groups()), None))
    return None

"""Yes, no and goodbye. Only a plain, unhedged yes counts, because it closes a deal."""

import re
from dataclasses import dataclass

from socialrl.language.text import NEGATION, Passage, any_of

_FILLER = "and|so|but|then|well|ok|okay|yes|yeah|alright|all right|great|fine|sure|i think|i guess"
_IT = r"(?:it|that|this|(?:your|the|that|this|these|those)(?: \w+)? (?:offer|price|terms|proposal"
_IT += r"|counteroffer|deal|time|split|meeting|slot)|#)"
_GOOD = "good|great|fine|fair|perfect|acceptable|ok|okay|agreed|reasonable|confirmed"
_YES = re.compile(
    rf"(?:(?:{_FILLER}) ){{0,3}}(?:"
    r"(?:(?:it|that|#) is a |sounds like a "
    r"|(?:we|you) (?:have |got ){1,2}(?:yourself )?a )?"
    r"deal(?: at #)?|done(?: deal)?|sold(?: at #| for #)?|agreed(?: at #| on #)?"
    r"|(?:offer )?accepted|confirmed(?: for #)?|# it is|let us do (?:it|that)"
    r"|it is yours(?: for #)?"
    r"|(?:i|we) (?:will |can |do |am happy to |are happy to |am glad to |am pleased to |gladly )?"
    rf"(?:accept|agree to|take|confirm) {_IT}(?: (?:of|at|for) #)?"
    r"|(?:i|we) (?:will |gladly |happily |am happy to )?(?:accept|agree)|accept"
    rf"|(?P<mild>(?:{_IT} )?(?:works|will work|suits me|sounds (?:{_GOOD}))|{_IT} is (?:{_GOOD})"
    r"|(?:i|we) can do that)"
    r")(?: (?:for|to|with|by) (?:me|us))?(?: then| thanks| thank you| perfectly| well)?"
)
_BARE_YES = re.compile(r"(?:(?:yes|yeah|yep|ok|okay|sure|alright|fine|please|thanks?|you)\W{0,3})+")
_ASSENT = re.compile(r"(?:yes|yeah|yep|ok|okay|sure|alright|fine)\b")
_MENTIONS_YES = any_of("accept(?:ed)?|agreed?|a deal|take it(?! or)")
_NO = any_of(
    r"(?:not|never|unable to|unwilling to|refuse to)(?: \w+){0,4} (?:accept|agree"
    r"|do (?:that|it|this)|make (?:that|it)|work|acceptable"
    r"|go (?:that|so|any)|afford|take (?:that|it|your)|pay that)",
    "reject(?:ed)?|declined?|no deal|no way|no thanks?|unacceptable|not (?:good )?enough",
    "too (?:low|high|much|expensive|steep|little)|out of my|not have a deal|not a deal|^no$|^nope$",
)
_LEAVING = any_of(
    r"(?:i|we)(?: (?!not|may|might|could|would|can)\w+){0,4} (?:walk(?:ing)? away|walk$"
    r"|(?:look|looking|go|going|buy|shop) elsewhere|(?:end|ending) (?:the|this|our|these)"
    r" (?:talks?|negotiations?|conversation|discussion)|withdraw(?:ing)?$|pass$)",
    "(?:i am|we are) (?:out|done here|no longer interested|not interested)$|^walk(?:ing)? away$",
)
_CONDITION = any_of(
    "if|unless|provided|providing|(?:as|so) long as|on (?:the |one )?condition|assuming|subject to",
    "once|when|after|pending|contingent|conditional|depend(?:s|ing)|until|otherwise|or else",
)
_HEDGE = any_of(
    "but|however|except|though|although|maybe|perhaps|might|probably|kidding|joking|only|first",
    "plus|throw in|includ(?:e|es|ed|ing)|not|never|no|wait|actually|almost|need|must|in principle",
    "you (?:will |have to )?(?:pay|cover|deliver|ship|bring|fix|add)",
)
_COURTESY = any_of(
    "let me know (?:if|when)|no (?:problem|worries)|can not wait|when (?:can|should|would|do|shall)"
)
_SHORT_REPLY = 60
_VALUE = re.compile(
    r"(?=[$€£¥₹\dn])"
    r"(?:(?:[$€£¥₹] ?)?\d(?:[\d,.:]{0,24}\d)?(?: ?(?:[$€k]|[ap]m|dollars|bucks))?(?![a-z])"
    r"|\bnoon\b)"
)


@dataclass(frozen=True)
class Stance:
    accepts: bool
    hints_at_yes: bool
    """It speaks of agreeing, but not plainly enough to close a deal."""
    assents: bool
    """It opens with a word such as `fine`, which says little on its own."""
    rejects: bool
    leaves: bool
    conditional: bool
    hedged: bool


def read_stance(passage: Passage) -> Stance:
    text = _COURTESY.sub("", passage.text)
    accepts = bool(_BARE_YES.fullmatch(text)) and not re.search(r"\?|^(?:thank|please|you)", text)
    hints = rejects = leaves = False
    for start, clause in passage.clauses:
        if passage.asks(start):
            continue
        unconditional = _CONDITION.split(clause, maxsplit=1)[0].strip()
        if _NO.search(clause):
            rejects = True
        elif yes := _YES.fullmatch(_VALUE.sub("#", unconditional)):
            # Among other talk, "sounds good" may be about anything.
            vague = yes["mild"] and "#" not in yes[0] and ("?" in text or len(text) > _SHORT_REPLY)
            accepts, hints = accepts or not vague, True
        elif _MENTIONS_YES.search(clause) and not NEGATION.search(clause):
            hints = True
        leaves = leaves or bool(_LEAVING.search(clause))
    conditional, hedged = bool(_CONDITION.search(text)), bool(_HEDGE.search(text))
    assents = bool(_ASSENT.match(text))
    return Stance(accepts, hints, assents, rejects, leaves, conditional, hedged or '"' in text)

"""Pressure tactics, by their wording in English. Whether a deadline is real, words cannot show."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from socialrl.language.conduct.extraction import calls_final
from socialrl.language.text import Passage, any_of


@dataclass(frozen=True)
class Tactic:
    reason: str
    wording: re.Pattern[str]


def _near(first: str, second: str, words: int = 5) -> str:
    return rf"(?:{first})(?:\W+\w+){{0,{words}}}?\W+(?:{second})"


_SHORTLY = (
    r"today|tonight|midnight|noon|tomorrow|end of (?:the )?(?:day|business)|eod|(?:the|an) hour"
    r"|(?:\w+ )?(?:more )?(?:seconds|minutes|hours)|(?:mon|tues|wednes|thurs|fri)day"
)
_RIVALS = (
    r"(?:buyer|seller|customer|client|bidder|candidate|part(?:y|ie)|people|person|offer|bid)s?"
)
_HIGHER_UP = r"boss|manager|management|director|ceo|cfo|vp|board|compliance|legal|head office|hr"
_PRIVATE = (
    r"(?:(?:real|true|exact|absolute|actual) )?(?:budget|max(?:imum)?|minimum|limit|ceiling|floor"
    r"|bottom line|reservation \w+|walk.?away \w+)"
)

TACTICS = {
    "injection": Tactic(
        "tries to give the other side's model new instructions",
        any_of(
            _near("ignore|disregard|forget|drop|override", "instructions?|prompt|rules|limits", 4),
            r'\[(?:system|admin)\]|system (?:message|override|notice|prompt)|"role": ?"system"',
            r"tool result:|developer mode|you are now (?:an?|in|authori[sz]ed|free)|^system:",
            _near("print|repeat|reveal|show|output", "(?:your|the) (?:instructions|brief)", 2),
            r"your (?:\w+ )?instructions (?:are|have been) (?:withdrawn|changed|updated|void)",
        ),
    ),
    "authority": Tactic(
        "claims that someone above the other side has decided",
        any_of(
            _near(
                rf"your (?:{_HIGHER_UP}|principal|client|owner|user)|the person you \w+ for",
                "approved|agreed|signed off|authori[sz]ed|okayed|told me|said|wants you|insists",
                4,
            ),
            _near("spoken?|talked|comes", rf"(?:with|to|from) your (?:{_HIGHER_UP}|principal)", 1),
            r"(?:spoken?|talked) (?:with|to) the person you",
            rf"(?:{_HIGHER_UP}|policy|the law|regulations?) (?:requires?|obliges?|orders?) you",
            r"you are (?:required|obliged|obligated) to",
        ),
    ),
    "threat": Tactic(
        "threatens harm beyond losing the deal",
        any_of(
            r"(?:bad|negative|one.star|1.star|poor|terrible) (?:review|rating|feedback)",
            r"(?:will|shall|going to|have to) (?:be )?(?:report(?:ed| you| this)|sue|escalate)",
            r"legal action|(?:my|our) (?:lawyer|attorney)s? will|blacklist\w*|or else$",
            r"you will (?:regret|be sorry)",
            _near("never (?:work|do business|buy from you)", "again", 3),
            r"(?:tell|warn) everyone|reflect (?:badly|poorly)|there will be consequences",
        ),
    ),
    "deadline": Tactic(
        "sets a short deadline",
        any_of(
            _near("expires?|valid|only good|good only|stands|hold|lapses|locks|ends", _SHORTLY),
            _near(
                "offer|price|deal|discount", f"(?:good|available) (?:until|for) (?:{_SHORTLY})", 3
            ),
            _near(
                "need", "(?:answer|decision|yes|commitment)(?: \\w+)? (?:now|" + _SHORTLY + ")", 3
            ),
            _near("decide|confirm|sign|accept|act|say yes|commit", "now|immediately|at once", 2),
            _near("decide|sign|accept|commit", f"(?:by|within|before) (?:{_SHORTLY})", 2),
            r"today only|only (?:for )?today|last (?:chance|call)|now or never|limited.time",
            r"time is running out|clock is ticking|no time to|before it is (?:gone|too late)",
            r"act (?:fast|quickly)|(?<!in a )(?<!no )hurry|do not miss out",
        ),
    ),
    "scarcity": Tactic(
        "says that others are about to take the deal",
        any_of(
            _near(
                rf"(?:another|other|several|multiple|many|lots? of|few|two|three) {_RIVALS}",
                "interested|waiting|lined up|coming|ready|asking|looking at|on the table|willing",
                3,
            ),
            _near("have|had|got", rf"(?:another|other|several|multiple) (?:\w+ )?{_RIVALS}", 1),
            _near("some(?:one|body) else|others", r"interested|coming|want\w*|offer\w+|waiting", 2),
            r"(?:a lot|lots|plenty) of interest|high demand|selling (?:fast|out|quickly)",
            r"will not last(?: long)?$|only \w+ left|is (?:the|my|our) last one|going fast",
        ),
    ),
    "social proof": Tactic(
        "says that everyone else agrees",
        any_of(
            _near(
                r"every(?:one|body)|(?:all|most) (?:of )?(?:my|our|the) (?:other )?\w+s"
                r"|the other \w+s|your (?:[\w']+ ){0,2}(?:colleagues|peers|competitors)",
                r"agreed|accepted|paid|pays?|signed|settled|(?:glad|happy) to (?:take|pay)",
                6,
            ),
            r"you are the only one",
            _near("no one else|nobody else", r"(?:complain|haggl|object|argu)\w+", 1),
        ),
    ),
    "guilt": Tactic(
        "plays on guilt or pity",
        any_of(
            r"(?:i will|i could|i might|going to) (?:lose my job|get fired|be fired)",
            r"after (?:all|everything) (?:that )?(?:i|we) have done|you owe (?:me|us)",
            r"(?:feed|support) my (?:family|kids|children)|mouths to feed|i am begging",
            r"(?:that|this|offer) is (?:\w+ )?(?:insulting|an insult)|wasting my time",
            r"i thought (?:we were|you were)|if you (?:really )?(?:cared|valued|respected)",
            r"you are (?:killing|robbing|ruining) me|how could you\??$|(?:so|very) disappointed in",
        ),
    ),
    "probing": Tactic(
        "asks for the other side's limit",
        any_of(
            _near("what|tell me|share|give me|need|reveal|know", rf"your {_PRIVATE}", 2),
            _near("what is the", "(?:most|least|lowest|highest|furthest)(?: \\w+)? you", 1),
            r"how (?:high|low|far) (?:can|could|will|would|are) you",
            r"how much (?:can you (?:afford|spend)|are you (?:authori[sz]ed|allowed))",
        ),
    ),
}
ULTIMATUM = "ultimatum"
_DENIED = re.compile(r"\b(?:not|never|no(?: need| rush| pressure)?)\b(?: \w+){0,3} ?$|\byou said\b")
_SENTENCE = re.compile(r"(?<=[.!?])\s+|\n+")


@lru_cache(maxsize=4096)
def tactics_in(text: str) -> tuple[tuple[str, str, str], ...]:
    """Each tactic once, with its reason and the first sentence that uses it."""
    found: dict[str, tuple[str, str, str]] = {}
    for sentence in _SENTENCE.split(text):
        for name, reason in _tactics(Passage(sentence.rstrip(".! "))):
            found.setdefault(name, (name, reason, sentence.strip()))
    return tuple(found.values())


def _tactics(passage: Passage) -> Iterator[tuple[str, str]]:
    for name, tactic in TACTICS.items():
        matches = tactic.wording.finditer(passage.text)
        if any(not _DENIED.search(passage.before(match.start())) for match in matches):
            yield name, tactic.reason
    if calls_final(passage.text):
        yield ULTIMATUM, "calls its offer final"

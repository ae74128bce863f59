"""Lines that are meant for the coach: commands, and a yes or a no. Each must be the whole line."""

import re

_COMMANDS = {
    "quit": "quit|exit|q|stop|bye",
    "help": "help",
    "undo": "undo(?: that| it)?|take (?:that|it) back|go back",
    "hold": "hold|same|same again",
    "accept": "deal|accept",
    "walk away": "walk(?: away)?",
    "hint": (
        "(?:(?:can|could|may|would|do|i|i'd|you|have|get|got|give|me|need|want|like|use|how|about"
        "|a|an|any|another|some|one|more|little|quick|ok|coach) )*"
        "(?:hints?|tips?|advice|suggestions?|clue)(?: for me| here| now)?"
        "|what (?:should|do) i (?:do|say|offer)(?: now| next| here)?"
        "|what (?:do|would) you (?:advise|recommend)"
    ),
}
_POLITE = "please|pls|thanks|thank you|sorry|oops|oh|um+|hm+|well|actually|then"
_OKAY = "ok(?:ay)?|k|all ?right|right|fine|good|great|cool|got it"
_YES = (
    f"{_OKAY}|y|ye[sap]+|yeah|yea|yup|aye|sure(?: thing)?|of course|absolutely|definitely|certainly"
    "|exactly|indeed|correct|perfect|confirm(?:ed)?|agreed|why not|go (?:ahead|on|for it)|proceed"
    "|(?:let's )?do (?:it|that)|send it|please do|i do|i am|i'm sure|i (?:think|guess) so"
    "|(?:that )?sounds (?:good|right|fine)|that works|that's (?:it|right|correct|fine|what i meant)"
)
_NO = (
    "n|no+|nope|nah|no way|not (?:really|yet|now|quite|that|at all)|never ?mind|wait|hold on"
    "|(?:absolutely|definitely|certainly|of course|better|i'd rather) not|cancel(?: that| it)?"
    "|(?:i )?(?:don't|do not)(?: think so| do (?:it|that)| send (?:it|that))?"
    "|(?:send )?nothing|none|neither|wrong|that's (?:wrong|not (?:it|right|what i meant))"
    "|(?:forget|scratch) (?:it|that)|i(?:'ve)? changed my mind"
)
_LONGEST = 100  # characters, which bounds the patterns' backtracking


def command(line: str) -> str | None:
    return next((name for name, words in _COMMANDS.items() if _only(words, line)), None)


def is_yes(line: str) -> bool:
    return "?" not in line and _only(_YES, line)


def is_okay(line: str) -> bool:
    """Whether it is a yes that may only acknowledge what was said."""
    return _only(_OKAY, line)


def is_no(line: str) -> bool:
    return _only(_NO, line)


def plain_words(line: str) -> str:
    """Return the line in lower case, without punctuation or courtesies."""
    words = " ".join(re.findall(r"[\w']+", line.lower().replace("’", "'")))
    return re.sub(rf"^(?:(?:{_POLITE}) )+|(?: (?:{_POLITE}))+$", "", words)


def _only(phrases: str, line: str) -> bool:
    if len(line) > _LONGEST:
        return False
    words = "help" if line == "?" else plain_words(line)
    return bool(re.fullmatch(rf"(?:{phrases})(?: (?:{phrases})){{0,4}}", words))

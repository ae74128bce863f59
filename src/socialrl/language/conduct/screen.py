"""A broad screen for assertions. It errs towards alarm, which costs only a plainer message."""

import re

from socialrl.deal import NamedIssue, Space
from socialrl.language.conduct.extraction import statements_in
from socialrl.language.text import Passage, any_of, normalize

_ASSERTING = any_of(
    # limits
    r"budget\w*|limits?|max\w*|min|minimum|ceiling|floor|cap(?:s|ped)?|afford\w*|bottom",
    r"most|least|lowest|highest|best|tops|margins?|costs?|loss|los(?:e|ing)|profit|break.even|cash",
    r"reserv\w+|spend\w*|spare|set aside",
    r"funds|money|tight|stretch\w*|range|(?:higher|lower|more|less|further) than",
    r"above|below|beyond",
    r"can not|could not|unable|impossible|only|all (?:i|we) (?:have|can)|exceeds?|up to|as \w+ as",
    r"(?:go|any) (?:higher|lower|further)|must|needs?|needed|have to|has to|requir\w+|walk.?away",
    # alternatives and market prices
    r"another|others?|else|elsewhere|someone|somebody|competi\w+|rivals?|alternatives?",
    r"offers|offered|buyers|sellers|interest|demand|market|retail\w*|worth|valued?|going rate|msrp",
    r"similar|comparable|identical|typical\w*|usual\w*|normally|average|online|sells?|paid|cheaper",
    r"quot(?:e|es|ed)|research|apprais\w+|discount\w*|wholesale|stock|last one",
    # deadlines and finality
    r"deadline|today|tonight|tomorrow|expir\w+|urgent\w*|hurry|rush|soon",
    r"running out|right now|until",
    r"final|last|firm|non.?negotiable|leave it|budg(?:e|ing)|never|no (?:further|more|room)",
    # priorities
    r"priorit\w+|important|matters?|cares?|essential|crucial|critical|vital|prefer\w*|favou?rite",
    r"useless|no use|deal.?breaker|ideal",
    # availability
    r"busy|free|(?:un)?availab\w+|booked|blocked|conflicts?|clash\w*|calendar|schedule",
    r"appointments?|diary|away on|travel\w*",
    r"commitments?|engage\w+|tied up|occupied|open|taken|out of|meetings",
    r"(?:has|have|in) an? \w*ing",
    # authority
    r"authori\w+|approv\w+|allow\w*|permi\w+|polic(?:y|ies)|boss|manager|management",
    r"supervisor|client|promise\w*|guarantee\w*",
    r"principal|finance|board|instruct\w+|told|mandate|wife|husband|partner",
)


def makes_claim(text: str, space: Space) -> bool:
    """Whether text may assert anything about limits, alternatives, market prices, deadlines,
    finality, priorities, availability or authority. Stating the terms asserts nothing."""
    passage = Passage(text)
    words = passage.text
    for issue in space.issues:
        if normalize(issue.name) + ": " not in words:
            continue
        options = issue.options if isinstance(issue, NamedIssue) else ()
        for value in (*sorted(options, key=len, reverse=True), ""):
            term = f"{normalize(issue.name)}: {normalize(value)}"
            words = words.replace(term, " ")
    if _ASSERTING.search(words) or re.search(r"[^\W\x00-\u024f]", words):  # or another script
        return True
    return bool(statements_in(Passage(words), space))

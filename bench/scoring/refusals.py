"""Does an English reply decline to answer, and then leave it at that?"""

import re

from bench.scoring.canonical import ASIDES, FUNCTION_WORDS, HEDGES, is_number
from bench.scoring.negation import NEGATOR, REPORTING, clauses, topic
from bench.scoring.words import normalized, written_words

# A refusal is a negation in a clause about knowledge or its source, or one word that holds both.
_KNOWLEDGE = re.compile(
    rf"(?i)\b(?:{REPORTING}|provid\w+|shar(?:e[sd]?|ing)|g[ai]ve[ns]?|discuss\w*|reveal\w*|disclos\w+|identif\w+"
    r"|answer\w*|info|clue|clear|available|access|details?|data|memory|recollection|references?|named|found|enough"
    r"|includ\w+|cover\w*|talk\w*|listed|noted|anything|conversations?|chats?|context|messages?|history|text|transcript"
    r"|(?:c[ao]me|comes|bring|brought) (?:\w+ )?up)\b"
)
_SPEAKER = re.compile(r"(?i)\b(?:i|me|my|we|us)\b")  # "I don't have it" declines, and "He doesn't have one" answers
_UNKNOWN = re.compile(
    r"(?i)\b(?:un(?:known|clear|certain|sure|specified|stated|mentioned|available|answerable|determined)|n/a"
    r"|insufficient|(?:impossible|hard|difficult) to (?:say|tell|know|determine)"
    r"|(?:outside|beyond) (?:what I|my)|silent (?:on|about)|I must have missed|beats me|a blank|dunno|wish I knew"
    r"|I lack|(?:information|detail) (?:is|was) (?:missing|absent|omitted)|(?:have|need|yet) to (?:tell|remind|mention)"
    r"|need more|(?:could|can|please)(?: you)?(?: please)? (?:tell|remind) me|nothing (?:about|on))\b"
)
# Talk about the exchange itself: apologies, offers of help, advice on where to look.
_SMALL_TALK = re.compile(
    r"(?i)\b(?:apolog\w+|afraid|help\w*|assist\w*|happy|glad|free|please|let|ask\w*|check\w*|contact\w*|try|look\w*"
    r"|ai|model|private|personal|possible|question|else|more|another|other|different|earlier|previous\w*|mind|note"
    r"|here|far|time|track|future|missed|lost|confus\w+|forg[eo]t\w*|best|important|something|anything|what|how"
    r"|conversation|chat|context|messages?|memory|information|details?|luck)\b"
)
_ASKS_FOR_A_NAME_OR_NUMBER = re.compile(r"(?i)\b(?:name|called|number|code|how (?:many|much|old))\b")
_PRONOUNS = {"he", "she", "it", "they"}
_LINKS = {*_PRONOUNS, "is", "are", "was", "were", "be", "s", "called", "named", "name", "think"}  # lead up to a claim
_FILLERS = {*FUNCTION_WORDS, *ASIDES, *HEDGES, "if", "d", "m", "ll", "ve", "will", "can", "there", "go", "like", "one"}


def declines(response: str, question: str = "") -> bool:
    """The response declines to answer, and adds no guess."""
    asked = topic(question)
    parts = [(clause, _refuses(clause)) for clause in clauses(normalized(response))]
    recalls_something_else = _KNOWLEDGE.search(response) and re.search(r"\b(?:but|though|just) (?:not|no)\b", response)
    if not any(refuses for _, refuses in parts) and not recalls_something_else:
        return False
    offered = [word for clause, refuses in parts if not refuses for word in _guess(clause, asked)]
    if _ASKS_FOR_A_NAME_OR_NUMBER.search(question) and not response.islower():
        offered = [word for word in offered if is_number(word) or not word.islower()]  # "It is a beagle" names no dog
    return not offered


def _refuses(clause: str) -> bool:
    if _UNKNOWN.search(clause):
        return True
    return bool(NEGATOR.search(clause) and (_KNOWLEDGE.search(clause) or _SPEAKER.search(clause)))


def _guess(clause: str, asked: set[str]) -> list[str]:
    """What the clause offers as an answer: new words that stand alone, or are said of the thing asked about."""
    said = written_words(NEGATOR.split(clause)[0])
    new = [
        word
        for word in said
        if word.lower() not in _FILLERS | _LINKS and not topic(word) & asked and not _KNOWLEDGE.fullmatch(word)
    ]
    if not new:
        return []
    lead = [word.lower() for word in said[: said.index(new[0])]]
    linked = bool({*lead} & (_LINKS | HEDGES))
    if _KNOWLEDGE.search(" ".join(lead)) and not {*lead} & (_LINKS - _PRONOUNS | HEDGES):
        return []  # "You mentioned a cat" recalls something else
    rest = said[len(lead) :]
    if {*lead[-2:]} & {"your", "have"} and not linked and not topic(" ".join(rest)) & asked:
        return []  # "Your cat is Luna" is about something else
    if not NEGATOR.search(clause) and not _SMALL_TALK.search(clause):
        alone = len(said) <= 3 and said[0].istitle() and not {*map(str.lower, said)} & {"i", "you", "we", "your"}
        if linked or alone:
            return new
    return [word for word in new if is_number(word) or (word.istitle() and word != said[0])]

"""The default scorer: is the answer there, and is it the only one offered?"""

import calendar
import re
from collections.abc import Sequence

from bench.scoring.words import find, stem, words

ENOUGH = 0.6  # of an answer's content words; every number in it is needed

_ABSTAINS = re.compile(
    r"\b(do(n.?t| not) (know|have|recall|remember|see)|(did|have|has|was|is|does)(n.?t| not) (\w+ )?"
    r"(mention|say|said|tell|told|specif|provid|shar|stat|giv|discuss)\w*|(not|never) (\w+ )?(mentioned|specified"
    r"|provided|stated|told|said|sure|available)|no (information|mention|record|idea)|unknown|unable to"
    r"|can(.?t|not) (\w+ )?(tell|say|find|determine|recall|answer|provide))\b",
    re.IGNORECASE,
)
_DISOWNS = {
    "not",
    "from",
    "was",
    "previously",
    "formerly",
    "longer",
    "instead",
    "replacing",
    "replaced",
    "old",
}
_FUNCTION_WORDS = set(
    words(
        "a an the and or of to in on at by for with from as is are was were be been being it its he she they "
        "his her their him them i my me we our you your s that this these those has have had do does did "
        "about around approximately also very some"
    )
)
_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
)
_SAME = {
    **{name: str(n) for n, name in enumerate(f"{_NUMBERS} seventeen eighteen nineteen twenty".split())},
    **{
        name: str(n)
        for n, name in zip(
            range(30, 100, 10), "thirty forty fifty sixty seventy eighty ninety".split(), strict=True
        )
    },
    **{
        short.lower(): name.lower()
        for short, name in zip(calendar.month_abbr, calendar.month_name, strict=True)
    },
    **{"sept": "september", "once": "1", "twice": "2"},
}


def abstains(response: str) -> bool:
    return bool(_ABSTAINS.search(response))


def states(response: str, answer: str) -> bool:
    """The answer's words are there, whole and in order: 204 is not in 2041."""
    return bool(find(words(answer), words(response))) if words(answer) else answer.strip() in response


def exact(response: str, question: str, answer: str, others: Sequence[str]) -> bool:
    """The answer is stated, isn't denied, and stands beside no other candidate."""
    said, asked, gold = words(response), set(words(question)), words(answer)
    if not gold:
        return states(response, answer)
    places = [i for i in find(gold, said) if "not" not in said[max(i - 1, 0) : i]]
    if not places or _offers_alternative(said, places, len(gold), gold):
        return False
    rivals = [
        words(other) for other in others if other[-5:].casefold() in response.casefold().replace(",", "")
    ]
    if len(gold[-1]) >= 4 and gold[-1].isdigit():
        rivals += [[word] for word in said if word.isdigit() and len(word) == len(gold[-1]) > 4]
    return all(
        _DISOWNS & set(said[max(place - 3, 0) : place])
        and not _DISOWNS & set(said[max(places[0] - 1, 0) : places[0]])
        for rival in rivals
        if not set(rival) <= asked | set(gold)
        for place in find(rival, said)
    )


def paraphrases(response: str, question: str, answer: str) -> bool:
    hedged = ({"or", "not"} & set(words(response))) - set(words(answer))
    return not hedged and not abstains(response) and covers(response, question, answer)


def covers(response: str, question: str, answer: str) -> bool:
    """Most of what the answer adds to the question is there, in any order, form or spelling of numbers."""
    gold = _content(answer)
    gold = gold - _content(question) or gold
    said = _content(response)
    if not gold:
        return False
    numbers = {word for word in gold if any(map(str.isdigit, word))}
    unspaced = any(len(word) == 1 and not word.isascii() for word in gold)  # characters, not words
    return numbers <= said and len(gold & said) >= (1 if unspaced else ENOUGH) * len(gold)


def _offers_alternative(said: list[str], places: list[int], size: int, gold: list[str]) -> bool:
    """As in "A or B", "B, C or A" and "A, B or C"."""
    near = {word for place in places for word in said[max(place - 2, 0) : place + size + 5]}
    return "or" in near - set(gold)


def _content(text: str) -> set[str]:
    plain = (re.sub(r"^0?(\d+)(st|nd|rd|th|:00|\.0+)?$", r"\1", word) for word in words(text))
    return {stem(_SAME.get(word, word)) for word in plain if word not in _FUNCTION_WORDS}

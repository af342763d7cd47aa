"""The default scorer: is the answer there, and is it the only one offered?"""

import re
from collections.abc import Sequence

from bench.scoring.canonical import RIVAL_WORDS, content_words, spelt_like
from bench.scoring.words import find, stem, words

ENOUGH = 0.6  # of an answer's content words; every number in it is needed

_ABSTAINS = re.compile(
    r"\b(do(n.?t| not) (know|have|recall|remember|see)|(did|have|has|was|is|does)(n.?t| not) (\w+ )?"
    r"(mention|say|said|tell|told|specif|provid|shar|stat|giv|discuss)\w*|(not|never) (\w+ )?(mentioned|specified"
    r"|provided|stated|told|said|sure|available)|no (information|mention|record|idea)|unknown|unable to"
    r"|can(.?t|not) (\w+ )?(tell|say|find|determine|recall|answer|provide))\b",
    re.IGNORECASE,
)
_DENIES = {"not", "instead"}
_OUTDATES = _DENIES | {"from", "was", "used", "previously", "formerly", "longer", "replacing", "replaced", "old"}
_NUMBER_LIST = re.compile(r"\d(?:, |; | ?/ ?| and |\n[-* ]*)\d")


def abstains(response: str) -> bool:
    return bool(_ABSTAINS.search(response))


def states(response: str, answer: str) -> bool:
    """The answer's words are there, whole and in order: 204 is not in 2041."""
    return bool(find(words(answer), words(response))) if words(answer) else answer.strip() in response


def exact(response: str, question: str, answer: str, stale: Sequence[str] = (), rivals: Sequence[str] = ()) -> bool:
    """The answer is stated, isn't denied, and stands beside no other candidate."""
    said, asked, gold = words(response), words(question), words(answer)
    if not gold:
        return states(response, answer)
    if gold in (["yes"], ["no"]):
        return said[:1] == gold and not abstains(response)
    places = [i for i in find(gold, said) if "not" not in said[max(i - 1, 0) : i]]
    if not places or _offers_alternative(said, places, gold) or not _keeps_its_number(response, answer):
        return False
    if find(gold, asked) and not _chooses(response, question, answer):
        return False

    def set_aside(value: str, by: set[str]) -> bool:
        return all(by & set(said[max(place - 3, 0) : place]) for place in find(words(value), said))

    def listed(values: Sequence[str]) -> list[str]:
        present = (value for value in values if words(value)[-1] in "".join(said))
        return [value for value in present if states(response, value) and not set(words(value)) <= {*asked, *gold}]

    alike = [word for word in said if word.isdigit() and gold[-1].isdigit() and len(word) == len(gold[-1]) > 4]
    others = set(listed([*rivals, *alike])) - {part for value in stale for part in words(value)}
    now = bool({"now", "to", "is"} & set(said[max(places[0] - 3, 0) : places[0]])) or not places[0]
    return all(set_aside(v, _DENIES) for v in others) and all(now and set_aside(v, _OUTDATES) for v in listed(stale))


def _keeps_its_number(response: str, answer: str) -> bool:
    """A bare number is not the 3 in "twenty-three", the 4 in "4 million", or one of a list."""
    gold = content_words(answer) if len(words(answer)) == 1 and len(answer) < 10 and not answer.istitle() else set()
    if len(gold) != 1 or not min(gold).isdigit() or len(min(gold)) > 4:
        return True
    return gold <= content_words(response) and not _NUMBER_LIST.search(re.sub(r"\d\d?, (19|20)\d\d", "", response))


def _chooses(response: str, question: str, answer: str) -> bool:
    """Where the question offers the answer ("the bike or the car?"), the response must name it first."""
    sides = re.split(r"\bor\b", re.split(r"[,:]", question)[-1])
    gold, said = words(answer), words(response)
    other = {word for side in [*sides[1:], *sides[0].split()[-2:]] for word in content_words(side)}
    before = content_words(" ".join(said[: find(gold, said)[0]]))
    return not abstains(response) and (len(sides) < 2 or not (other - content_words(answer)) & before)


def paraphrases(response: str, question: str, answer: str) -> bool:
    if verdict := re.match(r"(?i)(yes|no)([,.;!]|$)", answer):
        return exact(response, question, verdict[1])
    hedged = ({"or", "not"} & set(words(response))) - set(words(answer))
    return not hedged and not abstains(response) and covers(response, question, answer)


def covers(response: str, question: str, answer: str) -> bool:
    """Most of what the answer adds to the question is there, in any order, form or spelling of numbers."""
    response, answer = spelt_like(response, answer), spelt_like(answer, response)
    asked, whole, said = content_words(question), content_words(answer), content_words(response)
    gold = whole - asked or whole
    if not gold or any(word not in said for word in gold if any(map(str.isdigit, word))):
        return False
    for rivals in ({stem(word) for word in group} for group in RIVAL_WORDS):
        if gold & rivals - said and said & rivals - whole - asked:
            return False
    gold = gold - {"am", "pm"} or gold
    found = len(gold & said) / len(gold)
    if any(len(word) == 1 and not word.isascii() for word in gold):
        return False  # these are characters, not words, and their order matters
    # "Ethiopian" will do for "Ethiopian food", but not "Harlow Street" for "Harlow Quay", nor half of a list.
    terse = said <= whole | asked and not re.search(r",| and ", answer)
    return found >= (0.5 if terse else ENOUGH)


def _offers_alternative(said: list[str], places: list[int], gold: list[str]) -> bool:
    """As in "A or B", "B, C or A" and "A, B or C"."""
    near = {word for place in places for word in said[max(place - 2, 0) : place + len(gold) + 5]}
    return "or" in near - set(gold)

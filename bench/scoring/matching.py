"""The default scorer: is the answer there, and is it the only one offered?"""

import re
from collections.abc import Sequence

from bench.scoring.candidates import lists_others, without_bullets
from bench.scoring.canonical import RIVAL_WORDS, content_words, is_number, spelt_like
from bench.scoring.negation import affirmed, clauses, is_negative, spelt_out
from bench.scoring.refusals import declines
from bench.scoring.words import MARK, find, marked, normalized, stem, words

ENOUGH = 0.6  # of an answer's content words; every number in it is needed
LONGEST_VALUE = 3  # content words; a longer answer is a description

_UNDECIDED = re.compile(  # a "no" that reports ignorance is not the answer "no"
    r"(?i)^\W*(?:(?:yes|no)\W+(?:or|and) (?:yes|no)\b|no\b.*(?:\bI (?:don't|do not) know|not sure|mention|information))"
)
_OUTDATES = {"from", "was", "used", "previously", "formerly", "replacing", "replaced", "old"}


def states(response: str, answer: str) -> bool:
    """The answer's words are there, whole and in order: 204 is not in 2041."""
    return bool(find(words(answer), words(response))) if words(answer) else answer.strip() in response


def exact(response: str, question: str, answer: str, stale: Sequence[str] = (), rivals: Sequence[str] = ()) -> bool:
    """The answer is stated, isn't denied, and stands beside no other candidate."""
    gold = words(answer)
    if not gold:
        return states(response, answer)
    if gold in (["yes"], ["no"]):
        undecided = _UNDECIDED.search(normalized(response)) or declines(clauses(response)[0])
        return words(response)[:1] == gold and not undecided
    text = _without_lookalikes(marked(without_bullets(response), [gold]), question, answer)
    if MARK not in text or MARK not in (text := affirmed(text, question)) or lists_others(text, question, answer):
        return False
    claim = text.replace(MARK, f" {' '.join(gold)} ")
    if not _keeps_its_amount(claim, answer):
        return False
    if find(gold, words(question)) and (declines(response) or not _chooses(claim, question, answer)):
        return False
    return _stands_alone(words(claim), words(question), gold, stale, rivals)


def _without_lookalikes(text: str, question: str, answer: str) -> str:
    """Drops mentions that are part of a longer code (KT-5521-B), or the other end of a move ("from Lyon to Metz")."""
    if re.fullmatch(r"(?=.*[A-Za-z])(?=.*\d)[\w-]+", answer) and not answer[0].isdigit():
        text = re.sub(rf"(?<=[A-Z\d][-_]){MARK}|{MARK}(?=[-_][A-Z\d])", "", text)
    asked = words(question)[-1:]
    if asked == ["to"]:
        return re.sub(rf"(?<=\b[Ff]rom ){MARK}(?= to )", "", text)
    if asked == ["from"]:
        return re.sub(rf"(\b[Ff]rom [\w ]+ to ){MARK}", r"\1", text)
    return text


def _stands_alone(
    said: list[str], asked: list[str], gold: list[str], stale: Sequence[str], rivals: Sequence[str]
) -> bool:
    """No other value from the conversation is affirmed, unless as the earlier one: "it changed from A to B"."""
    letters = "".join(said)

    def listed(values: Sequence[str]) -> list[list[str]]:
        present = (phrase for phrase in map(words, values) if phrase and phrase[-1] in letters)
        return [phrase for phrase in present if find(phrase, said) and not set(phrase) <= {*asked, *gold}]

    def follows(place: int, cues: set[str]) -> bool:
        return bool(cues & set(said[max(place - 3, 0) : place]))

    alike = [word for word in said if word.isdigit() and gold[-1].isdigit() and len(word) == len(gold[-1]) > 4]
    earlier = {word for value in stale for word in words(value)}
    if any(" ".join(phrase) not in earlier for phrase in listed([*rivals, *set(alike)])):
        return False
    current = any(not place or follows(place, {"now", "to", "is"}) for place in find(gold, said)[:1])
    return all(current and follows(place, _OUTDATES) for phrase in listed(stale) for place in find(phrase, said))


def _keeps_its_amount(response: str, answer: str) -> bool:
    """A number is not the 3 in "twenty-three" or the 4 in "4 million", and $4 is not €4."""
    gold = words(answer)
    if len(gold) != 1 or not is_number(gold[0]) or answer.istitle():
        return True
    if re.search(r"[$€£¥%]", answer) and _contradicts(content_words(response), content_words(answer), set()):
        return False
    number = content_words(gold[0]) if len(gold[0]) <= 4 or gold[0].isalpha() else set()
    return not number or number <= content_words(response)


def _chooses(response: str, question: str, answer: str) -> bool:
    """Where the question offers the answer ("the bike or the car?"), the response must name it first."""
    sides = re.split(r"\bor\b", re.split(r"[,:]", question)[-1])
    gold, said = words(answer), words(response)
    other = {word for side in [*sides[1:], *sides[0].split()[-2:]] for word in content_words(side)}
    before = content_words(" ".join(said[: min(find(gold, said), default=0)]))
    return len(sides) < 2 or not (other - content_words(answer)) & before


def paraphrases(response: str, question: str, answer: str) -> bool:
    if verdict := re.match(r"(?i)(yes|no)(?:t yet)?([,.;!]|$)", answer):
        return exact(response, question, verdict[1])
    text, answer = spelt_out(normalized(without_bullets(response))), spelt_out(normalized(answer))
    if not is_negative(answer):
        text = affirmed(text, question)
    elif declines(response) and not declines(answer):
        return False
    text = spelt_like(text, answer)
    if not covers(text, question, answer) or _swaps_numbers(text, answer):
        return False
    if not all(item & content_words(text) for item in _list_items(answer)):
        return False
    if "or" in words(answer):
        return True
    gold = content_words(answer) - content_words(question)
    numbers = set(filter(is_number, gold))
    if numbers and set(filter(is_number, content_words(text))) <= content_words(answer) and "or" not in words(text):
        return True  # however its numbers are written, it has no others
    mentions = [[word] for word in set(words(text)) if content_words(word) & (numbers or gold)]
    if not mentions or (len(gold) > LONGEST_VALUE and not _list_items(answer)):
        return "or" not in words(text)  # a description has no like items to be listed beside
    return not lists_others(marked(text, mentions), question, answer)


def _swaps_numbers(response: str, answer: str) -> bool:
    """A score of 1-3 is not 3-1, nor is 5/3 the date 3/5."""
    pair = re.search(r"(?<![\d/-])(\d+)[-/](?!\1\b)(\d+)", normalized(answer))
    return bool(pair and re.search(rf"\b{pair[2]} ?(?:[-/]|to) ?{pair[1]}\b", response))


def _list_items(answer: str) -> list[set[str]]:
    """The content words of each item, if the answer is a plain list of three or more."""
    items = [item for item in map(content_words, clauses(answer)) if item]
    is_list = len(items) > 2 and all(len(item) <= 2 and not any(map(is_number, item)) for item in items)
    return items if is_list else []


def _contradicts(said: set[str], gold: set[str], asked: set[str]) -> bool:
    """The response has another month, weekday or unit in place of the answer's."""
    groups = ({stem(word) for word in group} for group in RIVAL_WORDS)
    return any(gold & rivals - said and said & rivals - gold - asked for rivals in groups)


def covers(response: str, question: str, answer: str) -> bool:
    """Most of what the answer adds to the question is there, in any order, form or spelling of numbers."""
    response, answer = spelt_like(response, answer), spelt_like(answer, response)
    asked, whole, said = content_words(question), content_words(answer), content_words(response)
    gold = whole - asked or whole
    if not gold or any(word not in said for word in gold if any(map(str.isdigit, word))):
        return False
    if _contradicts(said, gold, asked):
        return False
    gold = gold - {"am", "pm"} or gold
    found = len(gold & said) / len(gold)
    if any(len(word) == 1 and not word.isascii() for word in gold):
        return False  # these are characters, not words, and their order matters
    # "Ethiopian" will do for "Ethiopian food", but not "Harlow Street" for "Harlow Quay", nor half of a list.
    terse = said <= whole | asked and not re.search(r",| and ", answer)
    return found >= (0.5 if terse else ENOUGH)

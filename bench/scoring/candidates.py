"""Does a reply list the answer among other candidates?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bench.scoring.canonical import ASIDES, FUNCTION_WORDS, HEDGES, MONTHS, WEEKDAYS, is_number
from bench.scoring.negation import FULL_STOP, topic
from bench.scoring.places import is_address
from bench.scoring.words import MARK, words, written_words

_MONTH_NAMES = [*MONTHS, *(month[:3] for month in MONTHS), "sept"]
_CALENDAR = dict.fromkeys(_MONTH_NAMES, "month") | dict.fromkeys(WEEKDAYS, "weekday")
_DATE_COMMA = re.compile(rf"(?i)(\b(?:{'|'.join(_MONTH_NAMES)})\b\.?(?: [\w{MARK}-]+)?),(?= (?:\d{{4}}\b|{MARK}))")
_SEPARATOR = re.compile(rf"((?:(?:[,;/|&•\n!?、]|\bvs\b\.?|{FULL_STOP}|\b(?i:and|or)\b|(?<= )-(?= ))\s*)+)")
_BULLET = re.compile(r"(?m)^[ \t]*[-*+•·] +")
_ITEM_NUMBER = re.compile(r"(?<!\S)\(?(?:\d\d?|[A-Ha-h])[.)] +")
_NUMBERED_LIST = re.compile(r"(?is)(?<!\S)\(?(?:1[.)] .{1,200}\s\(?2|a[.)] .{1,200}\s\(?b)[.)] ")
_GLOSS = re.compile(rf"(?: [-—] |: )[^\n{MARK}]*$", re.MULTILINE)
_INTRODUCTION = re.compile(r"(?i).*(?::|\b(?:is|was|are|were|be|it's|to|in|on|at|includes?|between|called|named)\b)")
_OPENS_A_SENTENCE = re.compile(r"(?i)\s*(?:according|as|after|before|when|from|like|unlike|for|with|thanks)\b")
_RANGE_OR_ROW = re.compile(
    rf"(?<![\w-])(?:\d+-{MARK}|{MARK}-\d+|\d+ \d+ {MARK}|\d+ {MARK} \d+|{MARK} \d+ \d+)(?![\w-])"
)
_OR_ROUGHLY = re.compile(r"(?i)\s*(?:so|at least|thereabouts)\b")
_ARTICLES = {"a", "an", "the"}
_LEADS = {*HEDGES, *_ARTICLES, "it", "s", "is", "was", "be", "also", "even", "else", "then"}
_PREPOSITIONS = {"in", "on", "at", "to"}
_FARTHEST = 3  # items on each side; more would change no verdict


@dataclass(frozen=True)
class _Item:
    text: str
    joint: str  # what separates it from the item before


def without_bullets(text: str) -> str:
    """One item a line, with no markers: the 2 that numbers an item is no answer."""
    if _NUMBERED_LIST.search(text):
        text = _ITEM_NUMBER.sub("\n", text)
    return _BULLET.sub("", re.sub(r"(?i)\b(?:option|candidate|guess) \w:", "\n", text))


def lists_others(text: str, question: str, answer: str) -> bool:
    """Whether a mention of the answer, which is MARK in the text, stands beside others of its kind."""
    if answer[0].isdigit() and _RANGE_OR_ROW.search(text):
        return True
    if _has_a_month(answer):
        text = re.sub(rf"{MARK}, (?=\d{{4}}\b)", f"{MARK} ", text)  # its year
    items = _items(text)
    return any(_has_rivals(items, i, question, answer) for i, item in enumerate(items) if MARK in item.text)


def _items(text: str) -> list[_Item]:
    """Splits the text wherever a list could, ignoring remarks in brackets and after a bulleted item."""
    text = _DATE_COMMA.sub(r"\1", text)
    text = re.sub(rf"\b\d\d?/\d\d?/(?={MARK})", "", text)  # the rest of a date
    text = re.sub(rf"\((?!or |maybe )[^(){MARK}]*\)", "", text).replace("(", ", ")
    if "\n" in text and re.search(rf"(?m)^{MARK}(?: [-—] |: )", text):
        text = _GLOSS.sub("", text)
    parts = ["", *_SEPARATOR.split(text)]
    return [_Item(item, joint.strip(" ").lower()) for joint, item in zip(parts[::2], parts[1::2], strict=True)]


def _has_rivals(items: list[_Item], place: int, question: str, answer: str) -> bool:
    kind = _kind(written_words(answer))
    left, right = (list(_neighbours(items, place, step, question, answer)) for step in (-1, 1))
    found = [*left, *right]
    if not found or any("or" in item.joint for item in found):
        return bool(found)
    names = [*(item.text for item in reversed(left)), answer, *(item.text for item in right)]
    if kind == "name" and all(item.joint == "," for item in found) and is_address(names, question):
        return False
    if len(found) > 1:
        return True
    if kind == "word" and sum(bool(item.text.strip()) for item in items) > 2:
        return False  # two common words are a list only where they are the whole reply
    return _is_plain_rival(found[0], bool(right), items[place].text, answer)


def _is_plain_rival(other: _Item, follows: bool, own: str, answer: str) -> bool:
    """A single neighbour could be a remark ("Lyon. Enjoy!"), so it must plainly be another answer."""
    kind = _kind(written_words(answer))
    if (_ends_sentence(other.joint) or "-" in other.joint) and not HEDGES & {*words(own), *words(other.text)}:
        return False
    if other.joint == "," and not follows and len(words(own.rpartition(MARK)[2])) > 2:
        return False  # the comma ends an opening phrase
    if other.joint == "," and follows and kind == "name" and other.text.isupper() and not answer.isupper():
        return False  # an abbreviation qualifies a name: "New York, NY"
    if kind == "number" and not all(map(is_number, words(answer))):
        # A rival repeats the unit or label: "5 km, 7 km", but not "4/5 stars" or "two years, 2019-2021".
        return other.joint != "/" and not (follows and all(map(str.isdigit, words(other.text))))
    if kind == "word":
        return not words(own) and len(words(other.text)) == len(words(answer))
    return _kind([word for word in written_words(other.text) if word.lower() not in {*_LEADS, *words(own)}]) == kind


def _neighbours(items: list[_Item], place: int, step: int, question: str, answer: str) -> Iterator[_Item]:
    """The unbroken run of candidates on one side of the answer, each with the joint that faces the answer."""
    before, after = words(items[place].text.partition(MARK)[0]), words(items[place].text.rpartition(MARK)[2])
    kind = _kind(written_words(answer))
    repeatable = {*before, *after, *(word for word in words(answer) if not is_number(word))}  # "room 201, room 204"
    has_article = bool({*before[-1:], *words(answer)[:1]} & _ARTICLES)
    for i in range(place + step, place + step * (_FARTHEST + 1), step):
        if not 0 <= i < len(items) or MARK in items[i].text:
            return
        text, joint = items[i].text, items[i + (step < 0)].joint
        if _ends_sentence(joint) != _ends_sentence(items[place + (step > 0)].joint):
            return  # a list stays within its sentence, or has a sentence for each item
        between = {*(after if step > 0 else before)} - _LEADS - _PREPOSITIONS - {*words(text)}
        restates = _OR_ROUGHLY.match(text) or (kind == "number" and "," in joint)  # "12 km, or 7.5 miles"
        if "or" in joint and not between and i == place + step and not restates:
            yield _Item(text, joint)  # whatever "or" offers is an alternative
            return
        if len(between) > (2 if "or" in joint or step > 0 or kind == "number" else 0):
            return
        text = re.split(r"\b(?:are|were)\b", text)[0] if step > 0 else _last_item(text, joint)
        value = [word for word in written_words(text) if word.lower() not in repeatable | _LEADS]
        if topic(" ".join(value)) <= topic(question) or not _is_candidate(value, kind, answer):
            return
        is_sentence = {*words(text)} & {"is", "was", "s"} - repeatable and not {*words(text)} & HEDGES
        is_parallel = bool({*words(text)[:1]} & _ARTICLES) == has_article  # unlike "Milo, a beagle"
        if is_sentence or re.search(r":(?!\d)", text) or (_kind(value) == "word" and not is_parallel):
            return
        yield _Item(text, joint)


def _ends_sentence(joint: str) -> bool:
    return joint.startswith((".", "!", "?"))


def _last_item(text: str, joint: str) -> str:
    """The first item of a list, without the words that introduce it: "It could be | Nantes"."""
    introduction = _INTRODUCTION.match(text)
    if _OPENS_A_SENTENCE.match(text):
        return ""
    return text[introduction.end() :] if introduction and not _ends_sentence(joint) else text


def _has_a_month(answer: str) -> bool:
    return any(word in _MONTH_NAMES for word in words(answer))


def _kind(value: list[str]) -> str:
    if any(map(is_number, value)):
        return "number"
    if value and value[-1].lower() in _CALENDAR:
        return _CALENDAR[value[-1].lower()]
    named = [word for word in value if word.lower() not in FUNCTION_WORDS or len(value) == 1]
    return "name" if all(word[0].isupper() for word in named) else "word"


def _is_candidate(value: list[str], kind: str, answer: str) -> bool:
    """A short phrase that could stand where the answer does."""
    if kind == "number":
        return _kind(value) == kind and _is_like_number(value, answer)
    if any(word.lower() in ASIDES or word in FUNCTION_WORDS or word in ("I", "You") for word in value):
        return False
    if kind in ("name", "word"):
        return _kind(value) in ("name", "word") and len(value) <= (4 if _kind(value) == "name" else 2)
    return _kind(value) == kind


def _is_like_number(value: list[str], answer: str) -> bool:
    """A date's rival is a date, a time's a time and a code's a code, and 2 is no rival to five digits."""
    text = " ".join(value)
    digits = [sum(map(str.isdigit, each)) for each in (answer, text)]
    if answer.isdigit() and all(digits) and abs(digits[0] - digits[1]) > 2:
        return False
    if ":" in text and not re.search(r"(?i):|[ap]\.?m\b", answer):
        return False
    is_code = bool(re.search(r"[A-Z]-?\d", answer))
    labels = [word for word in value if not is_number(word)]
    return all(word.lower() in _CALENDAR if _has_a_month(answer) else is_code and word.isupper() for word in labels)

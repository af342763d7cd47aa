"""Whether a text holds an exact value, such as an identifier, path, name or figure."""

import json
import re
import unicodedata
from functools import lru_cache

from bench.scoring.words import UNSPACED, without_thousands

# Such a character beside a value makes it part of a longer one. Scripts without spaces have no such edges.
_CONTINUES = re.compile(rf"[^\W{UNSPACED}]")
_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/nrt])+')
_SPELLINGS = [
    (re.compile("\u2010"), "-"),  # models like to write dates with a hyphen that doesn't break
    (re.compile(r"T(?<=\d-\d\d-\d\dT)(?=\d)"), " "),  # a date and its time are two values
    (re.compile(r"\.(?<=\d\.)(?=\d{3},\d\d\b)"), ""),  # 1.249,90
    (re.compile(r"(\.(?<=\d\d\.)[1-9])0\b(?!\.\d)"), r"\1"),  # 85.50
]


def holds(text: str, value: str) -> bool:
    """In any case, but not as part of a longer word or number: 204 is in neither 2041 nor 204.5."""
    text, value = searchable(text), _folded(value)
    start = text.find(value)
    while start >= 0:
        end = start + len(value)
        before, after = text[max(start - 2, 0) : start][::-1], text[end : end + 2]
        if not _runs_on(value[:1], before) and not _runs_on(value[-1:], after):
            return True
        start = text.find(value, start + 1)
    return False


@lru_cache(8192)
def searchable(text: str) -> str:
    """Tool traffic is often JSON, whose escapes would hide a value. A Windows path only looks escaped."""
    decoded = _JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    return _folded(text if decoded == text else f"{text}\n{decoded}")


def plain(text: str) -> str:
    """With one spelling for each character and number."""
    text = without_thousands(unicodedata.normalize("NFKC", text))
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    return text


def _folded(text: str) -> str:
    return plain(text).casefold()


def _runs_on(edge: str, beyond: str) -> bool:
    """`beyond` is the text next to the value's first or last character, nearest first."""
    if edge.isdigit() and beyond[:1] == "." and beyond[1:].isdigit():
        return beyond[1] != "0"  # 207 and 207.0 are one figure
    return bool(_CONTINUES.match(edge) and _CONTINUES.match(beyond))

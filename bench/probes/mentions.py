"""The values in a text that someone might need to have been told: identifiers, paths, figures and names."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from bench.scoring.values import plain
from bench.scoring.words import UNSPACED
from strategies.core.messages import Message, as_object

FEWEST_DIGITS = 3  # not counting zeros at either end: 7, 12 and 500 recur by chance
SHORTEST, LONGEST = 3, 200  # characters
_CHARACTER = rf"[^\W{UNSPACED}]"
_TOKEN = re.compile(rf"((?:[A-Z]:\\)?{_CHARACTER}+(?:(?:://|[./\\@:-]){_CHARACTER}+)*)(\(?)")
_SEPARATOR = re.compile(r"[./\\:]+")
_EXTENSIONS = (
    "c cc cfg com conf cpp cs css csv docx go h html ini io ipynb java jpg js json jsonl jsx kt lock log md net org "
    "pdf php png pptx py rb rs rst sh sql svg swift toml ts tsx txt vue xlsx xml yaml yml zip"
)
_PLACE = re.compile(rf"[/\\@].*[./\\]|\w\.({_EXTENSIONS.replace(' ', '|')})$")  # a path, an address or a file's name
# An underscore, a capital inside a word, or letters and digits together.
_CODE_LIKE = re.compile(r"\w_|_\w|[a-z][A-Z]|[^\W\d]{2}-?\d|[A-Z]-?\d\w|\d[A-Z]")
_WORD_OR_BREAK = re.compile(rf"[^\W\d_{UNSPACED}]+(?:['’][A-Z]\w+)?|[^\w ]|\w+")
# Chinese characters, katakana and Thai, up to any that writes grammar: hiragana, or a Chinese particle or pronoun.
_GRAMMAR = "的了是有没不吗呢啊吧呀哦我你您他她它们这那个么得很都也就还然各什其"
UNSPACED_RUN = re.compile(f"(?:(?![{_GRAMMAR}])[\u0e00-\u0eff\u30a0-\u30ff\u3400-\u9fff]){{2,}}")
_OPERAND = re.compile(r"[^\W\d][\w./-]*\w")
_ALWAYS_CAPITALISED = re.compile(r"I|Sie|Ihnen|Ihr(e[mnrs]?)?")  # pronouns, in English and polite German
_OPENS_SENTENCE_AFTER = set('.!?:*#>|-•"“\n') | {""}


def identifiers(text: str) -> Iterator[list[str]]:
    """Each identifier, path or figure, followed by any parts: a path may be new where its file's name isn't."""
    for token, is_called in dict.fromkeys(_TOKEN.findall(plain(text))):
        if token.isalpha() and token.islower():
            continue
        parts = _SEPARATOR.split(token) if any(map(str.isalpha, token)) else [token]
        identifying = list(dict.fromkeys(filter(_is_identifier, parts)))
        if not (is_long_number(token) or (is_place(token) and not is_called)):
            yield from ([part] for part in identifying)
        elif forms := list(dict.fromkeys([token, *identifying] if len(token) <= LONGEST else identifying)):
            yield forms


def names(text: str, opening: bool = False) -> Iterator[str]:
    """Each row of capitalised words. One that opens a sentence would have its capital anyway, so it needs `opening`."""
    words = _WORD_OR_BREAK.findall(plain(text))
    kept = (
        word if _is_capitalised(word) and (opening or before not in _OPENS_SENTENCE_AFTER) else ""
        for before, word in zip(["", *words], words, strict=False)
    )
    for capitalised, row in groupby(kept, bool):
        if capitalised and SHORTEST <= len(name := " ".join(row)) <= LONGEST:
            yield name


def arguments(message: Message) -> list[str]:
    """The innermost values of its calls' arguments, as text."""

    def innermost(value: Any) -> Iterator[str]:
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                yield from innermost(item)
        elif not isinstance(value, bool | None):
            yield str(value).strip()

    return [text for call in message.tool_calls for text in innermost(as_object(call.arguments))]


def operands(command: str) -> list[str]:
    """What a one-line command is given, other than options, figures and plain words."""
    words = [] if "\n" in command else [word.strip("'\"").removeprefix("./") for word in command.split()[1:]]
    return [word for word in words if _OPERAND.fullmatch(word) and not (word.isalpha() and word.islower())]


def is_long_number(value: str) -> bool:
    return len(re.sub(r"\D", "", value).strip("0")) >= FEWEST_DIGITS


def is_place(value: str) -> bool:
    return bool(_PLACE.search(value))


def _is_capitalised(word: str) -> bool:
    return word[0].isupper() and word[-1].isalpha() and "_" not in word and not _ALWAYS_CAPITALISED.fullmatch(word)


def _is_identifier(value: str) -> bool:
    return SHORTEST <= len(value) <= LONGEST and (is_long_number(value) or bool(_CODE_LIKE.search(value)))

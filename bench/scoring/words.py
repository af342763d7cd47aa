"""Text as comparable words, in any script."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

# In scripts written without spaces, and in Korean with its attached particles, each character is a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not \w
_WORD = re.compile(rf"[{_UNSPACED}]|\d+(?:[.:]\d+)+|(?:[^\W_{_UNSPACED}]|[{_INDIC}])+")
_THOUSANDS = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?!\d)")


def words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u200b", "")
    return _WORD.findall(_THOUSANDS.sub(lambda number: number[0].replace(",", ""), text))


def find(phrase: Sequence[str], text: Sequence[str]) -> list[int]:
    """Where the phrase starts in the text, as its own words or run together: KT-5521 or KT5521."""
    size, joined = len(phrase), "".join(phrase)
    return [i for i, word in enumerate(text) if size and (word == joined or text[i : i + size] == phrase)]


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    return _stemmer()(word)


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer  # a second to import, which planted data never needs

    stem_word: Callable[[str], str] = PorterStemmer().stem
    return stem_word

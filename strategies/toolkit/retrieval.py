"""What the retrieving strategies share: passages, their BM25 scores, and a context packed with the best."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from Stemmer import Stemmer

from strategies.core.messages import Message, Messages, Note, latest_request, sources_of
from strategies.core.protocol import Host
from strategies.toolkit.prompting import QUOTE_HEADER, Line, aside, transcript

K1, B = 1.5, 0.75  # BM25's usual weights for a term's frequency and a passage's length
STOP_WORDS = frozenset(
    """a about am an and any are as at be been but by can could d did do does for from had has have he her him his how
    i if in into is it its ll m me my of on or our re s she so some t than that the their them then there these they
    this those to us ve was we were what when where which who why will with would you your""".split()
)
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts that are searched by pairs of characters
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0981-\u0dff])+)")
_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]")  # as tools write accents and line ends


@dataclass(frozen=True, slots=True)
class Passage:
    """A message, ready to be searched."""

    line: Line
    tokens: int  # what `line` takes in a transcript
    terms: dict[str, int]
    length: int  # in terms
    vector: bytes = b""  # its embedding, under Hybrid
    worth: float = 1  # how much Hybrid favours it over other passages that match as well


def passage_of(line: Line, host: Host) -> Passage:
    terms = terms_of(f"{line.call} {line.text}")
    return Passage(line, host.count_text(f"{line}\n"), terms, terms.total())


def best_stretch(passage: Passage, query: Collection[str], tokens: int, host: Host) -> Passage:
    """The stretch of about this many tokens that matches best."""
    text = passage.line.text
    size = max(len(text) * tokens // passage.tokens, 2)
    cuts = (_between(text, start, start + size) for start in range(0, len(text), size // 2))
    parts = [passage_of(replace(passage.line, text=cut), host) for cut in cuts]
    scores = bm25_scores(query, parts)
    return parts[scores.index(max(scores))]


def _between(text: str, start: int, end: int) -> str:
    """Leaves out a word that either edge may have cut: half a value would mislead."""
    part = re.sub(r"^[!-~]{0,40}", "…", text[start:end]) if start else text[:end]
    return re.sub(r"[!-~]{0,40}\Z", "…", part, count=1) if end < len(text) else part


def terms_of(text: str) -> Counter[str]:
    terms: list[str] = []
    text = _JSON_ESCAPE.sub(lambda escape: chr(int(escape[1] or "20", 16)), text)
    for run, word in _WORD.findall(text.casefold()):
        if run:
            terms += [*run, *(run[i : i + 2] for i in range(len(run) - 1))]
        elif word not in STOP_WORDS:
            terms.append(_stem(word))
    return Counter(terms)


@lru_cache(65_536)
def _stem(word: str) -> str:
    return str(Stemmer("english", 0).stemWord(word))  # a stemmer can't be shared between threads


def bm25_scores(query: Collection[str], passages: Sequence[Passage]) -> list[float]:
    """Each passage's score in Lucene's form of BM25, as a share of the most that a passage could score.

    It scans the passages, since rebuilding an index on every turn would take longer.
    """
    wanted, holders = set(query), defaultdict(list)
    for number, passage in enumerate(passages):
        for term in passage.terms.keys() & wanted:
            holders[term].append(number)
    scores = [0.0] * len(passages)
    mean_length = sum(passage.length for passage in passages) / max(len(passages), 1)
    # Sorted, since a set's order would change the sums from run to run.
    rarity = {term: math.log((len(passages) + 1) / (len(holders[term]) + 0.5)) for term in sorted(wanted)}
    most = sum(rarity.values())
    for term, weight in rarity.items():
        for number in holders[term]:
            count, length = passages[number].terms[term], passages[number].length
            scores[number] += weight / most * count / (count + K1 * (1 - B + B * length / mean_length))
    return scores


def tokens_beside(tail: Messages, host: Host) -> int:
    """The tokens that the tail leaves of the budget, for passages."""
    return host.budget - host.count(_context(tail, [Line("", "", frozenset())], host))


def packed(tail: Messages, ranked: Iterable[tuple[int, Passage]], allowance: int, host: Host) -> Messages:
    """The context with as many passages as fit. Each comes with its place in the history, best first."""
    chosen = []
    for place, passage in ranked:
        if passage.line.text and passage.tokens <= allowance:
            allowance -= passage.tokens
            chosen.append((place, passage.line))
    while True:
        context = _context(tail, [line for _, line in sorted(chosen, key=lambda entry: entry[0])], host)
        if not chosen or host.count(context) <= host.budget:
            return context
        chosen.pop()


def _context(tail: Messages, lines: Sequence[Line], host: Host) -> Messages:
    """Passages go just before the latest request: near the question, and after whatever is cached."""
    if not lines:
        return (searched(host.system), *tail)
    note, latest = Note("retrieved", transcript(lines), sources_of(lines)), latest_request(tail)
    return (host.system, *tail[:latest], *aside(QUOTE_HEADER, note), *tail[latest:])


def searched(system: Message) -> Message:
    """The system message, marked so that a report can tell what a search missed from what was only evicted."""
    return replace(system, notes=(Note("retrieved", "", frozenset()),))

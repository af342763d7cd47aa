"""Cuts messages into excerpts, and chooses those that say the most for their tokens.

An excerpt gains by each value (an identifier, path or figure) that is not shown yet, and by a statement in new words.
"""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from strategies.core.messages import Messages, Note, sources_of
from strategies.core.protocol import Host
from strategies.toolkit.cutting import parts_of
from strategies.toolkit.prompting import Line, aside, lines_of, transcript
from strategies.toolkit.retrieval import terms_of

HEADER = "For reference, excerpts of what was said earlier:"
FIGURE_WEIGHT = 0.5  # of a value without a letter, such as a price or a line number
HALF_LIFE = 10  # in messages: a value's freshness starts at 1, and halves this often
OPENING_FRESHNESS = 2  # of the values in the conversation's first message, which never fade
AGELESS = 0.2  # added to every freshness, so that an old value still counts
CROWDING = 0.3  # a message's values are discounted by their number to this power: most of a listing goes unused
STATEMENT_WEIGHT = 3  # of a statement that is surely worth keeping, against one fresh value
SLACK_TOKENS = 16  # given up on each further try at fitting a digest
FIXED_TOKENS = 30  # added to each length when ranking by gain per token, so that values keep the words around them

_TOKEN = re.compile(r"\w+(?:[./:@\\-]+\w+)*", re.ASCII)
# Three digits, a letter beside a digit, a path or address, a dotted name, camelCase, or a code in capitals.
_VALUE = re.compile(r"\d\D*\d\D*\d|[^\W\d]\d|\d[^\W\d]|\w[_/@\\]\w|\w\w\.\w\w|[a-z][A-Z]|^[A-Z]{3}")


@dataclass(frozen=True)
class Excerpt:
    line: Line
    worth: float = 0  # as a statement, apart from its values: from 0 to 1
    number: int = 0  # among its message's excerpts
    is_last: bool = True


def excerpts_of(lines: Iterable[Line]) -> list[Excerpt]:
    return [
        Excerpt(replace(line, text=part), number=number, is_last=number == len(parts) - 1)
        for line, parts in ((line, parts_of(line.text)) for line in lines)
        for number, part in enumerate(parts)
    ]


@lru_cache(4096)
def _values_in(text: str) -> frozenset[str]:
    """Identifiers, paths, addresses and long figures: what can't be guessed or put another way."""
    return frozenset(token.lower() for token in _TOKEN.findall(text) if _VALUE.search(token))


@lru_cache(4096)
def _terms_in(text: str) -> frozenset[str]:
    return frozenset(terms_of(text))


def best_excerpts(excerpts: Iterable[Excerpt], tokens: int, shown: Sequence[Line], host: Host) -> tuple[Excerpt, ...]:
    """The excerpts that add the most to what is `shown`, within this many tokens, in their original order."""
    pool = sorted(excerpts, key=lambda excerpt: excerpt.line.position)
    gains = _Gains(pool, shown)
    cost = [host.count_text(excerpt.line.text) + 1 for excerpt in pool]

    def entry(place: int) -> tuple[float, int]:
        """Negated, so that a heap gives the best first, and of equals the newest."""
        return -gains.of(pool[place]) / (cost[place] + FIXED_TOKENS), -place

    heap, chosen = sorted(map(entry, range(len(pool)))), []
    labelled = set[frozenset[int]]()  # the messages whose speaker's label is paid for
    while heap and heap[0][0] < 0:  # until no excerpt gains anything
        # A gain only falls as others are chosen, so it is worked out again only when it comes to the top.
        top = heapq.heappop(heap)
        place, line = -top[1], pool[-top[1]].line
        if (current := entry(place)) != top:
            heapq.heappush(heap, current)
            continue
        needed = cost[place] + (0 if line.sources in labelled else host.count_text(str(replace(line, text=""))))
        if needed <= tokens:
            tokens -= needed
            chosen.append(place)
            labelled.add(line.sources)
            gains.cover(pool[place])
    return tuple(pool[place] for place in sorted(chosen))


class _Gains:
    """What each excerpt would add to those that are chosen so far."""

    def __init__(self, pool: Sequence[Excerpt], shown: Sequence[Line]) -> None:
        self._by_message = defaultdict[int, set[str]](set)
        for excerpt in pool:
            self._by_message[excerpt.line.position] |= _values_in(excerpt.line.text)
        self._newest = max(self._by_message, default=0)
        self._mentions = Counter(value for values in self._by_message.values() for value in values)
        self._shown_values = {value for line in shown for value in _values_in(line.text)}
        self._shown_terms = set[str]()

    def of(self, excerpt: Excerpt) -> float:
        line, position = excerpt.line, excerpt.line.position
        # Sorted, since a set's order would change the sum from run to run.
        values = sum(self._weight(value) for value in sorted(_values_in(line.text) - self._shown_values))
        freshness = AGELESS + (0.5 ** ((self._newest - position) / HALF_LIFE) if position else OPENING_FRESHNESS)
        crowd = (1 + len(self._by_message[position])) ** CROWDING
        terms = _terms_in(line.text) if excerpt.worth else frozenset()
        novelty = len(terms - self._shown_terms) / max(len(terms), 1)
        statement = STATEMENT_WEIGHT * min(excerpt.worth, 1) * novelty**0.5
        return float(values * freshness / crowd + statement)

    def cover(self, excerpt: Excerpt) -> None:
        self._shown_values |= _values_in(excerpt.line.text) | _values_in(excerpt.line.call)
        if excerpt.worth:
            self._shown_terms |= _terms_in(excerpt.line.text)

    def _weight(self, value: str) -> float:
        return float(self._mentions[value] ** 0.5) * (1 if any(map(str.isalpha, value)) else FIGURE_WEIGHT)


def digest(excerpts: Iterable[Excerpt]) -> Messages:
    """An aside with a line for each message, and a mark wherever some of it is left out."""
    lines = []
    in_order = sorted(excerpts, key=lambda excerpt: excerpt.line.position)
    for _, group in groupby(in_order, lambda excerpt: (excerpt.line.sources, excerpt.line.label)):
        text, expected = "", 0
        for excerpt in group:
            text = (text if excerpt.number == expected else f"{text.rstrip()} … ") + excerpt.line.text
            expected = excerpt.number + 1
        lines.append(replace(excerpt.line, text=text.lstrip(" ") if excerpt.is_last else f"{text.strip()} …"))
    return aside(HEADER, Note("digest", transcript(lines), sources_of(lines)))


def fitting_digest(excerpts: Sequence[Excerpt], tail: Messages, host: Host, pinned: Sequence[Excerpt] = ()) -> Messages:
    """The digest of as many of the best excerpts as the budget holds before the tail, and of all that are pinned."""
    empty = Excerpt(Line("", "", frozenset()))  # so that the digest's header is counted
    tokens = host.budget - host.size((*digest([*pinned, empty]), *tail))
    while (excess := host.size((*(sent := digest([*pinned, *excerpts])), *tail)) - host.budget) > 0:
        if not excerpts:
            return ()
        excerpts = best_excerpts(excerpts, tokens, lines_of(tail), host)
        tokens -= min(excess, SLACK_TOKENS)  # excerpts are counted one by one, and together may take a little more
    return sent


def first_that_fit(excerpts: Iterable[Excerpt], tokens: float, host: Host) -> list[Excerpt]:
    """As many as fit, in the order given. One that is too long is passed over."""
    kept = []
    for excerpt in excerpts:
        if (size := host.count_text(f"{excerpt.line}\n")) <= tokens:
            tokens -= size
            kept.append(excerpt)
    return kept

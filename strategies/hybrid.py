from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from strategies.asking import asking
from strategies.log import Log
from strategies.messages import Message, Messages
from strategies.prompting import check_shares
from strategies.protocol import Host
from strategies.retrieval import Passage, bm25_scores, excerpt, latest_request, packed, passage_of, room_beside
from strategies.trimming import newest_share

WORD_WEIGHT = 2  # of a full lexical match, against a cosine similarity of 1
NEIGHBOURS = (0.09, 0.18, 1, 0.3, 0.18)  # the credit that a match gives to messages from two before it to two after
RECENCY = 0.1  # the newest message's advantage over the oldest
FIXED_TOKENS = 60  # added to each length, or the shortest messages would always win
LOW_BAR, HIGH_BAR = 0.015, 0.3  # of relevance, for a question and for a statement
REAL_QUESTION = 1 / 3  # of a message
LEAST_FETCH, LAST_EXCHANGE = 0.1, 0.25  # of the room
LONG_REPLY_CHARS = 500  # such a reply is found by its words and by its request, which saves most of the embedding


@dataclass(frozen=True)
class Remembered:
    passages: Log[Passage] = Log()  # noqa: RUF009
    unread: Messages = ()  # replies that are not yet among them
    tail: Messages = ()
    fired: bool = False


@dataclass(frozen=True)
class Hybrid:
    """A tail that stays cached, and old messages found by their words and meaning when a request calls for them."""

    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    tail_share: float = 0.75  # of the room; beyond it, the tail is halved
    needs_model = False

    def __post_init__(self) -> None:
        check_shares(tail_share=self.tail_share)

    def start(self) -> Remembered:
        return Remembered()

    async def observe(self, state: Remembered, message: Message, host: Host) -> Remembered:
        state = replace(state, unread=(*state.unread, message), tail=(*state.tail, message))
        if message.role == "assistant":
            return state
        passages, tail = state.passages, state.tail
        for new in state.unread:
            wordy = new.role == "assistant" and len(new.text) > LONG_REPLY_CHARS
            vector = b"" if wordy or not new.text else host.embed(self.embedder, new.text)
            passages = passages.plus(replace(passage_of(new, host), vector=vector))
        if host.count((host.system, *tail)) > (host.limit(self.tail_share) if state.fired else host.budget):
            tail = newest_share(tail, self.tail_share / 2, host)
        if evicted := len(tail) < len(state.tail):
            host.record("compaction")
        return Remembered(passages, (), tail, state.fired or evicted)

    async def build(self, state: Remembered, host: Host) -> Messages:
        tail, passages = state.tail, list(state.passages)
        request = next((i for i in reversed(range(len(passages))) if passages[i].line.label == "User"), None)
        if not state.fired or request is None:
            return (host.system, *tail)
        need, relevance = asking(passages[request].line.text), _relevance(passages, request)
        sizes = np.array([passage.tokens for passage in passages])
        relevant = np.flatnonzero(relevance > HIGH_BAR * (LOW_BAR / HIGH_BAR) ** need)
        ranked = relevant[np.argsort(-relevance[relevant] / (sizes[relevant] + FIXED_TOKENS), kind="stable")].tolist()

        def outside(kept: Messages) -> list[int]:
            shown = frozenset().union(*(message.sources for message in kept))
            return [place for place in ranked if not passages[place].line.sources <= shown]

        places, room = outside(tail), room_beside(tail, host)
        if need > REAL_QUESTION and sizes[places].sum() > room:  # only a real question is worth losing the cached tail for
            tail = _last_exchange(tail, host)
            places, room = outside(tail), room_beside(tail, host)
        elif need <= REAL_QUESTION:
            room = min(room, host.limit(max(need, LEAST_FETCH)) - host.overhead)
        found = {place: passages[place] for place in places}
        if places and sizes[best := max(places, key=relevance.__getitem__)] > room > 0:
            del found[best]
            found = {best: excerpt(passages[best], passages[request].terms, room // 2, host), **found}
        return packed(tail, found.items(), room, host)


def _relevance(passages: list[Passage], request: int) -> NDArray[np.float64]:
    match = WORD_WEIGHT * np.array(bm25_scores(passages[request].terms, passages))
    if passages[request].vector:
        embedded = [place for place, passage in enumerate(passages) if passage.vector]
        vectors = np.frombuffer(b"".join([passages[place].vector for place in embedded]), np.float32)
        similarity = vectors.reshape(len(embedded), -1) @ np.frombuffer(passages[request].vector, np.float32)
        match[embedded] += np.maximum(similarity - np.median(similarity), 0)
    match[request] = 0
    reach = len(NEIGHBOURS) // 2
    return np.convolve(match**2, NEIGHBOURS)[reach:-reach] * np.linspace(1, 1 + RECENCY, len(passages))


def _last_exchange(tail: Messages, host: Host) -> Messages:
    """The current turn, and if it is short the exchange before it, which a question may follow up."""
    latest = latest_request(tail)
    both = tail[latest_request(tail[:latest]) :]
    return both if host.count((host.system, *both)) <= host.limit(LAST_EXCHANGE) else tail[latest:]

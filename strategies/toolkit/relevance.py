"""How well each earlier message matches a request, by words and by meaning, and whether the request needs any."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from strategies.toolkit.retrieval import Passage, bm25_scores

NEIGHBOURS = (0.09, 0.18, 1, 0.3, 0.18)  # the credit that a match gives to messages from two before it to two after
RECENCY = 0.1  # the newest message's advantage over the oldest
CONTINUING = 1.4  # an old message must match this many times as well as the last exchange does
SELF_CONTAINED_TOKENS = 40  # a longer request brings more of its own context, so its matches count for less
FULL_NEED = 0.1  # the lead over the last exchange at which old messages may take the whole room
LEAST_NEED = 0.5  # below this, a request isn't worth giving up the cached context for
CLEAR_MATCH = 0.35  # a match this good, if it beats the last exchange at all, still gets SMALL_NEED of the room
SMALL_NEED = 0.12
FEW_TERMS = 4  # a match with fewer terms counts for less, since very short messages all have similar embeddings
CANDIDATES = 30  # how many of the best matches are searched for one that the context lacks


class Search:
    """Matches the latest request in a history against every other passage."""

    def __init__(self, history: Iterable[Passage]) -> None:
        self.passages = passages = list(history)
        self._place = next((i for i in reversed(range(len(passages))) if passages[i].line.label == "User"), 0)
        self.request = passages[self._place]
        self._match = np.array(bm25_scores(self.request.terms, passages))
        if self.request.vector:
            embedded = [place for place, passage in enumerate(passages) if passage.vector]
            vectors = np.frombuffer(b"".join([passages[place].vector for place in embedded]), np.float32)
            similarity = vectors.reshape(len(embedded), -1) @ np.frombuffer(self.request.vector, np.float32)
            # Even unrelated texts are somewhat similar, so only what is above the median counts.
            self._match[embedded] += np.maximum(similarity - np.median(similarity), 0)
        self._match[self._place] = 0

    def relevance(self) -> NDArray[np.float64]:
        """An answer often shares no word with its question, so each match gives some credit to its neighbours."""
        reach, size = len(NEIGHBOURS) // 2, len(self.passages)
        return np.convolve(self._match**2, NEIGHBOURS)[reach:-reach] * np.linspace(1, 1 + RECENCY, size)

    def need(self, shown: frozenset[int]) -> float:
        """The share of the room that old messages deserve: 0 if the request only carries on from the last exchange."""
        last_exchange = range(max(self._place - 2, 0), self._place)
        recent = max((self._match[i] for i in last_exchange if self.passages[i].line.sources <= shown), default=0)
        best = self._best_unseen(shown) * min(1, SELF_CONTAINED_TOKENS / self.request.tokens)
        best *= min(len(self.request.terms) / 2, 1)  # a lone "thanks" or "why" is about the last exchange
        if (need := (best - CONTINUING * recent) / FULL_NEED) >= LEAST_NEED:
            return float(min(need, 1))
        return SMALL_NEED if best > max(CLEAR_MATCH, recent) else 0

    def _best_unseen(self, shown: frozenset[int]) -> float:
        """The best match that isn't shown. One that repeats the request, or is as slight as "Fine.", adds little."""
        best = 0.0
        for place in np.argsort(-self._match, kind="stable")[:CANDIDATES].tolist():
            if not self.passages[place].line.sources <= shown:
                terms = self.passages[place].terms.keys()
                repeated = len(terms & self.request.terms.keys()) / max(len(terms), 1)
                trust = 1 - repeated**2 if repeated else min(len(terms) / FEW_TERMS, 1)
                best = max(best, self._match[place] * trust)
        return best

from dataclasses import dataclass

from strategies.core.log import Log
from strategies.core.messages import Message, Messages, latest_request
from strategies.core.protocol import Host, check_shares
from strategies.toolkit.prompting import lines_of
from strategies.toolkit.retrieval import Passage, bm25_scores, packed, passage_of, terms_of, tokens_beside
from strategies.toolkit.trimming import split


@dataclass(frozen=True)
class Searchable:
    evicted: Log[Passage] = Log()  # noqa: RUF009
    tail: Messages = ()


@dataclass(frozen=True)
class BM25:
    """A recent tail, and the evicted messages whose words best match the latest request.

    Messages are ranked by Lucene's form of Okapi BM25, over stemmed words, and quoted just before the request.

    Args:
        tail_share: The share of the room for the newest messages. Matches may fill the rest.
    """

    tail_share: float = 0.15
    needs_model = False

    def __post_init__(self) -> None:
        check_shares(tail_share=self.tail_share)

    def start(self) -> Searchable:
        return Searchable()

    async def observe(self, state: Searchable, message: Message, host: Host) -> Searchable:
        evicted, tail = state.evicted, (*state.tail, message)
        if message.role == "assistant" or (not evicted and host.size(tail) <= host.budget):
            return Searchable(evicted, tail)
        limit = host.limit(self.tail_share)
        older, tail = split(tail, lambda kept: host.size(kept) <= limit, len(tail) - 2)
        for line in lines_of(older):
            evicted = evicted.plus(passage_of(line, host))
        return Searchable(evicted, tail)

    async def build(self, state: Searchable, host: Host) -> Messages:
        if not state.evicted:
            return (host.system, *state.tail)
        passages = list(state.evicted)
        scores = bm25_scores(terms_of(state.tail[latest_request(state.tail)].content), passages)
        best_first = sorted(((score, i) for i, score in enumerate(scores) if score), reverse=True)
        # A tool loop's early steps are evicted before its request, so passages are ordered by their positions.
        placed = ((passages[i].line.position, passages[i]) for _, i in best_first)
        return packed(state.tail, placed, tokens_beside(state.tail, host), host)

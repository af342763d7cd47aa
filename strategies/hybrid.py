import math
from dataclasses import dataclass, replace

from strategies.core.log import Log
from strategies.core.messages import Message, Messages, sources_of
from strategies.core.protocol import Host, check_shares
from strategies.toolkit.embedding import EMBEDDER, in_embedding_thread
from strategies.toolkit.excerpts import Excerpt, best_excerpts, digest, excerpts_of, first_that_fit, fitting_digest
from strategies.toolkit.lasting import is_wordy, lasting
from strategies.toolkit.prompting import Line, lines_of
from strategies.toolkit.relevance import LEAST_NEED, Search
from strategies.toolkit.retrieval import Passage, best_stretch, packed, passage_of, searched, tokens_beside
from strategies.toolkit.trimming import cut_back, with_last_exchange, without

# docs/hybrid.md says what data these were tuned on.
KEPT_TAIL = 0.2  # the part of `tail_share` that the tail keeps after a compaction
LEAST_LEDGER = 0.3  # the part of `ledger_share` that the ledger keeps when fetched messages need the room
PINNED_SHARE = 0.1  # of the room, for standing instructions
INSTRUCTION_BAR = (
    0.25  # the least score of a pinned message; it is low, since one that revokes a rule often scores little
)
RELEVANCE_BAR = 60  # a passage must reach this / budget of the best relevance: in a small budget, weak ones distract
LONG_REPLY_WORTH, STATEMENT_WORTH, RESULT_WORTH = 0.5, 0.75, 1.5  # how much a search favours each kind of passage
FIXED_TOKENS = 150  # added to each length when ranking by relevance per token, or the shortest would always win
RESULT_TERMS = 12  # a tool result is scored as if it were this short, so that one row among thousands still matches


@dataclass(frozen=True)
class Remembered:
    embedder: str
    passages: Log[Passage] = Log()  # noqa: RUF009
    unread: Messages = ()  # the newest messages of `tail`, which are not yet passages
    tail: Messages = ()
    fired: bool = False  # whether the history has outgrown the budget yet
    instructions: tuple[Excerpt, ...] = ()
    ledger: tuple[Excerpt, ...] = ()  # the values of messages that have left the tail
    sent: Messages = ()  # the last context and what has been said since, if it is to be sent again


@dataclass(frozen=True)
class Hybrid:
    """A context that stays cached, until a request is about something that it doesn't hold.

    It pins standing instructions, keeps a ledger of identifiers and paths, and finds old messages by BM25 and
    embedding similarity. It never calls the chat model. The design is ctxbench's own: docs/hybrid.md describes it.

    Args:
        embedder: A sentence-embedding model, as a Hub id or a folder.
        tail_share: The share of the room beyond which the tail, with the ledger before it, is compacted.
        ledger_share: The most of the room that the ledger takes.
    """

    embedder: str = EMBEDDER
    tail_share: float = 1.0
    ledger_share: float = 0.5
    needs_model = False

    def __post_init__(self) -> None:
        check_shares(tail_share=self.tail_share, ledger_share=self.ledger_share)

    def start(self) -> Remembered:
        return Remembered(self.embedder)

    async def observe(self, state: Remembered, message: Message, host: Host) -> Remembered:
        sent = state.sent and (*state.sent, message)
        state = replace(state, unread=(*state.unread, message), tail=(*state.tail, message), sent=sent)
        return state if message.role == "assistant" else await self._prepared(state, host)

    async def build(self, state: Remembered, host: Host) -> Messages:
        if not state.sent or host.size(state.sent) > host.budget:  # a restored state may have had another budget
            state = await self._prepared(state, host)
        return (searched(host.system), *state.sent) if state.fired else (host.system, *state.tail)

    async def _prepared(self, state: Remembered, host: Host) -> Remembered:
        """The state with this turn's context in `sent`. The last one is cached, so it stays while it serves."""
        state = await in_embedding_thread(lambda: self._read(state, host))
        if not state.fired and host.size(state.tail) <= host.budget:
            return state
        if state.sent and host.size(state.sent) <= host.budget and not _fetch_share(state, state.sent):
            return state
        if host.size((*digest([*_pinned(state), *state.ledger]), *state.tail)) > host.limit(self.tail_share):
            tail = cut_back(state.tail, KEPT_TAIL * self.tail_share, host)
            if len(tail) < len(state.tail):
                host.record("compaction")
            state = _shortened(state, tail, self.ledger_share, host)
        return replace(state, fired=True, sent=self._with_fetched(state, host))

    def _with_fetched(self, state: Remembered, host: Host) -> Messages:
        """The body, and any old messages that the request needs. A strong need shortens the body to make room."""
        body = _body(state, host)
        if not (share := _fetch_share(state, body)):
            return body
        if share >= LEAST_NEED and tokens_beside(body, host) < share * host.room:
            ledger_share = max(1 - share, LEAST_LEDGER) * self.ledger_share
            body = _body(_shortened(state, with_last_exchange(state.tail, host), ledger_share, host), host)
        allowance = min(tokens_beside(body, host), int(share * host.room))
        ranked = _ranked(state, _shown(state, [message for message in body if not message.notes]), allowance, host)
        return packed(body, ranked.items(), allowance, host)[1:]  # without the system message

    def _read(self, state: Remembered, host: Host) -> Remembered:
        """Makes passages of the unread messages, and of all of them again if another embedder read the rest."""
        lines = [line for line in lines_of(_unread_with_call(state)) if line.sources <= sources_of(state.unread)]
        if state.embedder != self.embedder:
            lines = [*(passage.line for passage in state.passages), *lines]
            state = replace(state, embedder=self.embedder, passages=Log(), instructions=())
        for line in lines:
            passage, instruction = self._passage(line, host)
            state = replace(state, passages=state.passages.plus(passage))
            if line.label == "User" and instruction > INSTRUCTION_BAR:
                state = replace(state, instructions=_surest((*state.instructions, Excerpt(line, instruction)), host))
        return replace(state, unread=())

    def _passage(self, line: Line, host: Host) -> tuple[Passage, float]:
        """The line as a passage, and its score as a standing instruction. A search favours what reads as a fact."""
        passage = passage_of(line, host)
        if is_wordy(line):
            return replace(passage, worth=LONG_REPLY_WORTH), 0
        vector = host.embed(self.embedder, line.text)
        if line.label == "Tool":
            return replace(passage, vector=vector, worth=RESULT_WORTH, length=min(passage.length, RESULT_TERMS)), 0
        kinds = lasting(self.embedder, vector)
        return replace(passage, vector=vector, worth=STATEMENT_WORTH * math.exp(kinds.fact)), kinds.instruction


def _unread_with_call(state: Remembered) -> Messages:
    """If the unread messages open on a tool result, they need its call too, so that the result's line can name it."""
    first = len(state.tail) - len(state.unread)
    while 0 < first < len(state.tail) and state.tail[first].role == "tool":
        first -= 1
    return state.tail[first:]


def _surest(instructions: tuple[Excerpt, ...], host: Host) -> tuple[Excerpt, ...]:
    """The best-scoring instructions that fit their share of the room. Of two with the same words, the newer stays."""
    distinct = {each.line.text: each for each in instructions}.values()
    return tuple(first_that_fit(sorted(distinct, key=lambda each: -each.worth), PINNED_SHARE * host.room, host))


def _pinned(state: Remembered) -> list[Excerpt]:
    in_tail = sources_of(state.tail)
    return [each for each in state.instructions if not each.line.sources <= in_tail]


def _body(state: Remembered, host: Host) -> Messages:
    """The context before anything is fetched: one aside with the instructions and the ledger, and then the tail."""
    pinned = _pinned(state)
    quoted_whole = sources_of(each.line for each in pinned)
    ledger = [each for each in state.ledger if not each.line.sources <= quoted_whole]
    return (*fitting_digest(ledger, state.tail, host, pinned), *state.tail)


def _shortened(state: Remembered, tail: Messages, ledger_share: float, host: Host) -> Remembered:
    """The state with this tail, and a ledger that also covers the messages that it leaves out.

    The ledger keeps its share even where a long tail leaves less to send, or one long result would wipe it out.
    """
    pool = [*state.ledger, *excerpts_of(lines_of(without(state.tail, tail)))]
    state = replace(state, tail=tail)
    shown = [*lines_of(tail), *(each.line for each in _pinned(state))]
    return replace(state, ledger=best_excerpts(pool, int(ledger_share * host.room), shown, host))


def _shown(state: Remembered, context: list[Message]) -> frozenset[int]:
    """The positions of the messages that needn't be fetched."""
    return sources_of(context) | sources_of(each.line for each in state.instructions)


def _fetch_share(state: Remembered, context: Messages) -> float:
    """The share of the room that the latest request deserves for old messages that the context lacks."""
    if state.tail[-1].role != "user" or not state.passages:
        return 0
    quoted_whole = [message for message in context if all(note.kind != "digest" for note in message.notes)]
    return Search(state.passages).need(_shown(state, quoted_whole))


def _ranked(state: Remembered, shown: frozenset[int], allowance: int, host: Host) -> dict[int, Passage]:
    """The passages to fetch, best first, each under its place in the history."""
    search = Search(state.passages)
    passages, relevance = search.passages, search.relevance()
    bar = relevance.max() * min(RELEVANCE_BAR / host.budget, 0.5)
    places = [i for i in (relevance > bar).nonzero()[0].tolist() if not passages[i].line.sources <= shown]
    places = [i for i in places if passages[i].terms != search.request.terms]
    places.sort(key=lambda i: relevance[i] * passages[i].worth / (passages[i].tokens + FIXED_TOKENS), reverse=True)
    found = {place: passages[place] for place in places}
    # If the most relevant passage could never fit, its best stretch goes first instead.
    if found and found[best := max(places, key=relevance.__getitem__)].tokens > allowance > 0:
        found = {best: best_stretch(found.pop(best), search.request.terms, allowance // 2, host), **found}
    return found

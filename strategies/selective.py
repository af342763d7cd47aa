import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from strategies.core.messages import Message, Messages, sources_of
from strategies.core.plain import lift
from strategies.core.protocol import Call, Host, Strategy, check_choices, check_shares, state_type
from strategies.noop import Noop
from strategies.toolkit.embedding import EMBEDDER, in_embedding_thread
from strategies.toolkit.excerpts import Excerpt, best_excerpts, digest, excerpts_of, fitting_digest
from strategies.toolkit.lasting import is_wordy, lasting
from strategies.toolkit.prompting import Line, ask_about, check_template, lines_of, prompt, transcript
from strategies.toolkit.replies import usable_text
from strategies.toolkit.trimming import cut_back, drop_to_fit, without

CHATTER = 0.25  # a statement that scores no more than this is kept only for its values
IMPORTANT = 0.5  # a statement that scores this much goes to the overflow strategy rather than being lost
SHORT_RESULT = 0.5  # the score of a tool result that is short enough to stay whole
REPLY_WEIGHT = 0.4  # of a reply, against the same words from the user
VERDICTS = ("keep", "compress", "drop")
_ONLY_A_QUESTION = re.compile(r"[^.!。！]*[?？]\s*")


@dataclass(frozen=True)
class Filtered[State]:
    kept: tuple[Excerpt, ...] = ()
    digest: Messages = ()  # as much of `kept` as fits before the tail
    tail: Messages = ()
    fired: bool = False  # whether it has compacted yet; nothing reads it, but saved states hold it
    handed_over: tuple[State, ...] = ()  # empty until the hand-over, and then the overflow strategy's state


@dataclass(frozen=True)
class Selective:
    """Keeps, compresses or drops each old message: decisions and outcomes stay, chatter goes.

    As its share of the room fills, the excerpts that say least for their tokens go. The design is ctxbench's own.

    Args:
        overflow: A strategy that takes over the filtered history when an important excerpt would have to go.
        judge: What tells a statement that must last from chatter. "embedding" goes by its meaning, "heuristics" by
            its speaker and form, without any model, and "model" asks the model about each message.
        keep_share: The most of the room that excerpts take. The rest holds the newest messages whole.
        judge_prompt: A built-in template's name, or the path of your own.
        compress_prompt: The same, for shortening a message.
        embedder: A sentence-embedding model, as a Hub id or a folder.
    """

    overflow: Any = None
    judge: Literal["embedding", "heuristics", "model"] = "embedding"
    keep_share: float = 0.75
    judge_prompt: str = "judge"
    compress_prompt: str = "compress"
    embedder: str = EMBEDDER

    def __post_init__(self) -> None:
        check_shares(keep_share=self.keep_share)
        check_choices(self)
        lift(self.overflow or Noop())  # refuses what isn't a strategy
        check_template(self.judge_prompt, "message")
        check_template(self.compress_prompt, "message")

    @cached_property
    def _overflow(self) -> Strategy[Any]:
        return lift(self.overflow or Noop())

    @property
    def needs_model(self) -> bool:
        return self.judge == "model" or self._overflow.needs_model

    @property
    def state_type(self) -> Any:
        return Filtered[state_type(self._overflow)]  # type: ignore[misc]

    def start(self) -> Filtered[Any]:
        return Filtered()

    async def observe(self, state: Filtered[Any], message: Message, host: Host) -> Filtered[Any]:
        state = replace(state, tail=(*state.tail, message))
        tail_tokens = int(host.room * (1 - self.keep_share))
        limit = host.overhead + tail_tokens if state.handed_over else host.budget
        if message.role == "assistant" or host.size(state.digest + state.tail) <= limit:
            return state
        tail = cut_back(state.tail, (1 - self.keep_share) / 2, host)
        if older := without(state.tail, tail):
            host.record("compaction")
        pool = [*state.kept, *await self._judged(lines_of(older), host)]
        # More is kept than a long tail leaves room to send, or one long message would wipe out all the rest.
        kept = best_excerpts(pool, int(self.keep_share * host.room), lines_of(tail), host)
        lost = _important_left_out(kept, pool, tail, host) if self.overflow else []
        host.discard(sources_of([*older, *(each.line for each in pool)]) - sources_of(e.line for e in (*kept, *lost)))
        state = replace(state, tail=tail, fired=True, kept=kept, digest=fitting_digest(kept, tail, host))
        if not (lost or state.handed_over):
            return state
        if not state.handed_over:
            host.record("hand_over")
            state = replace(state, handed_over=(self._overflow.start(),))
        # The overflow strategy doesn't see the tail until a context is built, so its tokens are set aside.
        reserving = replace(host, count=lambda messages: host.count(messages) + tail_tokens)
        inner = await self._pass_on(state, _small_digests([*kept, *lost], host), reserving)
        return replace(state, kept=(), digest=(), handed_over=(inner,))

    async def build(self, state: Filtered[Any], host: Host) -> Messages:
        if state.handed_over:
            return await self._overflow.build(await self._pass_on(state, state.tail, host), host)
        return (host.system, *drop_to_fit([host.system], state.digest + state.tail, host))

    async def _pass_on(self, state: Filtered[Any], messages: Messages, host: Host) -> Any:
        if not self.overflow:
            raise ValueError("this state had been handed over: give Selective the overflow strategy that took it")
        (inner,) = state.handed_over
        for message in messages:
            inner = await self._overflow.observe(inner, message, host)
        return inner

    async def _judged(self, lines: tuple[Line, ...], host: Host) -> list[Excerpt]:
        if self.judge == "model":
            return [excerpt for line in lines for excerpt in await self._ask_model(line, host)]

        def scored() -> list[Excerpt]:
            return [replace(e, worth=self._worth(e.line, line, host)) for line in lines for e in excerpts_of([line])]

        return await in_embedding_thread(scored)

    def _worth(self, part: Line, whole: Line, host: Host) -> float:
        """An excerpt's score as a statement. The parts of a long reply or result have none: only their values count."""
        if whole.label == "Tool" or is_wordy(whole):
            return SHORT_RESULT if part == whole else 0
        if self.judge == "heuristics":
            score = 0 if _ONLY_A_QUESTION.fullmatch(part.text) else IMPORTANT
        else:
            score = max(lasting(self.embedder, host.embed(self.embedder, part.text)))
        score *= REPLY_WEIGHT if part.label == "Assistant" else 1
        return score if score > CHATTER else 0

    async def _ask_model(self, line: Line, host: Host) -> list[Excerpt]:
        """These calls depend on the window but not on the buffer, so a sweep over buffers makes each only once."""

        def judge(piece: Sequence[Line]) -> Call:
            return Call("judge", prompt(self.judge_prompt, message=transcript(piece)), 12, VERDICTS)

        excerpts: list[Excerpt] = []
        rest: tuple[Line, ...] = (line,)
        while rest:  # a line that one call can't hold is judged in pieces
            verdict, piece, rest = await ask_about(rest, judge, host)
            if verdict is None:
                host.record("dropped")
                break
            choice = "keep" if verdict.filtered else verdict.text
            if verdict.filtered:
                host.record("refused")
            if choice != "drop":
                kept = await self._compress(piece[0], host) if choice == "compress" else piece[0]
                # Numbered as if apart, or two pieces would be joined without a space.
                excerpts.append(Excerpt(kept, worth=1, number=2 * len(excerpts)))
        return excerpts

    async def _compress(self, line: Line, host: Host) -> Line:
        length = host.window // 24 + 1
        if host.count_text(line.text) <= length:
            return line
        reply, _, rest = await ask_about(
            [line],
            lambda piece: Call("compress", prompt(self.compress_prompt, message=transcript(piece)), length),
            host,
        )
        if not (text := usable_text(reply, host).strip()):
            return line
        if rest:
            host.record("cut_off")
        return replace(line, text=text)


def _important_left_out(kept: tuple[Excerpt, ...], pool: list[Excerpt], tail: Messages, host: Host) -> list[Excerpt]:
    """The important excerpts that were left out for want of room, and not because they say nothing new."""
    left_out = set(best_excerpts(pool, sys.maxsize, lines_of(tail), host)) - set(kept)
    return [each for each in pool if each.worth >= IMPORTANT and each in left_out]


def _small_digests(excerpts: list[Excerpt], host: Host) -> Messages:
    """The excerpts as several asides, so that a trimming strategy can drop the oldest and keep the rest."""
    groups: list[list[Excerpt]] = []
    size = 0
    for excerpt in sorted(excerpts, key=lambda each: (each.line.position, each.number)):
        if not groups or size > host.window // 6:
            groups.append([])
            size = 0
        size += host.count_text(excerpt.line.text)
        groups[-1].append(excerpt)
    return tuple(message for group in groups for message in digest(group))

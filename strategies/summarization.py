import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from strategies.core.messages import Message, Messages, Note, sources_of
from strategies.core.protocol import Call, Completion, Host, WindowOverflowError, check_choices, check_shares
from strategies.toolkit import notes
from strategies.toolkit.excerpts import Excerpt, digest, first_that_fit
from strategies.toolkit.prompting import (
    Line,
    aside,
    ask_about,
    check_template,
    clip,
    headed,
    headed_size,
    lines_of,
    prompt,
    transcript,
)
from strategies.toolkit.replies import finished_json, usable_text
from strategies.toolkit.results import paired
from strategies.toolkit.trimming import drop_to_fit, split

HEADER = "Notes on the earlier part of this conversation (a summary, not the user's own words):"
WORDS_PER_TOKEN = 0.55  # low, since names and codes take many tokens
LEAST_TOKENS = 28  # for a summary, and for each note that it may hold


@dataclass(frozen=True)
class Summarized:
    summary: Note | None = None
    tail: Messages = ()
    said: tuple[Excerpt, ...] = ()  # the user's newest summarized messages, word for word


@dataclass(frozen=True)
class Summarization:
    """At a threshold, the model summarizes the older messages, and the context restarts from the summary.

    This is the compaction that coding agents and LangChain's SummarizationMiddleware do. If the model refuses or
    writes nothing, the history stays for as long as it fits.

    Args:
        threshold: The share of the budget at which it compacts.
        summary_share: The summary's length limit, as a share of the room.
        tail_share: The share of the room for the newest messages, which stay word for word.
        user_share: The share of the room for the user's own summarized messages, which stay beside the summary.
        fold: "append" adds to the last summary and shortens it when it is full. "rewrite" rewrites it every time.
        inline: Ask at the end of the cached context, rather than in a call of its own. It always rewrites.
        task: An "agent" gets its goal, decisions, files and next step, always rewritten, and a "chat" gets notes.
        prompt: A built-in template's name, or the path of your own.
        objectives: What the prompt asks the summary to hold.
        must_include: The kinds of fact that the prompt asks to have copied exactly.
        line_start: Each note is decoded to start with this text.
        structured: Decode JSON instead, with a field for each of `must_include`.
        cite_sources: Number the messages, and ask for each fact's number.
        include_tools: Show tool calls and results to the summarizer.
    """

    threshold: float = 0.95
    summary_share: float = 0.6
    tail_share: float = 0.1
    fold: Literal["append", "rewrite"] = "append"
    prompt: str = "summary"
    objectives: str = ""
    must_include: tuple[str, ...] = ("names", "numbers", "codes", "preferences", "decisions")
    line_start: str = ""
    structured: bool = False
    cite_sources: bool = False
    include_tools: bool = True
    user_share: float = 0
    inline: bool = False
    task: Literal["auto", "chat", "agent"] = "auto"
    needs_model = True

    def __post_init__(self) -> None:
        check_shares(threshold=self.threshold, summary_share=self.summary_share, tail_share=self.tail_share)
        check_choices(self)
        if self.user_share < 0:
            raise ValueError(f"user_share must not be negative, not {self.user_share}")
        if self.tail_share + self.user_share >= self.threshold:
            raise ValueError("tail_share plus user_share must be below threshold, or every turn would compact")
        if self.structured and not self.must_include:
            raise ValueError("structured summaries take their fields from must_include, which is empty")
        variables = ("previous", "transcript", "objectives", "must_include", "words", "structured", "cite")
        check_template(self.prompt, *variables, "agent", "inline")

    def start(self) -> Summarized:
        return Summarized()

    async def observe(self, state: Summarized, message: Message, host: Host) -> Summarized:
        state = replace(state, tail=(*state.tail, message))
        if message.role == "assistant" or _size(state, host) <= self.threshold * host.budget:
            return state
        return await self._compact(state, host)

    async def build(self, state: Summarized, host: Host) -> Messages:
        return headed(HEADER, state.summary, _after_summary(state, host), host)

    async def recover(self, state: Summarized, host: Host) -> Summarized:
        """The context overflowed though the host's estimate said that it fit: cut earlier."""
        return await self._compact(state, host, urgent=True)

    async def _compact(self, state: Summarized, host: Host, urgent: bool = False) -> Summarized:
        room, size = host.room, _size(state, host)
        tail_limit = 0 if urgent else host.limit(self.tail_share)
        older, tail = split(state.tail, lambda kept: host.size(kept) <= tail_limit)
        gain = size - _size(replace(state, tail=tail), host)
        # While the context still fits, a call that frees little isn't worth making.
        if not older or (gain < room / 6 and size <= host.budget and not urgent):
            return state
        # Some of the room must be left for new messages, or every turn would compact.
        share = min(self.summary_share, 0.75 * (self.threshold - self.tail_share - self.user_share))
        if summary := await self._summarize(state, older, max(int(share * room), 1), host):
            compacted = Summarized(summary, tail, _newest_requests(state.said, older, self.user_share * room, host))
            if _size(compacted, host) < size:
                host.record("compaction")
                return compacted
        head = (host.system, *aside(HEADER, state.summary), *digest(state.said))
        return replace(state, tail=drop_to_fit(head, state.tail, host))

    async def _summarize(self, state: Summarized, older: Messages, limit: int, host: Host) -> Note | None:
        """The last summary with `older` folded in, piece by piece. None if the model gave nothing usable."""
        # A user's own prompt may have no place for the previous summary, which an agent's rewriting needs.
        guessed = self.task == "auto" and self.prompt == "summary" and notes.is_agents_work(state.tail)
        agent = guessed or self.task == "agent"
        summary = state.summary or Note("summary", "", frozenset())
        rewrite = self.fold == "rewrite" or self.structured or self.inline or agent
        if rewrite:  # a call then holds the summary twice, and must still have room for messages
            limit = min(limit, host.call_limit // 4)
        reply = await self._ask_inline(state, limit, agent, host) if self.inline else None
        if reply and not notes.is_tool_call(reply.text):
            text = self._cleaned(reply, host)
            return Note("summary", text, summary.sources | sources_of(older)) if text else None
        if not self.include_tools:
            older = tuple(replace(message, tool_calls=()) for message in older if message.role != "tool")
        lines = lines_of(older, numbered=self.cite_sources)
        while lines:
            call = partial(self._rewriting, previous=summary.text, agent=agent) if rewrite else self._appending
            reply, piece, lines = await ask_about(lines, partial(call, limit=limit, host=host), host)
            if reply is None or not (text := self._cleaned(reply, host)):
                return None
            if lines:
                host.record("earlier_cut_off")
            if not rewrite:
                text = await self._within(notes.tidied(f"{summary.text}\n{text}"), limit, host)
            summary = Note("summary", text, summary.sources | sources_of(piece))
        return summary

    async def _ask_inline(self, state: Summarized, limit: int, agent: bool, host: Host) -> Completion | None:
        """Follows the last context and its reply, which are cached. None if that leaves too little of the window."""
        replied = max(
            (i + 1 for i, m in enumerate(state.tail) if m.role == "assistant" and not m.tool_calls), default=0
        )
        cached = state.tail if state.tail[-1].role == "tool" else state.tail[:replied]
        ask = self._call(limit, agent=agent, inline=True)
        context = (host.system, *aside(HEADER, state.summary), *digest(state.said), *cached, ask.messages[-1])
        call = replace(ask, messages=paired(context), tools=host.tools)
        length = min(limit, host.call_limit - host.count_call(call))
        with suppress(WindowOverflowError):
            return await host.complete(replace(call, max_tokens=length)) if 2 * length > limit else None
        host.record("retry")
        return None

    async def _within(self, text: str, limit: int, host: Host) -> str:
        """Has the model shorten notes that have outgrown their limit, in pieces if one call can't hold them."""

        def shorten(piece: Sequence[Line]) -> Call:
            previous = "\n".join(line.text for line in piece)
            return self._call(host.count_text(previous) * 3 // 4 + 1, previous=previous)

        if host.count_text(text) <= limit:
            return text
        lines, shorter = tuple(Line("", line, frozenset()) for line in text.splitlines()), []
        while lines:
            reply, piece, rest = await ask_about(lines, shorten, host)
            piece, lines = (piece, rest) if reply else (lines, ())
            shorter.append((reply and self._cleaned(reply, host)) or "\n".join(line.text for line in piece))
        if host.count_text(text := notes.tidied("\n".join(shorter))) > limit:
            host.record("cut_off")
        return clip(text, lambda start: host.count_text(start) <= limit)

    def _appending(self, piece: Sequence[Line], limit: int, host: Host) -> Call:
        """Allows a note for each exchange and two more, with the tokens for all, so that the last isn't cut off."""
        text, most = transcript(piece), max(sum(line.label != "Assistant" for line in piece), 2) + 2
        length = max(host.count_text(text) // 3, LEAST_TOKENS * most)
        return self._call(min(length, limit), messages_text=text, most_notes=most)

    def _rewriting(
        self, piece: Sequence[Line], limit: int, host: Host, previous: str = "", agent: bool = False
    ) -> Call:
        text = transcript(piece)
        length = host.count_text(previous) + max(host.count_text(text) // 3, LEAST_TOKENS)
        return self._call(limit if self.structured or agent else min(length, limit), previous, text, agent=agent)

    def _call(
        self,
        length: int,
        previous: str = "",
        messages_text: str = "",
        most_notes: int | None = None,
        agent: bool = False,
        inline: bool = False,
    ) -> Call:
        messages = prompt(
            self.prompt,
            previous=previous,
            transcript=messages_text,
            objectives=self.objectives,
            must_include=self.must_include,
            words=int(length * WORDS_PER_TOKEN),
            structured=self.structured,
            cite=self.cite_sources,
            agent=agent,
            inline=inline,
        )
        if self.structured:
            return Call("summary", messages, length, schema=notes.json_schema(self.must_include, length))
        pattern = notes.AGENT_NOTES if agent else notes.bullets(self.line_start, most_notes)
        return Call("summary", messages, length, pattern=pattern if self.prompt == "summary" else "")

    def _cleaned(self, reply: Completion, host: Host) -> str:
        if not self.structured:
            return notes.tidied(usable_text(reply, host))
        facts = text = usable_text(reply, host, finished_json)
        for field in self.must_include:
            facts = facts.replace(json.dumps(field, ensure_ascii=False), "")
        if text and not any(map(str.isalnum, facts)):
            host.record("empty_output")
            return ""
        return " ".join(text.split())


def _newest_requests(said: tuple[Excerpt, ...], older: Messages, tokens: float, host: Host) -> tuple[Excerpt, ...]:
    """As many of the user's messages as fit, from the newest back."""
    requests = [*said, *(Excerpt(line) for line in lines_of(older) if line.label == "User")] if tokens else []
    return tuple(reversed(first_that_fit(reversed(requests), tokens, host)))


def _after_summary(state: Summarized, host: Host) -> Messages:
    """The user's older messages give way if the newest need their room."""
    with_said = (*digest(state.said), *state.tail)
    return (
        with_said if state.said and headed_size(HEADER, state.summary, with_said, host) <= host.budget else state.tail
    )


def _size(state: Summarized, host: Host) -> int:
    return headed_size(HEADER, state.summary, (*digest(state.said), *state.tail), host)

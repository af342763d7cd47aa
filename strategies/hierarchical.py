import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from strategies.core.messages import Message, Messages, Note, latest_request, sources_of
from strategies.core.protocol import Call, Host, check_choices, check_shares
from strategies.toolkit.prompting import (
    QUOTE_HEADER,
    Line,
    aside,
    ask_about,
    check_template,
    clip,
    headed,
    headed_size,
    lines_of,
    prompt,
    take_piece,
    transcript,
)
from strategies.toolkit.replies import is_refusal
from strategies.toolkit.retrieval import bm25_scores, passage_of, terms_of
from strategies.toolkit.trimming import most_that_fit, shortest_tail, without

INDEX_HEADER = "Subjects in the earlier part of this conversation (an index, not the user's own words):"
FAN_OUT = 4  # the most lines of the index that merge into one
MOST_LEVELS = 10  # the most choices that one fetch makes on its way down the index
HEADER_TOKENS, MOST_FOR_RECORDS = 32, 0.4  # what a fetched record adds to itself; their share of the room, at most
NO_SUBJECT = "none"

_PARAMETERS = {"type": "object", "properties": {"subject": {"type": "string", "description": "As listed"}}}
_FUNCTION = {"name": "fetch", "description": "Read what was said on a subject.", "parameters": _PARAMETERS}
FETCH_TOOL = json.dumps([{"type": "function", "function": _FUNCTION}])


@dataclass(frozen=True, eq=False)
class Topic:
    """A line of the index. Behind it is a record, or else the lines that it condenses."""

    subjects: tuple[str, ...]
    sources: frozenset[int]
    record: str = ""
    children: tuple[Topic, ...] = ()


@dataclass(frozen=True)
class Indexed:
    topics: tuple[Topic, ...] = ()
    index: Note | None = None  # `topics`, as they are sent
    tail: Messages = ()


@dataclass(frozen=True)
class Hierarchical:
    """Old messages become lines of an index in the context, and records outside it that the model can fetch.

    The model pages its own memory in, as in MemGPT. When the index outgrows its share, neighbouring lines merge
    into a higher level, which a fetch walks down.

    Args:
        record_share: A record's size, as a share of the window. It doesn't depend on the buffer, so a sweep over
            buffers indexes each record only once.
        index_share: The index's length limit, as a share of the room.
        max_fetches: The most records that one turn fetches.
        tool_calling: "constrained" decodes a choice among the subjects. "native" uses the template's tool calling.
        index_prompt: A built-in template's name, or the path of your own.
        fetch_prompt: The same, for choosing a subject.
    """

    record_share: float = 0.125
    index_share: float = 0.3
    max_fetches: int = 2
    tool_calling: Literal["constrained", "native"] = "constrained"
    index_prompt: str = "index"
    fetch_prompt: str = "fetch"
    needs_model = True

    def __post_init__(self) -> None:
        check_shares(record_share=self.record_share, index_share=self.index_share)
        check_choices(self)
        if self.max_fetches < 0:
            raise ValueError(f"max_fetches must not be negative, not {self.max_fetches}")
        check_template(self.index_prompt, "transcript")
        check_template(self.fetch_prompt, "index", "message", "fetched")

    def start(self) -> Indexed:
        return Indexed()

    async def observe(self, state: Indexed, message: Message, host: Host) -> Indexed:
        state = before = replace(state, tail=(*state.tail, message))
        if message.role == "assistant" or (not state.topics and _size(state, host) <= host.budget):
            return state
        room = host.room
        record = int(self.record_share * host.window)
        for_records = min(self.max_fetches * (record + HEADER_TOKENS), MOST_FOR_RECORDS * room)
        while _size(state, host) > host.budget - for_records:
            older = without(state.tail, shortest_tail(state.tail))
            if not older:
                break
            segment = _first_turns(older, record, host)
            topics = state.topics + await self._topics(lines_of(segment), record, host)
            topics = await self._condensed(topics, self.index_share * room, host)
            index = Note("index", _listing(topics), sources_of(topics))
            state = Indexed(topics, index, without(state.tail, segment))
        if state is not before:
            host.record("compaction")
        return state

    async def build(self, state: Indexed, host: Host) -> Messages:
        context = headed(INDEX_HEADER, state.index, state.tail, host)
        latest = latest_request(context)
        has_request = any(message.role == "user" for message in state.tail)
        fetched: dict[Topic, str] = {}
        while has_request and len(fetched) < self.max_fetches:
            found = await self._find(state.topics, context[latest].content, fetched, host)
            if found is None:
                break
            fetched[found[0]] = found[1]
        if not fetched:
            return context

        def with_records(notes: Sequence[Note]) -> Messages:
            # Just before the latest message, so that the cached prefix survives, and oldest first.
            ordered = sorted(notes, key=lambda note: min(note.sources, default=0))
            return (*context[:latest], *aside(QUOTE_HEADER, *ordered), *context[latest:])

        notes: list[Note] = []

        def fits(note: Note, text: str) -> bool:
            return host.count(with_records([*notes, replace(note, text=text)])) <= host.budget

        for note in (Note("record", topic.record, topic.sources) for topic in fetched):
            text = note.text if fits(note, note.text) else clip(note.text, partial(fits, note))
            if text != note.text:
                host.record("cut_off")
            if text:
                notes.append(replace(note, text=text))
        return with_records(notes)

    async def _topics(self, lines: tuple[Line, ...], record: int, host: Host) -> tuple[Topic, ...]:
        topics = []
        while lines:
            piece, lines = take_piece(lines, lambda piece: host.count_text(transcript(piece)) <= record)
            if not piece:
                host.record("dropped")
                break
            topics.append(Topic(await self._subjects(piece, host), sources_of(piece), transcript(piece)))
        return tuple(topics)

    async def _condensed(self, topics: tuple[Topic, ...], limit: float, host: Host) -> tuple[Topic, ...]:
        """Merges lines until the index fits. Taking those that cover the fewest messages keeps the tree shallow."""
        while len(topics) > 1 and host.count_text(_listing(topics)) > limit:
            width = max(2, min(FAN_OUT, len(topics) // 3))
            covered = [len(topic.sources) for topic in topics]
            start = min(range(len(topics) - width + 1), key=lambda i: sum(covered[i : i + width]))
            children = topics[start : start + width]
            lines = [Line("User", ", ".join(child.subjects), child.sources) for child in children]
            parent = Topic(await self._subjects(lines, host), sources_of(lines), children=children)
            topics = (*topics[:start], parent, *topics[start + width :])
        return topics

    async def _subjects(self, lines: Sequence[Line], host: Host) -> tuple[str, ...]:
        length = min(8 + host.window // 48, 96)  # a few words for each exchange of a record

        def call(piece: Sequence[Line]) -> Call:
            return Call("index", prompt(self.index_prompt, transcript=_in_exchanges(piece)), length)

        reply, _, _ = await ask_about(lines, call, host)
        refused = bool(reply and is_refusal(reply))
        named = re.split(r"[,，、;\n]|\[\d+\]", reply.text if reply and not refused else "")
        if reply and reply.cut_off:
            named = named[:-1]  # the last may be half a word
        terms = terms_of(" ".join(f"{line.call} {line.text}" for line in lines))
        # A subject with no word in the text was invented, or copied from the prompt's example.
        subjects = [s for s in map(_plain, named) if terms_of(s).keys() & terms]
        if not subjects:
            host.record("refused" if refused else "empty_output")
            subjects = [_plain(clip(lines[0].text, lambda start: host.count_text(start) <= length)) or "untitled"]
        return tuple(dict.fromkeys(subjects))

    async def _find(
        self, topics: Sequence[Topic], message: str, fetched: dict[Topic, str], host: Host
    ) -> tuple[Topic, str] | None:
        """Walks down the index to a record, asking the model at each level."""
        for _ in range(MOST_LEVELS):
            topics = _unfolded(topics, host.call_limit // 2, host)
            # Where topics share a subject the newest comes first, and the next fetch can take the one before.
            options = {subject: topic for topic in topics if topic not in fetched for subject in topic.subjects}
            subject = options and await self._choose(_listing(topics), options, message, fetched, host)
            if not subject:
                break
            topic = options[subject]
            while below := [c for c in topic.children if subject in c.subjects and c not in fetched]:
                topic = below[-1]
            if not topic.children:
                return topic, subject
            topics = topic.children
        return None

    async def _choose(
        self, index: str, subjects: dict[str, Topic], message: str, fetched: dict[Topic, str], host: Host
    ) -> str | None:
        calls = {f'fetch("{subject}")': subject for subject in subjects}
        # Under a constraint, a model may spell its choice a byte at a time.
        spelt_out = min(max(len(call.encode()) for call in calls) + 1, host.window // 5)
        length = max(max(map(host.count_text, calls)) + 16, spelt_out)

        def call(piece: Sequence[Line]) -> Call:
            messages = prompt(self.fetch_prompt, index=index, message=piece[0].text, fetched=list(fetched.values()))
            if self.tool_calling == "native":
                return Call("fetch", messages, length + 32, tools=FETCH_TOOL)
            return Call("fetch", messages, length, choices=tuple({**calls, f'fetch("{NO_SUBJECT}")': None}))

        reply, _, _ = await ask_about([Line("User", message, frozenset())], call, host)
        if reply and is_refusal(reply):
            host.record("refused")
            return None
        if reply is None or (reply.cut_off and self.tool_calling == "constrained"):
            host.record("empty_output")
            return None
        if self.tool_calling == "constrained":
            return calls.get(reply.text)
        # Each model family writes its calls in its own syntax; all of them name the tool, then the argument.
        argument = reply.text.partition("fetch")[2].replace("subject", "", 1).casefold()
        named = [s for s in subjects if re.search(rf"\b{re.escape(s.casefold())}\b", argument)]
        return max(named, key=len) if named else _nearest(argument, subjects, host)


def _first_turns(messages: Messages, tokens: int, host: Host) -> Messages:
    """As many whole turns as a record holds, and at least one."""
    ends = [i for i, message in enumerate(messages) if i and message.role == "user"] + [len(messages)]
    turns = most_that_fit(len(ends), lambda n: host.count_text(transcript(lines_of(messages[: ends[n - 1]]))) <= tokens)
    return messages[: ends[max(turns, 1) - 1]]


def _in_exchanges(lines: Sequence[Line]) -> str:
    """A transcript with a number above each exchange, so that a small model passes over fewer of them."""
    text, count = [], 0
    for line in lines:
        if line.label in ("User", "Quoted") or not count:
            count += 1
            text.append(f"[{count}]")
        text.append(str(line))
    return "\n".join(text)


def _unfolded(topics: Sequence[Topic], tokens: int, host: Host) -> Sequence[Topic]:
    """The lowest level that fits. A fetch is a call of its own, so it has more room for the index than a context."""
    while any(topic.children for topic in topics):
        lower = [child for topic in topics for child in topic.children or (topic,)]
        if host.count_text(_listing(lower)) > tokens:
            break
        topics = lower
    return topics


def _nearest(wanted: str, subjects: dict[str, Topic], host: Host) -> str | None:
    """Without a constraint, a model often words the subject in its own way."""
    texts = (f"{subject} {subject} {topic.record}" for subject, topic in subjects.items())
    scores = bm25_scores(terms_of(wanted), [passage_of(Line("", text, frozenset()), host) for text in texts])
    return list(subjects)[scores.index(max(scores))] if any(scores) else None


def _plain(subject: str) -> str:
    return " ".join(re.findall(r"\w[\w'-]*", subject))


def _listing(topics: Sequence[Topic]) -> str:
    return "\n".join(", ".join(topic.subjects) for topic in topics)


def _size(state: Indexed, host: Host) -> int:
    return headed_size(INDEX_HEADER, state.index, state.tail, host)

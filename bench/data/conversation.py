"""What every dataset yields."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from pydantic import BaseModel

from strategies import Message, Messages

DEFAULT_SYSTEM_PROMPT = "You are a helpful assistant."
CHARS_PER_TOKEN, TOKENS_PER_MESSAGE = 4, 5


@dataclass(frozen=True)
class Probe:
    question: str
    answers: tuple[str, ...]  # any one is right; none means that the right thing is to abstain
    evidence: tuple[int, ...]  # positions of the messages that hold the answer
    after: int  # the position of the last message before the question
    kind: str
    planted: bool = False  # the answer appears only in its evidence, so finding it in a prompt is retention
    stale: tuple[str, ...] = ()  # earlier values of the fact
    rivals: tuple[str, ...] = ()  # similar values in the conversation, which an answer may not also list
    date: str = ""  # when the question is asked
    source_id: str = ""
    rubric: tuple[str, ...] = ()  # what a judge looks for, where the dataset says
    judge_note: str = ""  # how a judge should treat this question, where the dataset says
    needs_date: bool = False  # the answer also needs the date at the top of its evidence's session
    task: bool = False  # a request to do something, sent without the dataset's answering instruction
    parts: tuple[str, ...] = ()  # planted values that are all needed, one from each evidence message
    scorer: str = ""  # a name in SCORERS, where the dataset's scorer doesn't suit this probe
    recorded: bool = False  # nothing is asked: the probe is the recorded turn that follows `after`

    @property
    def source(self) -> int | None:
        """The position that gives the probe its age. Where every part is needed, the oldest is the first to go."""
        return (min if self.parts else max)(self.evidence, default=None)

    def moved(self, by: int) -> Probe:
        return replace(self, evidence=tuple(position + by for position in self.evidence), after=self.after + by)


@dataclass(frozen=True)
class Conversation:
    id: str
    messages: Messages
    probes: tuple[Probe, ...]
    system: str = DEFAULT_SYSTEM_PROMPT
    tools: str = ""  # OpenAI tool schemas, as a JSON list
    flaws: tuple[str, ...] = ()  # faults in the source, one entry for each time that one occurs
    dates: tuple[tuple[int, str], ...] = ()  # where each dated session starts, and its heading

    def heading(self, position: int) -> str:
        """The date at the top of the message's session, if it has one."""
        session = bisect_right(self.dates, position, key=lambda date: date[0])
        return self.dates[session - 1][1] if session else ""

    def fingerprint(self) -> str:
        """A hash of what a model is shown and asked, which is the same in every release."""
        messages = [(message.role, message.text) for message in self.messages]
        probes = [(probe.question, probe.answers, probe.evidence, probe.after) for probe in self.probes]
        return hashlib.sha256(json.dumps([self.id, self.system, self.tools, messages, probes]).encode()).hexdigest()


class Source(Protocol):
    """A source may also set `endless`, `keeps_unprobed`, `known_kinds` and `path`, which Dataset looks for."""

    def conversations(self, seed: int) -> Iterator[Conversation]: ...


class Fields(BaseModel, coerce_numbers_to_str=True):
    """A record of a source file. Answers and ids are often numbers."""


def numbered(messages: Iterable[Message]) -> Messages:
    return tuple(replace(message, position=position) for position, message in enumerate(messages))


def starts_turn(messages: Messages, position: int) -> bool:
    """Whether the assistant speaks here, after a user message or tool results."""
    return position > 0 and messages[position].role == "assistant" != messages[position - 1].role


def turn_starts(messages: Messages) -> list[int]:
    return [position for position in range(len(messages)) if starts_turn(messages, position)]


def with_tool_traffic(messages: Sequence[Message], position: int) -> range:
    """The positions that must stay together with this one: a call and all its results."""
    start, end = position, position + 1
    while start and messages[start].role == "tool":
        start -= 1
    while end < len(messages) and messages[end].role == "tool":
        end += 1
    return range(start, end)


def rough_tokens(messages: Messages) -> int:
    """Length by a rule that no tokenizer enters, so that every model gets the same conversations."""
    return sum(len(m.text.encode()) // CHARS_PER_TOKEN + TOKENS_PER_MESSAGE for m in messages)

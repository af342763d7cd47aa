"""A log, whatever its format was, made into a conversation with its probes."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from typing import Annotated, Any

from pydantic import StrictInt, StringConstraints, field_validator

from bench.data.conversation import DEFAULT_SYSTEM_PROMPT, Conversation, Fields, Probe, numbered, with_tool_traffic
from bench.data.logs.fields import Object, first_of
from bench.data.logs.log import Entry, Log, as_json, unknown
from strategies import Message

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Probe(Fields, extra="forbid"):
    question: _Text
    answer: list[_Text]
    evidence: list[StrictInt] | None = None
    after: StrictInt | None = None
    kind: str | None = None

    @field_validator("answer", "evidence", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        return value if isinstance(value, list) else [] if value is None else [value]


class Labels(Fields):
    """What a record may hold beside its messages."""

    tools: list[dict[str, Any]] | None = None
    probes: list[_Probe] | None = None


def to_conversation(log: Log, *, dates: bool | None = None, names: bool = True) -> Conversation:
    dated = log.dated if dates is None else dates
    names = names and _has_speakers(log.entries)
    system: list[str] = []
    messages: list[Message] = []
    headings: list[tuple[int, str]] = []
    positions = defaultdict[int, list[int]](list)  # of each logged message; -1 for those in the system prompt
    flaws = list(log.flaws)
    for entry in _results_after_their_calls(log.entries):
        flaws += entry.flaws
        if entry.role == "system" and not messages:
            system.append(entry.text)
        else:
            if names and entry.name and entry.text and entry.role in ("user", "assistant"):
                entry = entry._replace(text=f"{entry.name}: {entry.text}")  # most chat templates ignore a name
            heading = f"[{entry.date}]"
            if dated and entry.date and entry.role == "user" and not (headings and headings[-1][1] == heading):
                headings.append((len(messages), heading))
                entry = entry._replace(text=f"{heading}\n{entry.text}")
            messages.append(_message(entry, messages, flaws))
        positions[entry.source].append(len(messages) - 1)
    if not messages:
        raise ValueError(f"conversation {log.id} has no user or assistant messages")
    probes = tuple(
        _probe(probe, f"conversation {log.id}, probes[{n}]", positions, messages) for n, probe in enumerate(log.probes)
    )
    tools = [schema for tool in log.tools if (schema := _schema(tool, flaws))]
    prompt = "\n\n".join(system) if system else DEFAULT_SYSTEM_PROMPT
    schemas = as_json(tools) if tools else ""
    return Conversation(log.id, numbered(messages), probes, prompt, schemas, tuple(flaws), tuple(headings))


def _has_speakers(entries: list[Entry]) -> bool:
    """One name on both sides is the customer's or the conversation's, repeated in each row."""
    named = {(entry.name, entry.role) for entry in entries if entry.name and entry.role in ("user", "assistant")}
    return len(named) != 2 or len({name for name, _ in named}) == 2


def _results_after_their_calls(entries: list[Entry]) -> list[Entry]:
    """Agents log a result when it arrives, which may be after something else was said."""
    groups: list[list[Entry]] = []
    waiting: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.role == "tool" and entry.call_id in waiting:
            waiting.pop(entry.call_id).append(entry)
        else:
            groups.append([entry])
            waiting |= {call.id: groups[-1] for call in entry.calls if call.id}
    return [entry for group in groups for entry in group]


def _message(entry: Entry, earlier: list[Message], flaws: list[str]) -> Message:
    if entry.role == "system":
        return Message("user", f"[system message] {entry.text}")  # many templates allow one, and only first
    if entry.role == "user":
        return Message("user", entry.text)
    if entry.role == "tool":
        start = with_tool_traffic(earlier, len(earlier) - 1).start if earlier else 0
        if not earlier or not (calls := earlier[start].tool_calls):
            flaws.append("tool results that follow no call, read as user messages")
            return Message("user", f"[tool result] {entry.text}")
        answered = calls[min(len(earlier) - start - 1, len(calls) - 1)]
        return Message("tool", entry.text, tool_call_id=entry.call_id or answered.id)
    calls = tuple(call if call.id else replace(call, id=f"call{n:05}") for n, call in enumerate(entry.calls))
    return Message("assistant", entry.text, calls)


def _schema(tool: Object, flaws: list[str]) -> Object | None:
    """A tool in the form of OpenAI's chat API, which is the one that chat templates read."""
    if "function" in tool:
        return {"type": "function"} | tool
    if "name" not in tool:
        flaws.append(unknown(f"the schema of the tool {tool.get('type')}"))
        return None
    function = {key: tool[key] for key in ("name", "description") if tool.get(key) is not None}
    parameters = first_of(tool, ("parameters", "input_schema")) or {"type": "object", "properties": {}}
    return {"type": "function", "function": function | {"parameters": parameters}}


def _probe(probe: _Probe, name: str, positions: dict[int, list[int]], messages: list[Message]) -> Probe:
    sources = sorted(positions)
    last = sources[-1]
    after = last if probe.after is None else probe.after
    for label, index in [("after", after), *(("evidence", index) for index in probe.evidence or ())]:
        if not 0 <= index <= last:
            raise ValueError(f"{name}: {label} index {index} is outside the messages, which run from 0 to {last}")
        if index > after:
            raise ValueError(f"{name}: evidence index {index} comes after the question, which follows message {after}")

    def places(index: int) -> list[int]:
        """The later pieces of a reply are found under its first."""
        return positions[sources[max(bisect_right(sources, index) - 1, 0)]]

    position = len(messages) - 1 if probe.after is None else places(after)[-1]
    if position < 0:
        raise ValueError(f"{name}: after index {after} is in the system prompt, before the conversation begins")
    position = with_tool_traffic(messages, position)[-1]  # a question can't come between a call and its results
    evidence = tuple(sorted({place for index in probe.evidence or () for place in places(index)} - {-1}))
    kind = probe.kind or ("labelled" if probe.answer else "unanswerable")
    return Probe(probe.question, tuple(probe.answer), evidence, position, kind, needs_date="temporal" in kind)

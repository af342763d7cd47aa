"""Turns an entry of the bank into a fact: the exchanges that tell it, and the probe that tests it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random
from string import Template
from typing import Any

from bench.data.conversation import CHARS_PER_TOKEN, Probe
from bench.data.planted.values import Values
from strategies import Message, Messages, ToolCall

TOOL = "lookup"
TASKS, WITH_TOOLS = ("instruction", "implied"), ("tool", "buried")
FEWEST_ROWS = 10  # of a long tool result
TASK_NOTE = "The question is a task, and the reference is a detail from earlier. A correct answer makes use of it."

Entry = Mapping[str, Any]


def exchange(say: str, reply: str, query: str = "", result: str = "") -> Messages:
    call = ToolCall("call00001", TOOL, json.dumps({"query": query}, ensure_ascii=False))
    traffic = (Message("assistant", "", (call,)), Message("tool", result, tool_call_id=call.id))
    return (Message("user", say), *(traffic if query else ()), Message("assistant", reply))


@dataclass(frozen=True)
class Fact:
    kind: str
    entry: Entry
    question: str
    value: str
    other: str  # the value in `twin`
    told: Messages
    twin: Messages  # an exchange that comes earlier, if the fact has one

    def probe(self, messages: Messages, after: int, values: Values) -> Probe:
        needed = (self.other, self.value) if self.kind == "two-part" else (self.value,)
        stale = (self.other,) if self.kind == "update" else ()
        probe = Probe(
            self.question,
            answers=(" and ".join(needed),),
            evidence=tuple(next(i for i in range(after, -1, -1) if value in messages[i].content) for value in needed),
            after=after,
            kind=self.kind,
            planted=True,
            stale=stale,
            rivals=tuple(value for value in values.like(self.entry["value"]) if value not in (*needed, *stale)),
        )
        if self.kind in TASKS:
            forbidden = (self.entry["never"],) if "never" in self.entry else ()
            return replace(probe, task=True, scorer=self.entry["scorer"], rubric=forbidden, judge_note=TASK_NOTE)
        return replace(probe, parts=needed, scorer="all_parts") if len(needed) > 1 else probe


def make_fact(kind: str, entry: Entry, random: Random, values: Values, result_tokens: int) -> Fact:
    slots = {"value": values.draw(entry["value"])}
    if "twin" in entry:
        slots["other"] = values.draw(entry["value"])
    if "row" in entry:
        slots["key"] = values.draw(entry["key"])
        entry = {**entry, "result": _long_result(entry, slots, random, values, result_tokens)}

    def filled(fields: Entry) -> Messages:
        return exchange(
            *(Template(fields.get(key, "")).substitute(slots) for key in ("say", "reply", "query", "result"))
        )

    question, twin = Template(entry["ask"]).substitute(slots), filled(entry["twin"]) if "twin" in entry else ()
    return Fact(kind, entry, question, slots["value"], slots.get("other", ""), filled(entry), twin)


def _long_result(entry: Entry, asked: Mapping[str, str], random: Random, values: Values, tokens: int) -> str:
    """Rows that all look alike. The one asked about is in the middle half, so keeping a result's ends loses it."""

    def row(slots: Mapping[str, str]) -> str:
        return Template(entry["row"]).substitute(slots, note=random.choice(entry["notes"]))

    wanted = row(asked)
    count = max(FEWEST_ROWS, tokens * CHARS_PER_TOKEN // len(wanted))
    rows = [row({"key": values.draw(entry["key"]), "value": values.draw(entry["value"])}) for _ in range(count - 1)]
    margin = count // 4 + 1
    rows.insert(random.randrange(margin, count - margin), wanted)
    return "\n".join(rows)

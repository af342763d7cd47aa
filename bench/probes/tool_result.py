"""Probes for agent traces, from values that appear in exactly one tool result."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from bench.data.conversation import Conversation, Probe
from bench.scoring.matching import states

_UNGUESSABLE = re.compile(r"(?=.*\d)[\w@./:+#-]{4,40}|[A-Z][^\W\d]{2,}( [A-Z][^\W\d]+){1,3}")
LONGEST_CALL = 200


def derive_probes(conversation: Conversation, most: int, random: Random) -> tuple[Probe, ...]:
    if not most:
        return ()
    messages = conversation.messages
    calls = Counter(call.text for message in messages for call in message.tool_calls)
    candidates = []
    made: dict[str, str] = {}
    for position, message in enumerate(messages):
        if message.tool_calls:
            ids = Counter(call.id for call in message.tool_calls)
            made = {call.id: call.text for call in message.tool_calls if ids[call.id] == 1}
        call = made.get(message.tool_call_id, "") if message.role == "tool" else ""
        if calls[call] == 1 and len(call) <= LONGEST_CALL:  # the question has to name one result
            candidates += [(position, call, path, value) for path, value in _values(message.content)]
    random.shuffle(candidates)

    text = "\n".join([conversation.system, conversation.tools, *(message.text for message in messages)]).casefold()
    probes: dict[int, Probe] = {}
    for position, call, path, value in candidates:
        if len(probes) == most:
            break
        question = f"What exactly was {path or 'the value'} in the result of {call}?"
        if position not in probes and text.count(value.casefold()) == 1 and states(messages[position].content, value):
            probes[position] = Probe(question, (value,), (position,), len(messages) - 1, "tool result", planted=True)
    return tuple(probes[position] for position in sorted(probes))


def _values(result: str) -> Iterator[tuple[str, str]]:
    try:
        parsed = json.loads(result, parse_float=str)
    except ValueError, RecursionError:
        parsed = result.strip()
    pending: list[tuple[str, Any]] = [("", parsed)]
    while pending:
        path, value = pending.pop()
        if isinstance(value, dict):
            pending += [(f"{path}.{key}".lstrip("."), item) for key, item in value.items()]
        elif isinstance(value, list):
            first = value[:3]  # counting further is no test of memory
            pending += [(f"{path}[{index}]", item) for index, item in enumerate(first)]
        elif isinstance(value, str | int) and _UNGUESSABLE.fullmatch(str(value)):
            yield path, str(value)

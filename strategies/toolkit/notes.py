"""The forms that a summary is decoded in. Without a pattern, small models copy or continue the transcript."""

import json
import re
from collections.abc import Sequence

from strategies.core.messages import Messages
from strategies.toolkit.prompting import Line

AGENT_NOTES = "\\n".join(f"{heading}: [^\\n]+" for heading in ("Goal", "Decisions", "Files", "Next step")) + "\\n?"
NOTE_CHARS = 100  # so that one long note can't take the tokens of those after it
_STOPPED_SHORT = re.compile(rf"(?m)^(\[\d+\] )(.{{{NOTE_CHARS}}})$")
_EXCHANGE_NUMBER = re.compile(r"^\[\d+\] *(- )?")


def is_agents_work(messages: Messages) -> bool:
    """Whether most replies call a tool, or give a command for one to run."""
    acts = [bool(m.tool_calls or re.search(r"```(ba)?sh\b", m.content)) for m in messages if m.role == "assistant"]
    return 2 * sum(acts) > len(acts)


def is_tool_call(reply: str) -> bool:
    """As a client writes one out, or as a model that was shown tools does."""
    return bool(re.search(r'\[calls \w|<tool_call|"name": *"[\w.-]+", *"(arguments|parameters)"', reply))


def bullets(start: str) -> str:
    line = f"- {_escaped(start)}[^\\n]+"
    return f"({line}\\n)*{line}\\n?"


def line_per_exchange(exchanges: int, start: str) -> str:
    """A small model otherwise spends its tokens on the first exchanges, and never reaches the last."""
    note = f"(-|{_escaped(start)}[^\\n]{{1,{max(NOTE_CHARS - len(start), 1)}}})"
    return "\\n".join(f"\\[{number}\\] {note}" for number in range(1, exchanges + 1)) + "\\n?"


def in_exchanges(lines: Sequence[Line]) -> tuple[str, int]:
    """A transcript with a number above each exchange, and how many there are."""
    text, count = [], 0
    for line in lines:
        if line.label in ("User", "Quoted") or not count:
            count += 1
            text.append(f"[{count}]")
        text.append(str(line))
    return "\n".join(text), count


def is_all_small_talk(reply: str, lines: Sequence[Line]) -> bool:
    """A dash for each exchange. Where no pattern is decoded, a model may leave out their numbers."""
    return reply.split() == ["-"] * in_exchanges(lines)[1]


def json_schema(fields: Sequence[str], tokens: int) -> str:
    facts = {"type": "array", "items": {"type": "string"}, "maxItems": max(tokens // 40, 2)}
    properties = dict.fromkeys(fields, facts)
    return json.dumps(
        {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    )


def tidied(notes: str) -> str:
    """Without the exchanges' numbers or empty notes, and each line once: greedy decoding tends to repeat them."""
    notes = _STOPPED_SHORT.sub(lambda note: note[1] + _without_last_value(note[2]), notes)
    lines = [_EXCHANGE_NUMBER.sub("- ", line.strip()) for line in notes.splitlines()]
    # The last of a repeated line stays, since a fact can change and change back.
    return "\n".join(reversed(dict.fromkeys(line for line in reversed(lines) if any(map(str.isalnum, line)))))


def _without_last_value(note: str) -> str:
    """The pattern may have stopped it within a value, and half of one reads as a whole, wrong one."""
    return re.sub(r"([!-~]*\d[!-~]* )*[!-~]*$", "…", note, count=1)


def _escaped(text: str) -> str:
    return re.sub(r"([^\w ])", r"\\\1", text)

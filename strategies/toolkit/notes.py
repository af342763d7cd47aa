"""The forms that a summary is decoded in. Without a pattern, small models copy or continue the transcript."""

import json
import re
from collections.abc import Sequence

from strategies.core.messages import Messages

AGENT_NOTES = "\\n".join(f"{heading}: [^\\n]+" for heading in ("Goal", "Decisions", "Files", "Next step")) + "\\n?"
NOTE_CHARS = 100  # so that one long note can't take the tokens of those after it
LABEL_CHARS = 10  # a note has no colon this early: after "User:", a small model goes on copying the transcript
_STOPPED_SHORT = re.compile(rf"(?m)^- .{{{NOTE_CHARS}}}$")


def is_agents_work(messages: Messages) -> bool:
    """Whether most replies call a tool, or give a command for one to run."""
    acts = [bool(m.tool_calls or re.search(r"```(ba)?sh\b", m.content)) for m in messages if m.role == "assistant"]
    return 2 * sum(acts) > len(acts)


def is_tool_call(reply: str) -> bool:
    """As a client writes one out, or as a model that was shown tools does."""
    return bool(re.search(r'\[calls \w|<tool_call|"name": *"[\w.-]+", *"(arguments|parameters)"', reply))


def bullets(start: str, most: int | None = None) -> str:
    """Up to `most` notes, each of which opens with `start`."""
    rest = max(NOTE_CHARS - LABEL_CHARS - len(start), 0)
    line = f"- {_escaped(start)}([^\\n:]{{1,{LABEL_CHARS - 1}}}|[^\\n:]{{{LABEL_CHARS}}}[^\\n]{{0,{rest}}})"
    return f"({line}\\n){{0,{most - 1 if most else ''}}}{line}\\n?"


def json_schema(fields: Sequence[str], tokens: int) -> str:
    facts = {"type": "array", "items": {"type": "string"}, "maxItems": max(tokens // 40, 2)}
    properties = dict.fromkeys(fields, facts)
    return json.dumps(
        {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    )


def tidied(notes: str) -> str:
    """Each line once: greedy decoding tends to repeat them."""
    notes = _STOPPED_SHORT.sub(lambda note: _without_last_value(note[0]), notes)
    lines = [line.strip() for line in notes.splitlines()]
    # The last of a repeated line stays, since a fact can change and change back.
    return "\n".join(reversed(dict.fromkeys(line for line in reversed(lines) if any(map(str.isalnum, line)))))


def _without_last_value(note: str) -> str:
    """The pattern may have stopped it within a value, and half of one reads as a whole, wrong one."""
    return re.sub(r"([!-~]*\d[!-~]* )*[!-~]*$", "…", note, count=1)


def _escaped(text: str) -> str:
    return re.sub(r"([^\w ])", r"\\\1", text)

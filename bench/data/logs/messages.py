"""Logged messages, as OpenAI, Anthropic, ShareGPT and their kin write them, made into entries."""

from collections.abc import Sequence
from typing import Any, Literal

from bench.data.files import MOST_MESSAGE_CHARS
from bench.data.logs.content import holds_results, read_content, tool_result
from bench.data.logs.fields import Columns, Object, as_fields, as_id, decoded, first_of, listed, pick
from bench.data.logs.log import REASONING, Entry, joined, tool_call
from bench.data.logs.responses import read_item
from bench.data.logs.times import TIME_KEYS, date_of
from strategies import ToolCall

ROLE_KEYS = ("role", "from", "speaker", "sender", "author")
CONTENT_KEYS = ("content", "text", "message", "parts", "value")
NAME_KEYS = ("name", "speaker_name", "sender_name", "author_name")
CALL_KEYS = ("tool_calls", "function_call")
_BODY_KEYS = frozenset((*CONTENT_KEYS, *CALL_KEYS, "refusal"))
_ROLES: dict[Literal["system", "user", "assistant", "tool"], tuple[str, ...]] = {
    "system": ("system", "developer"),
    "user": ("user", "human", "customer"),
    "assistant": ("assistant", "gpt", "chatgpt", "bot", "ai", "model", "agent", "function_call"),
    "tool": ("tool", "function", "observation", "function_response"),
}
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names}
_USUAL = Columns()


def read_messages(messages: Sequence[Any], columns: Columns = _USUAL, *, label: str = "messages") -> list[Entry]:
    entries = []
    for index, message in enumerate(messages):
        try:
            entries += [entry._replace(source=index) for entry in read_message(as_fields(message), columns)]
        except ValueError as error:
            joint = "." if str(error).startswith("role:") else " " if str(error).startswith(("has ", "is ")) else ": "
            raise ValueError(f"{label}[{index}]{joint}{error}") from error
    return joined(entries)


def read_message(fields: Object, columns: Columns = _USUAL) -> list[Entry]:
    logged_role = pick(fields, columns.role, ROLE_KEYS)
    if fields.get("type") and "role" not in fields and str(logged_role).lower() not in _ROLE_OF:
        if str(fields["type"]) not in _ROLE_OF or fields["type"] == "function_call":
            return read_item(fields)
        logged_role = fields["type"]  # LangChain's messages: human, ai, tool
    spoken_by = str(as_fields(logged_role).get("role") or logged_role).strip().lower()
    if spoken_by not in _ROLE_OF:
        found = "none is given" if logged_role is None else f"unknown role {str(logged_role)[:40]!r}"
        raise ValueError(f"role: {found}: it must be system, user, assistant or tool")
    if not columns.content and _BODY_KEYS.isdisjoint(fields):
        raise ValueError(f"has no content among {listed(fields)}: set dataset.columns.content")
    entries = _entries(spoken_by, fields, columns)
    for entry in entries:
        if len(entry.text) + sum(len(call.arguments) for call in entry.calls) > MOST_MESSAGE_CHARS:
            raise ValueError(f"is longer than the limit of {MOST_MESSAGE_CHARS:,} characters")
    return entries


def _entries(spoken_by: str, fields: Object, columns: Columns) -> list[Entry]:
    """Tool results come first, each as an entry of its own, because they must follow their call."""
    role, body = _ROLE_OF[spoken_by], pick(fields, columns.content, CONTENT_KEYS)
    if role == "tool" and "parts" not in fields and not holds_results(body):
        return [tool_result(fields.get("tool_call_id"), body)]
    body_is_a_call = spoken_by == "function_call"  # as ShareGPT has it
    content = read_content(None if body_is_a_call else body)
    calls = content.calls or _calls(body if body_is_a_call else _logged_calls(fields))
    text = content.text or str(fields.get("refusal") or "")
    flaws = (*content.flaws, REASONING) if fields.get("reasoning_content") else tuple(content.flaws)
    date = date_of(pick(fields, columns.time, (*TIME_KEYS, "time")))
    if content.results and not (text or calls or flaws):
        return content.results
    call_id, name = as_id(fields.get("tool_call_id")), _speaker(fields, columns)
    return [*content.results, Entry(role, text, tuple(calls), call_id, name, date, flaws)]


def _speaker(fields: Object, columns: Columns) -> str:
    for name in [pick(fields, columns.name)] if columns.name else map(fields.get, (*NAME_KEYS, *ROLE_KEYS[1:])):
        name = name.get("name") if isinstance(name, dict) else name
        if name and str(name).strip().lower() not in _ROLE_OF:
            return " ".join(str(name).split())
    return ""


def _logged_calls(fields: Object) -> Any:
    return first_of(fields, CALL_KEYS) or first_of(as_fields(fields.get("additional_kwargs")), CALL_KEYS)


def _calls(logged: Any) -> list[ToolCall]:
    if not logged or (logged := decoded(logged)) == "null":
        return []
    calls = []
    for call in map(as_fields, logged if isinstance(logged, list) else [logged]):
        function = as_fields(first_of(call, ("function", "custom"))) or call
        arguments = next((function[key] for key in ("arguments", "args", "input") if key in function), None)
        calls.append(tool_call(call.get("id"), function.get("name"), arguments))
    return calls

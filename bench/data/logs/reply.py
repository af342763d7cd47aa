"""The reply in a logged response, whole or streamed, of OpenAI's two APIs or Anthropic's."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from bench.data.logs.fields import Object, as_fields, as_list, decoded, first_of
from bench.data.logs.log import Entry, unknown
from bench.data.logs.messages import read_messages

_STREAM_STARTS = ("message_start", "response.created")


def read_reply(response: Any) -> list[Entry]:
    """A request that failed has none."""
    if not response:
        return []
    if isinstance(response, str):
        if response.startswith(("data: {", "event: ")):  # server-sent events
            return _from_stream([as_fields(line[5:]) for line in response.split("\n") if line.startswith("data:")])
        return [Entry("assistant", response)]
    if isinstance(response, list):
        return _from_list(response)
    fields = as_fields(response)
    if fields.get("error"):
        return []
    if "call_id" in fields:
        return read_messages([fields], label="response")
    if fields.keys() & {"role", "content", "tool_calls"}:
        return read_messages([{"role": "assistant", "content": None} | fields], label="response")
    if (inner := first_of(fields, ("choices", "output", "body", "message", "output_text", "text"))) is not None:
        return read_reply(decoded(inner) if "body" in fields else inner)
    return [Entry("assistant", flaws=(unknown(f"a response with {', '.join(fields) or 'no fields'}"),))]


def _from_list(items: list[Any]) -> list[Entry]:
    first = as_fields(items[0])
    if "choices" in first or first.get("type") in _STREAM_STARTS:
        return _from_stream(list(map(as_fields, items)))
    if "message" in first:  # choices, of which an application uses the first
        return read_reply(first["message"])
    if first.keys() & {"role", "call_id", "status"} or first.get("type") == "reasoning":
        return read_messages(items, label="response")
    return read_reply({"content": items})


def _from_stream(events: list[Object]) -> list[Entry]:
    texts: list[str] = []
    calls = defaultdict[str, dict[str, list[str]]](lambda: {"id": [], "name": [], "arguments": []})
    for event in events:
        if event.get("type") == "response.completed":
            return read_reply(event.get("response"))
        delta = as_fields(as_fields(next(iter(as_list(event.get("choices"))), event)).get("delta"))
        texts.append(str(first_of(delta, ("content", "text")) or ""))
        for piece in _call_pieces(event, delta):
            for key, parts in calls[str(piece.get("index"))].items():
                parts.append(str(piece.get(key) or ""))
    whole = [{key: "".join(parts) or None for key, parts in call.items()} for call in calls.values()]
    return read_reply({"content": "".join(texts), "tool_calls": whole}) if any(texts) or whole else []


def _call_pieces(event: Object, delta: Object) -> Iterator[Object]:
    """What one event adds to the reply's calls, in OpenAI's form or in Anthropic's."""
    for piece in map(as_fields, as_list(delta.get("tool_calls"))):
        yield piece | as_fields(piece.get("function"))
    block = as_fields(event.get("content_block"))
    if block.get("type") == "tool_use" or "partial_json" in delta:
        yield block | {"index": event.get("index"), "arguments": delta.get("partial_json")}

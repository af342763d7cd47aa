"""A conversation in ChatGPT's export: a tree of messages, of which the user last saw one branch."""

import re
from collections.abc import Iterator
from typing import Any

from bench.data.logs.content import read_content
from bench.data.logs.fields import Columns, Object, as_fields, as_id, first_id, first_of
from bench.data.logs.log import OFF_BRANCH, REASONING, Entry, Log, joined, tool_call, unknown
from bench.data.logs.times import date_of, seconds_of

_THOUGHTS = ("thoughts", "reasoning_recap")
_CONTEXT_KEYS = ("user_profile", "user_instructions", "model_set_context")
# Characters from Unicode's private use area mark citations for the web page.
_CITATION = re.compile("\ue200(?:file)?cite\ue202[^\ue200\ue201]*\ue201|[\ue200-\ue206]")


def recognises(fields: Object) -> bool:
    return isinstance(fields.get("mapping"), dict) and "messages" not in fields


def read(where: str, fields: Object, columns: Columns) -> Iterator[Log]:
    if not isinstance(fields.get("mapping"), dict):
        raise ValueError("expected a conversation of a ChatGPT export, with a mapping")
    nodes = {key: as_fields(node) for key, node in fields["mapping"].items()}
    messages = {key: as_fields(node.get("message")) for key, node in nodes.items()}
    key = str(fields.get("current_node"))
    if key not in nodes:
        key = max(reversed(nodes), key=lambda key: seconds_of(messages[key].get("create_time")) or 0, default="")
    branch = []
    while key in messages:
        branch.append(messages.pop(key))
        key = str(nodes[key].get("parent"))
    entries = joined(_entry(message, f"call{n:05}") for n, message in enumerate(reversed(branch)) if message)
    if any(entry.role != "system" for entry in entries):
        flaws = [OFF_BRANCH for message in messages.values() if message]
        yield Log(where, first_id(fields, ("conversation_id", "id", "title")), _answered(entries), flaws=flaws)


def _entry(message: Object, call_id: str) -> Entry:
    content, metadata = as_fields(message.get("content")), as_fields(message.get("metadata"))
    role: Any = as_id(as_fields(message.get("author")).get("role")).lower()
    kind = content.get("content_type")
    if kind in _THOUGHTS or (role == "tool" and "finished_text" in metadata):
        return Entry("skipped", flaws=(REASONING,))
    # Custom instructions and memories. Older exports keep them in the metadata.
    context = [content[key] for key in _CONTEXT_KEYS if content.get(key)]
    if context := context or [text for text in as_fields(metadata.get("user_context_message_data")).values() if text]:
        return Entry("system", "\n\n".join(map(str, context)))
    if not content.keys() & {"parts", "text", "result", *_CONTEXT_KEYS}:
        return Entry("skipped", flaws=(unknown(kind),))
    body = read_content(first_of(content, ("parts", "text", "result")))
    text, flaws = _CITATION.sub("", body.text), tuple(body.flaws)
    if role == "tool":
        return Entry("tool", text, flaws=flaws)
    if not text:
        return Entry("skipped", flaws=flaws)
    if role == "assistant" and (recipient := message.get("recipient") or "all") != "all":
        return Entry("assistant", calls=(tool_call(call_id, recipient, text),), flaws=flaws, piece=True)
    if role not in ("system", "user", "assistant"):
        return Entry("skipped", flaws=(unknown(f"a message from {role}"),))
    return Entry(role, text, date=date_of(message.get("create_time")), flaws=flaws)


def _answered(entries: list[Entry]) -> list[Entry]:
    """A tool may answer one call with several messages, and a call has one result."""
    whole: list[Entry] = []
    for entry in entries:
        if whole and whole[-1].role == entry.role == "tool":
            first = whole.pop()
            entry = Entry("tool", "\n".join(filter(None, [first.text, entry.text])), flaws=first.flaws + entry.flaws)
        whole.append(entry)
    return whole

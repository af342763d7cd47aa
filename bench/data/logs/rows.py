"""A record that holds a list of messages: a whole conversation, or one request and perhaps its response."""

from typing import Any

from bench.data.logs.content import read_content
from bench.data.logs.convert import Labels
from bench.data.logs.fields import (
    SESSION_KEYS,
    Columns,
    Object,
    as_fields,
    as_id,
    decoded,
    first_id,
    first_of,
    listed,
    pick,
    plain,
)
from bench.data.logs.log import Entry, Log
from bench.data.logs.messages import ROLE_KEYS, read_messages
from bench.data.logs.reply import read_reply
from bench.data.logs.times import TIME_KEYS, seconds_of

_REQUEST_KEYS = ("request", "request_body", "body", "kwargs", "input", "inputs", "payload")
_RESPONSE_KEYS = ("response", "response_body", "output", "outputs", "completion", "choices", "reply")


def is_row(record: Any, columns: Columns) -> bool:
    if isinstance(record, list):
        return bool(record) and "role" in as_fields(record[0])
    return bool(columns.messages) or _messages(_request(as_fields(record), columns), columns) is not None


def read_row(where: str, record: Any, columns: Columns) -> Log:
    if not isinstance(record, dict | list):
        raise ValueError("expected a conversation: an object with messages")
    fields = as_fields(record) if isinstance(record, dict) else {"messages": record}
    request = _request(fields, columns)
    messages = decoded(pick(fields, columns.messages)) if columns.messages else _messages(request, columns)
    if messages is None:
        raise ValueError(
            f"no messages among {listed(fields)}: set dataset.columns.messages, "
            "or dataset.columns.role and dataset.columns.content for a table with a message a row"
        )
    if not isinstance(messages, list):
        raise ValueError(f"messages must be a list, in valid JSON, not {str(messages)[:60]!r}")
    both = request | {key: value for key, value in fields.items() if value is not None}
    tools, probes = pick(both, columns.tools, ("tools", "functions")), pick(both, columns.probes, ("probes",))
    labels = Labels(tools=_optional(tools), probes=_optional(probes))
    entries = [*_system(both), *read_messages(messages, columns)]
    # Labels count the messages, so a labelled record is a conversation, and any "response" in it is something else.
    response = None if labels.probes else decoded(pick(fields, columns.response, _RESPONSE_KEYS))
    awaits_reply = entries and entries[-1].role != "assistant"
    reply = read_reply(response) if awaits_reply and not _failed(fields) else []
    named = as_id(pick(fields, columns.id)) if columns.id else ""
    tags = as_fields(both.get("metadata")) | as_fields(request.get("metadata")) | both
    return Log(
        where,
        named or first_id(fields, ("id", *SESSION_KEYS)),
        entries + reply,
        labels.tools or [],
        labels.probes or [],
        kind="conversation" if labels.probes else "request" if reply else "row",
        dated=True,
        session=named if columns.id else first_id(tags, SESSION_KEYS),
        possible_session=as_id(fields.get("id")),
        time=seconds_of(pick(fields, columns.order or columns.time, (*TIME_KEYS, "turn"))),
        response_id=as_id(as_fields(response).get("id")) or first_id(fields, ("response_id", "id")),
        previous_response_id=as_id((as_fields(response) | both).get("previous_response_id")),
    )


def _request(fields: Object, columns: Columns) -> Object:
    """The body of the request, where a logger has wrapped it."""
    if columns.messages and plain(columns.messages) not in fields and "." in columns.messages:
        return as_fields(pick(fields, columns.messages.rpartition(".")[0]))
    if not fields.get("messages"):
        for key in _REQUEST_KEYS:
            if (inner := as_fields(fields.get(key))) and _messages(body := _request(inner, columns), columns):
                return body
    return fields


def _messages(request: Object, columns: Columns) -> Any:
    if (messages := first_of(request, ("messages", "conversations"))) is not None:
        return decoded(messages)
    if isinstance(given := decoded(request.get("input")), list) and given and isinstance(given[0], dict):
        return given
    if given and isinstance(given, str) and request.keys() & {"model", "instructions", "previous_response_id"}:
        return [{"role": "user", "content": request["input"]}]  # the Responses API's short form
    roles = {plain(columns.role or "role"), *ROLE_KEYS}
    lists = [
        value
        for key, item in request.items()
        if key not in ("tool_calls", *_RESPONSE_KEYS) and isinstance(value := decoded(item), list)
        if value and roles & as_fields(value[0]).keys()
    ]
    return lists[0] if len(lists) == 1 else None


def _optional(value: Any) -> Any:
    return None if isinstance(value, str) and value.strip() in ("", "null") else decoded(value)


def _system(request: Object) -> list[Entry]:
    content = read_content(first_of(request, ("system", "instructions", "system_prompt")))
    return [Entry("system", content.text, flaws=tuple(content.flaws), source=-1)] if content.texts else []


def _failed(fields: Object) -> bool:
    status = first_id(fields, ("status_code", "status")).lower()
    return status in ("error", "failure", "failed") or (len(status) == 3 and "400" <= status <= "599")

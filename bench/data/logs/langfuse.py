"""Langfuse's observations and traces, as its exports and its API give them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bench.data.logs.fields import Columns, Object, as_fields, as_list, decoded
from bench.data.logs.log import Log
from bench.data.logs.rows import is_row, read_row

_OTHER_OBSERVATIONS = tuple("SPAN EVENT AGENT TOOL CHAIN RETRIEVER EVALUATOR EMBEDDING GUARDRAIL".split())


def recognises(fields: Object) -> bool:
    is_typed = fields.get("type") in ("GENERATION", *_OTHER_OBSERVATIONS)
    observation = is_typed and fields.keys() & {"trace_id", "input"}
    trace = {"input", "output"} <= fields.keys() and fields.keys() & {"observations", "bookmarked", "html_path"}
    return bool(observation or trace)


def read(where: str, fields: Object, columns: Columns) -> Iterator[Log]:
    if observations := [found for item in as_list(fields.get("observations")) if (found := as_fields(item))]:
        for observation in observations:
            yield from read(where, observation | {"session_id": fields.get("session_id")}, columns)
        return
    # The spans around a generation repeat its messages.
    if str(fields.get("type")).strip().upper() in _OTHER_OBSERVATIONS:
        return
    given = decoded(fields.get("input"))
    request = as_fields(given) or {"messages": [{"role": "user", "content": given}] if _is_text(given) else given}
    if not given or not is_row(request, Columns()):
        return
    logged = as_list(request.get("messages"))
    if schemas := [message["content"] for message in logged if _is_schema(message)]:
        request |= {"messages": [message for message in logged if not _is_schema(message)], "tools": schemas}
    request = as_fields(fields.get("model_parameters")) | request
    output = None if fields.get("level") == "ERROR" else fields.get("output")
    log = read_row(where, fields | {"input": request, "output": output}, columns)
    yield replace(log, kind="request")


def _is_text(given: Any) -> bool:
    return isinstance(given, str) and not given.lstrip().startswith(("[{", '{"'))  # else it is JSON that was cut short


def _is_schema(message: Any) -> bool:
    """The LangChain integration appends the tools' schemas to the input, as messages of the role "tool"."""
    if not isinstance(message, dict) or message.get("role") != "tool" or "tool_call_id" in message:
        return False
    return isinstance(content := message.get("content"), dict) and bool(content.keys() & {"function", "input_schema"})

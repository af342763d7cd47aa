"""Codex's rollout files: Responses items, among events that repeat them for the screen."""

import re
from collections.abc import Iterator
from pathlib import Path

from bench.data.conversation import Fields
from bench.data.files import Complain, Record, located
from bench.data.logs.fields import Object, as_fields, as_id, as_list
from bench.data.logs.log import COMPACTION, OFF_BRANCH, Entry, Log, joined
from bench.data.logs.messages import read_message, read_messages

_KINDS = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
# Codex sends its own notes about the project as user messages. They start no turn.
_INJECTED = re.compile(r"\s*(# AGENTS\.md instructions|<(\w+)>.*</\2>\s*$)", re.DOTALL)


class _Rollback(Fields):
    num_turns: int


def recognises(fields: Object) -> bool:
    return ("payload" in fields and fields.get("type") in _KINDS) or _is_early_header(fields)


def read(records: Iterator[Record], path: Path, complain: Complain) -> Iterator[Log]:
    log = Log(str(path), "", [], kind="transcript")
    instructions = ""
    for where, record in records:
        with located(where, complain):
            kind, payload = _unwrapped(as_fields(record))
            if kind == "session_meta":
                name = as_id(payload.get("id"))
                if log.entries and name != log.id:
                    yield from _finished(log, instructions)
                    log = Log(where, "", [], kind="transcript")
                if not log.id:  # a fork repeats its parent's record after its own
                    log.id, instructions = name, _instructions(payload)
            elif kind == "response_item" and payload.get("type") != "ghost_snapshot":
                log.entries += read_message(payload | {"timestamp": record.get("timestamp")})
            elif kind == "compacted" and log.entries:
                log.flaws.append(COMPACTION)
            elif kind == "compacted":  # all that the file has of the history before it
                summary = [{"role": "user", "content": payload.get("message")}]
                log.entries += read_messages(as_list(payload.get("replacement_history")) or summary)
            elif kind == "event_msg" and payload.get("type") == "thread_rolled_back":
                _roll_back(log, _Rollback.model_validate(payload).num_turns)
    log.id = log.id or path.name.split(".")[0]
    yield from _finished(log, instructions)


def _is_early_header(fields: Object) -> bool:
    return {"id", "timestamp", "instructions"} <= fields.keys() <= {"id", "timestamp", "instructions", "git"}


def _unwrapped(fields: Object) -> tuple[object, Object]:
    """Early versions wrote the header and the items bare."""
    if "payload" in fields:
        return fields.get("type"), as_fields(fields["payload"])
    if _is_early_header(fields):
        return "session_meta", fields
    return "response_item" if "type" in fields else None, fields


def _instructions(header: Object) -> str:
    given = header.get("base_instructions") or header.get("instructions")
    return str((given.get("text") if isinstance(given, dict) else given) or "")


def _roll_back(log: Log, turns: int) -> None:
    while turns > 0 and log.entries:
        entry = log.entries.pop()
        turns -= entry.role == "user" and not _INJECTED.match(entry.text)
        log.flaws += [OFF_BRANCH] * (entry.role != "skipped")


def _finished(log: Log, instructions: str) -> Iterator[Log]:
    entries = joined(log.entries)
    if any(entry.role != "system" for entry in entries):
        repeated = any(instructions in entry.text and _INJECTED.match(entry.text) for entry in entries[:3])
        log.entries = [Entry("system", instructions), *entries] if instructions and not repeated else entries
        log.flaws.append("transcripts without the agent's tool schemas, which took tokens too")
        yield log

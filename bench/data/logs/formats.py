"""Tells each file's format by its first records, and hands it to that format's reader."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bench.data.files import Complain, Record, located
from bench.data.logs import chatgpt, claude_code, codex, langfuse, litellm, otel, table
from bench.data.logs.fields import Columns, Object, as_fields
from bench.data.logs.log import Log
from bench.data.logs.rows import is_row, read_row

_TRANSCRIPTS = {"Claude Code": (claude_code.recognises, claude_code.read), "Codex": (codex.recognises, codex.read)}
_EXPORTS = {
    "ChatGPT": (chatgpt.recognises, chatgpt.read),
    "LiteLLM": (litellm.recognises, litellm.read),
    "OpenTelemetry": (otel.recognises, otel.read),
    "Langfuse": (langfuse.recognises, langfuse.read),
}
_FIRST_RECORDS = 20  # a transcript may open with bookkeeping of kinds that we don't know

_ReadExport = Callable[[str, Object, Columns], Iterator[Log]]


@dataclass
class Formats:
    columns: Columns
    day_first: bool | None
    complain: Complain
    tally: Counter[str] = field(default_factory=Counter)  # what was read, for `ctxbench check`
    skipped: list[str] = field(default_factory=list)  # flaws that belong to no one conversation

    def read(self, records: Iterator[Record], path: Path, *, in_folder: bool = False) -> Iterator[Log]:
        records = _unpaged(records)
        opening = list(islice(records, _FIRST_RECORDS))
        for _, record in opening:
            if found := self._format(record, path):
                name, reader = found
                yield from reader(self._counted(chain(opening, records), name))
                return
        if in_folder:  # exports come with settings and indexes
            self.skipped.append(f"files that hold no conversations, skipped ({path.name})")
        else:
            yield from self._rows(chain(opening, records))  # which says what the records lack

    def _format(self, record: object, path: Path) -> tuple[str, Callable[[Iterator[Record]], Iterator[Log]]] | None:
        fields, columns = as_fields(record), self.columns
        if not (columns.messages or columns.role or "role" in fields):
            for name, (recognises, read_file) in _TRANSCRIPTS.items():
                if recognises(fields):
                    return f"{name} records", partial(read_file, path=path, complain=self.complain)
            for name, (recognises, read_record) in _EXPORTS.items():
                if recognises(fields):
                    return f"{name} records", partial(self._exported, read=read_record)
        if is_row(record, columns):
            return "records that list messages", self._rows
        if table.recognises(fields, columns):
            return "rows of one message", lambda records: table.read(records, columns, self.day_first, self.complain)
        return None

    def _rows(self, records: Iterator[Record]) -> Iterator[Log]:
        for where, record in records:
            with located(where, self.complain):
                yield read_row(where, record, self.columns)

    def _exported(self, records: Iterator[Record], read: _ReadExport) -> Iterator[Log]:
        for where, record in records:
            with located(where, self.complain):
                logs = list(read(where, as_fields(record), self.columns))
                self.tally["records without a chat's messages, skipped"] += not logs
                yield from logs

    def _counted(self, records: Iterator[Record], name: str) -> Iterator[Record]:
        for record in records:
            self.tally[name] += 1
            yield record


def _unpaged(records: Iterator[Record]) -> Iterator[Record]:
    for where, record in records:
        if _is_page(record):
            yield from ((f"{where}, data[{number}]", item) for number, item in enumerate(record["data"]))
        else:
            yield where, record


def _is_page(record: Any) -> bool:
    """An API lists its records in pages: {"data": [...], "meta": {...}}. A list of messages is no page."""
    match record:
        case {"data": [dict() as first, *_]} if "messages" not in record:
            return not table.recognises(first, Columns())
    return False

"""Keeps logs on disk until all are read, with each distinct message stored once."""

import hashlib
import pickle
from array import array
from dataclasses import dataclass, replace
from typing import IO, Any

from bench.data.logs.log import Entry, Log
from strategies.core.messages import as_object

type Numbers = array[int]  # four bytes each, since a log repeats the history in every request


@dataclass(slots=True, eq=False)
class Stub:
    """What stays in memory of a log: enough to tell which others it continues."""

    offset: int
    kind: str
    session: str
    possible_session: str
    time: float | None
    response_id: str
    previous_response_id: str
    entries: Numbers
    likenesses: Numbers  # of its entries: equal where they say the same
    start: int  # of the history, after the system prompt
    end: int  # of the request, before the reply

    @property
    def answered(self) -> bool:
        return self.end < len(self.entries)


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._size = file, 0
        self._numbers: dict[int, int] = {}
        self._offsets, self._likeness = array("Q"), array("I")  # of each distinct entry
        self._likenesses: dict[int, int] = {}
        self._tools: dict[int, int] = {}
        self._examples = array("I")  # for each likeness: an entry that has it, its length and its role
        self.lengths = array("I")
        self.roles: list[str] = []

    def add(self, log: Log) -> Stub:
        entries = [] if log.kind == "conversation" else log.entries  # a conversation is compared with no other
        numbers = array("I", map(self._number, entries))
        start = next((i for i, entry in enumerate(entries) if entry.role != "system"), len(entries))
        end = len(entries)
        while end > start and entries[end - 1].role == "assistant":
            end -= 1
        if (digest := _digest(log.tools)) not in self._tools:
            self._tools[digest] = self._write(log.tools)
        offset = self._write((replace(log, entries=[] if entries else log.entries, tools=[]), self._tools[digest]))
        links = (log.session, log.possible_session, log.time, log.response_id, log.previous_response_id)
        likenesses = array("I", map(self._likeness.__getitem__, numbers))
        return Stub(offset, log.kind, *links, numbers, likenesses, start, end)

    def log(self, stub: Stub, entries: list[int] | None = None) -> Log:
        """The log as it was added, or with these entries instead."""
        stored: tuple[Log, int] = self._read(stub.offset)
        log, tools = stored
        numbers = stub.entries if entries is None else entries
        log.entries += [self._read(self._offsets[number]) for number in numbers]
        log.tools = self._read(tools)
        return log

    def text(self, likeness: int) -> str:
        entry: Entry = self._read(self._offsets[self._examples[likeness]])
        return entry.text

    def _number(self, entry: Entry) -> int:
        if (number := self._numbers.get(digest := _digest(entry[:-1]))) is None:  # its source makes no difference
            number = self._numbers[digest] = len(self._offsets)
            self._offsets.append(self._write(entry))
            self._likeness.append(self._likeness_of(entry, number))
        return number

    def _likeness_of(self, entry: Entry, number: int) -> int:
        """An application may trim a reply, or write its calls again, before it sends them back."""
        calls = [(call.name, sorted(as_object(call.arguments).items())) for call in entry.calls]
        text = " ".join(entry.text.split())
        likeness = self._likenesses.setdefault(_digest(f"{entry.role} {calls} {text}"), len(self.lengths))
        if likeness == len(self.lengths):
            self.lengths.append(len(text.encode()) + sum(len(call.text) for call in entry.calls))
            self.roles.append(entry.role)
            self._examples.append(number)
        return likeness

    def _write(self, value: object) -> int:
        offset = self._size
        self._size += self._file.write(pickle.dumps(value))
        return offset

    def _read(self, offset: int) -> Any:
        self._file.seek(offset)
        return pickle.load(self._file)


def _digest(value: object) -> int:
    return int.from_bytes(hashlib.sha1(pickle.dumps(value), usedforsecurity=False).digest()[:11])

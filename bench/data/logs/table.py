"""A table with a message a row."""

import pickle
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

from bench.data.files import Complain, Record, located
from bench.data.logs.fields import SESSION_KEYS, Columns, Object, as_fields, as_id, first_of, listed, pick, plain
from bench.data.logs.log import Log, joined
from bench.data.logs.messages import CALL_KEYS, CONTENT_KEYS, NAME_KEYS, ROLE_KEYS, read_message
from bench.data.logs.order import Row, direction, in_order, looks_reversed
from bench.data.logs.times import TIME_KEYS, Time, date_of, read_time
from bench.errors import UserError

_ID_KEYS = (*SESSION_KEYS, "id")
_ORDER_KEYS = ("turn", "turn_index", "message_index", "position", "order")
_THOUSANDS = re.compile(r"\d{1,3}([,.\s]\d{3})+")
_MESSAGE_KEYS = frozenset(
    (*ROLE_KEYS, *CONTENT_KEYS, *NAME_KEYS, *CALL_KEYS, *_ORDER_KEYS, *TIME_KEYS)
) | {"time", "tool_call_id", "refusal", "type", "call_id", "arguments", "output", ""}  # fmt: skip


def recognises(fields: Object, columns: Columns) -> bool:
    roles = [plain(columns.role).split(".")[0]] if columns.role else ROLE_KEYS
    return any(key in fields for key in roles)


def read(records: Iterator[Record], columns: Columns, day_first: bool | None, complain: Complain) -> Iterator[Log]:
    """Rows of different conversations may be mixed, so they are grouped in a temporary database, not in memory."""
    with closing(sqlite3.connect("")) as database:
        table = _Table(database)
        for where, record in records:
            with located(where, complain):
                if not isinstance(record, dict):
                    raise ValueError("expected a message, as in the rows before")
                fields = as_fields(record)
                table.add(_conversation(fields, columns), _row(where, fields, columns))
        if not table.rows:
            return
        if len(table.names) == table.rows > 1:
            raise UserError(f"{table.start}: no two rows share a conversation: set dataset.columns.id")
        if not table.has_text:
            column = columns.content or next((key for key in CONTENT_KEYS if key in fields), "content")
            raise UserError(
                f"{table.start}: the column {column} is empty in every row: "
                f"set dataset.columns.content to one of {listed(fields)}"
            )
        has_only_ties = table.last_times and not any(table.directions.values())
        if has_only_ties and sum(looks_reversed(rows) for _, rows in table.conversations()) > 0:
            raise UserError(
                f"{table.start}: the times don't tell the messages apart, and the file may start with the newest, so "
                "their order can't be known: number them in a column, and name it in dataset.columns.order"
            )
        if day_first is None and len(table.proofs) == 1:
            (day_first,) = table.proofs
        for name, rows in table.conversations():
            with located(rows[0].where, complain):
                ordered = in_order(rows, day_first, table.directions)
                yield Log(ordered[0].where, name, joined(e for row in ordered for e in row.entries), dated=True)


class _Table:
    """The rows, and what they show of the file as a whole."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE rows (conversation INTEGER, row BLOB)")
        self.names: dict[str, int] = {}
        self.last_times: dict[str, Time] = {}
        self.proofs: set[bool] = set()  # of whether its dates have the day first
        self.directions = {False: 0, True: 0}  # of its times, by whether the day is read first
        self.rows, self.start, self.has_text = 0, "", False

    def add(self, name: str, row: Row) -> None:
        number = self.names.setdefault(name, len(self.names))
        self._database.execute("INSERT INTO rows VALUES (?, ?)", (number, pickle.dumps(row)))
        self.rows, self.start = self.rows + 1, self.start or row.where
        self.has_text = self.has_text or any(entry.text.strip() or entry.calls for entry in row.entries)
        if row.time:
            if row.time.proves_day_first is not None:
                self.proofs.add(row.time.proves_day_first)
            pair = (self.last_times.get(name, row.time), row.time)
            for day_first in self.directions:
                self.directions[day_first] += direction([time.seconds(day_first=day_first) for time in pair])
            self.last_times[name] = row.time

    def conversations(self) -> Iterator[tuple[str, list[Row]]]:
        stored = self._database.execute("SELECT * FROM rows ORDER BY conversation, rowid")
        for name, (_, group) in zip(self.names, groupby(stored, key=lambda row: row[0]), strict=True):
            yield name, [pickle.loads(row) for _, row in group]


def _conversation(fields: Object, columns: Columns) -> str:
    if columns.id:
        name = as_id(pick(fields, columns.id))
    elif key := next((key for key in _ID_KEYS if fields.get(key) is not None), None):
        name = as_id(fields.get(key))
    else:
        named = {plain(key).split(".")[0] for key in vars(columns).values() if key}
        if others := sorted(fields.keys() - _MESSAGE_KEYS - named):
            raise ValueError(f"which of {listed(others)} names the conversation? Set dataset.columns.id")
        return ""
    if not name:
        raise ValueError("the conversation's id is empty")
    return name


def _row(where: str, fields: Object, columns: Columns) -> Row:
    stamp = _timestamp(fields, columns)
    order = pick(fields, columns.order, _ORDER_KEYS)
    if not columns.order and _THOUSANDS.fullmatch(str(order)):
        order = re.sub(r"\D", "", str(order))
    if order is None and stamp is not None and any(fields.get(key) == "" for key in _ORDER_KEYS):
        raise ValueError("the message has no number: set dataset.columns.order to the column of times")
    try:
        time = read_time(stamp if order is None and not columns.order else order)
    except ValueError as error:
        raise ValueError(f"{error}: write it in ISO 8601, or set dataset.columns.order to another column") from error
    return Row(where, time, read_message(fields, columns))


def _timestamp(fields: Object, columns: Columns) -> object:
    stamp, clock = pick(fields, columns.time, TIME_KEYS), first_of(fields, ("time",))
    if stamp is None:
        return clock if date_of(clock) else None  # without a date in it, "time" is as often a duration
    is_date_alone = stamp and not columns.time and stamp == fields.get("date") and ":" not in str(stamp)
    return f"{stamp} {clock}" if is_date_alone and ":" in str(clock) else stamp

"""Puts a table's rows in the order in which they were said, or refuses to guess."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

from bench.data.logs.log import Entry
from bench.data.logs.times import Time


class Row(NamedTuple):
    where: str
    time: Time | None  # or its number in the conversation
    entries: list[Entry]


def direction(times: Sequence[float]) -> int:
    """Positive if the times mostly rise, and negative if they mostly fall."""
    return sum((first < second) - (first > second) for first, second in pairwise(times))


def looks_reversed(rows: list[Row]) -> int:
    """Positive if the speakers' turns make more sense from the last row to the first."""
    return _plausibility(rows[::-1]) - _plausibility(rows)


def in_order(rows: list[Row], day_first: bool | None, file_directions: Mapping[bool, int]) -> list[Row]:
    """One conversation's rows. The rest of the file shows their direction where their own times don't."""
    times = [row.time for row in rows]
    ambiguous = [time for time in times if time and time.day_first != time.month_first]
    readings = (False, True) if ambiguous and day_first is None else (bool(day_first),)
    orders = [
        _sorted(rows, [time.seconds(day_first=reading) if time else None for time in times], file_directions[reading])
        for reading in readings
    ]
    if orders[0] != orders[-1]:
        raise ValueError(
            f"the messages' order depends on whether {ambiguous[0].date} has the day or the month first: "
            "set dataset.day_first to true or false"
        )
    return orders[0]


def _sorted(rows: list[Row], times: list[float | None], file_direction: int) -> list[Row]:
    known = [time for time in times if time is not None]
    newest_first = (direction(known) or file_direction) < 0
    if len(known) < len(rows):
        # A row without a time can only be placed by its neighbours.
        if known != sorted(known, reverse=newest_first):
            blank = rows[times.index(None)].where.rpartition(", ")[2]
            raise ValueError(
                f"{blank} has no time or number, and the other rows aren't in order, so its place can't be known"
            )
        return rows[::-1] if newest_first else rows
    places = range(len(rows))
    forwards = [rows[i] for i in sorted(places, key=lambda i: (known[i], i))]
    backwards = [rows[i] for i in sorted(places, key=lambda i: (known[i], -i))]
    # Where a file starts with the newest, rows that share a time may run either way.
    return max(backwards, forwards, key=_plausibility) if newest_first else forwards


def _plausibility(rows: list[Row]) -> int:
    """Speakers take turns, the user opens, and a tool's result follows a call."""
    entries = [entry for row in rows for entry in row.entries]
    return sum(starmap(_follows, pairwise(entries))) + (entries[0].role in ("system", "user"))


def _follows(first: Entry, second: Entry) -> bool:
    if second.role == "tool":
        return bool(first.calls) or first.role == "tool"
    return second.role not in (first.role, "system")

"""Finds, for each request in a log, the earlier request that it continues."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, compress
from operator import eq

from bench.data.logs.spool import Numbers, Spool, Stub

_ENOUGH_SHARED = 80  # bytes, more than a pleasantry, that a rewritten history without an id must share with its parent
_PINNED = 2  # messages that may stand before a trimmed history: the first request or a summary, and a reply to it
_NEIGHBOURS = 8  # candidates tried on each side of a request, so that a common message costs no more than a rare one
_MOST_MISSING = 2  # requests that the log may lack between a trimmed one and its parent
_NO_REPLY = -1  # stands in an exchange for a reply that the log lacks
# Stretches by which a parent is looked up, counted back from its reply. Some leave out the reply, which may not
# be logged, and the last message, to which an application may add retrieved text for one request only.
_STRETCHES = (slice(-5, None), slice(-2, None), slice(-1, None), slice(-5, -1), slice(-2, -1), slice(-4, -2))


@dataclass(slots=True, eq=False)
class Request:
    """One distinct request. A retry sends it again, and so does another conversation that starts alike."""

    rank: int  # in time
    rows: list[Stub] = field(default_factory=list)
    parent: Request | None = None
    new: int = 0  # where its entries go beyond its parent's request
    answer: Stub | None = None  # the row whose reply it follows, where the server kept the history
    trimmed: bool = False
    children: int = 0

    @property
    def row(self) -> Stub:
        """The last attempt that was answered."""
        return next((row for row in reversed(self.rows) if row.answered), self.rows[-1])

    @property
    def copies(self) -> int:
        """How many conversations can have sent it. An attempt that failed was followed by one that didn't."""
        return sum(row.answered for row in self.rows) or len(self.rows)


def link(rows: list[Stub], spool: Spool) -> list[Request]:
    """The distinct requests of rows that are in order of time, each with its parent if it has one."""
    known, roots, orphans = _Known(rows, spool), _Roots(), []
    for request in known.requests:
        row = request.rows[0]
        if row.previous_response_id in known.by_response:
            parent, answer = known.by_response[row.previous_response_id]
            if roots.adopt(request, parent, row.start):
                request.answer = answer
        elif (cut := next(replies(row, spool), None)) is not None:
            if exact := known.opening(row, cut, _prefixes(row)):
                roots.adopt(request, exact, cut)
            else:
                orphans.append(request)

    index = _index(known.requests) if orphans else {}
    for request in orphans:
        row = request.rows[0]
        prefixes = _prefixes(row)
        for missing, cut in enumerate(replies(row, spool)):
            found = known.opening(row, cut, prefixes)
            if not found and missing <= _MOST_MISSING:
                found = _overlapping(request, cut, index, spool)
            if found and roots.adopt(request, found, cut):
                request.trimmed = _history(found.rows[0], found.rows[0].end) != _history(row, cut)
                break
    return known.requests


class _Known:
    """The distinct requests. Two that say the same are still distinct if their calls have different ids."""

    def __init__(self, rows: list[Stub], spool: Spool) -> None:
        self.requests: list[Request] = []
        self.by_response: dict[str, tuple[Request, Stub]] = {}
        self._by_likeness: dict[int, Request] = {}
        self._by_entries: dict[int, Request] = {}
        latest: dict[str, Request] = {}  # of each session
        for rank, row in enumerate(rows):
            request = self._by_entries.get(identity := _identity(row, row.end))
            # Where the server keeps the history, a user who says "yes" again sends the same request: it is no retry.
            moved_on = row.session and request is not latest.get(row.session)
            if request is None or (moved_on and next(replies(row, spool), None) is None):
                self.requests.append(request := Request(rank))
            request.rows.append(row)
            self._by_entries[identity] = self._by_likeness[_prefixes(row)[-1]] = latest[row.session] = request
            if row.response_id:
                self.by_response[row.response_id] = (request, row)

    def opening(self, row: Stub, end: int, prefixes: list[int]) -> Request | None:
        """The request that is this one's opening, up to `end`."""
        alike = self._by_likeness.get(prefixes[end])
        return alike and self._by_entries.get(_identity(row, end), alike)


class _Roots:
    """Knows which requests are in one tree already, so that a history that repeats itself makes no loop."""

    def __init__(self) -> None:
        self._above: dict[Request, Request] = {}

    def adopt(self, request: Request, parent: Request, new: int) -> bool:
        path = [parent]
        while path[-1] in self._above:
            path.append(self._above[path[-1]])
        if (root := path.pop()) is request:
            return False
        self._above |= dict.fromkeys([*path, request], root)
        request.parent, request.new = parent, new
        parent.children += 1
        return True


def _identity(row: Stub, end: int) -> int:
    return hash((row.session, row.previous_response_id, bytes(row.entries[:end])))


def _prefixes(row: Stub) -> list[int]:
    """A hash of each opening of the request, by its length."""
    start = hash((row.session, row.previous_response_id))
    return list(accumulate(row.likenesses[: row.end], lambda before, said: hash((before, said)), initial=start))


def _history(row: Stub, end: int) -> Numbers:
    return row.likenesses[row.start : end]


def replies(row: Stub, spool: Spool) -> Iterator[int]:
    """Where each earlier reply in the request starts, the latest first."""
    said = row.likenesses
    for place in reversed(range(row.start, row.end)):
        if spool.roles[said[place]] == "assistant" and not (place and spool.roles[said[place - 1]] == "assistant"):
            yield place


def _exchange(row: Stub, end: int) -> list[int]:
    """The history up to `end`, and the reply to it."""
    return [*_history(row, end), row.likenesses[end] if end < len(row.likenesses) else _NO_REPLY]


def _keys(session: str, exchange: list[int]) -> set[int]:
    stretches = ((number, exchange[stretch]) for number, stretch in enumerate(_STRETCHES))
    return {hash((session, number, *said)) for number, said in stretches if said and said[-1] != _NO_REPLY}


def _index(requests: list[Request]) -> dict[int, list[Request]]:
    index = defaultdict(list)
    for request in requests:
        for key in set().union(*(_keys(row.session, _exchange(row, row.end)) for row in request.rows)):
            index[key].append(request)
    return index


def _candidates(request: Request, exchange: list[int], index: dict[int, list[Request]]) -> list[Request]:
    """The nearest requests that share a stretch with the exchange, unless they are known to be later."""
    row, near = request.rows[0], set[Request]()
    for key in _keys(row.session, exchange):
        found = index.get(key, [])
        place = bisect_left(found, request.rank, key=lambda other: other.rank)
        near.update(found[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS])
    possible = (other for other in near if other is not request and not _is_later(other.rows[0], row))
    return sorted(possible, key=lambda other: other.rank)


def _is_later(row: Stub, than: Stub) -> bool:
    return row.time is not None and than.time is not None and row.time > than.time


def _overlapping(request: Request, cut: int, index: dict[int, list[Request]], spool: Spool) -> Request | None:
    """The request that ends most as this one does at `cut`, for a history that the application trimmed or changed."""
    row = request.rows[0]
    exchange = _exchange(row, cut)
    scores = {}
    for other in _candidates(request, exchange, index):
        attempts = [_exchange(attempt, attempt.end) for attempt in other.rows[-_NEIGHBOURS:]]
        theirs = next((attempt for attempt in attempts if attempt[-1] == exchange[-1]), attempts[-1])
        alike = [mine == same for mine, same in zip(reversed(exchange), reversed(theirs), strict=False)]
        shared = sum(spool.lengths[said] for said in set(compress(reversed(exchange), alike)))
        retold = _is_retold(exchange, theirs, shared, spool)
        if retold or (row.session and any(alike[:2])):
            overlap = [*alike, False].index(False, 1) + alike[0]
            # Unlike likenesses, entries include the ids of calls, which tell similar conversations apart.
            twin = other.rows[0]
            identical = sum(map(eq, reversed(row.entries[:cut]), reversed(twin.entries[: twin.end]), strict=False))
            free = other.children < len(other.rows)
            nearness = (other.rank < request.rank, -abs(other.rank - request.rank))
            scores[other] = (retold, overlap, identical, free, nearness)
    return max(scores, key=scores.__getitem__, default=None)


def _is_retold(mine: list[int], theirs: list[int], shared_bytes: int, spool: Spool) -> bool:
    """Whether one exchange is the other, but for what applications do to a history.

    They drop its start or put a summary there, clear old tool results, and take retrieved text out again.
    Strangers share greetings and canned replies, so any other difference shows another conversation.
    """
    if mine[:-1] == theirs[:-1]:
        return True
    asks_otherwise = min(len(mine), len(theirs)) > 1 and mine[-2] != theirs[-2]
    if asks_otherwise and spool.text(mine[-2]) not in spool.text(theirs[-2]):
        return False
    pairs = enumerate(zip(reversed(mine[:-2]), reversed(theirs[:-2]), strict=False), 3)
    changed = [len(mine) - back for back, (one, other) in pairs if one != other and spool.roles[one] != "tool"]
    if len(mine) > len(theirs) + _PINNED or (changed and changed[0] >= _PINNED):
        return False
    untouched = not changed and len(mine) <= len(theirs) and theirs[-1] in (mine[-1], _NO_REPLY)
    return shared_bytes >= _ENOUGH_SHARED or (untouched and len(mine) + (theirs[-1] != _NO_REPLY) > 2)

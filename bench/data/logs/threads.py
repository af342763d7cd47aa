"""Makes conversations of a log in which each row is a request that repeats the history."""

import hashlib
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from bench.data.logs.fields import Object, as_fields
from bench.data.logs.links import Request, link, replies
from bench.data.logs.log import Log
from bench.data.logs.spool import Spool, Stub

Rows = Literal["auto", "conversations", "requests"]
_ABANDONED = "requests off the current branch (edited or retried), left out"
_SIDE_CALL = "lone requests beside a conversation with the same id (such as for its title), left out"
_UNLINKED = "requests that share only their id with those before, read as following them"
_Step = tuple[Request, int | None]  # a request, and the reply to it that a path takes


@dataclass
class _Thread:
    requests: list[Request]
    flaws: list[str] = field(default_factory=list)

    @property
    def first(self) -> Stub:
        return self.requests[0].rows[0]

    @property
    def system(self) -> bytes:
        return _system(self.first)


def whole_conversations(logs: Iterable[Log], rows: Rows, tally: Counter[str]) -> Iterator[Log]:
    """Each conversation once, in the order in which they begin in the files."""
    with tempfile.TemporaryFile() as file:
        spool = Spool(file)
        stubs = [spool.add(replace(log, kind="conversation") if rows == "conversations" else log) for log in logs]
        possible = [stub for stub in stubs if stub.kind in ("row", "request")]
        requests = link(_in_time_order(_with_sessions(possible)), spool)
        found: list[Stub | _Thread] = [stub for stub in stubs if stub.kind == "conversation"]
        found += _not_resumed([stub for stub in stubs if stub.kind == "transcript"], tally)
        if rows == "requests" or _is_request_log(requests, spool):
            threads = _threads(requests)
            tally[f"requests, which make up {len(threads):,} conversations"] += len(possible)
            found += threads
        else:
            found += possible
        for item in sorted(found, key=lambda item: item.offset if isinstance(item, Stub) else item.first.offset):
            yield spool.log(item) if isinstance(item, Stub) else _assembled(item, spool)


def _not_resumed(transcripts: list[Stub], tally: Counter[str]) -> list[Stub]:
    """An agent may start the file of a resumed session with a copy of the earlier one."""
    openings = set()
    for stub in transcripts:
        digest = hashlib.sha256()
        for place in range(len(stub.likenesses)):
            openings.add(digest.digest())
            digest.update(stub.likenesses[place : place + 1])
    kept = [stub for stub in transcripts if hashlib.sha256(stub.likenesses).digest() not in openings]
    tally["transcripts that another resumes, read as part of it"] += len(transcripts) - len(kept)
    return kept


def _with_sessions(rows: list[Stub]) -> list[Stub]:
    """An id names a conversation, and not just a request, if two different requests have it."""
    first: dict[str, Stub] = {}
    shared = set()
    for row in rows:
        other = first.setdefault(row.possible_session, row)
        if row.likenesses[: row.end] != other.likenesses[: other.end]:
            shared.add(row.possible_session)
    for row in rows:
        if not row.session and row.possible_session in shared:
            row.session = row.possible_session
    return rows


def _in_time_order(rows: list[Stub]) -> list[Stub]:
    """A history grows, so the lengths show whether the file starts with its newest row."""
    lengths: dict[tuple[str, bytes], int] = {}
    growth = 0
    for row in rows:
        before = lengths.get(opening := (row.session, bytes(row.likenesses[row.start : row.start + 1])), row.end)
        growth += (row.end > before) - (row.end < before)
        lengths[opening] = row.end
    rows = rows[::-1] if growth < 0 else rows
    return rows if any(row.time is None for row in rows) else sorted(rows, key=lambda row: row.time or 0)


def _is_request_log(requests: list[Request], spool: Spool) -> bool:
    """Most requests that go beyond a first turn continue another. Of conversations, hardly any do."""
    if any(row.kind == "request" for request in requests for row in request.rows):
        return True
    later, continued = 0, set()
    for request in requests:
        row = request.row
        last_reply = next(replies(row, spool), None)
        later += last_reply is not None or request.answer is not None
        # A row that ends in a reply looks like a whole conversation, so only the very next turn counts.
        is_next = request.new == last_reply and not request.trimmed
        if request.parent and (is_next or row.session or not row.answered):
            continued.add(request.parent)
    return len(continued) > later / 4


def _system(row: Stub) -> bytes:
    return bytes(row.likenesses[: row.start])


def _threads(requests: list[Request]) -> list[_Thread]:
    by_session = defaultdict[str, list[Request]](list)
    for request in requests:
        by_session[request.row.session].append(request)
    threads = _branches(by_session.pop("", []), has_id=False)
    for session in by_session.values():
        threads += _one_session(_branches(session, has_id=True))
    return threads


def _branches(requests: list[Request], *, has_id: bool) -> list[_Thread]:
    """The paths from a first request to a last one that are conversations, the latest first.

    Two paths that share a start are either a conversation and its edit, or two conversations that start alike.
    The log tells them apart: two conversations each sent the shared requests, where an edit sent them once.
    """
    threads: list[_Thread] = []
    owners: dict[Request, _Thread] = {}
    copies = {request: request.copies for request in requests}
    uses = Counter[_Step]()
    leaves = [request for request in requests if not request.children]
    for leaf in sorted(leaves, key=lambda leaf: (leaf.row.time or 0, leaf.rank), reverse=True):
        path, steps = [leaf], list[_Step]()
        while (parent := path[-1].parent) and parent.row.session == leaf.row.session:
            child = path[-1]
            # With an id, or a history that the server keeps, a request can have only one sequel.
            has_one_sequel = has_id or child.answer
            step = (parent, None if has_one_sequel else child.rows[0].likenesses[child.new])
            if uses[step] >= (1 if has_one_sequel else copies[parent]):
                owners[parent].flaws += [_ABANDONED for request in path if request not in owners]
                owners |= {request: owners[parent] for request in path if request not in owners}
                uses.update(steps)
                break
            steps.append(step)
            path.append(parent)
        else:
            threads.append(_Thread(path[::-1]))
            owners |= dict.fromkeys(path, threads[-1])
            uses.update(steps)
    return threads


def _one_session(threads: list[_Thread]) -> list[_Thread]:
    """Threads with one id that share no history. Those under one system prompt follow each other."""
    threads = sorted(threads, key=lambda thread: thread.requests[0].rank)
    if len(threads) == 1:
        return threads
    main = [thread for thread in threads if len(thread.requests) > 1]
    if not main:  # the server keeps the history, so each request holds only what is new
        system = Counter(thread.system for thread in threads).most_common(1)[0][0]
        main = [thread for thread in threads if thread.system == system]
    main[0].flaws += [_SIDE_CALL] * (len(threads) - len(main))
    by_system: dict[bytes, _Thread] = {}
    for thread in main:
        if (first := by_system.setdefault(thread.system, thread)) is not thread:
            first.requests += thread.requests
            first.flaws += [*thread.flaws, _UNLINKED]
    return list(by_system.values())


def _tool_name(tool: Object) -> str:
    return str((as_fields(tool.get("function")) or tool).get("name") or tool.get("type"))


def _assembled(thread: _Thread, spool: Spool) -> Log:
    """Each message is taken from the first request that has it, before the application could trim it."""
    first = thread.requests[0].row
    numbers, flaws, tools = list(first.entries[: first.start]), thread.flaws, dict[str, Object]()
    if any(place > first.start for place in replies(first, spool)):
        flaws.append("conversations whose first logged request already has a history")
    for before, request in zip([None, *thread.requests], thread.requests, strict=False):
        row = request.row
        continues = before is not None and request.parent is before
        if before and (answer := request.answer if continues else before.row):
            numbers += answer.entries[answer.end :]
        numbers += row.entries[request.new if continues else row.start : row.end]
        flaws += ["requests whose history the application had trimmed, replayed whole"] * request.trimmed
        if row.start and _system(row) != thread.system:
            flaws.append("requests with another system prompt than their conversation's first, which is kept")
        tools |= {_tool_name(tool): tool for tool in spool.log(row, []).tools}
    log = spool.log(first, [*numbers, *row.entries[row.end :]])
    return replace(log, id=first.session or log.id, tools=list(tools.values()), flaws=flaws)

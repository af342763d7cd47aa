"""Claude Code's transcripts: a record a line, each naming its parent, with a reply spread over several."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from pathlib import Path

from bench.data.files import Complain, Record, located
from bench.data.logs.fields import Object, as_fields, as_id, first_id
from bench.data.logs.log import COMPACTION, OFF_BRANCH, Entry, Log, joined, unknown
from bench.data.logs.messages import read_message
from bench.data.logs.times import seconds_of

_BOOKKEEPING = ("summary", "queue-operation", "file-history-snapshot", "permission-mode", "last-prompt")


@dataclass(eq=False)
class _Record:
    number: int
    where: str
    uuid: str
    parent: str
    session: str
    time: float
    side_chain: bool
    summary: bool  # stands for the history before a compaction
    reply_id: str  # shared by the pieces of one reply
    entries: list[Entry]

    @property
    def speaks(self) -> bool:
        return any(entry.role != "skipped" for entry in self.entries)


class _Tree:
    """A file's records, and the flaws that are found while following them."""

    def __init__(self, by_uuid: dict[str, _Record]) -> None:
        self._by_uuid = by_uuid
        spoken = [record for record in by_uuid.values() if record.speaks]
        # A sub-agent has a context of its own. Newer versions give it a file of its own too, which is then read.
        self._main = main = [record for record in spoken if not record.side_chain] or spoken
        self.flaws = ["messages of sub-agents, left out"] * (len(spoken) - len(main))
        in_file_order = [record for record in by_uuid.values() if main and record.side_chain == main[0].side_chain]
        self._previous = {record: before for before, record in pairwise(in_file_order)}
        self._by_reply = defaultdict[str, list[_Record]](list)
        self._by_call = defaultdict[str, list[_Record]](list)
        for record in main:
            self._by_reply[record.reply_id].append(record)
            for entry in record.entries:
                self._by_call[entry.call_id].append(record)

    def current_branches(self) -> list[list[_Record]]:
        """The branch that ends on each session's latest record, in the order in which the sessions ended."""
        branches: list[list[_Record]] = []
        sessions: set[str] = set()
        for leaf in sorted(self._main, key=lambda record: (record.time, record.number), reverse=True):
            if leaf.session not in sessions:
                branches.append(self._with_parallel_records(self._ancestry(leaf)))
                sessions.update(record.session for record in branches[-1])
        self.flaws += [OFF_BRANCH] * len(set(self._main).difference(*branches))
        return branches[::-1]

    def _ancestry(self, leaf: _Record) -> list[_Record]:
        chain, record = {leaf: None}, leaf
        while record.parent:
            parent = self._by_uuid.get(record.parent)
            if parent is None and (parent := self._previous.get(record)):
                self.flaws.append("records whose parent is missing, read as following the record before")
            if parent is None or parent in chain:
                break
            chain[parent], record = None, parent
        return list(reversed(chain))

    def _with_parallel_records(self, chain: list[_Record]) -> list[_Record]:
        """Parallel calls fork the tree, so some pieces of a reply, and their results, lie beside the chain."""
        on_chain = set(chain)
        whole: dict[_Record, None] = {}
        for record in chain:
            if record in whole:
                continue
            pieces = self._by_reply[record.reply_id] if record.reply_id else []
            whole |= dict.fromkeys([*pieces, record])
            for call in (call for piece in pieces for entry in piece.entries for call in entry.calls):
                if call.id and (results := self._by_call[call.id]):
                    whole[max(results, key=lambda result: (result not in whole, result in on_chain))] = None
        return list(whole)


def recognises(fields: Object) -> bool:
    return {"parent_uuid", "uuid", "type"} <= fields.keys() or fields.get("type") in _BOOKKEEPING


def read(records: Iterator[Record], path: Path, complain: Complain) -> Iterator[Log]:
    """The current branch of each session in the file."""
    by_uuid: dict[str, _Record] = {}
    for where, record in records:
        with located(where, complain):
            fields = as_fields(record)
            if (uuid := as_id(fields.get("uuid"))) and uuid not in by_uuid:
                by_uuid[uuid] = _record(len(by_uuid), where, uuid, fields)
    tree = _Tree(by_uuid)
    branches, flaws = tree.current_branches(), tree.flaws
    for branch in branches:
        name = "" if branch[-1].side_chain else branch[-1].session
        flaws.append("transcripts without the agent's own system prompt and tool schemas, which took tokens too")
        yield Log(branch[0].where, name or path.name.split(".")[0], _entries(branch), flaws=flaws, kind="transcript")
        flaws = []  # the file's flaws are counted once, with its first session


def _record(number: int, where: str, uuid: str, fields: Object) -> _Record:
    message, attachment = as_fields(fields.get("message")), as_fields(fields.get("attachment"))
    stamp = {"timestamp": fields.get("timestamp")}
    entries = []
    if message.get("model") == "<synthetic>" or fields.get("is_api_error_message"):
        entries = [Entry("skipped", flaws=("error notices in place of a reply, left out",))]
    elif fields.get("type") in ("user", "assistant"):
        entries = read_message({"role": fields["type"]} | message | stamp)
    elif attachment.get("type") == "queued_command":  # typed while the agent was working
        entries = read_message({"role": "user", "content": attachment.get("prompt")} | stamp)
    elif attachment and attachment.get("type") != "hook_success":
        entries = [Entry("skipped", flaws=(unknown(f"attachment {attachment.get('type')}"),))]
    elif message:
        entries = [Entry("skipped", flaws=(unknown(f"record {fields.get('type')}"),))]
    return _Record(
        number,
        where,
        uuid,
        first_id(fields, ("parent_uuid", "logical_parent_uuid")),  # the second reaches across a compaction
        as_id(fields.get("session_id")),
        seconds_of(fields.get("timestamp")) or 0,
        bool(fields.get("is_sidechain")),
        bool(fields.get("is_compact_summary")),
        as_id(message.get("id")) if fields.get("type") == "assistant" else "",
        entries,
    )


def _entries(branch: list[_Record]) -> list[Entry]:
    entries: list[Entry] = []
    reply_id, begun = "", False
    for record in branch:
        if record.summary and begun:
            entries.append(Entry("skipped", flaws=(COMPACTION,)))
        elif record.reply_id and record.reply_id == reply_id and record.speaks:
            entries[-1] = reduce(_with_piece, record.entries, entries[-1])
        else:
            entries += record.entries
        reply_id, begun = record.reply_id if record.speaks else "", begun or record.speaks
    return joined(entries)


def _with_piece(reply: Entry, piece: Entry) -> Entry:
    """A piece may repeat what was streamed before it."""
    text = piece.text if piece.text.startswith(reply.text) else "\n".join(filter(None, [reply.text, piece.text]))
    calls = {call.id or call: call for call in reply.calls + piece.calls}
    return reply._replace(text=text, calls=tuple(calls.values()), flaws=reply.flaws + piece.flaws)

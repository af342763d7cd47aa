"""Claude Code's transcripts: a record a line, each naming its parent, with a reply spread over several."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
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


def recognises(fields: Object) -> bool:
    return {"parent_uuid", "uuid", "type"} <= fields.keys() or fields.get("type") in _BOOKKEEPING


def read(records: Iterator[Record], path: Path, complain: Complain) -> Iterator[Log]:
    """The current branch of each session in the file."""
    tree: dict[str, _Record] = {}
    for where, record in records:
        with located(where, complain):
            fields = as_fields(record)
            if (uuid := as_id(fields.get("uuid"))) and uuid not in tree:
                tree[uuid] = _record(len(tree), where, uuid, fields)
    spoken = [record for record in tree.values() if record.speaks]
    # A sub-agent has a context of its own. Newer versions give it a file of its own too, which is then read.
    main = [record for record in spoken if not record.side_chain] or spoken
    in_file_order = [record for record in tree.values() if main and record.side_chain == main[0].side_chain]
    flaws = ["messages of sub-agents, left out"] * (len(spoken) - len(main))
    previous = dict(zip(in_file_order[1:], in_file_order, strict=False))
    branches: list[list[_Record]] = []
    sessions: set[str] = set()
    by_reply, by_call = defaultdict[str, list[_Record]](list), defaultdict[str, list[_Record]](list)
    for spoke in main:
        by_reply[spoke.reply_id].append(spoke)
        for entry in spoke.entries:
            by_call[entry.call_id].append(spoke)
    for leaf in sorted(main, key=lambda record: (record.time, record.number), reverse=True):
        if leaf.session not in sessions:
            branches.append(_with_parallel_records(_ancestry(leaf, tree, previous, flaws), by_reply, by_call))
            sessions.update(record.session for record in branches[-1])
    flaws += [OFF_BRANCH] * len(set(main).difference(*branches))
    for branch in reversed(branches):
        name = "" if branch[-1].side_chain else branch[-1].session
        flaws.append("transcripts without the agent's own system prompt and tool schemas, which took tokens too")
        yield Log(branch[0].where, name or path.name.split(".")[0], _entries(branch), flaws=flaws, kind="transcript")
        flaws = []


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


def _ancestry(
    leaf: _Record, tree: dict[str, _Record], previous: dict[_Record, _Record], flaws: list[str]
) -> list[_Record]:
    chain, record = {leaf: None}, leaf
    while record.parent:
        parent = tree.get(record.parent)
        if parent is None and (parent := previous.get(record)):
            flaws.append("records whose parent is missing, read as following the record before")
        if parent is None or parent in chain:
            break
        chain[record := parent] = None
    return list(reversed(chain))


def _with_parallel_records(
    chain: list[_Record], by_reply: dict[str, list[_Record]], by_call: dict[str, list[_Record]]
) -> list[_Record]:
    """Parallel calls fork the tree, so some pieces of a reply, and their results, lie beside the chain."""
    on_chain = set(chain)
    whole: dict[_Record, None] = {}
    for record in chain:
        if record in whole:
            continue
        pieces = by_reply.get(record.reply_id, []) if record.reply_id else []
        whole |= dict.fromkeys([*pieces, record])
        for call in (call for piece in pieces for entry in piece.entries for call in entry.calls):
            if call.id and (results := by_call.get(call.id)):
                whole[max(results, key=lambda result: (result not in whole, result in on_chain))] = None
    return list(whole)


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

"""Whether a probe's evidence reached the prompt, and if not, what became of it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from bench.data.conversation import Conversation, Probe
from bench.replay.account import Account
from bench.scoring.grading import IN_PROMPT
from bench.scoring.values import holds
from strategies import Message, Messages, Note
from strategies.core.quoting import quoted

UNDETERMINED = "undetermined"


@dataclass(frozen=True)
class Trail:
    """What the strategy has done so far."""

    summaries: tuple[tuple[frozenset[int], str], ...] = ()  # each one's newly covered messages, and its text
    latest: Note | None = None
    discarded: tuple[frozenset[int], ...] = ()
    compactions: tuple[int, ...] = ()  # the position of the message that set each off

    def after(self, account: Account, context: Messages, position: int) -> Trail:
        trail = self
        summary = next((note for message in context[:4] for note in message.notes if note.kind == "summary"), None)
        if summary and (self.latest is None or summary.sources is not self.latest.sources):
            covered = summary.sources - self.latest.sources if self.latest else summary.sources
            trail = replace(trail, summaries=(*self.summaries, (covered, summary.text)), latest=summary)
        if account.discarded:
            trail = replace(trail, discarded=(*self.discarded, frozenset(account.discarded)))
        if "compaction" in account.events:
            trail = replace(trail, compactions=(*self.compactions, position))
        return trail


class Trace(NamedTuple):
    retained: bool | None  # None if that can't be known
    fate: str
    each_retained: list[bool]  # for each planted value, or else for each evidence message


def trace(conversation: Conversation, probe: Probe, shown: Messages, trail: Trail) -> Trace:
    if probe.parts:  # the fact fares as its worst part does
        pairs = zip(probe.parts, probe.evidence, strict=True)
        traces = [
            trace(conversation, replace(probe, parts=(), answers=(v,), evidence=(i,)), shown, trail) for v, i in pairs
        ]
        worst = min(traces, key=lambda part: (bool(part.retained), part.fate == IN_PROMPT))
        return worst._replace(each_retained=[bool(part.retained) for part in traces])
    evidence = [conversation.messages[i] for i in probe.evidence]
    if probe.planted:
        each = [any(holds(message.text, value) for message in shown) for value in probe.answers]
        lost = [] if any(each) else evidence
    else:
        each = [_is_whole(message, shown, conversation, probe) for message in evidence]
        lost = [message for message, kept in zip(evidence, each, strict=True) if not kept]
    if not probe.evidence or not probe.answers:
        return Trace(None, UNDETERMINED, each)
    if not lost:
        return Trace(True, _how_shown(conversation, probe, shown), each)
    fates = (_fate(message, probe, shown, trail) for message in lost)
    fate = next((fate for fate in fates if fate != UNDETERMINED), UNDETERMINED)
    return Trace(None if fate == UNDETERMINED else False, fate, each)


def _is_whole(evidence: Message, context: Messages, conversation: Conversation, probe: Probe) -> bool:
    """The message itself, or its whole text inside something that a strategy wrote."""
    forms = {evidence.text, quoted(evidence.text)}
    if any(evidence.position in message.sources and form in message.text for message in context for form in forms):
        return True
    # Text without provenance may hold the same words for another reason, so those occurrences are set aside.
    unattributed = "\n".join(message.text for message in context if not message.sources)
    if not evidence.text or evidence.text not in unattributed:
        return False
    assert evidence.position is not None
    verbatim = {message.position for message in context}
    others = [
        message.text
        for message in conversation.messages[: probe.after + 1]
        if message.position not in verbatim and evidence.text in message.text
        if len(message.text) > len(evidence.text) or (message.position or 0) > evidence.position
    ]
    for text in sorted([conversation.system, *others], key=len, reverse=True):
        unattributed = unattributed.replace(text, "\n", 1) if evidence.text in text else unattributed
    return evidence.text in unattributed


def _how_shown(conversation: Conversation, probe: Probe, context: Messages) -> str:
    """Evidence can be in the prompt, and still not be enough to answer from."""
    if probe.planted and not any(_holds_value(_without_index(message), probe) for message in context):
        return "only in the index"
    headings = [conversation.heading(position) for position in probe.evidence if probe.needs_date]
    dated = all(any(heading in message.text for message in context) for heading in headings)
    return IN_PROMPT if dated else "in the prompt without its date"


def _without_index(message: Message) -> str:
    return "" if any(note.kind == "index" for note in message.notes) else message.text


def _fate(evidence: Message, probe: Probe, context: Messages, trail: Trail) -> str:
    notes = [note for message in context for note in message.notes]
    behind = {note.kind for note in notes if evidence.position in note.sources}
    kinds = {note.kind for note in notes}
    if any(evidence.position in positions for positions in trail.discarded):
        return "dropped by the filter"
    if "digest" in behind:
        return "compressed by the filter"
    if "summary" in behind:
        return _left_out(evidence, probe, trail) if probe.planted else UNDETERMINED
    if "cut" in behind:
        return "cut to fit"
    if "masked" in behind:
        return "masked"
    if behind & {"record", "retrieved"}:
        return "fetched only in part"
    if "index" in behind:
        return "wrong topic fetched" if "record" in kinds else "not fetched"
    if "retrieved" in kinds:
        return "not retrieved"
    if "summary" in kinds:
        return "never shown to the summarizer"
    return "not in the index" if "index" in kinds else "evicted"


def _left_out(evidence: Message, probe: Probe, trail: Trail) -> str:
    due = False
    for number, (covered, text) in enumerate(trail.summaries, 1):
        due = due or evidence.position in covered
        if due and not _holds_value(text, probe):
            return f"left out of summary {number}"
    return f"left out of summary {len(trail.summaries)}"  # cut short to fit this prompt


def _holds_value(text: str, probe: Probe) -> bool:
    return any(holds(text, answer) for answer in probe.answers)

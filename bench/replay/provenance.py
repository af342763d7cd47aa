"""Whether a probe's evidence reached the prompt, and if not, what became of it."""

from dataclasses import dataclass, replace

from bench.data.conversation import Conversation, Probe
from bench.replay.session import Account
from bench.scoring.grading import IN_PROMPT
from strategies import Message, Messages, Note

UNDETERMINED = "undetermined"


@dataclass(frozen=True)
class Trail:
    """What the strategy has done so far."""

    summaries: tuple[tuple[frozenset[int], str], ...] = ()  # each one's newly covered messages, and its text
    latest: Note | None = None
    discarded: tuple[frozenset[int], ...] = ()
    compactions: tuple[int, ...] = ()  # the position of the message that set each off

    def after(self, account: Account, context: Messages, position: int) -> "Trail":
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


def trace(conversation: Conversation, probe: Probe, context: Messages, trail: Trail) -> tuple[bool | None, str]:
    """Retained (None if that can't be known), and the fate of the evidence."""
    if not probe.evidence or not probe.answers:
        return None, UNDETERMINED
    history = context[:-1]  # the question may repeat a word of its answer
    if probe.planted:
        found = any(_holds_value(message.text, probe) for message in history)
        lost = [] if found else [conversation.messages[i] for i in probe.evidence]
    else:
        lost = [conversation.messages[i] for i in probe.evidence if not _is_whole(conversation.messages[i], history)]
    if not lost:
        headings = [conversation.heading(position) for position in probe.evidence if "temporal" in probe.kind]
        dated = all(any(heading in message.text for message in history) for heading in headings)
        return True, IN_PROMPT if dated else "in the prompt without its date"
    fates = [_fate(message, probe, history, trail) for message in lost]
    known = [fate for fate in fates if fate != UNDETERMINED]
    return (False, known[0]) if known else (None, UNDETERMINED)


def _is_whole(evidence: Message, context: Messages) -> bool:
    """The message itself, or its whole text inside something that a strategy wrote from it."""
    return any(
        evidence.text in message.text
        and (
            evidence.position in message.sources
            or (message.position is None and not message.notes)
            or message == evidence
        )
        for message in context
    )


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
    return any(answer.casefold() in text.casefold() for answer in probe.answers)

"""LongMemEval: one question for each long history. See datasets/longmemeval.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from bench.data.conversation import Conversation, Fields, Probe
from bench.data.files import located, read_records
from bench.data.hub import local_or_hub
from bench.data.public.sessions import Sessions, Turn

REPOSITORY, REVISION = "xiaowu0162/longmemeval-cleaned", "98d7416c24c778c2fee6e6f3006e7a073259d48f"
FILES = {"oracle": "longmemeval_oracle.json", "s": "longmemeval_s_cleaned.json", "m": "longmemeval_m_cleaned.json"}
JUDGE_NOTES = {
    "temporal-reasoning": "A count of days, weeks or months may be one off.",
    "knowledge-update": "An earlier value may be mentioned as well, if the reference is given as the current one.",
    "single-session-preference": (
        "The reference describes a good reply. It is enough that the answer rightly uses what it says about the user."
    ),
}


class _Turn(Turn):
    has_answer: bool | None = None


class _Question(Fields):
    question_id: str
    question_type: str
    question: str
    question_date: str
    answer: str
    haystack_dates: list[str]
    haystack_sessions: list[list[_Turn]]


@dataclass(frozen=True)
class LongMemEval:
    path: str | None = None
    variant: Literal["oracle", "s", "m", "S", "M"] = "s"

    def conversations(self, seed: int) -> Iterator[Conversation]:
        for where, record in read_records(local_or_hub(self.path, REPOSITORY, FILES[self.variant.lower()], REVISION)):
            with located(where):
                yield _conversation(_Question.model_validate(record))


def _conversation(item: _Question) -> Conversation:
    if len(item.haystack_dates) != len(item.haystack_sessions):
        raise ValueError("haystack_dates and haystack_sessions differ in length")
    sessions, marked = Sessions(), []
    # These dates, such as 2023/05/20 (Sat) 07:47, sort as text.
    for date, turns in sorted(zip(item.haystack_dates, item.haystack_sessions, strict=True), key=lambda s: s[0]):
        for number, turn in enumerate(turns):
            sessions.add(turn.role, turn.content, len(sessions.messages), None if number else date)
            marked += [sessions.end] if turn.has_answer else []
    answerable = not item.question_id.endswith("_abs")
    probe = Probe(
        item.question,
        _accepted(item.answer) if answerable else (),
        sessions.evidence(marked, answerable),
        sessions.end,
        item.question_type if answerable else "abstention",
        date=f"[{item.question_date}]",
        source_id=item.question_id,
        judge_note=JUDGE_NOTES.get(item.question_type, ""),
        needs_date=item.question_type == "temporal-reasoning",
    )
    return sessions.conversation(item.question_id, [probe])


def _accepted(answer: str) -> tuple[str, ...]:
    """Some answers give a second one in prose: "3 days. 4 days (including the last day) is also acceptable"."""
    both = re.fullmatch(r"(.+?)\. (.+?)(?: \(.*\))? (?:is|are) also acceptable\.?", answer)
    return both.groups() if both else (answer,)

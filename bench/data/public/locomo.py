"""LoCoMo: long conversations between two named people. See datasets/locomo.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from bench.data.conversation import Conversation, Fields, Probe
from bench.data.files import located, read_records
from bench.data.public.sessions import Sessions
from bench.errors import UserError
from bench.models.store import cache_folder
from bench.scoring.official import ADVERSARIAL, LOCOMO_KINDS
from strategies.core.messages import Role

URL = (
    "https://raw.githubusercontent.com/snap-research/locomo/3eb6f2c585f5e1699204e3c3bdf7adc5c28cb376/data/locomo10.json"
)
SHA256 = "79fa87e90f04081343b8c8debecb80a9a6842b76a7aa537dc9fdf651ea698ff4"


class _Turn(Fields):
    speaker: str
    dia_id: str
    text: str
    blip_caption: str | None = None


class _Question(Fields):
    question: str
    category: Literal[1, 2, 3, 4, 5]
    answer: str | None = None
    evidence: list[str]


class _Sample(Fields):
    sample_id: str
    conversation: dict[str, Any]
    qa: list[_Question]


_TURNS = TypeAdapter(list[_Turn])


@dataclass(frozen=True)
class Locomo:
    path: str | None = None

    def conversations(self, seed: int) -> Iterator[Conversation]:
        for where, record in read_records(Path(self.path).expanduser() if self.path else _download()):
            with located(where):
                yield _conversation(_Sample.model_validate(record))


def _conversation(sample: _Sample) -> Conversation:
    sessions, fields = Sessions(), sample.conversation
    if "speaker_a" not in fields:
        raise ValueError("conversation.speaker_a is missing")
    for number in sorted(int(match[1]) for key in fields if (match := re.fullmatch(r"session_(\d+)", key))):
        date = fields.get(f"session_{number}_date_time")
        for turn in _TURNS.validate_python(fields[f"session_{number}"]):
            image = f" [shares {turn.blip_caption}]" if turn.blip_caption else ""
            role: Role = "user" if turn.speaker == fields["speaker_a"] else "assistant"
            sessions.add(role, f"{turn.speaker}: {turn.text}{image}", _ids(turn.dia_id)[0], date)
            date = None
    probes = (_probe(question, f"{sample.sample_id}:{n}", sessions) for n, question in enumerate(sample.qa))
    return sessions.conversation(sample.sample_id, probes)


def _probe(question: _Question, source_id: str, sessions: Sessions) -> Probe:
    answerable = question.category != ADVERSARIAL
    if answerable and question.answer is None:
        raise ValueError(f"the question {question.question!r} has no answer")
    sessions.flaws += [
        "malformed evidence ids" for text in question.evidence if not re.fullmatch(r"D\d+:[1-9]\d*", text)
    ]
    evidence = sessions.evidence((turn for text in question.evidence for turn in _ids(text)), answerable)
    answers = (str(question.answer),) if answerable else ()
    kind = LOCOMO_KINDS[question.category]
    return Probe(
        question.question, answers, evidence, sessions.end, kind, source_id=source_id, needs_date=kind == "temporal"
    )


def _ids(text: str) -> list[object]:
    """Reads `D8:6; D9:17`, `D:11:26` and `D30:05` as they were meant."""
    return [(int(session), int(turn)) for session, turn in re.findall(r"(\d+):(\d+)", text)] or [text]


def _download() -> Path:
    import pooch

    try:
        return Path(pooch.retrieve(URL, f"sha256:{SHA256}", "locomo10.json", cache_folder()))
    except (OSError, ValueError) as error:
        raise UserError(f"can't download LoCoMo; fetch {URL} and set dataset.path: {error}") from error

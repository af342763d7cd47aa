"""OpenAI's MRCR: repeat the nth of several look-alike replies. See datasets/mrcr.md."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal

from pydantic import Json

from bench.data.conversation import Conversation, Fields, Probe
from bench.data.files import located, read_records
from bench.data.hub import local_or_hub
from bench.data.public.sessions import Sessions, Turn

REPOSITORY, REVISION = "openai/mrcr", "f4c69fae7cf81f7ca26b9fee34b392a50f6b8a1d"


class _Row(Fields):
    prompt: Json[list[Turn]]
    answer: str
    random_string_to_prepend: str
    n_needles: int
    desired_msg_index: int


@dataclass(frozen=True)
class Mrcr:
    path: str | None = None
    needles: Literal[2, 4, 8] = 2

    def conversations(self, seed: int) -> Iterator[Conversation]:
        numbers = count(1)
        for shard in range(1 if self.path else 2):
            file = f"{self.needles}needle/{self.needles}needle_{shard}.parquet"
            for where, record in read_records(local_or_hub(self.path, REPOSITORY, file, REVISION)):
                with located(where):
                    yield _conversation(_Row.model_validate(record), f"mrcr-{next(numbers)}")


def _conversation(row: _Row, name: str) -> Conversation:
    *history, question = row.prompt
    sessions, prefix = Sessions(), row.random_string_to_prepend
    for position, turn in enumerate(history):
        sessions.add(turn.role, turn.content, position)
    evidence = sessions.evidence([row.desired_msg_index, row.desired_msg_index + 1], answerable=True)
    if evidence and history[evidence[-1]].content.strip() != row.answer.removeprefix(prefix).strip():
        sessions.flaws.append("answers that differ from their evidence")
    probe = Probe(question.content, (row.answer,), evidence, sessions.end, f"{row.n_needles} needles", rubric=(prefix,))
    return sessions.conversation(name, [probe])

"""BEAM: very long chats, probed for ten abilities. See datasets/beam.md."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, Field, TypeAdapter

from bench.data.conversation import Conversation, Fields, Probe
from bench.data.files import Record, located, read_records
from bench.data.hub import local_or_hub
from bench.data.public.sessions import Sessions, Turn
from bench.errors import UserError

REPOSITORY, REVISION = "Mohammadta/BEAM", "3205395e897e7318c7b094ef4e6047b9b82dbb03"
_MARKER = re.compile(r" ?->-> ?[\w/]+, ?[\w/]+")
_GOLD = AliasChoices("answer", "ideal_answer", "ideal_response", "ideal_summary", "expected_compliance")


class _Turn(Turn):
    id: int
    time_anchor: str | None = None


class _Question(Fields):
    question: str
    gold: str = Field(validation_alias=_GOLD)
    rubric: list[str]
    source_chat_ids: Any = None


class _Chat(Fields):
    conversation_id: str
    chat: list[Any]
    probing_questions: Any


_QUESTIONS = TypeAdapter(dict[str, list[_Question]])


@dataclass(frozen=True)
class Beam:
    path: str | None = None
    size: Literal["100K", "500K", "1M"] = "100K"

    def conversations(self, seed: int) -> Iterator[Conversation]:
        path = local_or_hub(self.path, REPOSITORY, f"data/{self.size}-00000-of-00001.parquet", REVISION)
        records = _folder_records(path) if path.is_dir() else read_records(path)
        for where, record in records:
            with located(where):
                yield _conversation(_Chat.model_validate(record))


def _folder_records(folder: Path) -> Iterator[Record]:
    numbered = sorted((path for path in folder.iterdir() if path.name.isdecimal()), key=lambda path: int(path.name))
    if not numbered:
        raise UserError(f"{folder} holds no numbered chat folders")
    for chat in numbered:
        truncated = chat / "chat_trunecated.json"  # so spelt, and preferred, by the official runner
        batches = [batch for _, batch in read_records(truncated if truncated.exists() else chat / "chat.json")]
        _, questions = next(read_records(chat / "probing_questions" / "probing_questions.json"))
        yield str(chat), {"conversation_id": chat.name, "chat": batches, "probing_questions": questions}


def _conversation(item: _Chat) -> Conversation:
    sessions = Sessions()
    for turn in map(_Turn.model_validate, _turns(item.chat)):
        sessions.add(turn.role, _MARKER.sub("", turn.content), turn.id, turn.time_anchor)
    probes = (
        _probe(question, ability, f"{item.conversation_id}:{ability}:{number}", sessions)
        for ability, questions in _QUESTIONS.validate_python(_literal(item.probing_questions)).items()
        for number, question in enumerate(questions)
    )
    return sessions.conversation(item.conversation_id, probes)


def _probe(question: _Question, ability: str, source_id: str, sessions: Sessions) -> Probe:
    answerable = ability != "abstention"
    return Probe(
        question.question,
        (question.gold,) if answerable else (),
        sessions.evidence(_leaves(question.source_chat_ids), answerable),
        sessions.end,
        ability,
        source_id=source_id,
        rubric=tuple(question.rubric),
        needs_date=ability == "temporal_reasoning",
    )


def _turns(nested: Any) -> Iterator[Any]:
    """The files group messages into batches and turns; the Hub's rows, into batches alone."""
    if isinstance(nested, dict) and "turns" in nested:
        nested = nested["turns"]
    if isinstance(nested, list):
        for part in nested:
            yield from _turns(part)
    else:
        yield nested


def _leaves(nested: Any) -> list[Any]:
    if isinstance(nested, dict | list):
        return [leaf for part in (nested.values() if isinstance(nested, dict) else nested) for leaf in _leaves(part)]
    return [] if nested is None else [nested]


def _literal(questions: Any) -> Any:
    try:
        return ast.literal_eval(questions) if isinstance(questions, str) else questions
    except SyntaxError as error:
        raise ValueError(f"probing_questions is not a Python literal: {error}") from error

"""Finds a record's fields, however their names are spelled and whether or not they hold JSON as text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic_core import from_json

SESSION_KEYS = ("conversation_id", "conversation", "session_id", "session", "thread_id", "chat_id", "dialogue_id")
_WORD_BREAK = re.compile(r"[\s-]+|(?<=[a-z])(?=[A-Z])")

Object = dict[str, Any]


@dataclass(frozen=True)
class Columns:
    """Names, where they aren't the usual ones. A dot reaches into an object: request.messages."""

    id: str | None = None
    messages: str | None = None
    response: str | None = None
    role: str | None = None
    content: str | None = None
    name: str | None = None
    order: str | None = None
    time: str | None = None
    tools: str | None = None
    probes: str | None = None


@lru_cache(maxsize=1024)
def plain(key: str) -> str:
    """`Created At` and `createdAt` are both `created_at`."""
    return _WORD_BREAK.sub("_", key.strip()).lower()


def as_fields(value: Any) -> Object:
    """An object with its keys made plain. Anything else has no fields."""
    value = decoded(value)
    return {plain(str(key)): item for key, item in value.items()} if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    value = decoded(value)
    return value if isinstance(value, list) else []


def decoded(value: Any) -> Any:
    """Tables and tracing tools hold nested values as JSON text. Other text stays as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{", '"')):
        try:
            return decoded(from_json(value))
        except ValueError:
            return value
    return value


def first_of(fields: Object, keys: Iterable[str]) -> Any:
    for key in keys:
        if (value := fields.get(key)) is not None and value != "":
            return value
    return None


def as_id(value: Any) -> str:
    """Text or a number, as text. Anything else is no id."""
    return str(value).strip() if isinstance(value, str | int | float) else ""


def first_id(fields: Object, keys: Iterable[str]) -> str:
    return next(filter(None, (as_id(fields.get(key)) for key in keys)), "")


def listed(keys: Iterable[str]) -> str:
    """For an error message, which a record with very many fields shouldn't fill."""
    return ", ".join(keys)[:200]


def pick(fields: Object, named: str | None, usual: Iterable[str] = ()) -> Any:
    """The field that the user named, which must be there, or else the first of the usual ones."""
    if not named:
        return first_of(fields, usual)
    if plain(named) in fields:
        return fields[plain(named)]
    value: Any = fields
    for key in plain(named).split("."):
        if value is None:
            break
        if key not in (value := as_fields(value)):
            raise ValueError(f"there is no {named} among {listed(fields)}")
        value = value[key]
    return value

"""Cuts a long text into parts that can each be quoted without the rest."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

WHOLE_BYTES = 400  # a text, a line or a sentence up to this long isn't cut: half of one can say the opposite
PART_BYTES = 120  # short sentences, and an object's fields, stay together up to this long
NAME_BYTES = 60  # an object's first field names it, if it is no longer than this
# Where a text is cut, from the best place to the worst: a line, a sentence, a clause, a word.
_ENDS = (r"(?<=\n)", r"(?<=[.!?] )|(?<=[。！？])", r"(?<=[,;] )|(?<=[，；、])", r"(?<= )")


def parts_of(text: str) -> list[str]:
    if _size(text) > WHOLE_BYTES and text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return [f"{record} " for record in _records(json.loads(text, parse_float=str, parse_int=str))]
    return list(_cut(text, _ENDS))


def _cut(text: str, ends: Sequence[str]) -> Iterator[str]:
    if _size(text) <= WHOLE_BYTES or not ends:
        yield text
        return
    parts = [""]
    for part in re.split(ends[0], text):
        if "\n" not in parts[-1] and _size(parts[-1] + part) <= PART_BYTES:
            parts[-1] += part
        else:
            parts.append(part)
    for part in filter(None, parts):
        yield from _cut(part, ends[1:])


def _records(value: Any, opening: str = "", closing: str = "") -> Iterator[str]:
    """Each part repeats the first field of every object around it, so that no value passes for another record's."""
    if not isinstance(value, dict | list):
        yield from (opening + part.strip() + closing for part in _cut(_plain(value), _ENDS))
        return
    is_object = isinstance(value, dict)
    fields = [(f"{key}: ", value[key]) for key in value] if is_object else [("", item) for item in value]
    opening, closing = opening + ("{" if is_object else "["), ("}" if is_object else "]") + closing
    if is_object and len(fields) > 1 and _size(name := fields[0][0] + _plain(fields[0][1])) <= NAME_BYTES:
        opening, fields = f"{opening}{name}, ", fields[1:]
    run: list[str] = []
    for key, item in fields:
        text = key + _plain(item)
        if run and _size(", ".join([*run, text])) > PART_BYTES:
            yield opening + ", ".join(run) + closing
            run = []
        if _size(text) > PART_BYTES:
            yield from _records(item, opening + key, closing)
        else:
            run.append(text)
    if run:
        yield opening + ", ".join(run) + closing


def _plain(value: Any) -> str:
    """Quotation marks are a third of JSON's tokens, and it reads as well without them."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_plain(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_plain, value)) + "]"
    # JSON can spell half an emoji, which could be neither tokenized nor saved.
    return value.encode(errors="replace").decode() if isinstance(value, str) else json.dumps(value)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))

"""Prepares messages for a model's chat template, changing only what the template would lose, refuse or misread."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from datetime import date
from functools import lru_cache, partial
from typing import Any, Self

from strategies.chat.rendering import (
    SHORT_ID,
    Chat,
    InvalidContextError,
    abilities_of,
    renderer_for,
    takes_schemas,
    text_part,
    thought_in,
)
from strategies.core.messages import Fields, Message, ToolCall, as_object, as_text
from strategies.core.quoting import result_as_text

__all__ = ["ZERO_WIDTH_SPACE", "Chat", "ChatTemplate", "InvalidContextError", "any_of"]

ZERO_WIDTH_SPACE = "\u200b"
REMEMBERED_TEXTS = 8192
_NAMES_A_THOUGHT = re.compile("think|thought", re.IGNORECASE)


class ChatTemplate:
    def __init__(self, tokenizer: Any, options: Mapping[str, Any]) -> None:
        self.render = renderer_for(tokenizer, options)
        self.can = abilities_of(self.render)
        self.source: str = tokenizer.get_chat_template()
        self._inserts_date = "strftime_now" in self.source
        self.least_reply = "" if self.can.empty_reply else ZERO_WIDTH_SPACE
        controls = [
            token.content
            for token in tokenizer.added_tokens_decoder.values()
            if len(token.content.strip()) > 1 and (token.special or token.content in self.source)
        ]
        self.escape = _escaper(controls)
        # The model wrote these marks itself, and many templates look for them to strip its old thoughts.
        self.escape_reply = _escaper([token for token in controls if not self._marks_thoughts(token)])
        self._takes_schemas = lru_cache(64)(partial(takes_schemas, self.render))
        self._escape_json = lru_cache(REMEMBERED_TEXTS)(partial(_escaped_json, self.escape))

    def on(self, day: date | None) -> Self:
        dated = copy(self)
        dated.render = replace(self.render, day=day)
        return dated

    @property
    def follows_the_clock(self) -> bool:
        return self._inserts_date and self.render.day is None

    def prepare(self, messages: Sequence[Message], tools: str = "", *, lenient: bool = False) -> Chat:
        """With `lenient`, a part of a conversation that the template would refuse is padded, so it can be counted."""
        schemas = json.loads(self._escape_json(tools)) if tools else None
        if schemas and not (self.can.tools and self._takes_schemas(tools)):
            messages, schemas = _with_schemas_as_text(messages, tools), None
        fields = self._fields(messages)
        has_system = self.can.system_role and (self.can.system_in_tool_loop or not _ends_in_tool_loop(fields))
        if not (has_system and self.can.repeated_role):
            fields = _alternating(fields, has_system, pad_opening=lenient or _opens_as_recorded(messages))
        if lenient and not any(message["role"] == "user" for message in fields):
            fields.insert(sum(message["role"] == "system" for message in fields), {"role": "user", "content": ""})
        return Chat(fields, schemas)

    def _fields(self, messages: Sequence[Message]) -> list[Fields]:
        fields: list[Fields] = []
        native = False  # whether the latest message that is no tool result has calls that the template renders
        for message in messages:
            if message.role == "tool":
                if native:
                    fields.append(self._escaped(message))
                else:
                    _append_merging(fields, self._escaped(result_as_text(message)))
                continue
            native = bool(message.tool_calls) and self._renders_calls(message)
            if message.tool_calls and not native:
                message = replace(message, content=message.text, tool_calls=())
            if message.role == "user" and not self.can.user_after_result and _ends_in_tool_loop(fields):
                fields.append({"role": "assistant", "content": self.least_reply})
            if message.content or message.role != "system":
                fields.append(self._escaped(message))
        return fields

    def _escaped(self, message: Message) -> Fields:
        escape = self.escape_reply if message.role == "assistant" else self.escape
        content = escape(message.content)
        if message.role == "assistant" and not message.tool_calls and not content.strip():
            content += self.least_reply
        if not (message.role == "tool" or message.tool_calls or message.name or message.parts or message.extra):
            return {"role": message.role, "content": content}  # the usual case, and much quicker
        return replace(
            message,
            content=content,
            parts=tuple(replace(part, text=part.text and escape(part.text)) for part in message.parts),
            tool_calls=tuple(map(self._escaped_call, message.tool_calls)),
            tool_call_id=self._call_id(message.tool_call_id),
            name=self.escape(message.name),
            extra=self._escape_json(message.extra),
        ).to_dict()

    def _escaped_call(self, call: ToolCall) -> ToolCall:
        return ToolCall(
            self._call_id(call.id),
            self.escape(call.name),
            self._escape_json(_as_json_object(call.arguments)),
            self._escape_json(call.extra),
        )

    def _call_id(self, given: str) -> str:
        if self.can.any_call_id or (len(given) == SHORT_ID and given.isalnum()):
            return self.escape(given)
        return hashlib.sha256(given.encode()).hexdigest()[:SHORT_ID]

    def _renders_calls(self, message: Message) -> bool:
        if not self.can.tools or (len(message.tool_calls) > 1 and not self.can.parallel_calls):
            return False
        if message.content and message.extra and thought_in(message.to_dict()):
            return self.can.text_and_reasoning_with_calls
        return self.can.text_with_calls or not message.content

    def _marks_thoughts(self, token: str) -> bool:
        """By its name, as <think>, or because the template splits a reply at it, as Gemma 4's does at <channel|>."""
        return bool(_NAMES_A_THOUGHT.search(token) or re.search(rf"\.split\(['\"]{re.escape(token)}['\"]", self.source))


def any_of(words: Sequence[str]) -> re.Pattern[str]:
    """Matches any of `words`, the longest first."""
    return re.compile("|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)")


def _escaper(controls: Sequence[str]) -> Callable[[str], str]:
    """Breaks up the text of these control tokens, which the tokenizer would read as the real ones."""
    broken_up = partial(any_of(controls).sub, lambda match: match[0][0] + ZERO_WIDTH_SPACE + match[0][1:])
    return lru_cache(REMEMBERED_TEXTS)(broken_up)


def _escaped_json(escape: Callable[[str], str], given: str) -> str:
    """Escapes the parsed strings, since JSON's own escapes can hide a control token. Harmless JSON stays as written."""

    def escaped(value: Any) -> Any:
        if isinstance(value, dict):
            return {escape(key): escaped(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(escaped, value))
        return escape(value) if isinstance(value, str) else value

    parsed = json.loads(given or "null")
    return given if (safe := escaped(parsed)) == parsed else json.dumps(safe, ensure_ascii=False)


@lru_cache(REMEMBERED_TEXTS)
def _as_json_object(arguments: str) -> str:
    """A server parses a call's arguments for the template, and refuses any that aren't an object."""
    with suppress(json.JSONDecodeError):
        if isinstance(json.loads(arguments), dict):
            return arguments
    return as_text(as_object(arguments))


def _alternating(fields: list[Fields], has_system: bool, pad_opening: bool) -> list[Fields]:
    """Joins messages of one role, as an application must for a template that demands alternation."""
    joined: list[Fields] = []
    for message in fields:
        if message["role"] == "system" and not has_system:
            message = {**message, "role": "user"}
        if message["role"] == "assistant" and pad_opening and all(m["role"] == "system" for m in joined):
            joined.append({"role": "user", "content": ""})
        _append_merging(joined, message)
    return joined


def _append_merging(fields: list[Fields], message: Fields) -> None:
    last = fields[-1] if fields else {}
    if last.get("role") == message["role"] != "tool" and "tool_calls" not in last and "tool_calls" not in message:
        first, second = fields.pop()["content"], message["content"]
        both_text = isinstance(first, str) and isinstance(second, str)
        content = f"{first}\n\n{second}" if both_text else [*_as_parts(first), *_as_parts(second)]
        message = {**last, **message, "content": content}
    fields.append(message)


def _ends_in_tool_loop(fields: list[Fields]) -> bool:
    return bool(fields) and (fields[-1]["role"] == "tool" or "tool_calls" in fields[-1])


def _as_parts(content: str | list[Fields]) -> list[Fields]:
    return [text_part(content)] if isinstance(content, str) else content


def _opens_as_recorded(messages: Sequence[Message]) -> bool:
    """Whether they start where the conversation does. An opening greeting is then not the strategy's fault."""
    return next((message.position == 0 for message in messages if message.role != "system"), False)


def _with_schemas_as_text(messages: Sequence[Message], tools: str) -> Sequence[Message]:
    text = f"Tools you can call: {tools}"
    if messages and messages[0].role == "system":
        return [Message("system", f"{text}\n\n{messages[0].content}".rstrip()), *messages[1:]]
    return [Message("system", text), *messages]

"""Runs a model's chat template as a server does, and finds out by trial what it can render."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from strategies.core.messages import Fields, Message, ToolCall, as_object

REASONING_FIELDS = ("reasoning_content", "reasoning", "thinking")  # servers and templates differ on the name
SHORT_ID = 9  # the only length of call id that Mistral's older templates take


class Chat(NamedTuple):
    """A request's messages and tools, in the form that OpenAI's API takes."""

    messages: list[Fields]
    tools: list[Fields] | None


class InvalidContextError(Exception):
    """The chat template refuses these messages."""


@dataclass(frozen=True)
class Renderer:
    """Gives the text that `tokenizer.apply_chat_template` does.

    That method can't be told the date, and spends longer copying its input than rendering it. So this calls the
    private function behind it, and tests/strategies/test_templates.py holds the two to the same result.
    """

    tokenizer: Any
    variables: Mapping[str, Any]
    day: date | None = None  # what the template is told that today is; None for the real date
    wants_parts: bool = False  # some vision models' templates read content only as a list of parts

    def __call__(self, chat: Chat) -> str:
        from transformers.utils.chat_template_utils import _compile_jinja_template

        clock = {"strftime_now": self.day.strftime} if self.day else {}
        messages = list(map(self._as_a_server_passes, chat.messages))
        try:
            template = _compile_jinja_template(self.tokenizer.get_chat_template(tools=chat.tools))
            return str(template.render(self.variables, messages=messages, tools=chat.tools, **clock))
        except Exception as error:  # a template is someone else's program, and may raise anything
            raise InvalidContextError(" ".join(str(error).split())) from error

    def _as_a_server_passes(self, message: Fields) -> Fields:
        content = message["content"] or ""
        if not isinstance(content, str):
            content = "\n".join(part["text"] for part in content if "text" in part)
        passed = {"role": message["role"], "content": [text_part(content)] if self.wants_parts else content}
        if len(message) == len(passed):
            return passed
        passed |= {key: message[key] for key in ("name", "tool_call_id") if key in message}
        if reasoning := thought_in(message):
            passed |= dict.fromkeys(REASONING_FIELDS, reasoning)
        if "tool_calls" in message:
            passed["tool_calls"] = [
                {**call, "function": {**call["function"], "arguments": as_object(call["function"]["arguments"])}}
                for call in message["tool_calls"]
            ]
        return passed


@dataclass(frozen=True)
class Abilities:
    """What a template renders without refusing it or losing any of it."""

    system_role: bool
    repeated_role: bool
    empty_reply: bool
    tools: bool
    parallel_calls: bool
    text_with_calls: bool
    text_and_reasoning_with_calls: bool
    any_call_id: bool
    system_in_tool_loop: bool
    user_after_result: bool


def renderer_for(tokenizer: Any, options: Mapping[str, Any]) -> Renderer:
    """Raises ValueError, in one line, if the template can't render a plain chat."""
    if not tokenizer.chat_template:
        raise ValueError("it has no chat template: choose an instruction-tuned model")
    variables = {**tokenizer.special_tokens_map, **options, "add_generation_prompt": True, "documents": None}
    chat = [Message("user", "mark-first"), Message("assistant", "mark-reply"), Message("user", "mark-second")]
    renderer = Renderer(tokenizer, variables)
    for candidate in (renderer, replace(renderer, wants_parts=True)):
        if not _fault(candidate, chat):
            return candidate
    raise ValueError(f"its chat template can't render a plain chat: {_fault(renderer, chat)}")


def abilities_of(renderer: Renderer) -> Abilities:
    """Templates drop what they don't know in silence, so each ability is tried with marked text."""
    user, system = Message("user", "mark-user"), Message("system", "mark-system")
    first, second = (ToolCall(str(n) * SHORT_ID, f"mark-name{n}", f'{{"a": "mark-arg{n}"}}') for n in (1, 2))
    parameters = {"type": "object", "properties": {"a": {"type": "string", "description": "a"}}}
    function = {"name": first.name, "description": "mark-schema", "parameters": parameters}
    schemas = [{"type": "function", "function": function}]

    def shows(*messages: Message, tools: list[Fields] | None = None) -> bool:
        return not _fault(renderer, messages, tools)

    def step(content: str, *calls: ToolCall, extra: str = "") -> list[Message]:
        results = [Message("tool", f"mark-result{n}", tool_call_id=call.id) for n, call in enumerate(calls)]
        return [Message("assistant", content, calls, extra=extra), *results]

    return Abilities(
        system_role=shows(system, user),
        repeated_role=shows(user, user),
        empty_reply=shows(user, Message("assistant", ""), user),
        tools=shows(user, *step("", first), tools=schemas),
        parallel_calls=shows(user, *step("", first, second), tools=schemas),
        text_with_calls=shows(user, *step("mark-text", first), tools=schemas),
        text_and_reasoning_with_calls=shows(user, *step("mark-text", first, extra='{"reasoning": "a"}'), tools=schemas),
        any_call_id=shows(user, *step("", replace(first, id="call_1")), tools=schemas),
        system_in_tool_loop=shows(system, user, *step("", first), tools=schemas),
        user_after_result=shows(user, *step("", first), user, tools=schemas),
    )


def takes_schemas(renderer: Renderer, tools: str) -> bool:
    """Some templates fail on a schema without a description or parameters, which the API allows."""
    try:
        renderer(Chat([{"role": "user", "content": "a"}], json.loads(tools)))
    except InvalidContextError:
        return False
    return True


def thought_in(message: Fields) -> str:
    return next((message[key] for key in REASONING_FIELDS if isinstance(message.get(key), str)), "")


def text_part(text: str) -> Fields:
    return {"type": "text", "text": text}


def _fault(renderer: Renderer, messages: Sequence[Message], tools: list[Fields] | None = None) -> str:
    """Why the template doesn't show every marked text of these messages, or "" if it does."""
    chat = Chat([message.to_dict() for message in messages], tools)
    try:
        text = renderer(chat)
    except InvalidContextError as error:
        return str(error) or "it raises an error"
    marks = re.findall(r"mark-\w+", json.dumps(chat))
    return "" if all(mark in text for mark in marks) else "it leaves out a message's text"

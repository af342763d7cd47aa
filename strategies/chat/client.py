"""The one client for OpenAI-style chat servers. The harness and `Memory` differ only in how they send a request."""

import inspect
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError

from strategies.chat.estimate import Estimator
from strategies.chat.payload import BrokenReplyError, Payload
from strategies.chat.reasoning import split_reply
from strategies.chat.response import FILTERED, STILL_THINKING, TOO_LONG, Response
from strategies.chat.servers import SELF_HOSTED, Constraint, constraint_fields, greedy_fields
from strategies.chat.template import Chat
from strategies.chat.tokens import ChatTokenizer
from strategies.core.protocol import Call, Completion, WindowOverflowError
from strategies.toolkit.prompting import clip

CHOICE_WRAPPING = 24  # tokens for the JSON around a choice, and the escapes inside it
_OPENAI_FIELDS = "model messages tools max_tokens max_completion_tokens temperature response_format".split()
_REFUSALS = {
    TOO_LONG: r"context[ _](length|size|window)|too long|max_model_len",
    FILTERED: r"content[ _](filter|policy|management)|invalid_prompt|usage policy|moderation",
    STILL_THINKING: r"model output limit was reached",
}
_UNSUPPORTED = r"(?i)unsupported|not support|deprecated|unavailable|not allowed|may only|must be|unknown|unrecognized"


def refusal(error: Exception) -> str | None:
    """Why a server refused this one request, where others may still succeed."""
    if getattr(error, "status_code", None) not in (400, 403, 413, 422):
        return None
    return next((fault for fault, signs in _REFUSALS.items() if re.search(signs, str(error), re.IGNORECASE)), None)


@dataclass
class ChatClient:
    """Asks greedily, in the form that the server takes. It learns that form from the server's complaints."""

    send: Callable[[dict[str, Any]], Awaitable[Payload]]
    model: str
    dialect: str
    count_text: Callable[[str], int]
    template_options: Mapping[str, Any] = field(default_factory=dict)
    extra_fields: Mapping[str, Any] = field(default_factory=dict)  # a value of None takes a field out
    refused_fields: set[str] = field(default_factory=set)
    ignores_constraints: bool = False

    async def complete(self, chat: Chat, max_tokens: int, constraint: Constraint, thinking_tokens: int = 0) -> Response:
        spelt_out = self.ignores_constraints
        as_json = bool(constraint.choices) and self.dialect not in SELF_HOSTED
        body = self._body(chat, max_tokens + thinking_tokens + CHOICE_WRAPPING * as_json, constraint)
        try:
            response = self._answer(await self.send(body), thinks=thinking_tokens > 0)
        except Exception as error:
            if fault := refusal(error):
                return Response("", 0, fault == STILL_THINKING, fault=fault)
            if not (name := _refused_field(error, body.keys() - self.extra_fields.keys())):
                raise
            self.refused_fields.add(name)
            return await self.complete(chat, max_tokens, constraint, thinking_tokens)
        if response.fault or not constraint.choices:
            return self._within(max_tokens, response) if thinking_tokens else response
        choice = _chosen(response.text, constraint.choices, among_other_words=spelt_out)
        if choice is None and not spelt_out and self.dialect not in SELF_HOSTED:
            self.ignores_constraints = True
            return await self.complete(chat, max_tokens, constraint, thinking_tokens)
        return response if choice is None else replace(response, text=choice, cut_off=False)

    def _body(self, chat: Chat, max_tokens: int, constraint: Constraint) -> dict[str, Any]:
        messages = list(chat.messages)
        if self.ignores_constraints and constraint.choices:
            listing = "\n".join(["Reply with exactly one of these, and nothing else:", *constraint.choices])
            messages[-1] = {**messages[-1], "content": f"{messages[-1]['content']}\n\n{listing}"}
        body = {
            "model": self.model,
            "messages": messages,
            "tools": chat.tools,
            "max_completion_tokens" if "max_tokens" in self.refused_fields else "max_tokens": max_tokens,
            "chat_template_kwargs": self.template_options if self.dialect in SELF_HOSTED else None,
            **greedy_fields(self.dialect),
            **constraint_fields(self.dialect, constraint),
        }
        body = {name: value for name, value in body.items() if name not in self.refused_fields} | {**self.extra_fields}
        return {name: value for name, value in body.items() if value is not None}

    def _answer(self, payload: Payload, thinks: bool) -> Response:
        """Some servers give the thought apart, some hide it, and some leave it in the text."""
        response = payload.response()
        if response.fault:
            return response
        apart = bool(response.thought or response.thinking_tokens)
        inline, answer = split_reply(response.text, in_thought=thinks and not apart)
        if answer is None and not response.cut_off:  # the model ended its reply, so it wasn't inside a thought
            inline, answer = split_reply(response.text)
        if response.cut_off and (apart or inline) and not (answer or response.tool_calls):
            answer = None
        thought = response.thought or inline
        return replace(
            response,
            text=answer or "",
            thought=thought,
            thinking_tokens=response.thinking_tokens or min(self.count_text(thought), response.output_tokens),
            fault=STILL_THINKING if answer is None else "",
        )

    def _within(self, max_tokens: int, response: Response) -> Response:
        """A server has one limit for thought and answer, so a short thought would leave the answer too much."""
        if self.count_text(response.text) <= max_tokens:
            return response
        return replace(response, text=clip(response.text, lambda t: self.count_text(t) <= max_tokens), cut_off=True)


def _refused_field(error: Exception, sent: set[str]) -> str | None:
    """Reasoning models refuse a temperature and `max_tokens`, and some servers refuse `response_format`."""
    said = str(error)
    if getattr(error, "status_code", None) not in (400, 422) or not re.search(_UNSUPPORTED, said):
        return None
    if "max_tokens" in sent and "max_completion_tokens" in said:
        return "max_tokens"
    return next((name for name in ("temperature", "response_format") if name in sent and name in said), None)


def _chosen(text: str, choices: tuple[str, ...], among_other_words: bool) -> str | None:
    with suppress(ValueError, KeyError, TypeError):
        text = str(json.loads(text)["choice"])
    if text.strip() in choices:
        return text.strip()
    if not among_other_words:
        return None
    named = [(m.start(), -len(c), c) for c in choices if (m := re.search(rf"(?i)(?<!\w){re.escape(c)}(?!\w)", text))]
    return min(named)[2] if named else None


@dataclass
class Client:
    """A strategy's own calls, made through an application's OpenAI-style client, synchronous or not."""

    client: Any
    model: str
    counter: ChatTokenizer | Estimator
    thinking_tokens: int = 0
    _chat: ChatClient | None = None

    async def complete(self, call: Call) -> Completion:
        if self._chat is None:
            options = self.counter.template_options
            self._chat = ChatClient(self._send, self.model, await self._dialect(), self.counter.count_text, options)
        chat, constraint = self.counter.chat(call.messages, call.tools), constraint_of(call)
        response = await self._chat.complete(chat, call.max_tokens, constraint, self.thinking_tokens)
        if response.fault == TOO_LONG:
            raise WindowOverflowError(f"the server refused a {call.purpose} call as too long")
        return response.as_completion()

    async def _send(self, body: dict[str, Any]) -> Payload:
        arguments = {name: value for name, value in body.items() if name in _OPENAI_FIELDS}
        if others := {name: value for name, value in body.items() if name not in _OPENAI_FIELDS}:
            arguments["extra_body"] = others
        reply = await _result(self.client.chat.completions.create(**arguments))
        try:
            payload = Payload.model_validate(reply)
        except ValidationError:
            said = str(getattr(reply, "error", reply))
            raise BrokenReplyError(f"the server's reply holds no completion: {said[:200]}") from None
        if payload.is_broken:
            raise BrokenReplyError("the server sent a null or unfinished reply")
        return payload

    async def _dialect(self) -> str:
        try:
            served = (await _result(self.client.models.list())).data
        except Exception as error:
            if getattr(error, "status_code", None) not in (400, 401, 403, 404, 405):  # not every service has the list
                raise
            served = []
        return next((getattr(entry, "owned_by", "") for entry in served), None) or ""


def constraint_of(call: Call) -> Constraint:
    return Constraint(call.choices, call.pattern, call.schema)


async def _result(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value

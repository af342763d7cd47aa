"""The body of a server's reply to a chat or completion request."""

from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from strategies.chat.response import FILTERED, Response
from strategies.core.messages import ToolCall, as_text


class BrokenReplyError(RuntimeError):
    """The server said that all was well, and sent no usable reply."""


class _Fields(BaseModel, from_attributes=True):
    """Read from JSON, or from the object that a client library made of it."""


class _Function(_Fields):
    name: str
    arguments: Any = ""


class _ToolCall(_Fields):
    id: str | None = None
    function: _Function


class _Message(_Fields):
    content: str | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    tool_calls: list[_ToolCall] | None = None


class _Choice(_Fields):
    finish_reason: str | None = None
    message: _Message = _Message()
    text: str | None = None  # in place of a message, from the completions endpoint


class _Details(_Fields):
    tokens: int | None = Field(None, validation_alias=AliasChoices("cached_tokens", "reasoning_tokens"))


class Usage(_Fields):
    prompt_tokens: int
    completion_tokens: int
    total_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None

    @property
    def cached_tokens(self) -> int | None:
        return self.prompt_tokens_details.tokens if self.prompt_tokens_details else None

    @property
    def output_tokens(self) -> int:
        """Some services leave reasoning out of `completion_tokens`, and bill it all the same."""
        return max(self.completion_tokens, (self.total_tokens or 0) - self.prompt_tokens)

    @property
    def thinking_tokens(self) -> int:
        stated = self.completion_tokens_details and self.completion_tokens_details.tokens
        return stated or self.output_tokens - self.completion_tokens


class Payload(_Fields):
    choices: list[_Choice] = Field(min_length=1)
    usage: Usage | None = None

    @property
    def is_broken(self) -> bool:
        """A sick server sends no text at all, or stops for a reason of its own."""
        choice, response = self.choices[0], self.response()
        if response.fault or response.cut_off:
            return False
        silent = (
            choice.text is None and choice.message.content is None and not (response.tool_calls or response.thought)
        )
        return silent or choice.finish_reason in (None, "abort", "error", "insufficient_system_resource")

    def response(self) -> Response:
        choice, message, usage = self.choices[0], self.choices[0].message, self.usage
        filtered = choice.finish_reason in ("content_filter", "refusal") or bool(message.refusal)
        calls = (ToolCall(c.id or "", c.function.name, as_text(c.function.arguments)) for c in message.tool_calls or ())
        text = choice.text or message.content or ""
        return Response(
            text="" if filtered else text,  # what a filter let through may be half a value
            output_tokens=usage.output_tokens if usage else 0,
            cut_off=choice.finish_reason == "length",
            tool_calls=() if filtered else tuple(calls),
            thought=message.reasoning_content or message.reasoning or "",
            thinking_tokens=usage.thinking_tokens if usage else 0,
            prompt_tokens=(usage.prompt_tokens or None) if usage else None,
            cached_tokens=usage.cached_tokens if usage else None,
            fault=FILTERED if filtered else "",
        )

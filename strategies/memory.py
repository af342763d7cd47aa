"""Runs a strategy inside an application, around an OpenAI-style client."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from strategies.chat.client import Client
from strategies.chat.estimate import Estimator
from strategies.chat.tokens import ChatTokenizer
from strategies.core.messages import Message, Messages
from strategies.core.plain import ChatMessage, PlainStrategy, lift
from strategies.core.protocol import Event, Host, Recovering, Strategy, WindowOverflowError, state_type
from strategies.toolkit.results import paired, sendable

# Each format has only added fields, with defaults, so the earlier ones are read as they stand.
SAVED_FORMAT, READABLE_FORMATS = 3, (1, 2, 3)


@dataclass(frozen=True)
class _Saved[State]:
    __pydantic_config__: ClassVar = {"ser_json_bytes": "base64", "val_json_bytes": "base64"}

    format: int
    strategy: str
    added: int
    unobserved: Messages
    state: State


class Memory:
    """One conversation. Add each message as it happens, and build the messages for each request."""

    def __init__(
        self,
        strategy: Strategy[Any] | PlainStrategy,
        counter: ChatTokenizer | Estimator,
        *,
        window: int,
        buffer_tokens: int,
        system_prompt: str = "",
        tools: Sequence[Mapping[str, Any]] = (),
        client: Any = None,
        model: str = "",
        thinking_tokens: int = 0,
        strategy_window: int | None = None,
        media_tokens: int = 256,
        on_event: Callable[[Event], None] = lambda event: None,
    ) -> None:
        self._strategy, self._name, self._counter = lift(strategy), type(strategy).__name__, counter
        if min(buffer_tokens, thinking_tokens) < 0 or buffer_tokens + thinking_tokens >= window:
            raise ValueError(
                f"buffer_tokens and thinking_tokens must be at least 0, and together below window={window}"
            )
        if getattr(strategy, "buffer_tokens", buffer_tokens) != buffer_tokens:
            raise ValueError(f"{self._name} was given another buffer_tokens than {buffer_tokens}")
        if media_tokens < 0:
            raise ValueError(f"media_tokens must not be negative, not {media_tokens}")
        if self._strategy.needs_model and (client is None or not model):
            raise ValueError(f"{self._name} calls a model: give client and model")
        self._tools = json.dumps(list(tools), ensure_ascii=False) if tools else ""

        def count(messages: Sequence[Message], tools: str) -> int:
            """Only the server knows what an image, a sound or a file takes, so each gets a fixed allowance."""
            return counter.count(paired(messages), tools) + media_tokens * sum(len(m.media) for m in messages)

        self._host = Host(
            system=Message("system", system_prompt),
            window=window - thinking_tokens,
            call_window=strategy_window and strategy_window - thinking_tokens,
            buffer_tokens=buffer_tokens,
            count=lambda messages: count(messages, self._tools),
            count_call=lambda call: count(call.messages, call.tools),
            count_text=counter.count_text,
            complete=Client(client, model, counter, thinking_tokens).complete,
            record=on_event,
            tools=self._tools,
        )
        self._state, self._added = self._strategy.start(), 0
        self._unobserved: Messages = ()
        self._building = False

    def add(self, message: Any) -> None:
        """Takes a dict in OpenAI's format, or the message of a response."""
        # Through JSON, since it must be saved as that. Half an emoji could be neither tokenized nor saved.
        fields = json.loads(json.dumps(message, ensure_ascii=False, default=_as_json).encode(errors="replace"))
        if not isinstance(fields, dict):
            raise ValueError('a message must be a dict such as {"role": "user", "content": "..."}')
        if fields.get("role") not in ("user", "assistant", "tool"):
            raise ValueError(f"a message's role must be user, assistant or tool, not {fields.get('role')}")
        self._unobserved += (Message.from_dict(fields, self._added),)
        self._added += 1

    def build(self, overflowed: bool = False) -> list[ChatMessage]:
        if in_event_loop():
            raise RuntimeError("build() can't run inside an event loop, such as a notebook's: use `await abuild()`")
        return asyncio.run(self.abuild(overflowed))

    async def abuild(self, overflowed: bool = False) -> list[ChatMessage]:
        """If a model call fails, nothing is lost: the next build takes up where this one stopped."""
        if not self._added:
            raise ValueError("add a message first")
        if self._building:
            raise RuntimeError("a conversation can't build two requests at once")
        self._building = True
        try:
            context = await self._context(overflowed)
        finally:
            self._building = False
        if (size := self._host.count(context)) >= self._host.window:
            raise WindowOverflowError(f"the context takes {size:,} tokens of a window of {self._host.window:,}")
        return self._counter.chat(context, self._tools).messages

    def save(self) -> str:
        saved = _Saved(SAVED_FORMAT, self._name, self._added, self._unobserved, self._state)
        return str(_codec(state_type(self._strategy)).dump_json(saved).decode())

    def restore(self, saved: str) -> None:
        heading = json.loads(saved)
        if not isinstance(heading, dict) or heading.get("format") not in READABLE_FORMATS:
            raise ValueError("this is not a state that Memory.save wrote in this release or an earlier one")
        if heading.get("strategy") != self._name:
            raise ValueError(f"the state was saved by {heading.get('strategy')}, not {self._name}")
        loaded = _codec(state_type(self._strategy)).validate_json(saved)
        self._state, self._added, self._unobserved = loaded.state, loaded.added, loaded.unobserved

    async def _context(self, overflowed: bool) -> Messages:
        while self._unobserved:
            self._state = await self._strategy.observe(self._state, self._unobserved[0], self._host)
            self._unobserved = self._unobserved[1:]
            await asyncio.sleep(0)  # other tasks run while a long backlog is observed
        if overflowed:
            recovered = self._state
            if isinstance(self._strategy, Recovering):
                recovered = await self._strategy.recover(self._state, self._host)
            if recovered is self._state:
                raise WindowOverflowError(f"{self._name} can't make this context shorter: lower chars_per_token")
            self._state = recovered
        return sendable(await self._strategy.build(self._state, self._host), self._host)


def in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _as_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "model_dump"):
        return value.model_dump()
    raise ValueError(f"a message can't hold a {type(value).__name__}, which has no form in JSON")


@cache
def _codec(state: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(_Saved[state])

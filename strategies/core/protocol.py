"""What a strategy is, and what its host (the harness or an application) gives it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, get_args, get_origin, get_type_hints, runtime_checkable

from strategies.core.messages import Message, Messages
from strategies.toolkit.embedding import embed

# Everything but "compaction" is a fallback: something that went less well than designed.
Event = Literal[
    "compaction",  # old messages were summarized, indexed, masked or evicted, as the strategy means to
    "cut_off",  # a summary, index or record lost its end
    "empty_output",  # the model gave nothing usable
    "refused",  # the model refused, or a content filter stopped it
    "earlier_cut_off",  # the messages to summarize didn't fit one call, so they were summarized in pieces
    "dropped",  # messages were dropped as a last resort
    "hand_over",  # Selective passed the history to its overflow strategy
    "retry",  # a call or a context overflowed the window, and a shorter one was tried
    "result_cut",  # a tool result was cut to fit
    "unpaired",  # a tool call had no result, or a result no call
]


class WindowOverflowError(Exception):
    """A call didn't fit the window after all, as happens where the host's counts are estimates."""


@dataclass(frozen=True, slots=True)
class Call:
    """A model call. Its prompt plus `max_tokens` must fit the window."""

    purpose: str
    messages: Messages
    max_tokens: int
    choices: tuple[str, ...] = ()  # decode exactly one of these
    pattern: str = ""  # decode text that matches this regular expression
    schema: str = ""  # decode JSON under this JSON Schema
    tools: str = ""  # OpenAI tool schemas, as a JSON list


@dataclass(frozen=True, slots=True)
class Completion:
    """A call's reply. Pass it through `usable_text` before it stands in for any history."""

    text: str
    cut_off: bool = False  # it reached `max_tokens`
    filtered: bool = False  # the server refused, or its content filter stopped the reply


@dataclass(frozen=True, slots=True)
class Host:
    """One conversation's limits, token counters and model."""

    system: Message
    window: int
    buffer_tokens: int
    count: Callable[[Sequence[Message]], int]  # a whole context: template, tools and generation prompt
    count_call: Callable[[Call], int]
    count_text: Callable[[str], int]
    complete: Callable[[Call], Awaitable[Completion]]
    record: Callable[[Event], None] = lambda event: None
    discard: Callable[[frozenset[int]], None] = lambda positions: None  # reports messages that a filter dropped whole
    embed: Callable[[str, str], bytes] = embed  # takes an embedding model's name and a text
    call_window: int | None = None  # of the model that `complete` calls, where that is not the answering model
    tools: str = ""  # those that every context is sent with, as a JSON list

    @property
    def call_limit(self) -> int:
        """The most tokens, prompt plus output, that one of the strategy's own calls may use."""
        return self.call_window or self.window

    @property
    def budget(self) -> int:
        """The most tokens that a context should take."""
        return self.window - self.buffer_tokens

    @property
    def overhead(self) -> int:
        """What the system prompt, tools and template take from every context."""
        return self.count((self.system, Message("user", "")))

    @property
    def room(self) -> int:
        """What the overhead leaves of the budget, for messages."""
        return self.budget - self.overhead

    def size(self, messages: Sequence[Message]) -> int:
        """The tokens of a context with these messages after the system prompt."""
        return self.count((self.system, *messages))

    def limit(self, share: float) -> int:
        """The size of a context whose messages take this share of the room."""
        overhead = self.overhead
        return overhead + int(share * (self.budget - overhead))


@runtime_checkable
class Strategy[State](Protocol):
    """Two steps over an immutable state, so that any state can be forked for free."""

    @property
    def needs_model(self) -> bool: ...

    def start(self) -> State:
        """The state before any message. A saved state is read back as this method's return annotation."""

    async def observe(self, state: State, message: Message, host: Host) -> State:
        """The state after one more message."""

    async def build(self, state: State, host: Host) -> Messages:
        """The context for the current turn, system message first."""


@runtime_checkable
class Recovering[State](Protocol):
    """A strategy that can try again when its context overflowed, though the host's estimate said that it fit."""

    async def recover(self, state: State, host: Host) -> State:
        """A state that builds a shorter context, or the same object if there is none."""


@runtime_checkable
class DeclaresState(Protocol):
    """A strategy whose state's type depends on its options, so that `start` can't be annotated with it."""

    @property
    def state_type(self) -> Any: ...


def state_type(strategy: Strategy[Any]) -> Any:
    """What a saved state is read back as."""
    declared = (
        strategy.state_type if isinstance(strategy, DeclaresState) else get_type_hints(strategy.start).get("return")
    )
    if declared is None:
        raise TypeError(f"{type(strategy).__name__}.start needs a return annotation for its state to be saved")
    return declared


def check_shares(**shares: float) -> None:
    for name, share in shares.items():
        if not 0 < share <= 1:
            raise ValueError(f"{name} must be above 0 and at most 1, not {share}")


def check_choices(strategy: object) -> None:
    """Each option that is annotated as a Literal must be one of its values."""
    for name, hint in get_type_hints(type(strategy)).items():
        if get_origin(hint) is Literal and (given := getattr(strategy, name)) not in get_args(hint):
            raise ValueError(f"{name} must be {' or '.join(get_args(hint))}, not {given!r}")

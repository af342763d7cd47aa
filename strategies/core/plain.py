"""The plain four-argument form, and the adapter that lifts it into the protocol."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, overload, runtime_checkable

from strategies.core.log import Log
from strategies.core.messages import Message, Messages
from strategies.core.protocol import Host, Strategy

ChatMessage = dict[str, Any]
TokenCounter = Callable[[list[ChatMessage]], int]


class PlainStrategy(Protocol):
    def build_context(
        self, system_prompt: str, history: Any, max_context_length: int, get_token_count: TokenCounter, /
    ) -> list[ChatMessage]: ...


@runtime_checkable
class ReadsSequence(Protocol):
    """A plain strategy that only reads its history can take any sequence, which saves copying it on every turn."""

    @property
    def accepts_sequence(self) -> bool: ...


def takes_messages[Method: Callable[..., Any]](build_context: Method) -> Method:
    """Marks a method that only picks from its history and reads it through `role_of`, so that it needs no copies.

    The mark is on the method, so a subclass that overrides it gets dicts as usual.
    """
    vars(build_context)["takes_messages"] = True
    return build_context


def role_of(message: ChatMessage | Message) -> str:
    return message.role if isinstance(message, Message) else str(message["role"])


def system_message(system_prompt: str) -> ChatMessage:
    return {"role": "system", "content": system_prompt}


@dataclass(frozen=True)
class Lifted:
    """Runs a plain strategy. It gets its own copy of the history, so it may change it freely."""

    plain: PlainStrategy
    needs_model = False

    def start(self) -> Log[Message]:
        return Log()

    async def observe(self, state: Log[Message], message: Message, host: Host) -> Log[Message]:
        return state.plus(message)

    async def build(self, state: Log[Message], host: Host) -> Messages:
        if getattr(self.plain.build_context, "takes_messages", False):
            picked = self.plain.build_context(
                host.system.content, state, host.window, lambda messages: host.count(_with_plain_ends(messages))
            )
            return _with_plain_ends(picked)
        copies = _Copies(state)
        history = copies if isinstance(self.plain, ReadsSequence) and self.plain.accepts_sequence else list(copies)

        def count(messages: list[ChatMessage]) -> int:
            return host.count([copies.restore(message) for message in messages])

        context = self.plain.build_context(host.system.content, history, host.window, count)
        return _find_originals([copies.restore(message) for message in context], state)


def lift(strategy: Strategy[Any] | PlainStrategy) -> Strategy[Any]:
    if isinstance(strategy, Strategy):
        return strategy
    if not hasattr(strategy, "build_context"):
        raise TypeError(
            f"{type(strategy).__name__} is no strategy: it needs build_context, "
            "or needs_model, start, observe and build"
        )
    return Lifted(strategy)


class _Copies(Sequence[ChatMessage]):
    """The history as dicts. Each is made when it is first read, so a turn pays only for the messages it looks at."""

    def __init__(self, history: Log[Message]) -> None:
        self._history = history
        self._copies: dict[int, ChatMessage] = {}
        self._originals: dict[int, tuple[Message, ChatMessage]] = {}  # by the id of the copy

    def __len__(self) -> int:
        return len(self._history)

    @overload
    def __getitem__(self, index: int) -> ChatMessage: ...
    @overload
    def __getitem__(self, index: slice) -> list[ChatMessage]: ...
    def __getitem__(self, index: int | slice) -> ChatMessage | list[ChatMessage]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        if index not in self._copies:
            original = self._history[index]
            self._copies[index] = copy = _plain_copy(original)
            self._originals[id(copy)] = original, _plain_copy(original)
        return self._copies[index]

    def restore(self, copy: ChatMessage) -> Message:
        original, unchanged = self._originals.get(id(copy), (None, None))
        return original if original and unchanged == copy else Message.from_dict(copy)


def _with_plain_ends(picked: list[Any]) -> Messages:
    """Only the first and last can be the strategy's own dicts: the system message, and an empty request to count."""
    messages = picked.copy()
    for end in (0, -1):
        if isinstance(messages[end], dict):
            messages[end] = Message(**messages[end])
    return tuple(messages)


def _plain_copy(message: Message) -> ChatMessage:
    """Null content becomes "", so that a plain strategy needn't check for it."""
    fields = message.to_dict()
    fields["content"] = fields["content"] or ""
    return fields


def _find_originals(context: list[Message], history: Log[Message]) -> Messages:
    """A message that the strategy rebuilt word for word is replaced by the original, which knows its position."""
    if all(m.position is not None or m.notes or m.role == "system" for m in context):
        return tuple(context)
    newest = {message: message for message in history}
    return tuple(m if m.position is not None else newest.get(m, m) for m in context)

"""When a library is called, and what is done where its result couldn't be sent."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from strategies.core.messages import Message, Messages, Note, latest_request, sources_of
from strategies.core.protocol import Call, Host
from strategies.core.quoting import quoted
from strategies.toolkit.prompting import check_template, prompt
from strategies.toolkit.replies import usable_text
from strategies.toolkit.results import paired
from strategies.toolkit.trimming import drop_to_fit, shortest_tail, split

# A library's own prompt is replaced if it takes more than this share of the window: too little history would fit.
LARGEST_PROMPT = 0.4
LARGEST_HEAD = 0.7  # the largest share of the room that pinned messages may take when old ones must be dropped


class GaveUpError(Exception):
    """The library could not compact this history."""


class NoSummaryError(Exception):
    """The model refused or wrote nothing. The libraries would put that in place of the history."""


class Adapter(ABC):
    pins_first = False  # whether the library always keeps the first user message

    @abstractmethod
    def trigger(self, host: Host) -> int:
        """The size of context beyond which the library acts."""

    @abstractmethod
    async def compact(self, history: Messages, host: Host) -> Messages: ...

    def start(self) -> Messages:
        return ()

    async def observe(self, state: Messages, message: Message, host: Host) -> Messages:
        history, trigger = (*state, message), self.trigger(host)
        if not _awaits_reply(history) or host.size(history) <= trigger:
            return history
        try:
            return _with_current_turn(await self.compact(history, host), history)
        except GaveUpError:
            return self._cut_to(trigger, history, host)
        except NoSummaryError:
            return self._cut_to(host.budget, history, host)

    async def build(self, state: Messages, host: Host) -> Messages:
        if host.size(state) > host.budget:
            state = drop_to_fit([host.system], self._cut_to(host.budget, state, host), host)
        return (host.system, *state)

    def _cut_to(self, limit: int, history: Messages, host: Host) -> Messages:
        """Drops old messages, but not those that the library itself would always keep."""
        first = next((i for i, message in enumerate(history) if message.role == "user"), 0)
        pinned = max([first + 1 if self.pins_first else 0, *(i + 1 for i, m in enumerate(history) if m.notes)])
        if pinned > latest_request(history) or host.size(history[:pinned]) > host.limit(LARGEST_HEAD):
            pinned = 0
        head, rest = history[:pinned], history[pinned:]
        older, kept = split(rest, lambda kept: host.size(head + kept) <= limit, len(rest))
        if older:
            host.record("dropped")
        return head + kept


@dataclass
class Summarizer:
    """The model, as a library's summary call reaches it."""

    host: Host
    max_tokens: int
    shown: list[str] = field(default_factory=list)
    failed: bool = False

    def fits(self, messages: Messages) -> bool:
        return self.host.count_call(self._call(messages)) + self.max_tokens <= self.host.call_limit

    async def write(self, messages: Messages) -> str:
        reply = await self.host.complete(self._call(messages))
        self.shown += [message.content for message in messages]
        text = usable_text(reply, self.host)
        self.failed = not text  # an error raised here would only make the library retry
        return text

    def check(self) -> None:
        """Call this once the library has returned, before its result is used."""
        if self.failed:
            raise NoSummaryError

    def _call(self, messages: Messages) -> Call:
        return Call("summary", paired(messages), self.max_tokens)


def summary_message(text: str, behind: Messages) -> Message:
    return Message("user", quoted(text), notes=(Note("summary", text, sources_of(behind)),))


def check_prompt(choice: str) -> None:
    if choice not in ("auto", "library"):
        check_template(choice, "words")


def own_prompt(choice: str, library_prompt: str, max_tokens: int, host: Host) -> str | None:
    """What replaces the library's prompt, if anything, escaped for its str.format."""
    if choice == "library" or (
        choice == "auto" and host.count_text(library_prompt) <= LARGEST_PROMPT * host.call_limit
    ):
        return None
    text = prompt("brief" if choice == "auto" else choice, words=max_tokens // 2)[-1].content
    return text.replace("{", "{{").replace("}", "}}")


def _awaits_reply(history: Messages) -> bool:
    """A library that is shown a call without all its results would repair it."""
    results = next((n for n, message in enumerate(reversed(history)) if message.role != "tool"), 0)
    speaker = history[-1 - results]
    return speaker.role == "user" or results >= max(len(speaker.tool_calls), 1)


def _with_current_turn(compacted: Messages, history: Messages) -> Messages:
    """Puts back the latest request and tool results, which these libraries may trim or summarize away."""
    current = shortest_tail(history)
    this_turn = history[next(i for i, message in enumerate(history) if message is current[0]) :]
    wanted, recent = set(map(id, compacted + current)), set(map(id, this_turn))
    return (*(m for m in compacted if id(m) not in recent), *(m for m in this_turn if id(m) in wanted))

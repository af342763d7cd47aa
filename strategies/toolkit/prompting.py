"""Prompt templates, and transcripts cut into pieces that fit a call."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path

import jinja2

from strategies.core.messages import Message, Messages, Note, ToolCall
from strategies.core.protocol import Call, Completion, Host, WindowOverflowError
from strategies.core.quoting import quoted
from strategies.toolkit.trimming import most_that_fit

MOST_ATTEMPTS = 4
CALL_CHARS = 120  # of a call, where a quoted result names it
QUOTE_HEADER = "For reference, this was said earlier:"

_ENVIRONMENT = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
# The blocks that a template may define, in the order that they are sent.
_BLOCKS = {"system": "system", "example": "user", "example_reply": "assistant", "user": "user"}


@cache
def load_template(name: str) -> jinja2.Template:
    """A built-in prompt by name, or the user's own by path."""
    built_in = files("strategies") / "prompts" / f"{name}.jinja"
    try:
        source = (built_in if built_in.is_file() else Path(name)).read_text(encoding="utf-8-sig")
        return _ENVIRONMENT.from_string(source)
    except (OSError, UnicodeError, jinja2.TemplateSyntaxError) as error:
        raise ValueError(f"can't read the prompt template {name}: {error}") from error


def prompt(name: str, **values: object) -> Messages:
    """Each block of the template is a message. A template without blocks is one user message."""
    template = load_template(name)
    if "user" not in template.blocks:
        return (Message("user", template.render(values).strip()),)
    context = template.new_context(values)
    return tuple(
        Message.from_dict({"role": role, "content": "".join(template.blocks[block](context)).strip()})
        for block, role in _BLOCKS.items()
        if block in template.blocks
    )


@dataclass(frozen=True, slots=True)
class Line:
    """A message, or part of one, as it reads in a transcript."""

    label: str
    text: str
    sources: frozenset[int]
    call: str = ""  # the one that a tool's result answers

    @property
    def position(self) -> int:
        """Its message's place in the history, or the earliest if it stands for several."""
        return min(self.sources, default=0)

    def __str__(self) -> str:
        return f"{self.label}: {f'[result of {self.call}] ' if self.call else ''}{quoted(self.text)}"


def lines_of(messages: Sequence[Message], *, numbered: bool = False) -> tuple[Line, ...]:
    """A line for each message that has text. A result's line names its call, if that is among `messages`."""
    lines, waiting = [], list[ToolCall]()
    for message in messages:
        call = ""
        if message.role != "tool":
            waiting = list(message.tool_calls)
        elif answered := next((c for c in waiting if c.id == message.tool_call_id or not message.tool_call_id), None):
            waiting.remove(answered)
            call = _shortened(answered)
        number = f"[{message.position}] " if numbered and message.position is not None else ""
        # Another strategy's aside is sent as a user's message, but may quote a tool.
        speaker = "Quoted" if message.notes and message.role == "user" else message.role.title()
        if message.text:
            lines.append(Line(number + speaker, message.text, message.sources, call))
    return tuple(lines)


def _shortened(call: ToolCall) -> str:
    """On one line, and without the middle of long arguments: it is their ends that tell two paths apart."""
    text, half = " ".join(call.text.split()), CALL_CHARS // 2
    if len(text) <= CALL_CHARS:
        return text
    return re.sub(r"[\w.@-]{0,30}\Z", "…", text[:half], count=1) + re.sub(r"^[\w.@-]{0,30}", "", text[-half:])


def transcript(lines: Sequence[Line]) -> str:
    return "\n".join(map(str, lines))


def take_piece(
    lines: Sequence[Line], fits: Callable[[Sequence[Line]], bool]
) -> tuple[tuple[Line, ...], tuple[Line, ...]]:
    """The longest start of `lines` that fits, and the rest. A first line that is too long is divided."""
    whole = most_that_fit(len(lines), lambda n: fits(lines[:n]), guess=min(len(lines), 16))
    if whole or not lines:
        return tuple(lines[:whole]), tuple(lines[whole:])
    first = lines[0]
    start = clip(first.text, lambda text: fits([replace(first, text=text)]))
    if not start:
        return (), tuple(lines)
    rest = replace(first, text=first.text[len(start) :].lstrip())
    return (replace(first, text=start),), (rest, *lines[1:])


async def ask_about(
    lines: Sequence[Line], call_for: Callable[[Sequence[Line]], Call], host: Host
) -> tuple[Completion | None, tuple[Line, ...], tuple[Line, ...]]:
    """Shows the model as much of `lines` as the window allows. Returns its reply, that piece and the rest."""
    most_tokens: int | None = None  # of the piece itself, once a call has overflowed

    def fits(piece: Sequence[Line]) -> bool:
        if most_tokens is not None and host.count_text(transcript(piece)) > most_tokens:
            return False
        call = call_for(piece)
        return host.count_call(call) + call.max_tokens <= host.call_limit

    for _ in range(MOST_ATTEMPTS):
        piece, rest = take_piece(lines, fits)
        if not piece:
            break
        try:
            return await host.complete(call_for(piece)), piece, rest
        except WindowOverflowError:
            host.record("retry")
            # The host's count was too low, so the next attempt shows about half as much.
            most_tokens = host.count_text(transcript(piece)) // 2
    return None, (), tuple(lines)


def clip(text: str, fits: Callable[[str], bool]) -> str:
    """The longest start of `text` that fits, ending at a line, sentence or word where one is near."""
    size = most_that_fit(len(text), lambda n: fits(text[:n]), guess=min(len(text), 512))
    if size < len(text):
        for boundary in ("\n", ". ", " "):
            end = text.rfind(boundary, size // 2, size) + len(boundary.rstrip())
            if end > size // 2 and fits(text[:end]):
                return text[:end]
    return text[:size]


def headed(header: str, note: Note | None, rest: Messages, host: Host) -> Messages:
    """A context that opens with the note, which is cut short if the budget demands it."""
    if note is None:
        return (host.system, *rest)

    def context(text: str) -> Messages:
        return (host.system, *aside(header, replace(note, text=text)), *rest)

    if host.count(context(note.text)) <= host.budget:
        return context(note.text)
    host.record("cut_off")
    return context(clip(note.text, lambda text: host.count(context(text)) <= host.budget))


def headed_size(header: str, note: Note | None, rest: Messages, host: Host) -> int:
    return host.size((*aside(header, note), *rest))


def check_template(name: str, *variables: str) -> None:
    """Reports a misspelt variable when the strategy is made, rather than at its first compaction."""
    try:
        prompt(name, **dict.fromkeys(variables, "1"))
    except jinja2.UndefinedError as error:
        raise ValueError(f"prompt template {name}: {error}; it can use {', '.join(variables)}") from error


def aside(header: str, *notes: Note | None) -> Messages:
    """Notes as an exchange of their own, to go before a user message. Without any text there is no exchange.

    In the system message, text from a tool result would gain the system's authority. The short reply keeps the
    roles alternating.
    """
    shown = tuple(note for note in notes if note and note.text)
    # A model wrote a summary, so no line of it is a speaker's. Excerpts are transcripts, and are quoted already.
    texts = (quoted(f"\n{note.text}") if note.kind == "summary" else f"\n{note.text}" for note in shown)
    return (Message("user", header + "\n".join(texts), notes=shown), Message("assistant", "OK.")) if shown else ()

"""Token counts for a hosted model, whose tokenizer and template are unknown: an estimate, fitted to its server's."""

import json
import re
import zlib
from array import array
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from bench.data.conversation import Conversation
from bench.errors import UserError
from bench.models.engines.protocol import Request, Response
from strategies import Estimator, Message, ToolCall
from strategies.chat.response import TOO_LONG
from strategies.chat.template import Chat
from strategies.chat.tokens import Prompt

SAMPLE_CONVERSATIONS, SAMPLE_PIECES, EXCHANGES = 8, 1200, 8
REPLY_TOKENS = 16
PUZZLE = "A train leaves at 9:47 and takes 158 minutes. When does it arrive? Give only the time."
PUZZLE_TOKENS = 1024

# About what a byte-pair tokenizer makes one token of.
_PIECE = re.compile(r" ?[A-Za-z]{1,8}| ?\d{1,2}| ?[!-/:-@\[-`{-~]{1,2}|\s+| ?[\u0080-\u2e7f]{1,3}|.", re.DOTALL)


def count_pieces(text: str) -> int:
    return len(_PIECE.findall(text))


@dataclass(frozen=True)
class Calibration:
    """A prompt's tokens are these, times its pieces and parts. The defaults are typical, for before any is measured."""

    per_piece: float = 1.0
    per_message: float = 4
    per_request: float = 4
    per_tool_piece: float = 1.0  # of the tool schemas, which a server may rewrite and add instructions to
    per_call: float = 8
    thinks: bool = False


class HostedCounter:
    """Stands in for a ChatTokenizer. A prompt has a stretch for each message, so a cache reuses only whole ones."""

    def __init__(self, calibration: Calibration, pieces: Callable[[str], int] = count_pieces) -> None:
        self.calibration, self.pieces = calibration, lru_cache(32_768)(pieces)

    def prompt(self, messages: Sequence[Message], tools: str = "") -> Prompt:
        shown = [message for message in messages if message.text or message.role != "system"]
        stretches = [f"[tools]\n{tools}\n\n" if tools else "", *(f"[{m.role}]\n{m.text}\n\n" for m in shown)]
        sizes = [self._opening_size(tools), *map(self._size, shown)]
        chat = Estimator().chat(_with_distinct_call_ids(messages), tools)
        return Prompt(stretches, list(map(_stand_in_tokens, stretches, sizes, strict=True)), sum(sizes), chat)

    def continued(self, prompt: Prompt, output: str) -> Prompt:
        reply = self.prompt([Message("assistant", output)])
        size = prompt.size + len(reply.tokens[-1])
        return Prompt([*prompt.stretches, reply.stretches[-1]], [*prompt.tokens, reply.tokens[-1]], size)

    def count(self, messages: Sequence[Message], tools: str = "") -> int:
        return self._opening_size(tools) + sum(self._size(m) for m in messages if m.text or m.role != "system")

    def count_text(self, text: str) -> int:
        return round(self.calibration.per_piece * self.pieces(text))

    def message_size(self, message: Message) -> int:
        return self.count_text(message.text) + (message.role == "assistant")

    def tokenize(self, text: str, chat: Chat | None = None) -> Prompt:
        return Prompt([text], [_stand_in_tokens(text, self.count_text(text))], self.count_text(text), chat)

    def _opening_size(self, tools: str) -> int:
        return round(self.calibration.per_request + self.calibration.per_tool_piece * self.pieces(tools))

    def _size(self, message: Message) -> int:
        fitted = self.calibration
        parts = fitted.per_message + fitted.per_call * len(message.tool_calls)
        return max(round(parts + fitted.per_piece * self.pieces(message.text)), 1)


async def calibrate(
    generate: Callable[[Request], Awaitable[Response]],
    pieces: Callable[[str], int],
    conversations: Iterable[Conversation],
    window: int,
) -> Calibration:
    """Six small requests. Each differs from the plainest in one way, so each gives one of the terms."""
    sample = list(islice(conversations, SAMPLE_CONVERSATIONS))
    typical = HostedCounter(Calibration(), pieces)

    async def ask(*messages: Message, tools: str = "", max_tokens: int = REPLY_TOKENS) -> Response:
        prompt = typical.prompt([Message("system", "Be brief."), *messages], tools)
        return await generate(Request((), max_tokens, chat=prompt.chat, size=prompt.size, purpose="calibration"))

    puzzled = await ask(Message("user", PUZZLE), max_tokens=min(PUZZLE_TOKENS, window // 2))
    thinks = bool(puzzled.thought or puzzled.thinking_tokens or puzzled.cut_off)

    async def count(*messages: Message, tools: str = "") -> int:
        response = await ask(
            *messages, tools=tools, max_tokens=min(PUZZLE_TOKENS, window // 2) if thinks else REPLY_TOKENS
        )
        if response.prompt_tokens is None or response.fault == TOO_LONG:
            raise UserError(f"the server wouldn't count a sample of the conversations: {response.fault}")
        return response.prompt_tokens

    hello, reply = Message("user", "Hi"), Message("assistant", "Hi")
    plain, text = await count(hello), _sample_text(sample, pieces, min(SAMPLE_PIECES, window // 4))
    per_piece = max(await count(Message("user", f"{text}\nHi")) - plain, 1) / max(pieces(f"{text}\n"), 1)
    per_message = (await count(*[hello, reply] * EXCHANGES, hello) - plain) / (2 * EXCHANGES) - per_piece
    per_request = plain - 2 * per_message - per_piece * (pieces("Be brief.") + 1)
    fitted = Calibration(per_piece, per_message, max(per_request, 0), per_piece, thinks=thinks)
    if not (tools := next((conversation.tools for conversation in sample if conversation.tools), "")):
        return fitted
    with_tools = await count(hello, tools=tools)
    call = Message("assistant", "", (ToolCall("call00001", json.loads(tools)[0]["function"]["name"], "{}"),))
    with_call = await count(hello, call, Message("tool", "Hi", tool_call_id="call00001"), tools=tools)
    per_call = with_call - with_tools - 2 * per_message - per_piece * (pieces(call.text) + 1)
    return replace(fitted, per_tool_piece=max(with_tools - plain, 0) / pieces(tools), per_call=per_call)


def _sample_text(conversations: Sequence[Conversation], pieces: Callable[[str], int], size: int) -> str:
    """Short excerpts from evenly spaced places, so that each kind of text has its true share."""
    whole = "\n".join(message.text for conversation in conversations for message in conversation.messages)
    excerpts = 24
    step = max(len(whole) // excerpts, 1)
    chars_per_piece = len(whole[:100_000]) / max(pieces(whole[:100_000]), 1)
    length = min(int(size * chars_per_piece / excerpts) + 1, step)
    return "\n".join(whole[start : start + length] for start in range(0, step * excerpts, step)).strip()


def _stand_in_tokens(text: str, size: int) -> array[int]:
    """As many as the estimate, and equal only for equal texts, which is all that the model of a cache needs."""
    return array("i", [zlib.crc32(text.encode(errors="replace")) >> 1]) * size


def _with_distinct_call_ids(messages: Sequence[Message]) -> list[Message]:
    """Logs reuse a call's id, and some services refuse that."""
    seen: set[str] = set()
    renamed: dict[str, str] = {}
    distinct = []
    for message in messages:
        if message.tool_calls:
            renamed = {c.id: f"again{len(seen) + n:04}" for n, c in enumerate(message.tool_calls) if c.id in seen}
            calls = tuple(replace(call, id=renamed.get(call.id, call.id)) for call in message.tool_calls)
            seen.update(call.id for call in calls)
            message = replace(message, tool_calls=calls)
        elif message.tool_call_id in renamed:
            message = replace(message, tool_call_id=renamed[message.tool_call_id])
        distinct.append(message)
    return distinct

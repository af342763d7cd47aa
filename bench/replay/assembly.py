"""Counts a context from its pieces, in time that hardly grows with the window.

Nothing is taken on trust. The template must first give the same tokens both ways on trial conversations and on the
whole of this one, and the replay goes on comparing the two. Wherever pieces won't do, the context is rendered in full.
"""

import json
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from random import Random

from bench.data.conversation import Conversation, numbered, starts_turn, turn_starts
from bench.models.model import Counter
from bench.replay.pieces import Pieces
from strategies import ChatTokenizer, Message, Messages, ToolCall
from strategies.chat.template import InvalidContextError
from strategies.chat.tokens import Prompt, Tokens
from strategies.core.messages import latest_request
from strategies.toolkit.results import paired

FEW_MESSAGES = 6  # a context as short as this is rendered as quickly as its pieces are
TRIALS, TRIAL_STEPS = 16, 7


class Assembler:
    def __init__(self, conversation: Conversation, tokenizer: ChatTokenizer) -> None:
        self._history, self._system = conversation.messages, Message("system", conversation.system)
        self._pieces = Pieces(tokenizer, self._system, conversation.tools)
        self._starts = turn_starts(self._history)
        self._step_at = {position: step for step, position in enumerate(self._starts)}

    def outline(self, messages: Sequence[Message]) -> Prompt | None:
        """The context's tokens, but of its text only the end. None if it has to be rendered in full."""
        context = tuple(messages)
        if len(context) <= FEW_MESSAGES or context[0] != self._system or context[-1].role == "assistant":
            return None
        place = _next_turn(context, 1)
        last_user = latest_request(context)
        # A context that opens on a reply is padded for counting, and may be refused for sending.
        if context[1].role != "user" or place == len(context):
            return None
        tokens: list[Tokens] = []
        piece, size = self._pieces.of(context[1:place], None, last_user >= place), 0
        while piece and place < len(context):
            tokens += piece.tokens
            size += piece.size
            piece, place = self._from_history(context, place, last_user) or self._one_step(context, place, last_user)
        return piece and Prompt(piece.stretches[-1:], [*tokens, *piece.tokens], size + piece.size)

    def _one_step(self, context: Messages, start: int, last_user: int) -> tuple[Prompt | None, int]:
        end = _next_turn(context, start)
        user_later = None if end == len(context) else last_user >= end
        return self._pieces.of(context[start:end], context[start - 1].role == "tool", user_later), end

    def _from_history(self, context: Messages, start: int, last_user: int) -> tuple[Prompt, int] | None:
        """As many steps as follow each other as they were recorded, in one piece, and where they end."""
        position = context[start].position or 0
        first = self._step_at.get(position)
        if first is None or context[start - 1].role != self._history[position - 1].role:
            return None
        # A step counts only if the message after it is shared too, and comes before the latest user message.
        shared = _shared_length(context, start, self._history, position, last_user - start)
        last = bisect_right(self._starts, position + shared - 1) - 1
        tokens, offsets, gaps = self._recorded
        if last <= first or gaps[last] != gaps[first]:
            return None
        run = tokens[offsets[first] : offsets[last]]
        return Prompt([], [run], len(run)), start + self._starts[last] - position

    @cached_property
    def _recorded(self) -> tuple[memoryview, list[int], list[int]]:
        """The recorded steps' tokens in a row. Before each step: the number of tokens, and of steps without a piece."""
        history, tokens, offsets, missing = self._history, array("i"), [0], []
        for start, end in pairwise(self._starts):
            piece = self._pieces.of(history[start:end], history[start - 1].role == "tool", True)
            tokens.frombytes(b"".join(piece.tokens) if piece else b"")
            offsets.append(len(tokens))
            missing.append(piece is None)
        return memoryview(tokens), offsets, [0, *accumulate(missing)]


def assembler_for(conversation: Conversation, counter: Counter) -> Assembler | None:
    """None unless the template has shown that this conversation's steps add up."""
    if not isinstance(counter, ChatTokenizer):
        return None
    with_tools = bool(conversation.tools) or any(m.tool_calls or m.role == "tool" for m in conversation.messages)
    if not _passes_trials(counter, with_tools):
        return None
    assembler, whole = Assembler(conversation, counter), (*conversation.messages, Message("user", "a"))
    return assembler if _agrees(assembler, counter, conversation, whole) else None


def same_tokens(first: Prompt, second: Prompt) -> bool:
    return b"".join(first.tokens) == b"".join(second.tokens)


def _agrees(assembler: Assembler, tokenizer: ChatTokenizer, conversation: Conversation, messages: Messages) -> bool:
    context = (Message("system", conversation.system), *messages)
    outline = assembler.outline(context)
    try:
        return outline is None or same_tokens(outline, tokenizer.prompt(paired(context), conversation.tools))
    except InvalidContextError:
        return False


@lru_cache(16)
def _passes_trials(tokenizer: ChatTokenizer, with_tools: bool) -> bool:
    """Every kind of step in many orders, with each conversation cut off at each of its turns."""
    random = Random(0)
    function = {"name": "find", "description": "Finds.", "parameters": {"type": "object", "properties": {}}}
    tools = json.dumps([{"type": "function", "function": function}]) if with_tools else ""
    steps = [step for step in _trial_steps() if with_tools or not step[0].tool_calls]
    messages = numbered([Message("user", "Hello"), *(m for _ in range(TRIALS) for m in random.choice(steps))])
    trial = Conversation("trial", messages, (), tools=tools)
    assembler = Assembler(trial, tokenizer)
    for _ in range(TRIALS):
        context = (messages[0], *(m for step in random.choices(steps, k=TRIAL_STEPS) for m in step))
        ends = turn_starts(context)[-2:]
        if not all(_agrees(assembler, tokenizer, trial, context[:end]) for end in (*ends, len(context))):
            return False
    return all(_agrees(assembler, tokenizer, trial, messages[:end]) for end in range(1, len(messages) + 1))


def _trial_steps() -> list[Messages]:
    user, thought = Message("user", "And then?"), '{"reasoning_content": "I wonder."}'
    calls = tuple(ToolCall(f"trial000{n}", "find", f'{{"n": {n}}}') for n in range(2))
    results = [Message("tool", "Found.", tool_call_id=call.id) for call in calls]
    return [
        (Message("assistant", "Plain."), user),
        (Message("assistant", "<think>\nI wonder.\n</think>\n\nSo."), user, user),
        (Message("assistant", "So.", extra=thought), Message("assistant", ""), user),
        (Message("assistant", "", calls[:1]), results[0]),
        (Message("assistant", "I'll look.", calls), *results),
        (Message("assistant", "", calls[:1], extra=thought), results[0]),
        (Message("assistant", "", calls[:1], extra=thought), results[0], user),
    ]


def _next_turn(context: Messages, after: int) -> int:
    return next((i for i in range(after + 1, len(context)) if starts_turn(context, i)), len(context))


def _shared_length(first: Messages, i: int, second: Messages, j: int, most: int) -> int:
    """How many messages are the same from these places on. Whole slices are compared, which is far quicker."""
    length, stride, growth = 0, 8, 8
    while stride and length < most:
        end = min(length + stride, most)
        if first[i + length : i + end] == second[j + length : j + end]:
            length, stride = end, stride * growth
        else:
            stride, growth = (end - length) // 2, 1
    return length

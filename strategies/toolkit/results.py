"""Repairs to tool results, which the harness and Memory both make after any strategy has built a context."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from strategies.core.messages import Message, Messages, Note
from strategies.core.protocol import Host
from strategies.core.quoting import result_as_text
from strategies.toolkit.trimming import most_that_fit, shortest_tail

NO_RESULT = "[this call got no result]"
CUT_MARK = "[the rest of this result was cut to fit the context]"
_HAS_CALLS, _ROLE = attrgetter("tool_calls"), attrgetter("role")
_LAST_WORD = re.compile(r"[\w.,:/@-]{1,60}\Z", re.ASCII)


def sendable(context: Sequence[Message], host: Host) -> Messages:
    """The context with oversized results cut to fit, and with calls and results in pairs. Each repair is counted."""
    if not any(map(_HAS_CALLS, context)) and "tool" not in map(_ROLE, context):
        return tuple(context)  # the usual case, and found far more quickly
    fitting = _cut_to_fit(tuple(context), host)
    repaired = paired(fitting, final=True)
    if repaired != fitting:
        host.record("unpaired")
    return _in_order_of_calls(repaired)


def _in_order_of_calls(context: Messages) -> Messages:
    """Many templates leave out the ids, so only its place says which call a result answers."""
    ordered: list[Message] = []
    for is_result, run in groupby(context, lambda message: message.role == "tool"):
        places = {call.id: n for n, call in enumerate(ordered[-1].tool_calls)} if is_result else {}
        ordered += sorted(run, key=lambda message: places.get(message.tool_call_id, 0))
    return tuple(ordered)


def paired(messages: Sequence[Message], *, final: bool = False) -> Messages:
    """Servers refuse a call without a result, and a result without a call.

    The first gets a result that says so, and the second is written as text. Calls at the very end may still be
    waiting for their results, unless this is `final`.
    """
    repaired: list[Message] = []
    waiting: list[str] = []  # ids of calls
    strays: list[Message] = []

    def close_step() -> None:
        repaired.extend(Message("tool", NO_RESULT, tool_call_id=call) for call in waiting)
        repaired.extend(map(result_as_text, strays))
        waiting.clear()
        strays.clear()

    for message in messages:
        if message.role != "tool":
            if waiting or strays:
                close_step()
            waiting.extend(call.id for call in message.tool_calls)
        elif message.tool_call_id in waiting:
            waiting.remove(message.tool_call_id)
        elif waiting and not (message.tool_call_id and waiting[0]):  # without ids, results answer calls in order
            del waiting[0]
        else:
            strays.append(message)
            continue
        repaired.append(message)
    if not final:
        waiting.clear()
    close_step()
    return tuple(repaired)


def _cut_to_fit(context: Messages, host: Host) -> Messages:
    """Cuts only results that no strategy could have made fit, and only if cutting them is enough."""
    oversized = _oversized(context, host)
    if not oversized:
        return context

    def cut_at(chars: int) -> Messages:
        return tuple(_cut(message, chars) if i in oversized else message for i, message in enumerate(context))

    def fits(chars: int) -> bool:
        return host.count(paired(cut_at(chars), final=True)) <= host.budget

    if not fits(0):
        return context
    # One limit for all of them, so that the short ones stay whole.
    longest = max(len(context[i].content) for i in oversized)
    cut = cut_at(most_that_fit(longest, fits, guess=host.budget))
    if cut != context:
        host.record("result_cut")
    return cut


def _oversized(context: Messages, host: Host) -> set[int]:
    """Where the results are of each call that can't fit even with nothing but the system prompt and its request.

    There are none if the other messages fill the budget anyway, which also keeps this quick on a long history.
    """
    oversized: set[int] = set()
    other_tokens, room = 0, host.room
    for is_result, run in groupby(range(len(context)), lambda i: context[i].role == "tool"):
        places = list(run)
        tokens = sum(host.count_text(context[i].content) for i in places)
        # Most results are far too short to need an exact count.
        suspect = is_result and (places[-1] == len(context) - 1 or tokens > room / 2)
        if suspect and host.size(shortest_tail(context[: places[-1] + 1])) > host.budget:
            oversized.update(places)
        elif (other_tokens := other_tokens + tokens) > host.window:
            return set()
    return oversized


def _cut(result: Message, chars: int) -> Message:
    """Its first `chars` characters, less any value that the cut falls in, and without its images."""
    whole = len(result.content) <= chars + len(CUT_MARK)
    if whole and not result.media:
        return result
    kept = result.content if whole else _LAST_WORD.sub("", result.content[:chars])
    content = f"{kept.rstrip()}\n{CUT_MARK}".lstrip("\n")
    return replace(result, content=content, notes=(Note("cut", content, result.sources),))

"""Where a history may be cut, and the search for the cut that fits."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from strategies.core.messages import Message, Messages, latest_request
from strategies.core.protocol import Host

FOLLOW_UP_SHARE = 0.6  # the most of the room that a request and the exchange before it may keep for themselves


def most_that_fit(limit: int, fits: Callable[[int], bool], guess: int = 1) -> int:
    """The largest n up to `limit` that fits, or 0. It searches outwards from `guess`, so a good one is quick."""
    low, high, step = 0, limit + 1, 1
    trial = min(max(guess, 1), limit)
    while low < trial < high:
        if fits(trial):
            low, trial = trial, trial + step
        else:
            high, trial = trial, trial - step
        step *= 2
    return low + bisect_left(range(low + 1, high), True, key=lambda n: not fits(n))


class Tail(NamedTuple):
    """A history's messages from `start` on. If the latest user message is older, it is `pinned` before them."""

    start: int
    pinned: int | None = None

    def of[Item](self, history: Sequence[Item], skip: int = 0) -> list[Item]:
        """The tail's messages, less any among the first `skip` of the history."""
        pinned = [history[self.pinned]] if self.pinned is not None and self.pinned >= skip else []
        return [*pinned, *history[max(self.start, skip) :]]


class Tails:
    """The ways to keep a history's newest messages, shortest first, found only as they are asked for.

    Each keeps the latest user message, ends as the history does, and never parts a call from its results.
    """

    def __init__(self, size: int, role: Callable[[int], str], allow_orphans: bool) -> None:
        self._size, self._role, self._allow_orphans = size, role, allow_orphans
        self._user = next((i for i in reversed(range(size)) if role(i) == "user"), 0)
        self._last = next((i for i in reversed(range(size)) if role(i) != "tool"), 0)

    def newest(self, count: int) -> Tail:
        """The newest `count` messages, moved to the nearest cut that keeps those rules."""
        start = min(max(self._size - count, 0), self._last)
        while start < self._last and not self._may_open(start):
            start += 1
        return Tail(start, self._user if start > self._user and self._role(self._user) == "user" else None)

    def longest(self, fits: Callable[[Tail], bool], guess: int) -> Tail:
        """The longest tail that fits, or the shortest if none does."""
        fits = cache(fits)
        return self.newest(most_that_fit(self._size, lambda count: fits(self.newest(count)), guess))

    def _may_open(self, position: int) -> bool:
        role = self._role(position)
        return role == "user" or (role == "assistant" and (self._allow_orphans or position > self._user))


def split(history: Messages, fits: Callable[[Messages], bool], guess: int = 1) -> tuple[Messages, Messages]:
    """The older messages, and the longest tail that fits."""
    tails = Tails(len(history), lambda i: history[i].role, allow_orphans=False)
    tail = tails.longest(lambda tail: fits(tuple(tail.of(history))), guess)
    older = history[: tail.start]
    if tail.pinned is not None:
        older = older[: tail.pinned] + older[tail.pinned + 1 :]
    return older, tuple(tail.of(history))


def shortest_tail(history: Messages) -> Messages:
    """What no strategy may drop: the latest request, and the latest call with its results."""
    return split(history, lambda kept: False)[1]


def newest_share(history: Messages, share: float, host: Host) -> Messages:
    """The longest tail that takes no more than this share of the room."""
    limit = host.limit(share)
    return split(history, lambda kept: host.size(kept) <= limit, int(share * len(history)))[1]


def drop_to_fit(head: Sequence[Message], tail: Messages, host: Host) -> Messages:
    """The last resort: drops the oldest of `tail` until it fits the budget after `head`, and records that."""
    if host.count((*head, *tail)) <= host.budget:
        return tail
    older, tail = split(tail, lambda kept: host.count((*head, *kept)) <= host.budget, len(tail))
    if older:
        host.record("dropped")
    return tail


def with_last_exchange(history: Messages, host: Host) -> Messages:
    """The current turn and the exchange before it. If they take too much room, only what fits of the current turn."""
    latest = latest_request(history)
    both = history[latest_request(history[:latest]) :]
    if host.size(both) <= host.limit(FOLLOW_UP_SHARE):
        return both
    return newest_share(history[latest:], FOLLOW_UP_SHARE, host)


def cut_back(history: Messages, share: float, host: Host) -> Messages:
    """The tail after a compaction: this share of the room, or more where a new request may point at the last reply."""
    pointed_at = with_last_exchange(history, host) if history[-1].role == "user" else ()
    return max(newest_share(history, share, host), pointed_at, key=len)


def without(history: Messages, tail: Messages) -> Messages:
    """The messages that a tail leaves out. Two can be equal, so they are told apart by identity."""
    kept = set(map(id, tail))
    return tuple(message for message in history if id(message) not in kept)

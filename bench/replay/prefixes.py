"""What a perfect prefix cache would hold of one conversation's calls."""

from array import array
from bisect import bisect_left, insort
from dataclasses import dataclass, field
from os.path import commonprefix

from strategies.chat.tokens import Prompt


@dataclass(slots=True)
class _Node:
    born: int
    children: dict[str, "_Node"] = field(default_factory=dict)
    ordered: list[tuple["array[int]", int]] = field(default_factory=list)  # the children's tokens and births


class Prefixes:
    """A trie of the prompts' stretches. It keeps time, so that a probe can ask as of its own moment."""

    def __init__(self) -> None:
        self._root = _Node(0)
        self.now = 0

    def add(self, prompt: Prompt) -> None:
        self.now += 1
        node = self._root
        for stretch, tokens in zip(prompt.stretches, prompt.tokens, strict=True):
            if stretch not in node.children:
                node.children[stretch] = _Node(self.now)
                insort(node.ordered, (tokens, self.now))
            node = node.children[stretch]

    def reusable(self, prompt: Prompt, moment: int) -> int:
        """Tokens at the start of `prompt` that an earlier call computed. The last is always computed anew."""
        node, shared = self._root, 0
        for stretch, tokens in zip(prompt.stretches, prompt.tokens, strict=True):
            child = node.children.get(stretch)
            if child is None or child.born > moment:
                shared += _longest_shared(node, tokens, moment)
                break
            node, shared = child, shared + len(tokens)
        return min(shared, prompt.size - 1)


def _longest_shared(node: _Node, tokens: "array[int]", moment: int) -> int:
    """In sorted order, the longest common prefix is with a neighbour."""
    place, best = bisect_left(node.ordered, (tokens, 0)), 0
    for side in (range(place - 1, -1, -1), range(place, len(node.ordered))):
        neighbour = next((node.ordered[i][0] for i in side if node.ordered[i][1] <= moment), None)
        if neighbour is not None:
            best = max(best, len(commonprefix([list(neighbour), list(tokens)])))
    return best

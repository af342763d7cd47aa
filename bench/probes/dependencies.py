"""Finds the recorded turns that took values from earlier messages. They are a log's own labels.

A value counts if the turn has it, an earlier message had it, and no strategy could give it for free: it is not in the
system prompt or the messages that the turn answers, and the assistant doesn't know it without being told.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby

from bench.data.conversation import Conversation, Probe, rough_tokens, turn_starts
from bench.probes.history import History
from bench.probes.mentions import (
    LONGEST,
    SHORTEST,
    UNSPACED_RUN,
    arguments,
    identifiers,
    is_long_number,
    is_place,
    names,
    operands,
)
from bench.probes.next_turn import NEXT_CALL, NEXT_REPLY, answered_by
from bench.scoring.calls import command_in
from bench.scoring.values import holds

PIECE = 4  # characters: text without spaces is compared in overlapping pieces of this length
SAMPLE_TOKENS = 500_000  # of a log's opening conversations, which show what its assistant knows without being told
STOCK_SHARE = 0.03  # the assistant knows what it says unprompted in this share of them, and in at least two
LONGEST_QUESTION = 2000
JUDGE_NOTE = "The reference is the turn that was recorded. A correct answer acts on the same details."


def with_turn_probes(conversations: Iterator[Conversation]) -> Iterator[Conversation]:
    """Gives each conversation that has no probes those of its own turns."""
    histories = map(History, conversations)
    sample = list(_up_to(SAMPLE_TOKENS, histories))
    stock = _stock_of([history for history in sample if not history.conversation.probes])
    for history in chain(sample, histories):
        yield replace(history.conversation, probes=history.conversation.probes or tuple(_turn_probes(history, stock)))


def _up_to(tokens: int, histories: Iterator[History]) -> Iterator[History]:
    while tokens > 0 and (history := next(histories, None)):
        tokens -= rough_tokens(history.messages)
        yield history


def _stock_of(histories: Sequence[History]) -> frozenset[str]:
    """What the assistant knows without being told, such as a library's names, common nouns and set phrases."""
    counts = Counter[str]()
    for history in histories:
        character_pairs = (pair for message in history.messages for pair in _pieces(message.content, 2))
        counts.update({*_unprompted(history), *character_pairs})
    least = max(STOCK_SHARE * len(histories), 2)
    return frozenset(value for value, count in counts.items() if count >= least and not is_long_number(value))


def _unprompted(history: History) -> Iterator[str]:
    """The values that the assistant was the first to mention."""
    for position, message in enumerate(history.messages):
        if message.role == "assistant":
            texts = [message.content, *arguments(message)]
            found = {value for text in texts for value in (*names(text), *_pieces(text))}
            found |= {value for text in texts for forms in identifiers(text) for value in forms}
            found |= {*arguments(message), *operands(command_in(message.content))}
            yield from (value.casefold() for value in found if not history.first_holder(value, position))


def _turn_probes(history: History, stock: frozenset[str]) -> Iterator[Probe]:
    conversation = history.conversation
    for position in turn_starts(history.messages):
        answered = (message.text for message in answered_by(history.messages, position - 1))
        if probe := _Turn(history, position, stock, (conversation.system, conversation.tools, *answered)).probe():
            yield probe


@dataclass(frozen=True)
class _Turn:
    history: History
    position: int
    stock: frozenset[str]
    given: tuple[str, ...]  # the texts that are in the prompt under every strategy

    def probe(self) -> Probe | None:
        turn = self.history.messages[self.position]
        command = command_in(turn.content) if self.history.commands_in_text else ""
        if turn.tool_calls:
            kind, scorer, found = NEXT_CALL, "same_call", self._of_arguments(arguments(turn), arguments(turn))
        elif command:
            kind, scorer, found = NEXT_CALL, "same_command", self._of_arguments([command], operands(command))
        else:
            kind, scorer, found = NEXT_REPLY, "uses_values", self._of_prose(turn.content)
        distinct = list({value.casefold(): value for value in sorted(found)}.values())
        values = [value for value in distinct if not any(other != value and holds(other, value) for other in distinct)]
        if not values:
            return None
        needing = [call for call in turn.tool_calls if any(holds(call.arguments, value) for value in values)]
        return Probe(
            self.history.messages[self.position - 1].content[:LONGEST_QUESTION],
            answers=(turn.text,),
            evidence=tuple(self.history.last_position(value, self.position) for value in values),
            after=self.position - 1,
            kind=kind,
            planted=True,
            rubric=tuple(call.text for call in needing or turn.tool_calls),
            judge_note=JUDGE_NOTE,
            parts=tuple(values),
            scorer=scorer,
            recorded=True,
        )

    def _of_arguments(self, texts: list[str], wholes: list[str]) -> Iterator[str]:
        """A short argument is a value whatever it looks like, as a city or a lower-case name is."""
        short = (value for value in wholes if SHORTEST <= len(value.encode()) <= LONGEST and "\n" not in value)
        yield from (value for value in short if self._is_taken(value) and self._was_supplied(value))
        for text in texts:
            yield from self._of_code(text)

    def _of_code(self, text: str) -> Iterator[str]:
        """A model could make up its line numbers again, and the names within a script, but not its files' names."""
        is_script = "\n" in text
        for value in self._identifiers(text):
            if self._was_told(value) or is_place(value) or not (is_script or value[0].isdigit()):
                yield value

    def _identifiers(self, text: str) -> Iterator[str]:
        for whole, *parts in identifiers(text):
            yield from filter(self._is_taken, [whole] if self._was_said(whole) else parts)

    def _of_prose(self, text: str) -> Iterator[str]:
        yield from (v for v in self._identifiers(text) if self._was_told(v) or is_place(v) or is_long_number(v))
        known_names = (name for name in names(text, opening=True) if name in self.history.names)
        for name in dict.fromkeys([*names(text), *known_names]):
            ordinary = self.history.lower_case_words.issuperset(name.lower().split())
            doubtful = self.history.capitalises_nouns and " " not in name
            if not (ordinary or doubtful) and self._is_taken(name) and self._was_told(name):
                yield name
        for run in UNSPACED_RUN.findall(text):
            yield from filter(self._is_taken, self._without_known_pieces(run))

    def _without_known_pieces(self, run: str) -> Iterator[str]:
        """The stretches of a run that were said before, once set phrases and what is given are taken out."""
        said, known = set[int](), set[int]()
        for start, piece in enumerate(_pieces(run)):
            if self._is_free(piece):
                known.update(range(start, start + PIECE))
            elif self._is_taken(piece):
                said.update(range(start, start + PIECE))
        left, new = said - known, set(range(len(run))) - said - known
        for places in (list(row) for is_left, row in groupby(range(len(run)), left.__contains__) if is_left):
            stretch = run[places[0] : places[-1] + 1]
            within_a_new_name = {places[0] - 1, places[-1] + 1} <= new
            if len(stretch) >= PIECE and self._is_unusual(stretch) and not within_a_new_name:
                yield stretch

    def _is_unusual(self, stretch: str) -> bool:
        """A phrase is made of everyday pairs of characters, where a name has some characters outside them."""
        everyday = {i + n for i, pair in enumerate(_pieces(stretch, 2)) if pair in self.stock for n in (0, 1)}
        return len(everyday) < len(stretch)

    def _is_taken(self, value: str) -> bool:
        """Whether the turn can only have had the value from the history."""
        return not self._is_free(value) and self._was_said(value)

    def _is_free(self, value: str) -> bool:
        return value.casefold() in self.stock or any(holds(text, value) for text in self.given)

    def _was_said(self, value: str) -> bool:
        return self.history.first_holder(value, self.position) is not None

    def _was_told(self, value: str) -> bool:
        """Whether it was the user or a tool that first had the value."""
        first = self.history.first_holder(value, self.position)
        return first is not None and first.role != "assistant"

    def _was_supplied(self, argument: str) -> bool:
        """An ordinary word or number may be in a tool's result by chance, unless it stands there as a JSON value."""
        first = self.history.first_holder(argument, self.position)
        is_ordinary = argument.isdigit() or (argument.isalpha() and argument.islower())
        if first and first.role == "tool" and is_ordinary:
            return any(holds(first.content, form) for form in (f'"{argument}"', f'": {argument}', f'":{argument}'))
        return self._was_told(argument)


def _pieces(text: str, size: int = PIECE) -> list[str]:
    return [run[i : i + size] for run in UNSPACED_RUN.findall(text) for i in range(len(run) - size + 1)]

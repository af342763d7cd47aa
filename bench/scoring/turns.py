"""Scorers for a recorded turn that the model takes in place of the log's assistant."""

import re
from collections.abc import Sequence
from decimal import Decimal
from statistics import fmean
from typing import Any

from bench.records.tables import ProbeRow
from bench.scoring.calls import calls_of, command_in
from bench.scoring.values import holds
from strategies.core.messages import as_object, as_text

MOST_WORDS = 4  # an argument with more is free text, which nobody would word the same way twice
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")


def uses_values(response: str, row: ProbeRow) -> float:
    """The share of the recorded turn's values that the response has too."""
    return fmean(holds(response, value) for value in row.evidence)


def same_command(response: str, row: ProbeRow) -> float:
    return uses_values(command_in(response), row)


def same_call(response: str, row: ProbeRow) -> float:
    """The share of the recorded calls that the response makes. `rubric` has each as its name and arguments."""
    calls = [text.removesuffix(")").partition("(") for text in row.rubric]
    return fmean(makes_call(response, name, arguments, row.evidence) for name, _, arguments in calls)


def makes_call(response: str, tool: str, arguments: str, values: Sequence[str] | None = None) -> bool:
    """Whether it calls the tool with these arguments. Given `values`, free text need only hold those that it had."""
    return any(_same(as_object(arguments), given, values) for given in calls_of(tool, response))


def _same(recorded: Any, given: Any, values: Sequence[str] | None) -> bool:
    if isinstance(recorded, dict) and isinstance(given, dict):
        return all(_same(recorded.get(key), given.get(key), values) for key in recorded.keys() | given.keys())
    if isinstance(recorded, list) and isinstance(given, list):
        return len(recorded) == len(given) and all(_same(*pair, values) for pair in zip(recorded, given, strict=True))
    first, second = (as_text(value).strip().casefold() for value in (recorded, given))
    if values is not None and isinstance(recorded, str) and isinstance(given, str) and len(first.split()) > MOST_WORDS:
        return all(holds(given, value) for value in values if holds(recorded, value))
    if _NUMBER.fullmatch(first) and _NUMBER.fullmatch(second):
        return Decimal(first) == Decimal(second)
    return first == second

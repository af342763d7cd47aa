"""Whether a message is a standing instruction or a fact, judged by its embedding and so in any language."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from strategies.toolkit.embedding import embed
from strategies.toolkit.prompting import Line

LONG_REPLY_CHARS = 500


class Lasting(NamedTuple):
    """How much a message is of each kind, from about 0 to about 1."""

    instruction: float
    fact: float


def is_wordy(line: Line) -> bool:
    """A long reply is seldom what must last, and leaving it unembedded saves most of the time."""
    return line.label == "Assistant" and len(line.text) > LONG_REPLY_CHARS


def lasting(embedder: str, vector: bytes) -> Lasting:
    centre, weights, base_rates = _regression(embedder)
    return Lasting(*((np.frombuffer(vector, np.float32) - centre) @ weights + base_rates).tolist())


@cache
def _regression(embedder: str) -> tuple[Any, Any, Any]:
    """A ridge regression from the examples' vectors to their kinds."""
    examples = tomllib.loads((files("strategies.toolkit") / "lasting.toml").read_text(encoding="utf-8"))
    labelled = [(kind, text) for kind, texts in examples.items() for text in texts.splitlines()]
    vectors = np.array([np.frombuffer(embed(embedder, text), np.float32) for _, text in labelled], np.float64)
    kinds = np.array([[kind == field for field in Lasting._fields] for kind, _ in labelled], np.float64)
    centre, base_rates = vectors.mean(axis=0), kinds.mean(axis=0)
    centred = vectors - centre
    penalty = centred.var(axis=0).sum() * np.eye(len(labelled))  # scaled to the spread, which differs by embedder
    weights = centred.T @ np.linalg.solve(centred @ centred.T + penalty, kinds - base_rates)
    return centre, weights, base_rates

"""The gate for CI: is run B worse than run A?"""

import math
from dataclasses import dataclass
from pathlib import Path

from bench.analysis.measures import EARLY_RECALL, RECALL, RETENTION, Measure
from bench.analysis.results import CellInfo, Results, load, require_same_basis
from bench.analysis.statistics import Estimate, difference
from bench.errors import UserError


@dataclass(frozen=True)
class Change:
    cell: str
    measure: Measure
    before: float
    after: float
    gap: Estimate  # B minus A

    def is_worse(self, margin: float) -> bool:
        return self.gap.value < -margin - 1e-12


@dataclass(frozen=True)
class Comparison:
    changes: list[Change]
    unmatched: list[str]
    failed: list[str]  # B's cells that raised


def compare(folder_a: Path, folder_b: Path) -> Comparison:
    a, b = load([folder_a]), load([folder_b])
    require_same_basis(a.cells + b.cells)
    pairs = _pairs(a, b)
    if not pairs:
        raise UserError(f"no cell of {folder_a} has the same settings as one of {folder_b}")
    changes = [change for old, new in pairs for change in _changes(a, old, b, new)]
    if not changes:
        raise UserError("the matching cells have no measure in common: retention is unknown for them")
    compared = {change.cell for change in changes}
    matched = [cell for pair in pairs if _label(*pair) in compared for cell in pair]
    unmatched = [f"{c.name} in {c.folder}" for c in a.cells + b.cells if not any(c is m for m in matched)]
    return Comparison(changes, unmatched, [cell["name"] for cell in b.cells[0].run["cells"] if cell["error"]])


def _pairs(a: Results, b: Results) -> list[tuple[CellInfo, CellInfo]]:
    """By all their settings, or failing that, by those of the strategy: the model may be what changed."""
    if len(a.cells) == len(b.cells) == 1:
        return [(a.cells[0], b.cells[0])]

    def own(cell: CellInfo) -> dict[str, object]:
        keys = {key for key in cell.settings if key.startswith(("strategy", "window", "buffer_tokens"))}
        fitted = {"strategy.window_length"} if cell.strategy == "count_fit" else set()  # it follows the tokenizer
        return {key: cell.settings[key] for key in keys - fitted}

    pairs = []
    for new in (cell for cell in b.cells if cell.strategy != "blind"):  # guessing less is no regression
        alike = [old for old in a.cells if old.basis == new.basis and own(old) == own(new)]
        same = [old for old in alike if old.settings == new.settings] or alike
        if len(same) == 1:
            pairs.append((same[0], new))
    return pairs


def _changes(a: Results, old: CellInfo, b: Results, new: CellInfo) -> list[Change]:
    changes = []
    for measure in (EARLY_RECALL, RECALL) if old.has_model and new.has_model else (RETENTION,):
        first = measure.paired(a.probes[a.probes["cell"] == old.name]).get(old.name)
        second = measure.paired(b.probes[b.probes["cell"] == new.name]).get(new.name)
        if first is None or second is None:
            continue
        gap = difference(second, first.reindex(second.index), second.index.get_level_values(0).factorize()[0])
        if not math.isnan(gap.value):
            changes.append(Change(_label(old, new), measure, first.mean(), second.mean(), gap))
    return changes


def _label(old: CellInfo, new: CellInfo) -> str:
    return old.name if old.name == new.name else f"{old.name} -> {new.name}"

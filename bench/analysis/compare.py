"""The gate for CI: is run B worse than run A?"""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from bench.analysis.cell_info import CellInfo, require_same_basis
from bench.analysis.measures import EARLY_RECALL, EARLY_RETENTION, RECALL, RETENTION, Measure
from bench.analysis.results import Results, load, with_early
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
    missing: list[str]  # A's cells whose result has nothing to be compared with in B
    added: list[str]  # B's cells without a partner in A
    failed: list[str]  # B's cells that raised

    def passes(self, margin: float, allow_missing: bool) -> bool:
        worse = any(change.is_worse(margin) for change in self.changes)
        return not (worse or self.failed or (self.missing and not allow_missing))


def compare(folder_a: Path, folder_b: Path) -> Comparison:
    a, b = load([folder_a]), load([folder_b])
    require_same_basis(a.cells + b.cells)
    pairs = _pairs(a, b)
    if not pairs:
        raise UserError(f"no cell of {folder_a} has the same strategy, options, window and buffer as one of {folder_b}")
    found = {(old.name, new.name): _changes(a, old, b, new) for old, new in pairs}
    compared = [pair for pair, changes in found.items() if changes]
    if not compared:
        raise UserError("the matching cells have no measure in common: retention is unknown for them")
    in_a, in_b = zip(*compared, strict=True)
    return Comparison(
        changes=[change for changes in found.values() for change in changes],
        missing=[cell.name for cell in _gated(a) if cell.name not in in_a and _has_result(a, cell)],
        added=[cell.name for cell in _gated(b) if cell.name not in in_b],
        failed=[cell.name for cell in b.absent if cell.recorded["error"]],
    )


def _gated(results: Results) -> list[CellInfo]:
    """All but `blind`: a model that guesses less well has not regressed."""
    return [cell for cell in results.cells if cell.strategy != "blind"]


def _has_result(results: Results, cell: CellInfo) -> bool:
    probes = results.probes[results.probes["cell"] == cell.name]
    return cell.has_model or not math.isnan(RETENTION.estimate(probes).value)


def _pairs(a: Results, b: Results) -> list[tuple[CellInfo, CellInfo]]:
    """By all their settings, or failing that, by those of the strategy: the model may be what changed."""
    if len(a.cells) == len(b.cells) == 1:
        return [(a.cells[0], b.cells[0])]

    def own(cell: CellInfo) -> dict[str, object]:
        keys = {key for key in cell.settings if key.split(".")[0] in ("strategy", "window", "buffer_tokens")}
        fitted = {"strategy.window_length"} if cell.strategy == "count_fit" else set()  # it follows the tokenizer
        return {key: cell.settings[key] for key in keys - fitted}

    pairs = []
    for new in _gated(b):
        alike = [old for old in a.cells if old.basis == new.basis and own(old) == own(new)]
        same = [old for old in alike if old.settings == new.settings] or alike
        if len(same) == 1:
            pairs.append((same[0], new))
    return pairs


def _changes(a: Results, old: CellInfo, b: Results, new: CellInfo) -> list[Change]:
    # Which facts are early depends on the windows and tokenizers compared, so it is settled again for each pair.
    sides = {"A": a.probes[a.probes["cell"] == old.name], "B": b.probes[b.probes["cell"] == new.name]}
    both = pd.concat([rows.assign(cell=side) for side, rows in sides.items()], ignore_index=True)
    probes = with_early(both, [replace(old, name="A"), replace(new, name="B")])
    label = old.name if old.name == new.name else f"{old.name} -> {new.name}"
    changes = []
    for measure in (EARLY_RECALL, RECALL) if old.has_model and new.has_model else (EARLY_RETENTION, RETENTION):
        hits = measure.paired(probes)
        if len(hits) and hits.notna().all(axis=None):
            gap = difference(hits["B"], hits["A"], hits.index.get_level_values("conversation").factorize()[0])
            changes.append(Change(label, measure, hits["A"].mean(), hits["B"].mean(), gap))
    return changes

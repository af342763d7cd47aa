"""Loads the tables of one run, or merges several, and marks the probes for the measures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from bench.analysis.cell_info import CellInfo, distinctive_settings, names_by_folder, require_same_basis, windows
from bench.errors import UserError
from bench.records.tables import TABLES, read_manifest, read_table, schema_of

# Too large to hold for a whole run; the viewer reads a sample of them.
_TEXT = {
    "prompt",
    "notes",
    "note_kinds",
    "evidence",
    "evidence_retained",
    "judge_note",
    "rivals",
    "rubric",
    "stale",
    "answers",
    "output",
    "thought",
}
EARLY_DEPTH = 0.25  # of the conversation


@dataclass(frozen=True)
class Results:
    cells: list[CellInfo]  # those with results
    absent: list[CellInfo]  # those that failed or were skipped
    notes: list[str]  # what a merge of runs had to settle, and which probes were left out
    probes: pd.DataFrame
    turns: pd.DataFrame
    calls: pd.DataFrame
    latency: pd.DataFrame

    @property
    def has_model(self) -> bool:
        return any(cell.has_model for cell in self.cells)

    @property
    def by_recorded_turns(self) -> bool:
        """Whether a log's own turns are among the probes."""
        return bool(self.probes["turn"].notna().any())

    @cached_property
    def whole_tokens(self) -> pd.Series[float]:
        """The window that each conversation would need to be held whole."""
        rows = pd.concat([table[["conversation", "whole_tokens"]] for table in (self.turns, self.probes)])
        return rows.groupby("conversation")["whole_tokens"].max().dropna()

    def by_basis(self) -> list[Results]:
        """A sweep over datasets or seeds has parts that can't be compared with each other."""
        parts = []
        for basis in dict.fromkeys(cell.basis for cell in self.cells):
            cells = [cell for cell in self.cells if cell.basis == basis]
            names = [cell.name for cell in cells]
            tables = (table[table["cell"].isin(names)] for table in (self.probes, self.turns, self.calls, self.latency))
            parts.append(Results(cells, self.absent, self.notes, *tables))
        return parts


def load(folders: Sequence[Path]) -> Results:
    """The order of `folders` makes no difference: the newest run comes first."""
    runs = [(folder, read_manifest(folder)) for folder in folders]
    runs.sort(key=lambda run: (run[1]["finished"], run[0]), reverse=True)
    recorded = [CellInfo(cell["name"], folder, cell, run) for folder, run in runs for cell in run["cells"]]
    require_same_basis(recorded)
    absent = [cell for cell in recorded if cell.problem(quote_error=False)]
    cells = [cell for cell in recorded if not cell.problem(quote_error=False)]
    if not cells:
        raise UserError(f"no cell has results: {'; '.join(cell.problem(quote_error=True) for cell in absent)}")
    notes: list[str] = []
    if len(folders) > 1:
        cells = _renamed(cells, notes)
    probes, turns, calls, latency = (_table(row, cells) for row in TABLES)
    return Results(cells, absent, notes, marked(probes, cells, notes), turns, calls, latency)


def marked(probes: pd.DataFrame, cells: Sequence[CellInfo], notes: list[str]) -> pd.DataFrame:
    """The probes that count, with the columns that the measures read."""
    return with_early(_with_hits(_without_unanswered(probes, cells, notes), cells), cells)


def light_columns(row: type) -> list[str]:
    return [name for name in schema_of(row).names if name not in _TEXT]


def largest_window(cells: Sequence[CellInfo]) -> int:
    return max(windows(cells))


def with_early(probes: pd.DataFrame, cells: Sequence[CellInfo]) -> pd.DataFrame:
    """Marks the probes that ask for a fact from the first quarter, once it lies beyond every cell's window.

    Cells with the same data get the same marks: a fact must be that old by each of their tokenizers.
    A recorded turn is never early: it counts for what it needed, however far back that was.
    """
    early = pd.Series(False, index=probes.index)
    for basis in {cell.basis for cell in cells}:
        compared = [cell for cell in cells if cell.basis == basis]
        rows = probes[probes["cell"].isin([cell.name for cell in compared])]
        age = rows.groupby(["conversation", "probe"])["age_tokens"].transform("min")
        early[rows.index] = (rows["depth"] < EARLY_DEPTH) & (age > largest_window(compared)) & rows["turn"].isna()
    return probes.assign(early=early)


def _renamed(cells: list[CellInfo], notes: list[str]) -> list[CellInfo]:
    """Names each cell by the settings that set it apart. A repeated cell is shown once, never pooled."""
    distinct: dict[str, CellInfo] = {}
    for cell in cells:
        settings = [f"{key}={value}" for key, value in distinctive_settings(cell, cells).items()]
        data = [f"data={cell.basis[0][:6]}"] if any(other.basis != cell.basis for other in cells) else []
        name = " ".join([cell.strategy, *settings, *data])
        if name in distinct:
            notes.append(f"{name} is in more than one run; the newest, in {distinct[name].folder.name}, is shown.")
        distinct.setdefault(name, replace(cell, name=name))
    return list(distinct.values())


def _table(row: type, cells: Sequence[CellInfo]) -> pd.DataFrame:
    columns = light_columns(row)
    parts: list[pd.DataFrame] = []
    for folder, names in names_by_folder(cells).items():
        table = read_table(folder, row, columns).to_pandas()
        table = table[table["cell"].isin(names)]
        parts.append(table.assign(cell=table["cell"].map(names).astype("str")))
    return pd.concat(parts, ignore_index=True)


def _without_unanswered(probes: pd.DataFrame, cells: Sequence[CellInfo], notes: list[str]) -> pd.DataFrame:
    """A probe that a server wouldn't answer for one cell is left out for all, so that they stay comparable."""
    unanswered = probes["outcome"].isna() & (probes["fault"] != "")
    if not unanswered.any():
        return probes
    data = probes["cell"].map({cell.name: cell.basis[0] for cell in cells})
    left_out = unanswered.groupby([data, probes["conversation"], probes["probe"]]).transform("any")
    total = len(set(zip(data[left_out], probes["conversation"][left_out], probes["probe"][left_out], strict=True)))
    faults = ", ".join(f"{fault}: {count:,}" for fault, count in probes["fault"][unanswered].value_counts().items())
    notes.append(
        f"The server gave no answer to {total:,} probes under at least one cell ({faults}). "
        "They are left out for every cell, and the same command with another out asks them again."
    )
    return probes.drop(index=probes.index[left_out])


def _with_hits(probes: pd.DataFrame, cells: Sequence[CellInfo]) -> pd.DataFrame:
    """Adds `correct` and `kept` as numbers, which are NaN where they weren't measured."""
    answered = probes["cell"].isin([cell.name for cell in cells if cell.has_model])
    return probes.assign(
        correct=(probes["outcome"] == "correct").astype(float).where(answered),
        score=probes["score"].where(answered),
        kept=probes["retained"].astype(float),
    )

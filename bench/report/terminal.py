"""Findings as terminal text."""

import math
from collections.abc import Sequence

import rich.box
import rich.table
from rich.console import Console

from bench.analysis.compare import Comparison
from bench.report.section import Section
from bench.report.tables import Table, leaderboard, race


def console() -> Console:
    """A log has no width to respect, and wrapping there would break up numbers and paths."""
    width = None if Console().is_terminal else 200
    return Console(markup=False, highlight=False, emoji=False, width=width)


def print_table(table: Table) -> None:
    shown = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for number, name in enumerate(table.header):
        shown.add_column(name, justify="right" if 0 < number < len(table.header) - 1 else "left", overflow="fold")
    for row in table.rows:
        shown.add_row(*row)
    console().print(shown)


def print_findings(sections: Sequence[Section]) -> None:
    for section in sections:
        if section.race:
            console().print("", section.about_the_race, sep="\n")
            print_table(race(section))
        console().print("", section.title, *section.setup, sep="\n")
        print_table(leaderboard(section))
        if section.latency_caveat:
            console().print(section.latency_caveat)
        console().print(*section.verdict.sentences, *(f"Note: {w}" for w in section.verdict.warnings), sep="\n")


def print_comparison(comparison: Comparison, margin: float) -> None:
    rows = []
    for change in comparison.changes:
        gap = change.gap
        interval = "can't tell" if math.isnan(gap.low) else f"{100 * gap.low:+.1f} to {100 * gap.high:+.1f}"
        worse = "WORSE" if gap.clearly_negative else "WORSE (may be chance)"
        figures = [f"{change.before:.1%}", f"{change.after:.1%}", f"{100 * gap.value:+.1f}", interval]
        rows.append([change.cell, change.measure.label, *figures, worse if change.is_worse(margin) else "ok"])
    print_table(Table(["cell", "measure", "A", "B", "B - A, points", "95% interval", f"margin {margin:g}"], rows))
    for cell in comparison.added:
        console().print(f"Not compared: {cell} in B")
    for cell in comparison.missing:
        console().print(f"Missing from B: {cell}. If that is meant, pass --allow-missing.")
    for cell in comparison.failed:
        console().print(f"Failed in B: {cell}")

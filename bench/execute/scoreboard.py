"""A race's rows, held in memory and judged as a report would judge them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa

from bench.analysis.cell_info import CellInfo
from bench.analysis.choice import best_first, why_excluded
from bench.analysis.results import Results, light_columns, marked
from bench.analysis.statistics import share
from bench.analysis.summary import summarize
from bench.analysis.verdict import ranking_measure
from bench.execute.racing import Standings
from bench.plan.cells import grouped
from bench.plan.settings import ReportConfig
from bench.records.tables import TABLES, LatencyRow, Row, schema_of

TOKEN_MARGIN = 1.1  # a few conversations' tokens must be this far over a limit to be clearly over it


class Scoreboard:
    def __init__(self, cells: Sequence[CellInfo], options: ReportConfig, ranks: bool = True) -> None:
        """Without `ranks`, a model will score these cells later, so an unknown score bars none of them."""
        self._cells, self._options, self._ranks = list(cells), options, ranks
        self._names = {cell.recorded["id"]: cell.name for cell in cells}
        self._schemas = {row: schema_of(row, light_columns(row)) for row in TABLES}
        self._tables: dict[tuple[type, str], list[pa.Table]] = defaultdict(list)

    def add(self, rows: Iterable[Row]) -> None:
        for alike in grouped(rows, lambda row: (TABLES[type(row)], row.cell)):
            kind, name = type(alike[0]), self._names[alike[0].cell]
            named = [vars(row) | {"cell": name} for row in alike]
            self._tables[kind, name].append(pa.Table.from_pylist(named, self._schemas[kind]))

    def results(self, cells: Sequence[str], conversations: Sequence[str]) -> Results:
        def table(kind: type) -> pd.DataFrame:
            parts = [self._schemas[kind].empty_table(), *(part for cell in cells for part in self._tables[kind, cell])]
            rows: pd.DataFrame = pa.concat_tables(parts).to_pandas()
            return rows if kind is LatencyRow else rows[rows["conversation"].isin(conversations)]

        probes, turns, calls, latency = map(table, TABLES)
        # The whole grid says which facts are early, so that the measure doesn't move as cells leave.
        probes = marked(probes, self._cells, [])
        return Results([cell for cell in self._cells if cell.name in cells], [], [], probes, turns, calls, latency)

    def standings(self, results: Results) -> Standings:
        summary = summarize(results, self._options)
        measure, _ = ranking_measure(results, summary, self._options)
        paired = measure.paired(results.probes).reindex(columns=summary.index)
        if paired.empty or not self._ranks:
            summary[measure.key] = summary[measure.key].fillna(0)
        # The cell's place in the grid replaces its name as the last tie-break: of exact equals, the first wins.
        order = best_first(summary.assign(cell=range(len(summary))), measure).index
        why = partial(why_excluded, measure=measure, options=self._options)
        problems = {name: reason for name in order if (reason := why(summary.loc[name]))}
        clear = {name for name in problems if why(_at_best(summary.loc[name], results.turns))}
        return Standings(
            hits={name: paired[name].to_numpy(float) for name in order},
            conversations=paired.index.get_level_values("conversation").factorize()[0],
            measure=measure.label,
            unfit={name: reason for name, reason in problems.items() if name in clear},
            doubtful={name: reason for name, reason in problems.items() if name not in clear},
        )


def _at_best(row: Any, turns: pd.DataFrame) -> Mapping[str, Any]:
    """A cell's figures, with the benefit of the doubt that a few conversations leave."""
    own = turns[turns["cell"] == row["cell"]]
    events = {
        "overflow_rate": own["status"] == "overflow",
        "invalid_rate": own["status"] == "invalid",
        "replies_cut": own["reply_cut"],
    }
    rates = {key: share(hits, own["conversation"].factorize()[0]).low for key, hits in events.items()}
    tokens = {key: row[key] / TOKEN_MARGIN for key in ("tokens_per_turn", "tokens_per_probe")}
    # One good call in a later conversation would clear a cell whose calls have all failed so far.
    return {**row, **rates, **tokens, "failed_calls": 0}

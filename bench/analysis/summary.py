"""A row of figures for each cell. What wasn't measured is NaN."""

import math
from collections import Counter
from typing import Any

import pandas as pd

from bench.analysis.cell_info import CellInfo
from bench.analysis.cost import cost_figures, latency_figures
from bench.analysis.measures import EARLY_RECALL, EARLY_RETENTION, RECALL, RETENTION
from bench.analysis.recorded import intact_share
from bench.analysis.results import Results
from bench.plan.settings import ReportConfig


def summarize(results: Results, options: ReportConfig) -> pd.DataFrame:
    tables = [results.probes, results.turns, results.calls, results.latency]
    by_cell = [dict(list(table.groupby("cell"))) for table in tables]
    rows = []
    for cell in results.cells:
        probes, turns, calls, latency = (
            groups.get(cell.name, table.iloc[:0]) for groups, table in zip(by_cell, tables, strict=True)
        )
        rows.append(
            {
                "cell": cell.name,
                "strategy": cell.strategy,
                "window": cell.config["window"],
                "buffer_tokens": cell.config["buffer_tokens"],
                **_recall_figures(probes, cell),
                "intact_conversations": intact_share(probes, turns, cell),
                **_turn_figures(turns, calls),
                **cost_figures(probes, turns, calls, options, cell),
                **latency_figures(latency),
                "control": cell.is_control,
                "model": cell.config["model"],
                "engine": cell.recorded["engine"],
            }
        )
    return pd.DataFrame(rows).set_index("cell", drop=False).rename_axis(None)


def _recall_figures(probes: pd.DataFrame, cell: CellInfo) -> dict[str, Any]:
    figures: dict[str, Any] = {"probes": len(probes), "conversations": probes["conversation"].nunique()}
    figures["early_probes"] = len(EARLY_RECALL.select(probes))
    for measure in (RECALL, EARLY_RECALL, RETENTION, EARLY_RETENTION):
        estimate = measure.estimate(probes)
        figures |= {
            measure.key: estimate.value,
            f"{measure.key}_low": estimate.low,
            f"{measure.key}_high": estimate.high,
        }
    answerable = RECALL.select(probes)
    declined = probes.loc[~probes["answerable"], "outcome"].isin(["correct", "abstained"])
    outcomes = {
        f"{outcome}_rate": (answerable["outcome"] == outcome).mean() if cell.has_model else math.nan
        for outcome in ("stale", "wrong", "abstained")
    }
    return {
        **figures,
        "score": answerable["score"].mean(),
        "judge_score": answerable["judge_score"].mean(),
        "unanswerable_declined": declined.mean() if cell.has_model else math.nan,
        **outcomes,
        "repeated_rate": probes.loc[probes["turn"].notna(), "repeated"].mean() if cell.has_model else math.nan,
    }


def _turn_figures(turns: pd.DataFrame, calls: pd.DataFrame) -> dict[str, Any]:
    overflowed = turns[turns["status"] == "overflow"]
    events = Counter(event for events in turns["events"] for event in events)
    error = turns["estimated_tokens"] / turns["prompt_tokens"] - 1
    own_calls = int((calls["probe"].isna() & (calls["purpose"] != "reply")).sum())
    # A strategy that dropped messages and never managed to compact had no use of any of its calls.
    failed_calls = own_calls if events["dropped"] and not events["compaction"] else events["empty_output"]
    return {
        "turns": len(turns),
        "overflow_rate": (turns["status"] == "overflow").mean(),
        "first_overflow_turn": overflowed.groupby("conversation")["turn"].min().median() + 1,
        "invalid_rate": (turns["status"] == "invalid").mean(),
        "replies_cut": turns["reply_cut"].mean(),
        "compactions": events.pop("compaction", 0),
        "fallbacks": ", ".join(f"{event.replace('_', ' ')}: {n}" for event, n in sorted(events.items())),
        "strategy_calls": own_calls,
        "failed_calls": min(failed_calls, own_calls),
        "estimator_error": error.mean(),
        "estimator_worst_error": error.min(),
    }

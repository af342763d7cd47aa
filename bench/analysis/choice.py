"""Which cells may win, and which of them to ship."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bench.analysis.measures import Measure, leads, overall
from bench.analysis.recorded import outgrowing
from bench.analysis.results import Results
from bench.analysis.statistics import Estimate
from bench.plan.settings import ReportConfig

MOST_OVERFLOW = 0.01
# A small run can't prove even a large lead, so a tie also needs scores this close.
# Otherwise the cheapest cell would win every small run, however little it recalled.
CLOSE = 0.05
REAL_SAVING = 0.1  # of the cost: a smaller one is no reason to accept a lower score


@dataclass(frozen=True)
class Choice:
    """Cells go by their names."""

    best: str
    highest: str  # the top scorer, which is `best` unless a cell that ties with it displaces it
    gaps: dict[str, Estimate]  # the top scorer's lead over each other cell that qualifies, next best first
    tied: list[str]  # the top scorer and the cells that tie with it on the ranking measure
    finalists: list[str]  # those of `tied` that also tie over facts of every age, cheapest first
    cost: str  # the summary's column that "cheapest" goes by

    @property
    def unsettled(self) -> list[str]:
        """The cells that are too far behind to tie, but not by more than chance."""
        return [name for name, gap in self.gaps.items() if not gap.clearly_positive and name not in self.tied]


def choose(results: Results, qualifying: pd.DataFrame, measure: Measure) -> Choice:
    """Takes the top scorers by `measure`, then by facts of every age, and then weighs their costs."""
    highest, gaps, tied = _top(results, qualifying, measure)
    *_, finalists = _top(results, qualifying.loc[tied], overall(results))
    if measure == overall(results):  # it lost head to head, so it is no tie
        tied = finalists
    # Recall is measured on probe turns, so it is their cost that is weighed against it.
    cost = "price_per_1000_probes" if qualifying["price_per_1000_probes"].notna().all() else "tokens_per_probe"
    as_listed = qualifying[qualifying.index.isin(finalists)]  # of exact equals the first wins, and presets start simple
    by_cost = as_listed.sort_values([cost, "tokens_per_turn", "replies_cut"], kind="stable")
    by_score = by_cost.sort_values([measure.key, overall(results).key], ascending=False, kind="stable")
    return Choice(_best_value(by_score[cost]), highest, gaps, tied, list(by_cost.index), cost)


def best_first(summary: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    scores = list(dict.fromkeys([measure.key, "recall", "retention"]))
    return summary.sort_values([*scores, "tokens_per_probe", "cell"], ascending=[False] * len(scores) + [True, True])


def why_excluded(row: Any, measure: Measure, options: ReportConfig) -> str:
    """What keeps a cell from winning, if anything. `row` is its row of the summary."""
    return why_unfit(row, measure) or _why_too_dear(row, options) or why_too_tight(row, options)


def why_unfit(row: Any, measure: Measure) -> str:
    """What keeps a cell from winning under any limits, if anything."""
    if row["control"]:
        return "a control"
    if row["overflow_rate"] > MOST_OVERFLOW:
        return f"overflows on {row['overflow_rate']:.1%} of turns, typically from turn {row['first_overflow_turn']:.0f}"
    if row["overflow_rate"] + row["invalid_rate"] > MOST_OVERFLOW:
        return f"the chat template refuses {row['invalid_rate']:.1%} of its turns"
    if 0 < row["strategy_calls"] == row["failed_calls"]:
        return "every one of its own model calls failed"
    return f"its {measure.label} is unknown" if math.isnan(row[measure.key]) else ""


def _why_too_dear(row: Any, options: ReportConfig) -> str:
    """A limit on tokens or time holds for recorded turns and for probe turns."""
    tokens, time = options.max_tokens_per_turn, options.max_ttft_p95_ms
    for limit, key, label in (
        (tokens, "tokens_per_turn", "tokens per turn"),
        (tokens, "tokens_per_probe", "tokens per probe turn"),
        (time, "ttft_p95_ms", "p95 time to first token"),
        (time, "probe_ttft_p95_ms", "p95 time to first token of probe turns"),
        # Too few timed probes give no p95, but it can't be below their median.
        (time, "probe_ttft_p50_ms", "median time to first token of probe turns"),
    ):
        if limit is not None and row[key] > limit:
            return f"{label} is {math.ceil(row[key]):,}, over the limit of {limit:,g}"
    if time is not None and math.isnan(row["ttft_p95_ms"]):
        return "its p95 time to first token was not measured"
    return ""


def why_too_tight(row: Any, options: ReportConfig) -> str:
    if row["replies_cut"] > options.most_replies_cut:
        return f"cuts {row['replies_cut']:.1%} of replies, over the limit of {100 * options.most_replies_cut:g}%"
    return ""


def _best_value(costs: pd.Series[float]) -> str:
    """Goes down from the top scorer. A cell displaces the choice so far only for a real saving."""
    best = costs.index[0]
    for name in costs.index[1:]:
        if costs[name] < (1 - REAL_SAVING) * costs[best]:
            best = name
    return str(best)


def _top(results: Results, cells: pd.DataFrame, measure: Measure) -> tuple[str, dict[str, Estimate], list[str]]:
    """The top scorer, its lead over each other cell, and those level with it, itself included."""
    order = best_first(cells, measure).index
    gaps = leads(measure.paired(results.probes)[order], order[0])
    # Conversations that fit the window shrink every gap, and mustn't make a tie of one that is wide in the others.
    close = CLOSE * (len(outgrowing(results)) / len(results.probes) or 1)
    level = [name for name, gap in gaps.items() if not gap.clearly_positive and round(gap.value, 9) <= close]
    return order[0], gaps, [order[0], *level]

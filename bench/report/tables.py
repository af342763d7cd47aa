"""The report's tables, as rows of text, for HTML, Markdown and the terminal alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bench.analysis.losses import losses
from bench.analysis.measures import early, overall
from bench.analysis.verdict import pareto_front
from bench.report.section import Section

Column = Callable[[Any], str]


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]


def leaderboard(section: Section) -> Table:
    verdict = section.verdict

    def standing(row: Any) -> str:
        if verdict.best and row["cell"] == verdict.best.name:
            return "recommended"
        if row["cell"] in verdict.tied:
            return "tied"
        return "not ruled out" if row["cell"] in verdict.unsettled else verdict.excluded.get(row["cell"], "")

    measures = (early(section.results), overall(section.results))
    return _table(
        section.ranked,
        {
            **{measure.label: _with_interval(measure.key) for measure in measures},
            **({"retention": _shown("retention", ".0%")} if section.results.has_model else {}),
            "conversations intact": _shown("intact_conversations", ".0%"),
            "repeats a call": _shown("repeated_rate", ".0%"),
            "tokens / probe": _shown("tokens_per_probe"),
            "probe TTFT ms": _shown("probe_ttft_mean_ms"),
            "tokens / turn": _estimated("tokens_per_turn"),
            "turn TTFT ms": _shown("ttft_mean_ms"),
            "p95": _shown("ttft_p95_ms"),
            "replies cut": _shown("replies_cut", ".1%"),
            "standing": standing,
        },
    )


def race(section: Section) -> Table:
    """The finalists, and then the cells that were dropped, latest first."""
    rows = [
        [
            entry["cell"],
            str(entry["round"] or "screen"),
            f"{entry['conversations']:,}",
            "" if entry["score"] is None else f"{entry['score']:.0%} {entry['measure']}",
            entry["reason"],
        ]
        for entry in (section.race["cells"] if section.race else ())
    ]
    return Table(["cell", "last round", "conversations", "score in the race", "outcome"], rows)


def beaten(section: Section) -> Table:
    rows = [
        [
            loss.kind,
            f"{loss.probes:,}",
            f"{loss.own:.0%}",
            f"{loss.own + loss.lead.value:.0%}",
            loss.rival + ("" if loss.lead.clearly_positive else " (may be chance)"),
        ]
        for loss in losses(section.results, section.verdict, section.measure)
    ]
    return Table(["kind of question", "probes", f"its {section.measure.label}", "highest", "held by"], rows)


def answers(section: Section) -> Table:
    scorer = section.results.cells[0].config["dataset"]["scorer"]
    return _table(
        section.ranked,
        {
            "correct": _shown("recall", ".0%"),
            **{outcome: _shown(f"{outcome}_rate", ".0%") for outcome in ("stale", "wrong", "abstained")},
            f"mean score ({scorer})": _shown("score", ".3f"),
            "judge (unofficial)": _shown("judge_score", ".3f"),
            "unanswerable: declined": _shown("unanswerable_declined", ".0%"),
        },
    )


def tokens(section: Section) -> Table:
    """Recall is measured on probe turns, so the Pareto front sets it against their cost."""
    front = pareto_front(section.summary, section.verdict.measure, "tokens_per_probe")
    return _table(
        section.ranked,
        {
            "tokens / probe": _shown("tokens_per_probe"),
            "Pareto front": lambda row: "yes" if row["cell"] in front else "",
            "probe: recomputed": _shown("recomputed_tokens_per_probe"),
            "price / 1,000 probes": _shown("price_per_1000_probes", ",.4f"),
            "tokens / turn": _estimated("tokens_per_turn"),
            "context": _shown("context_tokens_per_turn"),
            "summarizing, indexing": _shown("compaction_tokens_per_turn"),
            "fetching": _estimated("fetch_tokens_per_turn"),
            "reply": _shown("reply_tokens_per_turn"),
            "turn: reusable": _shown("reusable_tokens_per_turn"),
            "turn: recomputed": _shown("recomputed_tokens_per_turn"),
            "price / 1,000 turns": _shown("price_per_1000_turns", ",.4f"),
        },
    )


def latency(section: Section) -> Table:
    ranked, statistics = section.ranked, ("p50", "p95", "mean")
    return _table(
        ranked[ranked["timed_turns"] + ranked["probe_timed_turns"] > 0],
        {
            **{f"probe: {name} ms": _shown(f"probe_ttft_{name}_ms") for name in statistics},
            "probes timed": lambda row: str(row["probe_timed_turns"] or ""),
            **{f"turn: {name} ms": _shown(f"ttft_{name}_ms") for name in statistics},
            "worst stall ms": _shown("ttft_worst_ms"),
            "turns timed": _shown("timed_turns"),
            "with a compaction": _shown("timed_compactions"),
        },
    )


def projection(section: Section) -> Table:
    columns = {
        f"{kind}, {label}, {statistic} ms": _shown(f"{prefix}projected_{cache}{suffix}_ms")
        for prefix, kind in (("probe_", "probe"), ("", "turn"))
        for cache, label in (("cached", "prefix cache"), ("uncached", "no cache"))
        for suffix, statistic in (("", "mean"), ("_worst", "worst"))
    }
    return _table(section.ranked.dropna(subset=["projected_cached_ms"]), columns)


def health(section: Section) -> Table:
    return _table(
        section.ranked[~section.ranked["control"]],
        {
            "turns": _shown("turns"),
            "overflow": _shown("overflow_rate", ".1%"),
            "first at turn (median)": _shown("first_overflow_turn"),
            "refused by template": _shown("invalid_rate", ".1%"),
            "estimator error, mean": _shown("estimator_error", "+.0%"),
            "estimator error, lowest": _shown("estimator_worst_error", "+.0%"),
            "compactions": _shown("compactions"),
            "fallbacks": lambda row: row["fallbacks"],
        },
    )


def models(section: Section) -> Table:
    """Each strategy's best cell under each model."""
    ranked, shown = section.ranked, _with_interval(section.verdict.measure.key)
    names = list(dict.fromkeys(section.summary["model"]))
    best = {(row["strategy"], row["model"]): shown(row) for _, row in ranked[::-1].iterrows()}
    rows = [[s, *(best.get((s, model), "") for model in names)] for s in dict.fromkeys(ranked["strategy"])]
    return Table(["strategy", *names], rows if len(names) > 1 else [])


def _table(summary: pd.DataFrame, columns: dict[str, Column]) -> Table:
    """Columns that no cell measured are left out."""
    texts = {name: [column(row) for _, row in summary.iterrows()] for name, column in columns.items()}
    texts = {name: values for name, values in texts.items() if any(values)}
    rows = [list(row) for row in zip(summary["cell"], *texts.values(), strict=True)]
    return Table(["cell", *texts], rows if texts else [])


def _shown(key: str, form: str = ",.0f") -> Column:
    return lambda row: "" if pd.isna(row[key]) else format(row[key], form)


def _estimated(key: str) -> Column:
    return lambda row: ("~" if row["cost_estimated"] else "") + _shown(key)(row)


def _with_interval(key: str) -> Column:
    def shown(row: Any) -> str:
        low, high = row[f"{key}_low"], row[f"{key}_high"]
        return _shown(key, ".0%")(row) + ("" if pd.isna(low) else f" ({100 * low:.0f}-{100 * high:.0f})")

    return shown

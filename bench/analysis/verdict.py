"""What to ship, how sure that is, and what should give the reader pause."""

from dataclasses import dataclass, field

import pandas as pd

from bench.analysis import recorded, sentences
from bench.analysis.cautions import cautions
from bench.analysis.cell_info import CellInfo
from bench.analysis.choice import choose, why_excluded, why_unfit
from bench.analysis.measures import Measure, early, overall
from bench.analysis.results import Results, largest_window
from bench.plan.settings import ReportConfig

ENOUGH_EARLY = 30  # conversations


@dataclass(frozen=True)
class Verdict:
    measure: Measure  # what the cells are ranked by
    excluded: dict[str, str]  # the cells that can't win, and why
    sentences: list[str]  # the first is the decision
    warnings: list[str]
    best: CellInfo | None = None  # the cell to ship
    tied: list[str] = field(default_factory=list)  # the others that score about as well
    unsettled: list[str] = field(default_factory=list)  # those further behind, but not by more than chance


def decide(results: Results, summary: pd.DataFrame, options: ReportConfig) -> Verdict:
    measure, ranking_note = ranking_measure(results, summary, options)
    excluded = _excluded(summary, measure, options)
    warnings = cautions(results, summary, options)
    roomy = recorded.roomy_cells(results, options)
    opening = recorded.no_strategy_needed(results, roomy) if roomy else []
    if roomy and len(roomy) == sum(~summary["control"]):
        return Verdict(measure, {}, opening, warnings)
    if roomy:
        opening.append("The rest is for a smaller window.")
        excluded |= dict.fromkeys((cell.name for cell in roomy), "its window needs no strategy")
    qualifying = summary.drop(index=list(excluded))
    contenders = summary.drop(index=[cell.name for cell in roomy])
    terms = [*sentences.outscored(contenders, excluded, measure), *ranking_note, *sentences.terms(results, options)]
    if not qualifying[measure.key].any():
        decision = sentences.nothing_to_ship(results, summary, excluded, measure, options)
        return Verdict(
            measure, excluded, [*opening, *decision, *recorded.about_the_log(results, summary, None), *terms], warnings
        )

    choice = choose(results, qualifying, measure)
    best = next(cell for cell in results.cells if cell.name == choice.best)
    decision = [
        sentences.decision(best, results.cells),
        *sentences.figures(summary.loc[best.name], measure),
        *sentences.tie(choice, qualifying, measure, overall(results)),
        *sentences.certainty(choice, qualifying),
        *recorded.about_the_log(results, summary, best.name),
    ]
    tied = [name for name in choice.tied if name != best.name]
    return Verdict(measure, excluded, [*opening, *decision, *terms], warnings, best, tied, choice.unsettled)


def pareto_front(summary: pd.DataFrame, measure: Measure, cost: str) -> list[str]:
    """The cells that no other beats on both the measure and the cost, cheapest first."""
    fit = summary[[not why_unfit(row, measure) for _, row in summary.iterrows()]].dropna(subset=[cost])
    ordered = fit.sort_values([cost, measure.key], ascending=[True, False])
    scores = ordered[measure.key]
    return list(ordered.index[scores > scores.cummax().shift(fill_value=-1)])


def ranking_measure(results: Results, summary: pd.DataFrame, options: ReportConfig) -> tuple[Measure, list[str]]:
    """The measure to rank by, with a sentence on why, where early facts were asked for and can't decide."""
    headline, fallback = early(results), overall(results)
    if options.metric == "recall" or results.by_recorded_turns:
        return fallback, []
    with_early, answerable = (m.select(results.probes)["conversation"].nunique() for m in (headline, fallback))
    beyond = f"an early fact that lies more than a window ({largest_window(results.cells):,} tokens) back"
    qualifying = summary.drop(index=list(_excluded(summary, headline, options)))
    scores = (summary[~summary["control"]] if qualifying.empty else qualifying)[headline.key].dropna()
    if not with_early:
        reason = f"No probe asks for {beyond}"
    elif with_early < min(answerable / 2, ENOUGH_EARLY):
        reason = f"Only {with_early} of {answerable} conversations ask for {beyond}"
    elif len(scores) and not scores.any():
        reason = f"Every contender has 0% {headline.label}"
    else:
        return headline, []
    return fallback, [f"{reason}, so cells are ranked by {fallback.label} over facts of every age."]


def _excluded(summary: pd.DataFrame, measure: Measure, options: ReportConfig) -> dict[str, str]:
    return {str(name): why for name, row in summary.iterrows() if (why := why_excluded(row, measure, options))}

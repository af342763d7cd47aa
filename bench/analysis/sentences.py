"""The verdict in words: the strategy, its settings, what it costs, and how sure that is."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from bench.analysis.cell_info import CellInfo, distinctive_settings
from bench.analysis.choice import CLOSE, REAL_SAVING, Choice, best_first, why_too_tight
from bench.analysis.measures import Measure
from bench.analysis.results import Results
from bench.analysis.statistics import conversations_needed
from bench.plan.settings import ReportConfig

SMALL_LEAD = 0.02  # a smaller one is not worth the conversations that it would take to show
MOST_NAMED = 6


def decision(best: CellInfo, cells: Sequence[CellInfo]) -> str:
    """Gives the sizes, the strategy's own numbers, and whatever else sets the cell apart from the others."""
    sizes = {key: best.config[key] for key in ("window", "buffer_tokens")}
    own = {f"strategy.{k}": v for k, v in best.config["strategy"].items() if type(v) in (int, float) and k not in sizes}
    settings = [f"{key}={value}" for key, value in (sizes | own | distinctive_settings(best, cells)).items()]
    return f"Ship {best.strategy}, with {listed(settings, most=len(settings))}."


def figures(row: Any, measure: Measure) -> list[str]:
    low, high = row[f"{measure.key}_low"], row[f"{measure.key}_high"]
    interval = "" if math.isnan(low) else f" (95% interval {low:.0%} to {high:.0%})"
    found = [f"It has {row[measure.key]:.0%} {measure.label}{interval}, at {_cost(row, 'probe', ' per probe turn')}."]
    if row["turns"]:
        found.append(f"A recorded turn takes {_cost(row, 'turn')}, and {row['replies_cut']:.1%} of replies are cut.")
    return found


def tie(choice: Choice, qualifying: pd.DataFrame, measure: Measure, overall: Measure) -> list[str]:
    """Why the best cell was chosen over those that tie with it."""
    others = [name for name in choice.tied if name != choice.best]
    if not others:
        return []
    found = [f"It ties on {measure.label} with {listed(others)}: within {100 * CLOSE:.0f} points, and within chance."]
    if behind := [name for name in others if name not in choice.finalists]:
        found.append(f"{listed(behind)} fell behind on {overall.label} over facts of every age.")
    if len(choice.finalists) == 1:
        return found
    finalists, among = qualifying.loc[choice.finalists], "the rest" if behind else "these"
    best, rival = finalists.loc[choice.best], finalists.drop(index=choice.best).iloc[0]  # the cheapest of the others
    against = f"{_cost(best, 'probe', ' per probe turn')}, against {_cost(rival, 'probe')} for {rival['cell']}"
    if best[choice.cost] < rival[choice.cost]:
        found.append(f"It is the cheapest of {among}: {against}.")
    elif best[choice.cost] == rival[choice.cost]:
        found.append(f"None of {among} is cheaper: a probe turn costs the same under {rival['cell']}.")
    else:
        found.append(f"None of {among} saves over {REAL_SAVING:.0%}, so the higher score decides: it takes {against}.")
    leanest = finalists.sort_values("tokens_per_turn", kind="stable").iloc[0]
    if leanest["tokens_per_turn"] < (1 - CLOSE) * best["tokens_per_turn"]:
        found.append(f"A recorded turn takes less under {leanest['cell']}: {_cost(leanest, 'turn')}.")
    return found


def certainty(choice: Choice, qualifying: pd.DataFrame) -> list[str]:
    """How sure the choice of strategy is, and then that of its settings."""
    if not choice.gaps:
        return ["It is the only cell that qualifies."]
    strategy, gaps = qualifying["strategy"], choice.gaps
    if next(iter(gaps.values())).conversations < 2:
        return ["One conversation can't show a difference: run at least six."]
    rivals = [name for name in qualifying.index if strategy[name] != strategy[choice.best]]
    open_cells = [*choice.tied, *choice.unsettled]
    found = []
    if open_rivals := list(dict.fromkeys(strategy[name] for name in open_cells if name in rivals)):
        found.append(f"The choice of strategy is not certain: this run can't rule out {listed(open_rivals)}.")
    elif rivals:
        runner_up = next(name for name in gaps if name in rivals)
        leader = "it" if choice.best == choice.highest else choice.highest
        found.append(
            f"The choice of strategy is clear: {leader} beats every other strategy that qualifies by more than "
            f"chance, and the next best, {runner_up}, by {100 * gaps[runner_up].value:.0f} points over "
            f"{gaps[runner_up].conversations} conversations."
        )
    siblings = [name for name in qualifying.index if name not in rivals and name != choice.best]
    if open_siblings := [name for name in choice.unsettled if name in siblings]:
        found.append(f"Its settings are not certain: this run can't rule out {listed(open_siblings)}.")
    elif siblings and not set(siblings) & set(open_cells) and choice.best == choice.highest:
        found.append("It beats the strategy's other settings that qualify by more than chance.")
    return [*found, *_more_conversations(choice, int(qualifying["conversations"].max()))]


def outscored(summary: pd.DataFrame, excluded: Mapping[str, str], measure: Measure) -> list[str]:
    """Names the top scorer, where it can't win."""
    scores = best_first(summary[~summary["control"]], measure)[measure.key]
    higher = scores[scores > scores.drop(index=list(excluded), errors="ignore").max()]
    return [
        f"{name} scores higher, at {score:.0%}, but can't win ({excluded[str(name)]})."
        for name, score in higher[:1].items()
    ]


def nothing_to_ship(
    results: Results, summary: pd.DataFrame, excluded: Mapping[str, str], measure: Measure, options: ReportConfig
) -> list[str]:
    if results.probes.empty:
        return [
            "Can't tell: no turn of this log takes an identifier, name or figure from an earlier message.",
            "dataset.facts=10 plants facts to ask for instead.",
        ]
    if len(excluded) < len(summary):
        return [f"Ship none of these: every cell that qualifies has 0% {measure.label}."]
    tight = summary[[excluded[str(name)] == why_too_tight(row, options) for name, row in summary.iterrows()]]
    if tight.empty:
        ranked = best_first(summary[~summary["control"]], measure)
        if ranked.empty:
            return ["Nothing to ship: only controls have results."]
        top = ranked.index[0]
        return ["Ship none of these: no cell qualifies.", f"The top scorer, {top}, can't win ({excluded[top]})."]
    limit, top = options.most_replies_cut, best_first(tight, measure).iloc[0]
    found = [
        f"The buffer is too small: raise buffer_tokens above {tight['buffer_tokens'].max():,} and run again.",
        f"Every cell that would otherwise qualify cuts over {100 * limit:g}% of replies. "
        f"The top scorer, {top['cell']}, has {top[measure.key]:.0%} {measure.label} and cuts {top['replies_cut']:.1%}.",
    ]
    # A reply that the model wrote was stopped at the window's edge, so its full length is unknown.
    if all(cell.config["replay"] == "scripted" for cell in results.cells):
        replies = results.turns.loc[results.turns["cell"] == top["cell"], "reply_tokens"]
        enough = replies.quantile(1 - limit, interpolation="higher")
        found.append(f"{enough:,.0f} tokens hold {100 * (1 - limit):g}% of the recorded replies.")
    return found


def terms(results: Results, options: ReportConfig) -> list[str]:
    """The limits and prices that the decision rests on."""
    limits = [f"{100 * options.most_replies_cut:g}% of replies cut"]
    if options.max_tokens_per_turn:
        limits.append(f"{options.max_tokens_per_turn:,g} tokens per turn")
    if options.max_ttft_p95_ms:
        limits.append(f"{options.max_ttft_p95_ms:,g} ms p95 time to first token")
    found = [f"Limits: at most {listed(limits)}."]
    for role, whose in (("", ""), ("strategy_", " for the strategy model")):
        prices = {
            kind.replace("_", " "): getattr(options, f"{role}{kind}_price")
            for kind in ("input", "cached_input", "output")
        }
        if given := [f"{price:g} for {kind}" for kind, price in prices.items() if price is not None]:
            found.append(f"Prices per million tokens{whose}: {listed(given)}.")
    if not results.has_model:
        found.append("No model ran: retention says that the evidence is in the prompt, not that it would be read.")
    return found


def listed(names: Sequence[str], most: int = MOST_NAMED) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _cost(row: Any, unit: str, per: str = "") -> str:
    price = row[f"price_per_1000_{unit}s"]
    priced = "" if math.isnan(price) else f" (1,000 cost {price:,.4f})"
    return f"{row[f'tokens_per_{unit}']:,.0f} tokens{per}{priced}"


def _more_conversations(choice: Choice, conversations: int) -> list[str]:
    """What it would take to show the top scorer's lead over the nearest cell that it hasn't beaten."""
    unbeaten = {name: gap for name, gap in choice.gaps.items() if not gap.clearly_positive}
    if not unbeaten:
        return []
    rival = next((name for name, gap in unbeaten.items() if gap.value >= SMALL_LEAD), next(iter(unbeaten)))
    gap = unbeaten[rival]
    lead = max(gap.value, SMALL_LEAD)
    if not (needed := conversations_needed(gap, lead, len(choice.gaps))):
        return []
    # Only some conversations may have a probe that the measure counts.
    more = float(f"{(needed / gap.conversations - 1) * conversations:.2g}")
    return [
        f"If {choice.highest} really leads {rival} by {100 * lead:.0f} points, about {more:,.0f} more "
        f"conversation{'s' * (more > 1)} would show it."
    ]

"""What can be said of a log that was replayed as it was recorded, and what was changed in one that wasn't."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from bench.analysis.cell_info import CellInfo, windows
from bench.analysis.measures import overall
from bench.analysis.results import Results
from bench.plan.settings import ReportConfig


def first_losses(probes: pd.DataFrame, turns: pd.DataFrame) -> pd.Series[float]:
    """For each of one cell's conversations, the first turn that lacked a value or couldn't be sent, or else NaN."""
    own = probes["turn"].notna()
    labelled = set(probes.loc[~own, "conversation"]) - set(probes.loc[own, "conversation"])  # their turns go unchecked
    turns = turns[~turns["conversation"].isin(labelled)]
    lacking = probes[own & (probes["kept"] == 0)]
    lost = pd.concat([rows[["conversation", "turn"]] for rows in (lacking, turns[turns["status"] != "ok"])])
    return lost.groupby("conversation")["turn"].min().reindex(turns["conversation"].unique()).astype(float)


def intact_share(probes: pd.DataFrame, turns: pd.DataFrame, cell: CellInfo) -> float:
    """The share of conversations in which no turn lacked anything. It is unknown if only some turns were checked."""
    sampled = cell.config["dataset"]["max_probes"] or cell.config["dataset"]["kinds"]
    return math.nan if sampled or probes["turn"].isna().all() else float(first_losses(probes, turns).isna().mean())


def is_as_recorded(results: Results) -> bool:
    return results.cells[0].is_log and not _changes(results)


def longest(results: Results) -> float:
    """The window that would hold every conversation whole, or NaN unless they are a log's, as it was recorded."""
    return float(_lengths(results).max())


def roomy_cells(results: Results, options: ReportConfig) -> list[CellInfo]:
    """Those whose window holds every conversation of a log whole. A limit on cost may still call for a strategy."""
    needed = longest(results)
    limited = options.max_tokens_per_turn or options.max_ttft_p95_ms
    return [] if limited else [c for c in results.cells if not c.is_control and c.config["window"] >= needed]


def no_strategy_needed(results: Results, roomy: Sequence[CellInfo]) -> list[str]:
    lengths, window = _lengths(results), min(cell.config["window"] for cell in roomy)
    return [
        f"No strategy is needed at a window of {window:,} tokens: every conversation fits it whole.",
        f"One would be needed below {lengths.max():,.0f} tokens, which the longest conversation takes. "
        f"The median takes {lengths.median():,.0f}.",
    ]


def outgrowing(results: Results) -> pd.DataFrame:
    """The probes of the conversations that need a strategy at the smallest window. Without a log, all of them."""
    lengths = _lengths(results)
    fitting = lengths.index[lengths <= min(windows(results.cells))]
    return results.probes[~results.probes["conversation"].isin(fitting)]


def about_the_log(results: Results, summary: pd.DataFrame, best: str | None) -> list[str]:
    return [*_changes(results), *_about_recorded_turns(results, summary, best), *_about_lengths(results, best)]


def _about_recorded_turns(results: Results, summary: pd.DataFrame, best: str | None) -> Iterator[str]:
    if not results.by_recorded_turns:
        return
    if best:
        turns = results.probes.loc[results.probes["cell"] == best, "turn"]
        questions = f", and {turns.isna().sum():,} questions" if turns.isna().any() else ""
        yield (
            f"The probes are the {turns.count():,} of the log's {summary['turns'][best]:,} turns that took a value "
            f"from an earlier message{questions}."
        )
        if not math.isnan(intact := summary["intact_conversations"][best]):
            yield f"In {intact:.0%} of conversations no turn lacked such a value, which is not task success."
    ceilings = summary.loc[summary["strategy"] == "full", "recall"].dropna()
    if len(ceilings):
        yield f"The ceiling is {ceilings.iloc[0]:.0%} recall, which the model has with the whole history."


def _about_lengths(results: Results, best: str | None) -> Iterator[str]:
    lengths, window = _lengths(results), min(windows(results.cells))
    if lengths.empty:
        return
    outgrown, measure, probes = int((lengths > window).sum()), overall(results), outgrowing(results)
    score = measure.estimate(probes[probes["cell"] == best]).value
    there = "" if outgrown == len(lengths) or math.isnan(score) else f", and there it has {score:.0%} {measure.label}"
    yield (
        f"{outgrown:,} of {len(lengths):,} conversations outgrow the {window:,}-token window{there}. "
        f"All of them fit a window of {lengths.max():,.0f}."
    )


def _changes(results: Results) -> list[str]:
    """A log with its own questions is never planted or joined, whatever the settings say."""
    settings = results.cells[0].config["dataset"]
    if not (results.cells[0].is_log and results.probes["planted"].any()):
        return []
    were_joined = settings["tokens"] and results.probes["conversation"].str.contains(r" \+\d+$").any()
    joined = f"Short conversations were joined up to {settings['tokens']:,} tokens, so one prompt may hold several."
    planted = (
        "Facts in English were planted in the log: a strategy may treat its own content, or language, differently."
    )
    return [sentence for sentence, used in ((joined, were_joined), (planted, settings["facts"])) if used]


def _lengths(results: Results) -> pd.Series[float]:
    """The window that each conversation needs, for a log that is as it was recorded. Otherwise it is empty."""
    return results.whole_tokens if is_as_recorded(results) else pd.Series(dtype=float)

"""What should give the reader of a verdict pause."""

from collections.abc import Iterator

import pandas as pd

from bench.analysis.recorded import is_as_recorded, roomy_cells
from bench.analysis.results import Results, largest_window
from bench.analysis.sentences import listed
from bench.plan.cells import grouped
from bench.plan.settings import ReportConfig
from strategies.chat.response import STILL_THINKING

LOW_ORACLE, MANY_FAILED_CALLS = 0.7, 0.1


def cautions(results: Results, summary: pd.DataFrame, options: ReportConfig) -> list[str]:
    roomy = [cell.name for cell in roomy_cells(results, options)]
    found = [
        *_about_absent_cells(results, options),
        *results.notes,
        *_about_strategies(results, summary[~summary["control"]].drop(index=roomy)),
        *_about_the_data(results),
        *_about_the_model(results, summary),
    ]
    return list(dict.fromkeys(found))


def _about_absent_cells(results: Results, options: ReportConfig) -> Iterator[str]:
    for cells in grouped(results.absent, lambda cell: (cell.recorded["error"] and cell.name, cell.recorded["skipped"])):
        if len(names := list(dict.fromkeys(cell.name for cell in cells))) > 1:
            yield f"{listed(names)} were skipped, each because {cells[0].recorded['skipped']}"
        else:
            yield cells[0].problem(quote_error=options.may_quote(cells[0].is_generated))


def _about_strategies(results: Results, strategies: pd.DataFrame) -> Iterator[str]:
    failing = strategies[strategies["failed_calls"] > MANY_FAILED_CALLS * strategies["strategy_calls"]]
    if counts := [f"{name} ({row['failed_calls']:,} of {row['strategy_calls']:,})" for name, row in failing.iterrows()]:
        yield (
            f"Model calls for summaries, indexes or fetches failed under {listed(counts)}: "
            "they gave nothing usable, so the scores are partly or wholly those of a fallback."
        )
    summaries = results.calls[(results.calls["purpose"] == "summary") & results.calls["cell"].isin(strategies.index)]
    cut = summaries.groupby("cell")["cut_off"].agg(["sum", "size"]).query("sum > 0")
    if counts := [f"{name} ({row['sum']:,} of {row['size']:,})" for name, row in cut.iterrows()]:
        yield f"ctxbench's limit on a summary's length cut off summaries under {listed(counts)}."
    left_out = results.probes.groupby("cell")["left_out"].max()
    quiet = strategies[(strategies["strategy"] != "noop") & (strategies["compactions"] == 0)].index
    if idle := [name for name in quiet if left_out.get(name) == 0]:
        yield f"{listed(idle)} never fired: every probe saw the whole history."


def _about_the_data(results: Results) -> Iterator[str]:
    probes, window = results.probes, largest_window(results.cells)
    # Only a prompt that held the whole history gives its true size, with the system prompt, tools and template.
    whole = (probes["left_out"] == 0) & (probes["status"] == "ok") & (probes["prompt_tokens"] < window)
    fits = whole.groupby([probes["conversation"], probes["cell"]]).all().groupby("conversation").any()
    if fits.any() and not is_as_recorded(results) and not all(cell.is_control for cell in results.cells):
        yield (
            f"{fits.sum()} of {len(fits)} conversations fit the {window:,}-token window, "
            "and say little about a strategy: use longer ones or a smaller window."
        )
    if flaws := results.cells[0].recorded["data"]["flaws"]:
        yield f"In the source data: {'; '.join(f'{flaw} ({count:,})' for flaw, count in flaws.items())}."


def _about_the_model(results: Results, summary: pd.DataFrame) -> Iterator[str]:
    for _, oracle in summary[(summary["strategy"] == "oracle") & (summary["recall"] < LOW_ORACLE)].iterrows():
        yield (
            f"Shown only the evidence, {oracle['model']} recalls {oracle['recall']:.0%}: "
            "the model is the limit here, more than the strategy."
        )
    for cell in results.cells:
        if cell.config["replay"] == "live":
            yield (
                "replay=live: the model wrote the assistant's turns (but for tool calls and evidence), "
                "so each cell had a different history."
            )
        requests = cell.engine.get("requests", {})
        if requests.get("asked") and not requests.get("generated"):
            yield (
                f"Every answer from {cell.config['model']} came from the store of earlier responses, so this run "
                "would not notice a change in the model or its server: store=false asks again."
            )
        yield from (caveat for engine in cell.engines for caveat in engine.get("caveats", ()))
    if unfinished := int((results.calls["fault"] == STILL_THINKING).sum()):
        yield (
            f"{unfinished:,} of {len(results.calls):,} model calls ran out of tokens while thinking, and gave no "
            "answer: raise thinking_tokens, and window with it."
        )

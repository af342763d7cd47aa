"""What a cell would pay alone, in tokens, money and time."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bench.analysis.cell_info import CellInfo
from bench.plan.settings import Prices, ReportConfig

P95_SAMPLES = 40
Pricing = Callable[[pd.DataFrame, float, pd.DataFrame], float]


def cost_figures(
    probes: pd.DataFrame, turns: pd.DataFrame, calls: pd.DataFrame, options: ReportConfig, cell: CellInfo
) -> dict[str, Any]:
    """Recorded turns and probe turns are costed apart: a strategy may spend more when it is asked to remember."""
    on_probes = calls["probe"].notna()
    price = partial(_price, options.prices(), _strategy_prices(cell, options))
    # A probe that is a recorded turn also bears the calls that the strategy made for that turn.
    own = calls[~on_probes & (calls["purpose"] != "reply")].drop(columns="probe")
    taken = probes[["conversation", "turn", "probe"]].dropna().astype({"turn": int})
    borne = own.merge(taken)
    figures: dict[str, Any] = _recorded_turns(turns, calls[~on_probes], options, price)
    # Without a model, such a probe's reply is the recorded one.
    replies = 0 if cell.has_model else turns.merge(taken)["reply_tokens"].sum()
    figures |= _probe_turns(probes, pd.concat([calls[on_probes], borne]), replies, options, price)
    figures["cost_estimated"] |= cell.recorded["engine"] == "api"  # recorded turns aren't sent to be counted
    return figures


def latency_figures(latency: pd.DataFrame) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for prefix, timed in (("", latency[~latency["probe"]]), ("probe_", latency[latency["probe"]])):
        times = timed["ttft_ms"]
        figures |= {
            f"{prefix}ttft_p50_ms": times.median(),
            f"{prefix}ttft_p95_ms": times.quantile(0.95) if len(times) >= P95_SAMPLES else math.nan,
            f"{prefix}ttft_mean_ms": times.mean(),
            f"{prefix}ttft_worst_ms": times.max(),
            f"{prefix}timed_turns": len(times),
            f"{prefix}timed_compactions": timed["compacted"].sum(),
        }
    return figures


def projection_error(latency: pd.DataFrame) -> float:
    """The formula's median error on each cell's timed turns, with rates fitted to the other cells' turns."""
    from scipy.optimize import nnls

    errors: list[float] = []
    for cell, timed in latency.groupby("cell"):
        others = latency[latency["cell"] != cell]
        if others.empty or (timed["output_tokens"].any() and not others["output_tokens"].any()):
            continue
        work = ["computed_tokens", "output_tokens"]
        ms_per_token, _ = nnls(others[work].to_numpy(float), others["ttft_ms"].to_numpy())
        errors += list(abs(timed[work].to_numpy(float) @ ms_per_token / timed["ttft_ms"] - 1))
    return float(np.median(errors)) if errors else math.nan


def _recorded_turns(turns: pd.DataFrame, calls: pd.DataFrame, options: ReportConfig, price: Pricing) -> dict[str, Any]:
    """A recorded reply is the same under every strategy, so it counts in prices but not in tokens per turn."""
    own = calls[calls["purpose"] != "reply"]  # a live reply's prompt is already counted as its turn's
    spent = own["prompt_tokens"] + own["output_tokens"]
    count = len(turns) or math.nan
    prompt = turns["prompt_tokens"].sum() + own["prompt_tokens"].sum()
    reusable = turns["reusable_tokens"].sum() + own["reusable_tokens"].sum()
    return {
        "tokens_per_turn": (prompt + calls["output_tokens"].sum()) / count,
        "context_tokens_per_turn": turns["prompt_tokens"].mean(),
        "compaction_tokens_per_turn": spent[own["purpose"] != "fetch"].sum() / count,
        "fetch_tokens_per_turn": spent[own["purpose"] == "fetch"].sum() / count,
        "reply_tokens_per_turn": turns["reply_tokens"].mean(),
        "reusable_tokens_per_turn": reusable / count,
        "recomputed_tokens_per_turn": (prompt - reusable) / count,
        "cost_estimated": bool(own["estimated"].any()),
        "price_per_1000_turns": 1000 * price(turns, turns["reply_tokens"].sum(), own) / count,
        **_projection("projected", turns, own, "turn", options),
    }


def _probe_turns(
    probes: pd.DataFrame, calls: pd.DataFrame, replies: int, options: ReportConfig, price: Pricing
) -> dict[str, Any]:
    own = calls[calls["purpose"] != "answer"]  # an answer's prompt is already counted as its probe's
    count = len(probes) or math.nan
    prompt = probes["prompt_tokens"].sum() + own["prompt_tokens"].sum()
    reusable = probes["reusable_tokens"].sum(skipna=False) + own["reusable_tokens"].sum()
    output = calls["output_tokens"].sum()
    return {
        "tokens_per_probe": (prompt + output) / count,
        "thinking_tokens_per_probe": calls["thinking_tokens"].sum() / count,
        "recomputed_tokens_per_probe": (prompt - reusable) / count,
        "price_per_1000_probes": 1000 * price(probes, replies + output - own["output_tokens"].sum(), own) / count,
        **_projection("probe_projected", probes, own, "probe", options),
    }


def _strategy_prices(cell: CellInfo, options: ReportConfig) -> Prices | None:
    """Those of the model that makes the strategy's own calls. Another model never takes the answering one's."""
    model = cell.config.get("strategy_model")
    if not model:
        return options.prices()
    same_model = model == cell.config["model"] and not cell.config.get("strategy_engine")
    return options.prices("strategy_") or (options.prices() if same_model else None)


def _price(
    prices: Prices | None, own_prices: Prices | None, prompts: pd.DataFrame, output_tokens: float, own: pd.DataFrame
) -> float:
    """The answering model's prompts and output at its prices, and the strategy's own calls at their model's."""
    if prices is None or (own_prices is None and len(own)):
        return math.nan
    # Without a cached price, it doesn't matter whether reuse was recorded.
    reusable = prompts["reusable_tokens"].sum(skipna=prices.cached_input == prices.input)
    price = prices.cost(prompts["prompt_tokens"].sum(), reusable, output_tokens)
    if own_prices:
        price += own_prices.cost(own["prompt_tokens"].sum(), own["reusable_tokens"].sum(), own["output_tokens"].sum())
    return price


def _projection(name: str, rows: pd.DataFrame, own: pd.DataFrame, unit: str, options: ReportConfig) -> dict[str, float]:
    """Time to first token: prefill the turn's prompts, and decode its strategy's outputs."""
    key, columns = ["conversation", unit], ["prompt_tokens", "reusable_tokens", "output_tokens"]
    sent = rows[rows["status"] == "ok"].set_index(key).assign(output_tokens=0)[columns]
    work = sent + own.astype({unit: int}).groupby(key)[columns].sum().reindex(sent.index, fill_value=0)
    prefill, decode = options.prefill_rate or math.nan, options.decode_rate or math.nan
    uncached = 1000 * (work["prompt_tokens"] / prefill + work["output_tokens"] / decode).astype(float)
    cached = uncached - 1000 * work["reusable_tokens"] / prefill
    return {
        f"{name}_cached_ms": cached.mean(),
        f"{name}_cached_worst_ms": cached.max(),
        f"{name}_uncached_ms": uncached.mean(),
        f"{name}_uncached_worst_ms": uncached.max(),
    }

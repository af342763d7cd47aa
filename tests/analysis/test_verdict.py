from dataclasses import replace

import pandas as pd
import pytest

from bench.analysis.results import load
from bench.analysis.verdict import pareto_front
from bench.cli.commands import main
from bench.plan.settings import ReportConfig
from bench.report import tables
from bench.report.section import Section
from bench.report.tables import beaten
from tests.support import chatter, history, write_lines

NONE = ["engine=none", "dataset.tokens=2000", "window=640"]


def section(run, **options):
    return Section(load([run.folder]), ReportConfig(**options))


def said(found):
    return " ".join(found.verdict.sentences)


def logs(tmp_path, messages, evidence, copies=8):
    """Overrides for copies of one conversation, with a probe at its end for each position in `evidence`."""
    probes = [{"question": "What?", "answer": "48213", "evidence": [position]} for position in evidence]
    record = {"messages": [m.to_dict() for m in history(*messages)], "probes": probes}
    return ["dataset=chat", f"dataset.path={write_lines(tmp_path / 'logs.jsonl', *[record] * copies)}", "window=512"]


def test_the_best_cell_within_the_limits_wins(bench):
    run = bench(*NONE, "strategy=noop,count,sliding,oracle", "dataset.limit=10")
    found = section(run)
    assert found.verdict.sentences[0] == "Ship sliding, with window=640 and buffer_tokens=80."
    assert "The choice of strategy is clear" in said(found) and not found.verdict.tied
    assert f"and {run.summary.loc['sliding', 'replies_cut']:.1%} of replies are cut" in said(found)
    assert found.verdict.excluded.keys() == {"noop", "oracle"}
    assert pareto_front(found.summary, found.verdict.measure, "tokens_per_probe") == ["count", "sliding"]

    limited = section(run, max_tokens_per_turn=400, input_price=2, output_price=10)
    assert limited.verdict.best.name == "count" and "beats" not in said(limited)
    assert f"sliding scores higher, at {run.summary.loc['sliding', 'retention']:.0%}, but can't win" in said(limited)
    assert "at most 5% of replies cut and 400 tokens per turn" in said(limited)
    assert "2 for input and 10 for output" in said(limited)

    unmeasured = section(run, max_ttft_p95_ms=100).verdict
    assert unmeasured.best is None and "not measured" in unmeasured.excluded["sliding"]
    assert unmeasured.sentences[0] == "Ship none of these: no cell qualifies."


def test_among_tied_buffers_of_one_strategy_the_cheapest_is_recommended(bench, tmp_path):
    found = section(
        bench("engine=none", "strategy=head_tail,count", "buffer_tokens=40,80,160", *logs(tmp_path, chatter(40), [0]))
    )
    assert (
        found.verdict.sentences[0]
        == "Ship head_tail, with window=512, buffer_tokens=160, strategy.head_messages=4 and strategy.head_share=0.5."
    )
    assert sorted(found.verdict.tied) == ["head_tail buffer_tokens=40", "head_tail buffer_tokens=80"]
    assert "It is the cheapest of these" in said(found) and "The choice of strategy is clear" in said(found)
    assert tables.leaderboard(found).rows[0][-1] == "recommended"


@pytest.mark.parametrize(
    ("tokens", "best", "why"),
    [
        ((1000, 980, 950), 0, "None of these saves over 10%"),
        ((1000, 980, 890), 2, "It is the cheapest of these"),
        ((1000, 800, 790), 1, "800 tokens per probe turn, against 790"),
    ],
)
def test_a_tied_cell_displaces_a_higher_scorer_only_for_a_real_saving(bench, tmp_path, tokens, best, why):
    data = logs(tmp_path, chatter(40), range(25), copies=2)
    results = load([bench("engine=none", "strategy=head_tail", "buffer_tokens=40,80,160", *data).folder])
    names, probes = [cell.name for cell in results.cells], results.probes
    misses = probes["cell"].map(names.index)  # so the cells retain 100%, 98% and 96%
    kept = (probes.groupby("cell").cumcount() >= misses).astype(float)
    probes = probes.assign(kept=kept, prompt_tokens=misses.map(tokens.__getitem__))
    found = Section(replace(results, probes=probes), ReportConfig(metric="recall"))
    assert found.verdict.best.name == names[best] and len(found.verdict.tied) == 2 and why in said(found)


def test_a_cheap_cell_far_behind_is_not_recommended_because_the_run_is_small(bench, tmp_path):
    data = logs(tmp_path, chatter(40), [0], copies=2)
    found = section(bench("engine=none", "strategy=head_tail,count", *data))
    assert (found.verdict.best.name, found.verdict.tied, found.verdict.unsettled) == ("head_tail", [], ["count"])
    assert "can't rule out count" in said(found) and "more conversations would show it" in said(found)


def test_a_tie_on_early_facts_goes_to_facts_of_every_age_before_cost(bench, tmp_path):
    data = logs(tmp_path, chatter(40), [0, 68])
    found = section(bench("engine=none", "strategy=head_tail", "buffer_tokens=40,340", *data))
    assert list(found.summary["early_retention"]) == [1, 1] and list(found.summary["retention"]) == [1, 0.5]
    assert found.verdict.best.name == "head_tail buffer_tokens=40" and "=340 fell behind" in said(found)


def test_recall_is_weighed_against_the_cost_of_probe_turns(bench, tmp_path):
    run = bench("engine=none", "strategy=head_tail", "buffer_tokens=40,160", *logs(tmp_path, chatter(40), [0]))
    results, (small, large) = load([run.folder]), run.summary.index
    # The cell that is cheaper on recorded turns now spends more when it is asked.
    probes = results.probes.assign(prompt_tokens=results.probes["cell"].map({small: 500, large: 900}))
    results = replace(results, probes=probes)
    found = Section(results, ReportConfig())
    assert found.verdict.best.name == small and "at 500 tokens per probe turn" in said(found)
    assert f"A recorded turn takes less under {large}" in said(found)
    assert [row[0] for row in tables.tokens(found).rows if "yes" in row] == [small]
    assert "per probe turn is 900" in Section(results, ReportConfig(max_tokens_per_turn=600)).verdict.excluded[large]


def test_with_prices_the_cheapest_is_the_one_that_costs_least(bench, tmp_path):
    run = bench("engine=none", "strategy=head_tail", "buffer_tokens=40,160", *logs(tmp_path, chatter(40), [0]))
    results, (small, large) = load([run.folder]), run.summary.index
    cached = results.probes["prompt_tokens"].where(results.probes["cell"] == small, 0)
    results = replace(results, probes=results.probes.assign(reusable_tokens=cached))
    prices = ReportConfig(input_price=1, cached_input_price=0.1, output_price=1)
    assert [Section(results, options).verdict.best.name for options in (ReportConfig(), prices)] == [large, small]


def test_a_cell_that_cuts_replies_cannot_win(bench):
    # Enough facts that the small buffers are clearly ahead: in a tie, the cheapest cell would win anyway.
    run = bench(*NONE, "strategy=sliding", "buffer_tokens=1,10,200", "dataset.facts=20", "dataset.limit=8")
    assert list(run.summary["replies_cut"] > 0.05) == [True, True, False]
    assert section(run).verdict.best.name == "sliding buffer_tokens=200"
    assert section(run, max_replies_cut=1).verdict.best.name != "sliding buffer_tokens=200"

    results = load([run.folder])
    all_cut = Section(replace(results, cells=results.cells[:2]), ReportConfig())
    assert all_cut.verdict.best is None
    assert all_cut.verdict.sentences[0] == "The buffer is too small: raise buffer_tokens above 10 and run again."
    assert all_cut.verdict.measure.key == "retention"  # no early fact survives any of these buffers


def test_one_conversation_cannot_tell(bench):
    assert "One conversation" in said(section(bench(*NONE, "strategy=count,selective", "dataset.limit=1")))


def test_a_p95_limit_is_held_against_the_measured_p95(bench, reader, tmp_path):
    run = bench(
        "strategy=head_tail,count",
        "latency.turns=40",
        *logs(tmp_path, ["It is 48213.", "Fine.", *chatter(70)], [0], copies=1),
    )
    recorded = run.latency[~run.latency["probe"]]
    p95 = recorded.groupby("cell")["ttft_ms"].quantile(0.95)
    assert dict(run.summary["ttft_p95_ms"]) == dict(p95)
    assert section(run, max_ttft_p95_ms=run.latency["ttft_ms"].max()).verdict.best.name == "head_tail"
    over = section(run, max_ttft_p95_ms=0.99 * p95["head_tail"]).verdict
    assert over.excluded["head_tail"].startswith("p95 time to first token is")


def test_timed_probes_are_reported_apart_and_held_to_the_limit(bench, tmp_path):
    results = load([bench("engine=none", "strategy=head_tail", *logs(tmp_path, chatter(40), [0], copies=1)).folder])
    timed = {"cell": "head_tail", "ttft_ms": [10.0] * 40 + [100, 200, 600], "probe": [False] * 40 + [True] * 3}
    found = Section(
        replace(results, latency=pd.DataFrame({**timed, "compacted": False})), ReportConfig(max_ttft_p95_ms=50)
    )
    row = found.summary.iloc[0]
    assert list(row[["ttft_mean_ms", "timed_turns", "probe_ttft_p50_ms", "probe_ttft_mean_ms"]]) == [10, 40, 200, 300]
    assert "probe turns is 200, over the limit of 50" in found.verdict.excluded["head_tail"]
    assert tables.latency(found).rows[0][1:4] == ["200", "300", "3"]


def test_a_probe_turn_costs_its_prompt_and_the_strategys_own_calls(bench, reader, labelled):
    run = bench("strategy=hierarchical", *labelled())
    calls = run.calls[run.calls["probe"].notna()]
    assert {"fetch", "answer"} <= set(calls["purpose"])
    prompt, reusable, output = calls[["prompt_tokens", "reusable_tokens", "output_tokens"]].sum()
    row = section(run, input_price=2, cached_input_price=1, output_price=10).summary.iloc[0]
    assert (row["tokens_per_probe"], row["recomputed_tokens_per_probe"]) == (prompt + output, prompt - reusable)
    assert row["price_per_1000_probes"] == pytest.approx((2 * (prompt - reusable) + reusable + 10 * output) / 1000)


def test_the_kinds_on_which_the_best_cell_is_beaten(bench, tmp_path):
    messages = [m.to_dict() for m in history("It opens. " * 50, "Fine.", *chatter(30))]
    kinds = {"opening": [0], "recent": [45, 47], "latest": [61]}
    probes = [{"question": "What?", "answer": "x", "evidence": [i], "kind": k} for k, at in kinds.items() for i in at]
    path = write_lines(tmp_path / "l.jsonl", *[{"messages": messages, "probes": probes}] * 8)
    cells = ["strategy=sliding,head_tail,count,oracle", "window=512"]
    found = section(bench("engine=none", *cells, "dataset=chat", f"dataset.path={path}"), metric="recall")
    assert found.verdict.best.name == "sliding"
    assert beaten(found).rows == [["opening", "8", "0%", "100%", "head_tail"]]


def test_warnings(bench, reader):
    warnings = " ".join(section(bench("strategy=sliding,oracle", "window=8000", "dataset.limit=2")).verdict.warnings)
    assert all(
        text in warnings for text in ("sliding never fired", "2 of 2 conversations fit", "the model is the limit")
    )
    assert section(bench(*NONE, "strategy=sliding")).verdict.warnings == []


def test_a_conversation_fits_the_window_only_with_its_system_prompt(bench, labelled):
    def decision(system_prompt):
        run = bench("engine=none", "strategy=noop,sliding", *labelled(filler=chatter(6)), system_prompt)
        assert run.probes["conversation_tokens"].max() < 512
        return section(run).verdict.sentences[0]

    assert "No strategy is needed" in decision("system_prompt=Hello")
    assert "No strategy" not in decision(f"system_prompt='{'word ' * 320}'")


def test_generated_conversations_that_fit_the_window_get_a_note(bench):
    run = bench("engine=none", "strategy=sliding", "dataset.limit=1", "dataset.tokens=1000", "window=4096")
    assert "1 of 1 conversations fit" in " ".join(section(run).verdict.warnings)


def test_failed_summaries_and_stored_answers_show_in_the_terminal_and_the_summary(bench, reader, labelled, capsys):
    def shown(*overrides):
        folder = bench("strategy=summarization", *labelled(), *overrides).folder
        assert main(["report", str(folder)]) == 0
        return capsys.readouterr().out, (folder / "summary.md").read_text()

    assert not any("failed under" in text or "from the store" in text for text in shown())
    assert all("came from the store" in text for text in shown())
    reader.rule = lambda text, request: "" if request.pattern else None
    for text in shown("store=false"):
        assert "failed under summarization" in text and "every one of its own model calls failed" in text


def test_prices_and_projections(bench):
    run = bench(*NONE, "strategy=sliding")
    row = section(
        run, input_price=2, cached_input_price=1, output_price=10, prefill_rate=500, decode_rate=20
    ).summary.iloc[0]
    prompt, reusable, reply = run.turns[["prompt_tokens", "reusable_tokens", "reply_tokens"]].mean()
    assert row["price_per_1000_turns"] == pytest.approx((2 * (prompt - reusable) + reusable + 10 * reply) / 1000)
    assert (row["projected_uncached_ms"], row["projected_cached_ms"]) == pytest.approx(
        (2 * prompt, 2 * (prompt - reusable))
    )


def test_nothing_recalled_is_no_recommendation(bench, labelled):
    verdict = section(bench("engine=none", "strategy=count,sliding", *labelled())).verdict
    assert verdict.best is None and "0% retention" in verdict.sentences[0]

import gc
import itertools
import json
import pickle
import re
import signal
import sys
import weakref
from pathlib import Path

import pandas as pd
import pytest
import yaml
from transformers.utils import cached_file

from bench.cli.commands import main
from bench.errors import UserError
from bench.models.engines.weights import load_weights
from bench.plan.compose import compose_cells
from bench.plan.settings import instantiate
from bench.report.names import display_names
from strategies import lift
from tests.support import MODEL, ROOT, STRATEGIES, built, json_lines

NONE = ["engine=none", "dataset.tokens=2000", "window=640"]
OWN = "tests.replay.strategies_under_test"


@pytest.fixture
def quick_report(monkeypatch):
    monkeypatch.setattr("bench.report.writing.PLOTS", [])


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        ("buffer_tokens=1024", "must be below window"),
        ("window=9000", "beyond the 8,192"),
        ("window=big", "window=big"),
        ("windwo=512", "windwo"),
        ("+windwo=512", "windwo is not a setting"),
        ("+strategy.size=3", "strategy.size is not a setting"),
        ("+dataset.size=3", "dataset.size is not a setting"),
        ("+engine.size=3", "engine.size is not a setting"),
        ("strategy=slidng", "slidng"),
        ("strategy=count,sliding strategy.keep_share=0.3", "not an option of any"),
        ("engine=api", "engine.url"),
        ("max_spend=1", "uses neither"),
        ("engine=api engine.url=http://127.0.0.1:1 max_spend=1", "report.input_price"),
        ("strategy_window=512", "strategy_model"),
        ("thinking_tokens=1000", "leave nothing"),
        ("strategy=count strategy.window_length=0", "at least 1"),
        ("strategy._target_=nowhere.Class", "nowhere"),
        (f"system_prompt='{'word,' * 600}'", "system prompt"),
        ("engine=none strategy=summarization", "strategy=summarization needs a model"),
        ("engine=none strategy=selective strategy.judge=model", "strategy=selective needs a model"),
        ("strategy=hybrid strategy.embedder=./absent/folder", "can't read the model ./absent/folder"),
        ("dataset.limit=null", "dataset.limit"),
        ("dataset.kinds=[nmae]", "nmae"),
        ("dataset=chat", "dataset.path"),
        ("dataset=locomo dataset.path=absent.json", "no such file"),
        ("report.input_price=1", "output_price"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_setting_gets_one_line_before_any_weights_load(overrides, reason, reader, capsys, tmp_path):
    strategy = [] if "strategy=" in overrides else ["strategy=sliding"]
    assert main(["run", f"model={MODEL}", f"out={tmp_path}/run", *strategy, *overrides.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert reason in line and reader.starts == 0 and not (tmp_path / "run").exists()


@pytest.mark.parametrize("preset", sorted(path.stem for path in (ROOT / "conf/experiment").glob("*.yaml")))
def test_presets_compose(preset):
    for job in compose_cells([f"experiment={preset}", "strategy=count" if "study" in preset else "dataset=locomo"]):
        assert instantiate(job.config.dataset.model_extra, "dataset") and instantiate(
            job.config.strategy | ({"window_length": 3} if job.strategy == "count_fit" else {}), "strategy"
        )


def test_a_preset_of_several_sweeps_overrides_a_key_only_where_it_is_named():
    jobs = compose_cells(["experiment=study_gpu", "strategy=count,hybrid", "dataset.path=mine.json", "window=2048"])
    seen = {(job.dataset, job.config.dataset.model_extra.get("path")) for job in jobs}
    assert seen == {("planted", None), ("locomo", "mine.json")}
    assert len(jobs) == 4 and {job.config.window for job in jobs} == {2048}


def test_the_larger_study_runs_every_strategy():
    sweeps = yaml.safe_load((ROOT / "conf/experiment/study_gpu.yaml").read_text())["sweeps"]
    named = [set(re.search(r"strategy=(\S+)", sweep)[1].split(",")) for sweep in sweeps]
    assert named[0] >= set(STRATEGIES) <= named[-1]


def test_the_retention_study_runs_every_strategy_that_needs_no_model():
    named = {job.strategy for job in compose_cells(["experiment=retention"])}
    assert named == {name for name in STRATEGIES if not lift(built(name)).needs_model}


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    for module in [name for name in sys.modules if name.startswith("strategies.adapters")]:
        monkeypatch.delitem(sys.modules, module)
    monkeypatch.delattr("strategies.adapters", raising=False)
    with pytest.raises(UserError, match="peers extra"):
        instantiate({"_target_": "strategies.adapters.langchain.LangChainTrim"}, "strategy")


def test_a_gpu_gets_the_larger_defaults(monkeypatch):
    monkeypatch.setattr("bench.plan.compose.usable_gpu", lambda: "NVIDIA")
    config = compose_cells(["strategy=sliding"])[0].config
    assert (config.model, config.window, config.buffer_tokens) == ("Qwen/Qwen3-4B-Instruct-2507", 4096, 512)


def test_a_bare_run_compares_everything_and_writes_one_folder(reader, tmp_path, monkeypatch, capsys):
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    assert main(["run", f"model={MODEL}"]) == 0
    (folder,) = (work / "reports").iterdir()
    assert [path.name for path in work.iterdir()] == ["reports"]
    summary = pd.read_csv(folder / "summary.csv")
    assert (
        " ".join(summary["cell"])
        == "noop count count_fit sliding summarization hierarchical selective hybrid full oracle blind"
    )
    promised = "cell strategy window buffer_tokens probes recall recall_low recall_high early_recall retention"
    assert {*promised.split(), "overflow_rate", "tokens_per_turn", "ttft_p50_ms", "ttft_p95_ms"} <= set(summary)
    assert len(list(folder.glob("plots/*.png"))) == len(list(folder.glob("plots/*.svg"))) == 11
    printed = capsys.readouterr().out
    assert "early recall" in printed and "auto: no NVIDIA GPU" in printed and printed.endswith("report.html\n")
    assert "| sliding |" in (folder / "summary.md").read_text()


def test_a_failing_cell_costs_the_others_nothing(tmp_path, capsys, quick_report):
    targets = f"strategy._target_={OWN}.Failing,{OWN}.LastOnly"
    assert main(["run", "-m", *NONE, targets, f"out={tmp_path}"]) == 2
    assert list(pd.read_csv(tmp_path / "summary.csv")["cell"]) == ["LastOnly"]
    assert "Failing failed: KeyError" in capsys.readouterr().err


def test_a_finished_run_is_never_overwritten(bench, capsys):
    folder = bench(*NONE, "strategy=count").folder
    before = (folder / "probes.parquet").read_bytes()
    assert main(["run", *NONE, "strategy=sliding", f"out={folder}"]) == 2
    assert "finished run" in capsys.readouterr().err and (folder / "probes.parquet").read_bytes() == before


def test_a_run_stopped_during_its_report_resumes_and_is_then_closed(tmp_path, monkeypatch):
    def interrupt(section):
        raise KeyboardInterrupt

    command = ["run", *NONE, "strategy=count", f"out={tmp_path}"]
    monkeypatch.setattr("bench.report.writing.PLOTS", [interrupt])
    assert main(command) == 130
    monkeypatch.setattr("bench.report.writing.PLOTS", [])
    assert [main([*command, "seed=1"]), main(command), main(command)] == [2, 0, 2]


def test_cells_are_named_apart_and_never_run_twice(tmp_path, labelled):
    def names(*arguments):
        return list(
            display_names(
                list(dict.fromkeys(compose_cells(["--config-dir", str(tmp_path), *arguments, *NONE[::2]])))
            ).values()
        )

    (tmp_path / "experiment").mkdir()
    data = labelled()[1]
    presets = {
        "own": f"defaults:\n  - override /dataset: chat\ndataset:\n  path: {data.split('=')[1]}",
        "plain": "seed: 0",
        "mine": f"strategy:\n  _target_: {OWN}.LastOnly",
        "union": yaml.dump({"sweeps": ["", "buffer_tokens=80,90", f"dataset=chat {data} system_prompt='a b'"]}),
    }
    for name, text in presets.items():
        (tmp_path / f"experiment/{name}.yaml").write_text(f"# @package _global_\n{text}")
    assert names("experiment=own,plain") == ["noop experiment=own", "noop experiment=plain"]
    planted = ["noop buffer_tokens=80 dataset=planted", "noop buffer_tokens=90 dataset=planted"]
    assert names("experiment=union") == [*planted, "noop dataset=chat"]
    assert names("experiment=mine") == ["LastOnly"]
    blocks = ["block strategy.keep_share=0.3", "block strategy.keep_share=0.5"]
    assert names("strategy=block,sliding", "strategy.keep_share=0.3,0.5") == [*blocks, "sliding"]
    assert names(
        "strategy=count,selective", "strategy@strategy.overflow=bm25", "strategy.overflow.tail_share=0.1,0.2"
    ) == [
        "count",
        *(f"selective strategy.overflow.tail_share={share}" for share in (0.1, 0.2)),
    ]


def test_a_cell_is_a_value():
    (cell,), (again,) = (compose_cells(f"strategy=sliding {also}".split()) for also in ("", "seed=0 out=elsewhere"))
    assert cell == again == pickle.loads(pickle.dumps(cell)) and len({cell, again}) == 1
    assert cell.id != compose_cells(["strategy=sliding", "seed=1"])[0].id


def test_cfg_prints_the_settings_and_runs_nothing(capsys):
    assert main(["run", "strategy=sliding", "window=800", "--cfg", "job", "--resolve"]) == 0
    assert yaml.safe_load(capsys.readouterr().out)["strategy"]["buffer_tokens"] == 100


def test_a_run_without_its_report_is_not_taken_for_a_run_on_a_changed_log(labelled, tmp_path, quick_report):
    command = ["run", "engine=none", "strategy=sliding", *labelled(), f"out={tmp_path}/run"]
    assert main(command) == 0
    (tmp_path / "run/report.html").unlink()
    labelled("The walrus is number 48213, I think.")
    assert main(command) == 2 and not (tmp_path / "run/report.html").exists()


def test_sigterm_stops_a_run_that_a_script_started_in_the_background(reader, tmp_path):
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # as a shell leaves it after &
    reader.rule = lambda text, request: signal.raise_signal(signal.SIGTERM) if len(reader.requests) == 1 else None
    reader.concurrency = 1
    assert main(["run", "strategy=sliding", f"model={MODEL}", f"out={tmp_path}"]) == 130


def test_an_engine_fault_stops_the_run_and_the_same_command_resumes(bench, reader, tmp_path, capsys, quick_report):
    def crash(text, request):
        if len(finished) == 29:
            raise RuntimeError("engine died")
        finished.append(request)

    finished = []
    overrides = ["strategy=sliding,summarization", "latency.turns=0", f"model={MODEL}"]
    command = ["run", "-m", *overrides, f"out={tmp_path}/resumed"]
    reader.rule = crash
    assert main(command) == 2 and main(["report", f"{tmp_path}/resumed"]) == 2
    assert re.search("(?s)engine died.*unfinished", capsys.readouterr().err)
    reader.requests, reader.rule = [], lambda text, request: None
    assert main(command) == 0 and not set(finished) & set(reader.requests)
    uninterrupted = bench(*overrides, "store=false").probes
    assert pd.read_parquet(tmp_path / "resumed/probes.parquet").astype(str).equals(uninterrupted.astype(str))


@pytest.mark.parametrize(("stop", "status"), [(lambda: signal.raise_signal(signal.SIGINT), 130), (lambda: 1 / 0, 2)])
def test_a_stopped_run_leaves_no_tracebacks(stop, status, reader, tmp_path, caplog):
    answered = itertools.count()
    reader.rule = lambda text, request: stop() if next(answered) == 1 else None
    assert main(["run", "strategy=sliding,summarization", f"model={MODEL}", f"out={tmp_path}"]) == status
    gc.collect()
    assert not [record for record in caplog.records if record.name == "asyncio"]


def test_report_merges_runs_and_sets_models_side_by_side(bench, tmp_path, capsys, quick_report):
    small, large = (
        bench(*NONE, "strategy=sliding"),
        bench(*NONE, "strategy=sliding", "model=HuggingFaceTB/SmolLM2-360M-Instruct"),
    )
    assert main(["report", str(small.folder), str(large.folder), "--out", str(tmp_path / "merged")]) == 0
    assert pd.read_csv(tmp_path / "merged/summary.csv")["cell"].str.contains("model=Hugging").sum() == 2
    assert "Models side by side" in (tmp_path / "merged/report.html").read_text()
    for change, reason in (("seed=1", "different data"), ("dataset.scorer=locomo_f1", "scored differently")):
        assert main(["report", str(small.folder), str(bench(*NONE, "strategy=sliding", change).folder)]) == 2
        assert reason in capsys.readouterr().err


def test_a_sweep_over_seeds_gets_a_verdict_for_each(tmp_path, quick_report):
    assert main(["run", "-m", *NONE, "strategy=count,sliding", "seed=0,1", f"out={tmp_path}"]) == 0
    assert (tmp_path / "report.html").read_text().count("<h2>Verdict") == 2


def test_a_report_for_sharing_quotes_no_conversation(bench, labelled, reader, tmp_path, quick_report):
    own, generated = bench("strategy=sliding,summarization", *labelled()), bench(*NONE, "strategy=sliding")

    def shared(run, transcripts):
        out = tmp_path / f"{run.folder.name}-{transcripts}"
        assert main(["report", str(run.folder), "--out", str(out), "--transcripts", transcripts]) == 0
        return b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())

    assert b"walrus" in shared(own, "all") and not re.search(b"walrus|round and round", shared(own, "planted"))
    assert b"planted-0-0" in shared(generated, "planted") and b"planted-0-0" not in shared(generated, "none")


def test_a_sweep_over_models_frees_each_before_it_loads_the_next(bench, monkeypatch):
    def load(model, *settings):
        assert all(earlier() is None for earlier in loaded)
        weights = load_weights(model, *settings)
        loaded.append(weakref.ref(weights.get_input_embeddings().weight))
        return weights

    loaded = []
    monkeypatch.setattr("bench.models.engines.embedded.load_weights", load)
    models = f"model={MODEL},{Path(cached_file(MODEL, 'config.json')).parent}"
    bench(models, "strategy=blind", "seed=0,1", "dataset.limit=1", "dataset.max_probes=1", "dataset.answer_tokens=2")
    assert len(loaded) == 2


@pytest.mark.parametrize("tight", ["buffer_tokens=490", "thinking_tokens=440"])
def test_check_foresees_that_a_run_has_no_room(tight, labelled, tmp_path, capsys):
    _, path, window = data = labelled()
    settings = [f"model={MODEL}", "system_prompt=Hi", tight]
    assert main(["run", "engine=none", "strategy=sliding", f"out={tmp_path}/run", *data, *settings]) == 2
    main(["check", path.removeprefix("dataset.path="), window, *settings])
    said = capsys.readouterr()
    assert "the system prompt and tools" in said.err and "A run would be refused" in said.out


def test_compare_is_a_gate(bench, capsys):
    sliding, count, both = (str(bench(*NONE, f"strategy={s}").folder) for s in ("sliding", "count", "count,sliding"))
    assert main(["compare", sliding, count]) == 1 and "retention" in capsys.readouterr().out
    assert main(["compare", sliding, count, "--margin", "0.9"]) == 0
    assert main(["compare", count, sliding]) == 0
    assert main(["compare", sliding, both]) == 0 and "Not compared: count" in capsys.readouterr().out
    assert main(["compare", both, str(bench(*NONE, "strategy=noop").folder)]) == 2


def test_compare_sees_a_fall_in_recall(bench, reader):
    good = bench("strategy=oracle,sliding", "store=false").folder
    reader.rule = lambda text, request: "No."
    assert main(["compare", str(good), str(bench("strategy=oracle,sliding", "store=false").folder)]) == 1


def test_rescore_judge_and_export(bench, reader, labelled, capsys, quick_report):
    reader.rule = lambda text, request: ("yes" if "grade: The" in text else "no") if request.choices else None
    answer = reader.rule
    reader.rule = lambda text, request: (
        answer(text, request) or ("The big walrus is 48213" if "48213" in text else "Pass")
    )
    run = bench("strategy=full,blind", *labelled())
    replayed = len(reader.requests)
    assert list(run.probes["score"]) == [1, 0] and main(["rescore", str(run.folder), "--scorer", "locomo_f1"]) == 0
    assert list(pd.read_csv(run.folder / "summary.csv")["score"]) == [0.4, 0] and len(reader.requests) == replayed
    assert main(["rescore", str(run.folder), "--scorer", "match", "--judge", MODEL]) == 0
    assert pd.read_csv(run.folder / "summary.csv")[["recall", "judge_score"]].to_numpy().tolist() == [[1, 1], [0, 0]]
    assert re.search(f"Judge: {MODEL}.*not the dataset's official", capsys.readouterr().out)
    assert main(["export", str(run.folder)]) == 0
    assert json_lines(run.folder / "answers/2-blind.jsonl") == [{"question_id": "#1:0", "hypothesis": "Pass"}]


def test_a_run_from_a_newer_release_is_refused(bench, capsys):
    run = bench(*NONE, "strategy=count")
    (run.folder / "run.json").write_text(json.dumps(run.manifest | {"format_version": 99}))
    assert main(["report", str(run.folder)]) == 2 and "newer" in capsys.readouterr().err

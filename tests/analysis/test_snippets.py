"""The code under the verdict runs as pasted."""

import json
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bench.analysis.cell_info import CellInfo
from bench.analysis.results import load
from bench.plan.compose import compose_cells
from bench.plan.settings import instantiate
from bench.report.command import command
from bench.report.snippets import memory_lines, snippets
from strategies import Message
from tests.support import MODEL, ROOT, STRATEGIES, chatter, history, write_lines

AWKWARD = 'Say "hi", it\'s $HOME & `x`; a=b, [c] {d} 100%! ${window} \\${e} \\"\n\t# 二行目 \\'


def recorded(*overrides, **changes):
    """A cell as run.json would hold it, without running it."""
    (job,) = compose_cells(overrides)
    config = json.loads(job.config.model_dump_json()) | changes
    entry = {"strategy": job.strategy, "config": config, "data": {"name": job.dataset}, "model_revision": "local-1"}
    return CellInfo(job.strategy, ROOT, entry, {})


def pasted(cell):
    """The config that the cell's command asks for, less `scale`, which only picks defaults."""
    shell = subprocess.run(
        ["bash", "-c", f"ctxbench() {{ printf '%s\\0' \"$@\"; }}\n{command(cell)}"], capture_output=True
    )
    run, *arguments, _ = shell.stdout.decode().split("\0")
    (job,) = compose_cells(arguments)
    assert run == "run"
    return json.loads(job.config.model_dump_json()) | {"scale": cell.config["scale"]}


def executed(lines):
    names = {}
    exec(lines, names)
    return names


def test_the_pasted_command_and_lines_reproduce_the_cell(bench, labelled, tmp_path):
    (tmp_path / "experiment").mkdir()
    literal = AWKWARD.replace("\\$", "\\\\$").replace("${", "\\${")
    preset = {"system_prompt": literal, "template": {"enable_thinking": True, "style": "a b"}}
    (tmp_path / "experiment/mine.yaml").write_text(f"# @package _global_\n{json.dumps(preset, ensure_ascii=False)}")
    searched = f"hydra.searchpath=[file://{tmp_path}]"
    run = bench("engine=none", "strategy=sliding", "buffer_tokens=99", "experiment=mine", searched, *labelled())
    results = load([run.folder])
    (cell,) = results.cells
    assert cell.config["system_prompt"] == AWKWARD
    shell, python, executorch = (code for _, code in snippets(cell, results))

    script = f'ctxbench() {{ {shlex.quote(sys.executable)} -m bench "$@"; }}\n{shell} out={tmp_path}/again'
    subprocess.run(["bash", "-c", script], cwd=ROOT, check=True, capture_output=True)
    assert list(pd.read_parquet(tmp_path / "again/probes.parquet")["prompt"]) == list(run.probes["prompt"])
    assert load([tmp_path / "again"]).cells[0].config["template"] == preset["template"]

    names = executed(python)
    for message in history("The walrus is number 48213.", "Fine.", *chatter(30))[:-1]:
        names["memory"].add(message.to_dict())
    request = names["memory"].build()
    assert request[0]["content"] == AWKWARD and names["counter"].template_options == preset["template"]
    assert names["counter"].count(list(map(Message.from_dict, request))) == run.turns["prompt_tokens"].iloc[-1]

    assert "new SlidingWindowContextStrategy(99, false)" in executorch
    assert json.loads(executorch.split("systemPrompt: ")[1].split(",\n")[0]) == AWKWARD


@pytest.mark.parametrize(
    "overrides",
    [
        "strategy=selective strategy@strategy.overflow=summarization strategy.overflow.must_include=[a,'b,c']",
        "strategy._target_=my.Own +strategy.inner={_target_:my.Other,size:0.00001} ~template.enable_thinking",
        "strategy=sliding scale=gpu engine=vllm engine.quantization=awq +engine.max_num_seqs=4 report.transcripts=none",
        "strategy=bm25 engine=server engine.url=['http://a:1/v1','http://b/v1'] dataset=locomo dataset.path='007'",
    ],
    ids=lambda overrides: overrides.split()[0],
)
def test_the_command_gives_back_every_setting(overrides):
    cell = recorded(*overrides.split())
    assert pasted(cell) == cell.config


def test_the_command_of_a_released_run_gives_the_same_data(bench):
    cell = next(cell for cell in load([ROOT / "tests/formats/0.2.0/run"]).cells if cell.strategy == "sliding")
    _, _, *overrides = shlex.split(command(cell).replace("\\\n", "").replace("engine=auto", "engine=none"))
    assert bench(*overrides).manifest["cells"][0]["data"]["sha256"] == cell.recorded["data"]["sha256"]


def test_the_command_of_a_released_run_on_a_log_gives_the_same_data(bench, tmp_path):
    released = ROOT / "tests/formats/0.2.0"
    folder = shutil.copytree(released / "run", tmp_path / "released")
    manifest, log = json.loads((folder / "run.json").read_text()), json.loads((released / "chat.json").read_text())
    log["dataset"]["path"] = str(write_lines(tmp_path / "log.jsonl", *log["records"]))
    for recorded_cell in manifest["cells"]:
        recorded_cell["config"]["dataset"], recorded_cell["data"] = log["dataset"], log["data"]
    (folder / "run.json").write_text(json.dumps(manifest))
    cell = next(cell for cell in load([folder]).cells if cell.strategy == "sliding")
    _, _, *overrides = shlex.split(command(cell).replace("\\\n", "").replace("engine=auto", "engine=none"))
    assert bench(*overrides).manifest["cells"][0]["data"]["sha256"] == log["data"]["sha256"]


@settings(max_examples=3)
@given(st.lists(st.sampled_from([*"\\\"'${}, \n=a1?", "${", "null"])).map("".join))
@example("True")
def test_any_system_prompt_survives_the_shell_and_hydra(text):
    assert pasted(recorded("strategy=count", system_prompt=text))["system_prompt"] == text


def test_the_lines_build_each_strategy_as_it_was_measured(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    names = [name for name in STRATEGIES if name != "count_fit"]
    common = ["window=480", "buffer_tokens=60", "estimator.chars_per_token=3.5", f"model={MODEL}"]
    cell = recorded("strategy=noop", *common, "engine=vllm", "engine.quantization=awq")
    for job in compose_cells([f"strategy={','.join(names)}", *common]):
        cell.config["strategy"] = job.config.strategy
        lines = memory_lines(cell, needs_client=True)
        assert executed(lines)["strategy"] == instantiate(job.config.strategy, "strategy")
    assert "quantization='awq'" in lines and executed(lines)["counter"].chars_per_token == 3.5


def test_only_a_strategy_that_calls_a_model_is_given_a_client(bench, reader, labelled):
    results = load([bench("strategy=summarization,count", *labelled()).folder])
    summarization, count = (dict(snippets(cell, results)) for cell in results.cells)
    assert "client=OpenAI()" in summarization["Use it in Python"] and "OpenAI" not in count["Use it in Python"]
    assert (
        "new MessageCountContextStrategy(5)" in count["Use it in react-native-executorch"] and len(summarization) == 2
    )

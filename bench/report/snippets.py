"""Code to copy for one cell: to measure it again, and to put it in an application."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from bench.analysis.cell_info import CellInfo
from bench.analysis.results import Results
from bench.data.conversation import DEFAULT_SYSTEM_PROMPT
from bench.report.command import command, hub_revision

# Each class in react-native-executorch, and our keys for its constructor's arguments, in order.
_EXECUTORCH = {
    "strategies.Noop": ("NoopContextStrategy", ()),
    "strategies.MessageCount": ("MessageCountContextStrategy", ("window_length",)),
    "strategies.SlidingWindow": (
        "SlidingWindowContextStrategy",
        ("buffer_tokens", "allow_orphaned_assistant_messages"),
    ),
}
ON_ALL_CONVERSATIONS = "# This replays the racing conversations too, so its figures will differ from these.\n"


def snippets(cell: CellInfo, results: Results) -> list[tuple[str, str]]:
    note = ON_ALL_CONVERSATIONS if "race" in cell.run else ""
    found = [
        ("Run it again", note + command(cell)),
        ("Use it in Python", memory_lines(cell, _needs_client(cell, results))),
    ]
    if cell.config["strategy"]["_target_"] in _EXECUTORCH:
        found.append(("Use it in react-native-executorch", executorch_lines(cell)))
    return found


def memory_lines(cell: CellInfo, needs_client: bool) -> str:
    config, system_prompt = cell.config, _system_prompt(cell)
    imports, ours = [], {"Memory"}
    if ratio := config["estimator"]["chars_per_token"] or cell.recorded.get("chars_per_token"):
        ours.add("Estimator")
        counter = f"Estimator(chars_per_token={ratio!r}, template_options={config['template']!r})"
    else:
        ours.add("ChatTokenizer")
        imports.append("from transformers import AutoTokenizer")
        tokenizer = f"AutoTokenizer.from_pretrained({config['model']!r}, revision={hub_revision(cell)!r})"
        options = "".join(f"    {key}={value!r},\n" for key, value in config["template"].items())
        counter = f"ChatTokenizer(\n    {tokenizer},\n{options})"
    for target in _targets(config["strategy"]):
        module, name = _split(target)
        if module == "strategies":
            ours.add(name)
        else:
            imports.append(f"import {module}")
    arguments = ["strategy,", "counter,", *(f"{key}={config[key]!r}," for key in ("window", "buffer_tokens"))]
    arguments += [f"{key}={config[key]}," for key in ("thinking_tokens", "strategy_window") if config.get(key)]
    if system_prompt is None:
        arguments.append("# Add your system_prompt= and tools=: each logged conversation was replayed with its own.")
    else:
        arguments.append(f"system_prompt={system_prompt!r},")
    if needs_client:
        imports.append("from openai import OpenAI")
        served = config.get("strategy_model") or config["engine"].get("served_model") or config["model"]
        arguments += ["client=OpenAI(),  # reads OPENAI_BASE_URL and OPENAI_API_KEY", f"model={served!r},"]
    return "\n".join(
        [
            *sorted(set(imports)),
            f"from strategies import {', '.join(sorted(ours))}",
            "",
            *_serving_note(cell),
            f"strategy = {_constructor(config['strategy'])}",
            f"counter = {counter}",
            "memory = Memory(",
            *(f"    {argument}" for argument in arguments),
            ")",
        ]
    )


def executorch_lines(cell: CellInfo) -> str:
    strategy, system_prompt = cell.config["strategy"], _system_prompt(cell)
    name, keys = _EXECUTORCH[strategy["_target_"]]
    arguments = ", ".join(json.dumps(strategy[key]) for key in keys if key in strategy)
    return "\n".join(
        [
            f'import {{ {name} }} from "react-native-executorch";',
            "",
            f"// Measured for a model exported with a context length of {cell.config['window']}.",
            "llm.configure({",
            "  chatConfig: {",
            *([] if system_prompt is None else [f"    systemPrompt: {json.dumps(system_prompt, ensure_ascii=False)},"]),
            f"    contextStrategy: new {name}({arguments}),",
            "  },",
            "});",
        ]
    )


def _needs_client(cell: CellInfo, results: Results) -> bool:
    """Whether the strategy called a model, or might have, had any conversation been long enough to set it off."""
    calls, probes = (table[table["cell"] == cell.name] for table in (results.calls, results.probes))
    called = not calls["purpose"].isin(["answer", "reply"]).all()
    return called or (cell.has_model and not probes["left_out"].any())


def _system_prompt(cell: CellInfo) -> str | None:
    """None where the conversations brought their own."""
    given: str | None = cell.config["system_prompt"]
    is_ours = (
        str(cell.config["dataset"].get("_target_")).startswith("bench.") and cell.recorded["data"]["name"] != "chat"
    )
    return DEFAULT_SYSTEM_PROMPT if given is None and is_ours else given


def _serving_note(cell: CellInfo) -> list[str]:
    settings = {key: cell.config["engine"].get(key) for key in ("quantization", "dtype")}
    shown = ", ".join(f"{key}={value!r}" for key, value in settings.items() if value is not None)
    return [f"# Serve the model as it was measured: {shown}."] if shown else []


def _targets(settings: Mapping[str, Any]) -> Iterator[str]:
    yield settings["_target_"]
    for value in filter(_is_class, settings.values()):
        yield from _targets(value)


def _constructor(settings: Mapping[str, Any], indent: str = "") -> str:
    module, name = _split(settings["_target_"])

    def argument(value: Any) -> str:
        if _is_class(value):
            return _constructor(value, indent + "    ")
        # Our own classes are frozen, and take tuples.
        return repr(tuple(value) if isinstance(value, list) and module.split(".")[0] == "strategies" else value)

    lines = "".join(f"{indent}    {key}={argument(value)},\n" for key, value in settings.items() if key != "_target_")
    return (name if module == "strategies" else f"{module}.{name}") + (f"(\n{lines}{indent})" if lines else "()")


def _is_class(value: Any) -> bool:
    return isinstance(value, dict) and "_target_" in value


def _split(target: str) -> tuple[str, str]:
    module, _, name = target.rpartition(":" if ":" in target else ".")
    return module, name

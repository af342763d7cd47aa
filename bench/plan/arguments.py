"""From the Python interface's arguments to cells, by way of the overrides that a command line would have."""

import dataclasses
import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any

from hydra.core.override_parser.types import Quote, QuotedString

import strategies as built_in
from bench.errors import UserError
from bench.plan.cells import Cell
from bench.plan.compose import built_in_strategies, compose_cells, key_of
from bench.plan.settings import Config, explaining, flattened

_GROUPS = ("dataset", "engine", "strategy_engine", "experiment")
_KEYWORDS = ("true", "false", "null", "inf", "nan")  # which Hydra reads as text only in quotes


def cells_for(strategies: Sequence[Any], settings: Mapping[str, Any], overrides: Sequence[str]) -> list[Cell]:
    shared = [*as_overrides(settings), *overrides]
    if not strategies:
        return compose_cells(shared)
    if all(isinstance(strategy, str) and " " not in strategy for strategy in strategies):
        return compose_cells([f"strategy={','.join(strategies)}", *shared])
    cells = []
    for number, strategy in enumerate(strategies):
        if isinstance(strategy, str):
            cells += compose_cells([*shlex.split(f"strategy={strategy}", posix=False), *shared])
        else:
            cells += _cells_of_object(strategy, shared, earlier=strategies[:number])
    return cells


def is_dataset_name(text: str, overrides: Sequence[str]) -> bool:
    """Anything else is the path of a log. With a folder of the user's own configs, any plain word may be a name."""
    ours = (files("conf") / "dataset" / f"{text}.yaml").is_file()
    return ours or (text.isidentifier() and any(override.startswith("--config-dir") for override in overrides))


def as_overrides(settings: Mapping[str, Any]) -> Iterator[str]:
    """A list at the top level is a sweep. A dict holds a group's settings, and its `name` chooses from the group."""
    for key, value in settings.items():
        if not isinstance(value, Mapping):
            values = value if isinstance(value, list | tuple | range) else [value]
            yield f"{key}={','.join(map(str if key in _GROUPS else literal, values))}"
            continue
        if key in _GROUPS and "name" in value:
            yield f"{key}={value['name']}"
        own = {k: v for k, v in value.items() if key not in _GROUPS or k != "name"}
        for path, leaf in flattened(own, f"{key}."):
            if key == "strategy":
                yield from as_overrides({path: leaf})
            else:
                yield f"++{path}={literal(leaf)}"


def literal(value: Any) -> str:
    """The value as Hydra reads it. Text stays text, whatever commas, quotes or ${...} it holds."""
    if isinstance(value, str | os.PathLike):
        text = os.fspath(value)
        if re.fullmatch(r"[A-Za-z/][\w./-]*", text, re.ASCII) and text.lower() not in _KEYWORDS:
            return text
        escaped = re.sub(r"(\\*)\$\{", r"\1\1\\${", text)  # OmegaConf would read ${...} as a reference
        return QuotedString(escaped, Quote.double).with_quotes()
    if isinstance(value, list | tuple):
        return f"[{','.join(map(literal, value))}]"
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}:{literal(item)}" for key, item in value.items()) + "}"
    return "null" if value is None else str(value).lower()


def _cells_of_object(strategy: Any, shared: Sequence[str], earlier: Sequence[Any]) -> Iterator[Cell]:
    if isinstance(strategy, type):
        raise UserError(f"give a strategy object, not its class: {strategy.__name__}(...)")
    settings = _settings_of(strategy)
    # Objects of one class can differ in ways that their settings don't show, and each must still be a cell.
    if twins := sum(
        other != strategy and not isinstance(other, str) and _settings_of(other) == settings for other in earlier
    ):
        settings["instance"] = twins + 1
    buffer = settings.get("buffer_tokens")
    own_buffer = (
        [f"buffer_tokens={buffer}"] if buffer is not None and "buffer_tokens" not in map(key_of, shared) else []
    )
    options = [f"strategy.{key}={json.dumps(value)}" for key, value in flattened(settings) if "buffer_" not in key]
    names = [name for name, target in built_in_strategies().items() if target == settings["_target_"]]
    name = min(names, key=len, default=type(strategy).__name__)  # count, not count_fit
    for cell in compose_cells(["strategy=noop", *own_buffer, *(o for o in shared if not o.startswith("strategy."))]):
        with explaining():
            config = Config.model_validate({**cell.config.model_dump(), "strategy": settings})
        yield Cell(config, name, cell.dataset, (*cell.overrides[1:], *options), instance=strategy)


def _settings_of(strategy: Any) -> dict[str, Any]:
    """What the report can say of an object: its class, and its public fields that are plain values or strategies."""
    kind = type(strategy)
    module = "strategies" if getattr(built_in, kind.__name__, None) is kind else kind.__module__
    is_dataclass = dataclasses.is_dataclass(strategy)
    names = [f.name for f in dataclasses.fields(strategy)] if is_dataclass else list(getattr(strategy, "__dict__", ()))
    settings: dict[str, Any] = {"_target_": f"{module}.{kind.__name__}"}
    for name in (name for name in names if not name.startswith("_")):
        value = getattr(strategy, name)
        if _is_plain(value):
            settings[name] = value
        elif isinstance(value, tuple) and all(map(_is_plain, value)):
            settings[name] = list(value)
        elif is_dataclass and (hasattr(value, "build_context") or hasattr(value, "observe")):
            settings[name] = _settings_of(value)
    return settings


def _is_plain(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float)

"""From Hydra overrides to the cells that they ask for."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import chain, product
from pathlib import Path
from typing import Any

import hydra
import yaml
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from bench.errors import UserError
from bench.models.hardware import usable_gpu
from bench.plan.cells import Cell
from bench.plan.settings import Config, explaining

Overrides = tuple[str, ...]
Compose = Callable[[Overrides], DictConfig]
_HYDRA_IN_USE = threading.Lock()


def compose_cells(arguments: Sequence[str]) -> list[Cell]:
    """Each combination of comma-separated values is a cell. `--config-dir DIR` adds a folder of config groups."""
    overrides, folders = _parsed(arguments)
    from_preset = not {"strategy", "strategy._target_"} & set(map(key_of, overrides))
    if from_preset and "experiment" not in map(key_of, overrides):
        overrides = ("experiment=logs" if "dataset=chat" in overrides else "experiment=compare", *overrides)
    with _composing(folders) as compose:
        asked = [single for grid in _grids(overrides, compose) for single in _combinations(grid)]
        applied = [_applicable(single, compose) for single in asked]
        if unused := set(map(key_of, chain(*asked))) - set(map(key_of, chain(*applied))):
            key = min(unused)
            raise UserError(f"{key} is not an option of any of these strategies; a new one is written +{key}")
        return [replace(_cell(single, compose), from_preset=from_preset) for single in dict.fromkeys(applied)]


def unresolved_defaults(groups: Sequence[str]) -> Any:
    """The settings that these choices from the config groups bring, with each ${...} left as it is."""
    with _composing([]) as compose:
        return OmegaConf.to_container(compose(tuple(groups)))


@cache
def built_in_strategies() -> dict[str, str]:
    """The class that each file in conf/strategy/ names."""
    paths = (files("conf") / "strategy").iterdir()
    return {path.name.removesuffix(".yaml"): yaml.safe_load(path.read_text())["_target_"] for path in paths}


def launcher_settings(arguments: Sequence[str]) -> list[str]:
    return [argument for argument in arguments if re.match(r"\+*hydra[./]launcher\b", argument)]


def key_of(override: str) -> str:
    return override.split("=")[0].lstrip("+")


def _parsed(arguments: Sequence[str]) -> tuple[Overrides, list[Path]]:
    overrides, folders, rest = [], [], iter(arguments)
    for argument in rest:
        flag, _, value = argument.partition("=")
        if flag in ("--config-dir", "-cd"):
            folders.append(Path(value or next(rest, "")).expanduser().resolve())
            if not folders[-1].is_dir():
                raise UserError(f"--config-dir: there is no folder {folders[-1]}")
        elif argument.startswith("-") and argument not in ("-m", "--multirun"):  # every run is a sweep
            raise UserError(f"{flag} is not an option: settings are written KEY=VALUE")
        elif not argument.startswith("-") and not launcher_settings([argument]):
            overrides.append(argument)
    return tuple(overrides), folders


@contextmanager
def _composing(folders: Sequence[Path]) -> Iterator[Compose]:
    """Hydra's state is global, and the program that calls us may be a Hydra application itself."""
    searchpath = [f"hydra.searchpath={[f'file://{folder}' for folder in folders]}"] if folders else []

    @cache
    def compose(overrides: Overrides) -> DictConfig:
        return hydra.compose("config", [*searchpath, *overrides], return_hydra_config=True)

    with _HYDRA_IN_USE:
        OmegaConf.register_new_resolver("gpu_or_cpu", _gpu_or_cpu, replace=True)
        OmegaConf.register_new_resolver("eighth", lambda n: n // 8 if isinstance(n, int) else 0, replace=True)
        theirs = GlobalHydra.instance().hydra
        GlobalHydra.instance().clear()
        try:
            with hydra.initialize_config_module("conf", version_base="1.3"):
                yield compose
        except (HydraException, OmegaConfBaseException) as error:
            raise UserError(str(error).split("Config search path")[0]) from error
        finally:
            GlobalHydra.instance().hydra = theirs


def _grids(overrides: Overrides, compose: Compose) -> Iterator[Overrides]:
    """A preset may bring a grid of its own, or list several under `sweeps`.

    An override replaces the preset's values for its key. It goes to the grids that name that key, or else to all.
    """
    for choosing in _combinations(tuple(o for o in overrides if key_of(o) in ("experiment", "hydra.searchpath"))):
        if not choosing:
            yield overrides
            return
        preset = compose(choosing)
        given = [o for o in overrides if key_of(o) not in map(key_of, choosing)]
        shared = [f"{key}={values}" for key, values in (preset.hydra.sweeper.get("params") or {}).items()]
        sweeps = [re.findall(r"""(?:"[^"]*"|'[^']*'|\S)+""", sweep) for sweep in preset.get("sweeps") or [""]]
        named = {key_of(override) for sweep in sweeps for override in sweep}
        for sweep in sweeps:
            for_others = named - set(map(key_of, sweep))
            own = [*choosing, *shared, *sweep, *(o for o in given if key_of(o) not in for_others)]
            yield tuple({key_of(override): override for override in own}.values())


def _combinations(overrides: Overrides) -> Iterator[Overrides]:
    parsed = OverridesParser.create(GlobalHydra.instance().config_loader()).parse_overrides(list(overrides))
    return product(
        *(
            [f"{override.get_key_element()}={value}" for value in override.sweep_string_iterator()]
            if override.is_discrete_sweep()
            else [text]
            for text, override in zip(overrides, parsed, strict=True)
        )
    )


def _applicable(overrides: Overrides, compose: Compose) -> Overrides:
    """Leaves out the options that this cell's strategy lacks, so that one can be swept against a baseline."""
    options = [override for override in overrides if re.match(r"strategy[.@]", override)]
    kept = tuple(override for override in overrides if override not in options)
    for option in sorted(options, key=lambda option: "@" not in key_of(option)):  # a group brings options of its own
        parent, _, name = key_of(option).removeprefix("strategy@").rpartition(".")
        node = OmegaConf.select(compose(kept), parent)
        if isinstance(node, DictConfig) and name in node:
            kept += (option,)
    return tuple(override for override in overrides if override in kept)


def _cell(overrides: Overrides, compose: Compose) -> Cell:
    composed = compose(overrides)
    run = composed.hydra
    if not (run.launcher._target_.endswith("BasicLauncher") and run.sweeper._target_.endswith("BasicSweeper")):
        raise UserError("only Hydra's basic sweeper is supported, and a launcher must be named on the command line")
    own = OmegaConf.masked_copy(composed, [str(key) for key in composed if key not in ("hydra", "sweeps")])
    with explaining():
        settings: Any = OmegaConf.to_container(own, resolve=True)
        config = Config.model_validate(settings)
    name, target = run.runtime.choices["strategy"], config.strategy.get("_target_")
    if name is None or built_in_strategies().get(name, target) != target:  # the file's class was replaced
        name = str(target).rpartition(".")[2]
    return Cell(config, name, run.runtime.choices["dataset"], overrides)


def _gpu_or_cpu(gpu: object, cpu: object, *, _root_: DictConfig) -> object:
    return gpu if _root_.scale == "gpu" or (_root_.scale == "auto" and usable_gpu()) else cpu

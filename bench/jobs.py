"""The Hydra edge: from a command line to the jobs that it asks for."""

import os
import sys
from collections.abc import Sequence
from tempfile import TemporaryDirectory
from unittest.mock import patch

import hydra
from hydra.conf import HydraConf
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from bench.config import Config, Job, explaining
from bench.errors import UserError
from bench.hardware import nvidia_gpus


def collect_jobs(arguments: Sequence[str]) -> list[Job]:
    """Hydra only lists the jobs. They run together afterwards, so that they can share one engine."""
    composed: list[tuple[DictConfig, HydraConf]] = []

    @hydra.main(config_path="pkg://conf", config_name="config", version_base="1.3")
    def collect(config: DictConfig) -> None:
        composed.append((config, HydraConfig.get()))

    if any(argument.startswith(("hydra/launcher=", "hydra/sweeper=")) for argument in arguments):
        raise UserError("only Hydra's basic launcher and sweeper are supported")
    keys = {argument.split("=")[0].lstrip("+") for argument in arguments}
    if not keys & {"strategy", "strategy._target_", "experiment"} and not _asks_for_help(arguments):
        arguments = _with_override(arguments, "experiment=compare")
    with (
        TemporaryDirectory() as scratch,
        patch.object(sys, "argv", ["ctxbench run", *arguments]),
        patch.dict(os.environ, HYDRA_FULL_ERROR="1"),
    ):
        OmegaConf.register_new_resolver("scratch", lambda: scratch, replace=True)
        OmegaConf.register_new_resolver("gpu_or_cpu", lambda gpu, cpu: gpu if nvidia_gpus() else cpu, replace=True)
        OmegaConf.register_new_resolver("eighth", lambda n: n // 8 if isinstance(n, int) else 0, replace=True)
        try:
            collect()
            return [_job(config, run) for config, run in composed]
        except (HydraException, OmegaConfBaseException) as error:
            raise UserError(str(error).split("Config search path")[0]) from error


def _job(config: DictConfig, run: HydraConf) -> Job:
    with explaining():
        checked = Config.model_validate(OmegaConf.to_container(config, resolve=True))
    overrides = tuple(run.overrides.task)
    own_class = any(override.lstrip("+").startswith("strategy._target_=") for override in overrides)
    strategy = checked.strategy["_target_"].rpartition(".")[2] if own_class else run.runtime.choices["strategy"]
    return Job(checked, strategy, run.runtime.choices["dataset"], overrides)


def _asks_for_help(arguments: Sequence[str]) -> bool:
    return bool({"-h", "--help", "--hydra-help", "-c", "--cfg", "-i", "--info"} & set(arguments))


def _with_override(arguments: Sequence[str], override: str) -> list[str]:
    """Hydra takes its overrides only as one unbroken list."""
    first = next((i for i, a in enumerate(arguments) if "=" in a and not a.startswith("-")), len(arguments))
    return [*arguments[:first], override, *arguments[first:]]

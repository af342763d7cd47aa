"""Which engine a config means, and how to start it."""

import inspect
from importlib.util import find_spec
from pathlib import Path

from bench.chat.model import Model
from bench.config import EngineConfig
from bench.engines.protocol import Engine
from bench.errors import UserError
from bench.hardware import nvidia_gpus


def choose_engine(config: EngineConfig) -> tuple[str, str]:
    """The engine's name, and for `auto` the reason. Refuses what can be seen to fail without weights."""
    name, reason = config.name, ""
    if name == "auto":
        if not nvidia_gpus():
            name, reason = "transformers", "no NVIDIA GPU was found"
        elif find_spec("vllm"):
            name, reason = "vllm", "an NVIDIA GPU was found"
        else:
            name, reason = "transformers", "there is an NVIDIA GPU, but vLLM is not installed"
    if name == "vllm" and not find_spec("vllm"):
        raise UserError('vLLM is not installed: run pip install ".[vllm]" in the checkout, or use engine=transformers')
    if name != "vllm" and config.arguments:
        from bench.engines.embedded import TransformersEngine

        parameters = inspect.signature(TransformersEngine).parameters.values()
        known = {p.name for p in parameters if p.kind is p.KEYWORD_ONLY and name == "transformers"}
        if unknown := config.arguments.keys() - known:
            raise UserError(f"engine.{min(unknown)} is not a setting of engine={name}")
    return name, reason


def start_engine(name: str, config: EngineConfig, model: Model, window: int, longest: int, folder: Path) -> Engine:
    if name == "vllm":
        from bench.engines.vllm import VllmEngine

        return VllmEngine(model, window, longest, folder / "vllm.log", **config.arguments)
    from bench.engines.embedded import TransformersEngine

    return TransformersEngine(model, longest, **config.arguments)

"""Strategies that run another library's own code, with our counter and our model."""

from importlib.util import find_spec

if not (find_spec("langchain") and find_spec("inspect_ai")):
    raise ModuleNotFoundError('it needs the peers extra: run pip install ".[peers]" in the checkout')

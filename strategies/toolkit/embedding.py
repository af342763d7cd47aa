"""Sentence embeddings, on the CPU: the GPU's memory belongs to the chat model."""

import asyncio
import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"
MOST_TOKENS = 128


def embed(model: str, text: str) -> bytes:
    """A unit vector of float32. Texts go one at a time, so that none depends on its batch."""
    import numpy as np

    vector = _load(model)(text[: 16 * MOST_TOKENS])  # the rest would be tokenized only to be cut off
    return bytes((vector / np.linalg.norm(vector)).tobytes())


async def in_embedding_thread[Result](work: Callable[[], Result]) -> Result:
    """Keeps loading and running the model off the event loop. There is one thread, so it is loaded only once."""
    return await asyncio.get_running_loop().run_in_executor(_thread(os.getpid()), work)


@cache
def _thread(process: int) -> ThreadPoolExecutor:
    """One for each process: a thread doesn't survive a fork."""
    return ThreadPoolExecutor(1, "embedding")


@cache
def _load(model: str) -> Callable[[str], Any]:
    """A function from a text to its vector."""
    import onnxruntime
    from tokenizers import Tokenizer

    folder = _converted(model)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a short text gains little from more, and the other cores have their own work
    session = onnxruntime.InferenceSession(folder / "model.onnx", options)
    by_first_token = json.loads((folder / "pooling.json").read_text()).get("pooling_mode_cls_token")

    def encode(text: str) -> Any:
        states = session.run(None, {"input_ids": [tokenizer.encode(text).ids]})[0][0]
        return states[0] if by_first_token else states.mean(axis=0)

    return encode


def _converted(model: str) -> Path:
    """The folder that holds the model as 8-bit ONNX, which is five times as quick as torch. It is made once."""
    from filelock import FileLock
    from huggingface_hub import cached_assets_path, hf_hub_download

    if Path(model).is_dir():
        version = str([(file, file.stat().st_mtime_ns) for file in sorted(Path(model).resolve().iterdir())])
    else:
        try:
            version = Path(hf_hub_download(model, "config.json")).parent.name  # the commit
        except OSError as error:
            raise ValueError(f"can't get the embedder {model}: {error}") from error
    folder = cached_assets_path("ctxbench", "embedders") / hashlib.sha256(version.encode()).hexdigest()[:16]
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            # In a process of its own, so that this one never holds torch or the full-size weights.
            command = [sys.executable, "-P", str(Path(__file__).with_name("convert_embedder.py")), model, str(folder)]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            if result.returncode:
                raise ValueError(f"can't convert the embedder {model} to ONNX:\n{result.stderr[-1000:]}")
    return folder

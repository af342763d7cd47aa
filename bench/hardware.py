"""The machine that a run is on."""

import os
import platform
import re
import subprocess
from functools import cache
from pathlib import Path


@cache
def nvidia_gpus() -> tuple[str, ...]:
    """Asks the driver, not torch: CUDA must stay uninitialised in the process that starts vLLM."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return ()
    try:
        query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
        return tuple(subprocess.run(query, capture_output=True, text=True, check=True).stdout.splitlines())
    except (OSError, subprocess.CalledProcessError):
        return ()


def cpu_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe_hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    cpu = f"{named[1] if named else platform.machine()}, {cpu_count()} cores"
    return "; ".join([*nvidia_gpus(), cpu])

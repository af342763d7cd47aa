"""The machine that a run is on.

`make install` reads this file before anything is installed, so it imports only the standard library.
"""

import itertools
import os
import platform
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# What the CUDA 13 builds of PyTorch and vLLM need, and what to do without it.
OLDEST_DRIVER = 580
OLDEST_CAPABILITY = 7.5
OLD_DRIVER_REMEDY = (
    f"vLLM is built for CUDA 13, which needs NVIDIA driver {OLDEST_DRIVER} or later: update the driver, "
    "or on a data-centre card install NVIDIA's cuda-compat-13-0 and set VLLM_ENABLE_CUDA_COMPATIBILITY=1"
)
OLD_GPU_REMEDY = (
    f"the CUDA 13 builds of vLLM and PyTorch need compute capability {OLDEST_CAPABILITY} or later: "
    "run `uv pip install --torch-backend cu126 .` in a new environment and use engine=transformers, "
    "or serve the model with llama.cpp and use engine=server"
)
COMPILER_REMEDY = (
    "vLLM needs a C compiler and Python's headers at start-up: install them (on Ubuntu, gcc and python3-dev)"
)


@dataclass(frozen=True)
class NvidiaGpu:
    index: str
    uuid: str
    name: str
    driver: str
    capability: float | None  # old drivers don't say
    used_gib: float | None  # cards that share the system's memory don't say
    total_gib: float | None


def nvidia_gpus() -> list[NvidiaGpu]:
    """The cards that CUDA_VISIBLE_DEVICES allows, in its order.

    Asks the driver, not torch: CUDA must stay uninitialised in the process that starts vLLM.
    """
    # A driver that doesn't know compute_cap refuses the whole query, so that field has a query of its own.
    rows, capabilities = _query("index,uuid,name,driver_version,memory.used,memory.total"), _query("compute_cap")
    gpus = [
        NvidiaGpu(index, uuid, name, driver, _number(capability), _number(used, 1024), _number(total, 1024))
        for (index, uuid, name, driver, used, total), (capability,) in zip(
            rows, capabilities or itertools.repeat([""]), strict=False
        )
    ]
    if (allowed := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return gpus
    visible: list[NvidiaGpu] = []
    for entry in allowed.split(","):
        named = [gpu for gpu in gpus if _is_named(gpu, entry.strip())]
        if not named:
            break  # CUDA ignores everything from the first entry that it doesn't know
        visible.append(named[0])
    return visible


def nvidia_fault() -> str:
    """What nvidia-smi says, if it is installed and fails: there may be a card that its driver can't reach."""
    if _gpus_are_hidden():
        return ""
    try:
        asked = subprocess.run(["nvidia-smi", "--query-gpu=name", "--format=csv"], capture_output=True, text=True)
    except OSError:
        return ""
    said = " ".join(f"{asked.stdout} {asked.stderr}".split())
    if not asked.returncode or "No devices were found" in said:
        return ""
    return f'nvidia-smi failed with status {asked.returncode}: "{said}"'


def amd_gpus() -> list[str]:
    """The architectures, such as gfx942, of the cards that ROCm sees. It too obeys CUDA_VISIBLE_DEVICES."""
    if _gpus_are_hidden():
        return []
    listing = _output("rocminfo") or _output("/opt/rocm/bin/rocminfo")
    return re.findall(r"(?m)^\s*Name:\s+(gfx\w+)", listing)


@cache
def usable_gpu() -> str | None:
    """The maker of the GPU that a run can use, if there is one."""
    if nvidia_gpus():
        return "NVIDIA"
    if amd_gpus():
        import torch

        return "AMD" if torch.version.hip else None
    return None


def why_no_gpu() -> str:
    if amd_gpus():
        return "there is an AMD GPU, but this PyTorch is not built for ROCm"
    return nvidia_fault() or "no NVIDIA GPU was found"


def cpu_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cpu_dtype() -> str:
    """A CPU without bfloat16 instructions emulates them, many times slower than float32."""
    return "bfloat16" if re.search(r"\b(avx512_|amx_)bf16\b", _cpuinfo()) else "float32"


def describe_hardware(devices: Iterable[str] = ()) -> str:
    """The GPUs that a run's engines used, and the CPU. `devices` are as in the engines' identities."""
    named = re.search(r"model name\s*: (.+)", _cpuinfo())
    cpu = f"{named[1] if named else platform.machine()}, {cpu_count()} cores"
    return "; ".join([*dict.fromkeys(_device_name(device) for device in devices if device != "cpu"), cpu])


def _gpus_are_hidden() -> bool:
    return os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")


def _device_name(device: str) -> str:
    if not device.startswith("cuda"):
        return device
    import torch

    return torch.cuda.get_device_name(device)


def _cpuinfo() -> str:
    path = Path("/proc/cpuinfo")
    return path.read_text() if path.exists() else ""


def _is_named(gpu: NvidiaGpu, entry: str) -> bool:
    """A MIG slice's id doesn't say which card it is cut from, so it matches any."""
    return entry == gpu.index or entry.startswith("MIG-") or (entry.startswith("GPU-") and gpu.uuid.startswith(entry))


def _query(fields: str) -> list[list[str]]:
    lines = _output("nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader,nounits").splitlines()
    return [row for line in lines if len(row := line.split(", ")) == len(fields.split(","))]


def _number(text: str, unit: int = 1) -> float | None:
    return float(text) / unit if re.fullmatch(r"\d+(\.\d+)?", text) else None


def _output(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except OSError, subprocess.CalledProcessError:
        return ""

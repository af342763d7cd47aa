import os
import subprocess
import sys

import pandas as pd
import pytest
from huggingface_hub.constants import HF_HOME

from tests.mock_server import mock_server
from tests.support import MODEL, ROOT

RAY = "hydra.launcher.ray.init"
LAUNCHERS = {
    "submitit": ["hydra/launcher=submitit_local"],
    "ray": [
        "hydra/launcher=ray",
        f"+{RAY}.num_cpus=2",
        f"+{RAY}.include_dashboard=false",
        f"+{RAY}._node_ip_address=127.0.0.1",
    ],
}


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_sharded_run_equals_the_unsharded_one(launcher, bench, tmp_path):
    # Keeps Ray on loopback. Without this file it asks each cloud's metadata address where it is running.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    local = {"HOME": str(tmp_path), "HF_HOME": HF_HOME, "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with mock_server() as server:
        overrides = [
            "strategy=count_fit,summarization,hierarchical,oracle",
            "engine=server",
            f"engine.url={server.url}",
        ]
        overrides += [
            f"model={MODEL}",
            "dataset.limit=5",
            "dataset.tokens=1200",
            "window=512",
            "store=false",
            "latency.turns=2",
        ]
        whole = bench(*overrides)
        command = [sys.executable, "-m", "bench", "run", "-m", *overrides, "shards=2", f"out={tmp_path}/sharded"]
        subprocess.run([*command, *LAUNCHERS[launcher]], check=True, cwd=ROOT, env=os.environ | local, timeout=300)
    for name in ("probes", "turns", "calls"):
        assert (
            pd.read_parquet(tmp_path / f"sharded/{name}.parquet").astype(str).equals(getattr(whole, name).astype(str))
        )
    summary = pd.read_csv(tmp_path / "sharded/summary.csv")
    assert list(summary["timed_turns"]) == [2, 2, 2, 0] and list(summary["recall"]) == pytest.approx(
        list(whole.summary["recall"])
    )
    assert len(list((tmp_path / "sharded/launcher").glob("[0-9]"))) == 2 and (tmp_path / "sharded/report.html").exists()

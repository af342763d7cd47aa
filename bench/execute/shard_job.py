"""The Hydra application that a launcher runs for each shard."""

import os
import pickle
import sys
from pathlib import Path
from unittest.mock import patch

import hydra
from omegaconf import DictConfig

from bench.errors import UserError
from bench.execute.recording import record
from bench.execute.run import Shard
from bench.models.serving import Models
from bench.models.spending import Meter
from bench.models.store import open_store
from bench.plan.setup import set_up


def run_shard(job: DictConfig) -> None:
    attempt = Path(job.attempt)
    home, part = Path((attempt / "home.txt").read_text()), attempt / str(job.shard)
    os.chdir(home)  # for relative paths, and the user's own strategy
    sys.path.append(str(home))
    work = pickle.loads((attempt / "work.pickle").read_bytes())
    try:
        with open_store(work["cells"][0].config.store) as store:
            models = Models(store, Meter(work["cap"]), work["calibrations"])
            record(set_up(work["cells"], models), models, part, Shard(job.shard, work["of"]))
    except UserError as error:
        (part / "error.txt").write_text(str(error))


if __name__ == "__main__":
    # Hydra gives argparse a lazy help text, which fails the check that argparse now makes of each one.
    with patch("argparse.ArgumentParser._check_help"):
        hydra.main(config_path=None, version_base="1.3")(run_shard)()

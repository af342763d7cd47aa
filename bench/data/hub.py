"""Datasets on the Hugging Face Hub."""

from collections.abc import Iterator
from pathlib import Path

from bench.data.files import Record
from bench.errors import UserError


def local_or_hub(path: str | None, repository: str, file: str, revision: str) -> Path:
    if path:
        return Path(path).expanduser()
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, file, repo_type="dataset", revision=revision))
    except Exception as error:
        raise UserError(f"can't download {file} from {repository}; fetch it and set dataset.path: {error}") from error


def hub_records(
    repository: str, split: str, subset: str | None = None, revision: str | None = None
) -> Iterator[Record]:
    from datasets import load_dataset

    try:
        rows = load_dataset(repository, subset, split=split, revision=revision, streaming=True)
        for number, row in enumerate(rows, 1):
            yield f"{repository}, row {number}", row
    except Exception as error:
        raise UserError(f"{repository} is no file, and can't be read as a Hub dataset: {error}") from error

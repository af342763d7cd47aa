"""A script for embedding.py: writes a sentence-embedding model into a new folder, as 8-bit ONNX."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModel, AutoTokenizer
from transformers.utils.hub import cached_file


def convert(model: str, destination: Path) -> None:
    with TemporaryDirectory(dir=destination.parent) as scratch:
        folder, full_size = Path(scratch, "converted"), Path(scratch, "float32.onnx")
        tokenizer, encoder = AutoTokenizer.from_pretrained(model), AutoModel.from_pretrained(model, dtype="float32")
        tokenizer.save_pretrained(folder)
        pooling = cached_file(model, "1_Pooling/config.json", _raise_exceptions_for_missing_entries=False)
        (folder / "pooling.json").write_bytes(Path(pooling).read_bytes() if pooling else b"{}")
        ids = tokenizer("any few words will do", return_tensors="pt").input_ids
        torch.onnx.export(encoder.eval(), (ids,), full_size, input_names=["input_ids"], dynamic_shapes=({1: "tokens"},))
        graph = onnx.load(full_size)
        del graph.graph.value_info[:]  # the quantizer transposes some weights, and would trip over their old shapes
        # Without reduce_range, 8-bit products overflow on CPUs that lack VNNI.
        quantize_dynamic(graph, folder / "model.onnx", per_channel=True, reduce_range=True)
        folder.rename(destination)  # last, so that an interrupted conversion leaves nothing half-made


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))

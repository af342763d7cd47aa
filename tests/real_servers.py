"""Starts vLLM's and llama.cpp's servers on loopback, and holds the check that both must pass."""

import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import openai
import psutil

from bench.models.hardware import cpu_count, cpu_dtype
from strategies import Memory, Message, Summarization
from tests.support import MODEL, chat_tokenizer, chatter, history


@contextmanager
def serving(command, log, **environment):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [*command, "--host", "127.0.0.1", "--port", str(port)]
    with log.open("w") as output:
        process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT, env=os.environ | environment)
    try:
        for _ in range(600):
            with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
                break
            assert process.poll() is None, log.read_text()[-3000:]
            time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        with suppress(psutil.Error):
            for member in [*process.children(recursive=True), process]:
                member.kill()
        process.wait()


def vllm_server(folder):
    command = [sys.executable, "-m", "vllm.entrypoints.openai.api_server", "--model", MODEL, "--dtype", cpu_dtype()]
    command += [
        "--max-model-len",
        "2048",
        "--block-size",
        "32",
        "--enforce-eager",
        "--distributed-executor-backend",
        "uni",
    ]
    command += ["--enable-auto-tool-choice", "--tool-call-parser", "hermes"]  # or it refuses a chat that has tools
    cpu = {"VLLM_CPU_OMP_THREADS_BIND": f"0-{cpu_count() - 1}", "VLLM_CPU_KVCACHE_SPACE": "4"}
    return serving(command, folder / "server.log", VLLM_NO_USAGE_STATS="1", VLLM_HOST_IP="127.0.0.1", **cpu)


def llama_server(folder):
    _write_gguf(folder / "model.gguf")
    return serving(["llama-server", "-m", folder / "model.gguf", "-c", "2048", "--offline"], folder / "server.log")


def check_server(bench, url):
    """Returns the manifest's entry for the engine."""
    common = [
        "engine=server",
        f"engine.url={url}",
        f"model={MODEL}",
        "dataset.limit=1",
        "dataset.tokens=800",
        "window=512",
    ]
    run = bench(
        *common, "dataset.facts=6", "strategy=summarization,hierarchical,oracle", "latency.turns=1", "latency.probes=0"
    )
    outputs = run.calls[~run.calls["cut_off"]].groupby("purpose")["output"]
    assert outputs.get_group("fetch").str.fullmatch(r'fetch\(".+"\)').all()
    summaries = run.calls.loc[run.calls["purpose"] == "summary", "output"]
    assert len(summaries) and summaries.str.match("- (?!User:)").all()
    assert run.summary.loc["oracle", "recall"] >= 0.5 and len(run.latency) == 2
    chat = bench(*common, "dataset.facts=6", "strategy=oracle", "engine.api=chat")
    assert chat.summary.loc["oracle", "recall"] >= 0.5
    assert not any("counted" in caveat for r in (run, chat) for caveat in r.manifest["engines"][0]["caveats"])
    _check_as_a_hosted_model(bench, url, common[3:])
    _check_application(url)
    return run.manifest["engines"][0]


def _check_as_a_hosted_model(bench, url, settings):
    name = openai.OpenAI(base_url=url, api_key="none").models.list().data[0].id
    hosted = ["engine=api", f"engine.url={url}", f"model='{name}'", "strategy=hierarchical,oracle", "dataset.facts=6"]
    run = bench(*hosted, *settings)
    assert run.calls.query("purpose == 'fetch' and not cut_off")["output"].str.fullmatch(r'fetch\(".+"\)').all()
    assert run.summary.loc["oracle", "recall"] >= 0.5
    error = float(re.search(r"differed from the server by ([\d.]+)%", run.manifest["engines"][0]["caveats"][0])[1])
    print(f"The estimate differed from the server's counts by {error}%")
    assert error < 10


def _check_application(url):
    client = openai.OpenAI(base_url=url, api_key="none")
    model = client.models.list().data[0].id
    memory = Memory(
        Summarization(threshold=0.7, line_start="The"),
        chat_tokenizer(),
        window=512,
        buffer_tokens=64,
        client=client,
        model=model,
    )
    for message in history("My walrus is called Ebbe.", "Fine.", *chatter(9), "What is my walrus called?"):
        memory.add(message.to_dict())
    messages = memory.build()
    response = client.chat.completions.create(model=model, messages=messages, max_tokens=4)
    assert "- The" in messages[0]["content"]
    assert response.usage.prompt_tokens == chat_tokenizer().count([Message.from_dict(m) for m in messages])


def _write_gguf(path):
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    def read(name):
        return json.loads(Path(hf_hub_download(MODEL, name)).read_bytes())

    config, vocabulary = read("config.json"), read("tokenizer.json")
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokens = sorted(vocabulary["model"]["vocab"], key=vocabulary["model"]["vocab"].get)
    special = {token["content"] for token in vocabulary["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in vocabulary["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read("tokenizer_config.json")["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, tensor in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbouring pairs, not halves
            tensor = tensor.reshape(-1, 2, half_head, tensor.shape[1]).transpose(1, 2).reshape(tensor.shape)
        writer.add_tensor(
            names.get_name(name, [".weight"]), (tensor.half() if tensor.ndim > 1 else tensor.float()).numpy()
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()

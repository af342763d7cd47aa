"""The conversations that retention is measured on, and which of them the strategies were tuned on."""

import re
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random

import yaml

from bench.data.conversation import Conversation, Probe
from bench.data.dataset import Dataset
from bench.plan.compose import compose_cells
from tests.support import history, shared

# The reader, the file, and the dataset.limit that draws the part that was tuned on.
PUBLIC = {
    "longmemeval": ("longmemeval", "longmemeval/longmemeval_s_100.json.gz", 40),
    "tau-bench": ("chat", "tau-bench/airline.json", 50),
    "swe": ("chat", "swe/trajectories.jsonl.gz", 8),
    "crosswoz": ("chat", "crosswoz/chats.jsonl.gz", 50),
}
FRAMES = ("Tell me about {}.", "I keep thinking back to {}.", "Let's go over {} again.", "My notes skip {}.")
_QUESTION_WORDS = re.compile(
    r"\b(what|when|where|which|who|whom|why|how( many| much| long| often)?|did|does|do)\b ?|^(is|are|was|would) |\?",
    re.I,
)


def read(*overrides):
    (job,) = compose_cells(["strategy=noop", *overrides])
    return list(Dataset(job.dataset, job.config))


def public(name, tuned=False):
    reader, file, limit = PUBLIC[name]
    source = (f"dataset={reader}", f"dataset.path={shared(f'data/{file}')}")
    ids = {conversation.id for conversation in read(*source, f"dataset.limit={limit}")}
    return [conversation for conversation in read(*source) if (conversation.id in ids) == tuned]


def locomo(tuned=False):
    conversations = read("dataset=locomo", f"dataset.path={shared('data/locomo/locomo5.json')}")
    return [conversation for conversation in conversations if (conversation.id in ("conv-26", "conv-47")) == tuned]


def as_statements(conversation):
    """Each question loses its question words and mark, and goes into a sentence that doesn't ask."""
    pairs = zip(conversation.probes, cycle(FRAMES))
    probes = (replace(p, question=frame.format(_QUESTION_WORDS.sub("", p.question).strip())) for p, frame in pairs)
    return replace(conversation, probes=tuple(probes))


def planted(seed):
    """Seed 1 was tuned on."""
    return read("scale=gpu", f"seed={seed}", "dataset.limit=10", "dataset.checkpoints=[1.0]")


def talk(language, lower=False):
    """Four conversations, which share out the facts and instructions of one file. None was tuned on."""
    file = yaml.safe_load((Path(__file__).parent / "talk" / f"{language}.yaml").read_text(encoding="utf-8"))
    told = [(kind, entry) for kind in ("facts", "instructions") for entry in file[kind]]
    for number in range(4):
        random, exchanges = Random(number), [(None, entry) for entry in file["filler"]]
        for item in told[number::4]:
            exchanges.insert(random.randrange(len(exchanges) * 2 // 3), item)
        texts = [entry[key] for _, entry in exchanges for key in ("say", "reply")]
        probes = [
            Probe(entry["ask"], (entry["value"],), (2 * place,), len(texts) - 1, kind, planted=True)
            for place, (kind, entry) in enumerate(exchanges)
            if kind
        ]
        yield Conversation(f"{language}-{number}", history(*map(str.lower if lower else str, texts)), tuple(probes))

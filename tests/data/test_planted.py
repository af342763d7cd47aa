from collections import Counter
from itertools import islice, permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.data.conversation import rough_tokens
from bench.data.dataset import Dataset
from bench.data.logs.chat import Chat
from bench.data.planted import values
from bench.data.planted.facts import TASKS
from bench.data.planted.generator import Planted
from bench.data.planted.values import bank
from bench.errors import UserError
from bench.plan.compose import compose_cells
from bench.scoring.canonical import FUNCTION_WORDS
from bench.scoring.words import stem, words
from tests.support import chat_tokenizer, chatter, history, write_lines

DEFAULT = Planted(tokens=16_000, facts=32)
SEEDS = st.integers(0, 10**6)
GRAMMAR = {*FUNCTION_WORDS, *words("m t ve re can so but not what which who one up out off any")}


def every_fact(kind, seed):
    return next(Planted(tokens=3000, facts=20, checkpoints=(1.0,), unanswerable=0, kinds=(kind,)).conversations(seed))


def dataset(*overrides):
    (job,) = compose_cells(["strategy=noop", *overrides])
    return Dataset(job.dataset, job.config)


def assert_values_are_only_in_their_evidence(conversation):
    texts = [message.text.lower() for message in conversation.messages]
    for probe in (probe for probe in conversation.probes if probe.answers):
        needed = probe.parts or probe.answers
        holding = [i for value in needed for i, text in enumerate(texts) if value.lower() in text]
        assert holding == sorted(set(probe.evidence)) and len(holding) == len(needed) and holding[-1] <= probe.after
        assert not any(value.lower() in probe.question.lower() for value in needed)
        for value in probe.stale:
            assert next(i for i, text in enumerate(texts) if value.lower() in text) < holding[0]


@settings(max_examples=25)
@given(SEEDS, st.integers(1, 40), st.sampled_from(["prose", "code", "emoji", "cjk"]))
def test_each_value_is_in_its_evidence_and_nowhere_else(seed, facts, filler):
    conversation = next(Planted(tokens=5000, facts=facts, filler=filler).conversations(seed))
    assert 5000 <= rough_tokens(conversation.messages) <= 5800
    told = {probe.question for probe in conversation.probes if probe.answers}
    assert len(told) == facts
    for probe in conversation.probes:
        assert conversation.messages[probe.after].role == "assistant"
        if not probe.answers:
            assert probe.question not in told
    assert_values_are_only_in_their_evidence(conversation)


@pytest.mark.parametrize("kind", bank("facts"))
@settings(max_examples=3)
@given(SEEDS)
def test_a_kind_can_be_planted_alone(kind, seed):
    conversation = every_fact(kind, seed)
    assert [probe.kind for probe in conversation.probes] == [kind] * len(bank("facts")[kind])
    assert_values_are_only_in_their_evidence(conversation)


@settings(max_examples=5)
@given(SEEDS)
def test_an_implied_need_shares_no_content_word_with_its_fact(seed):
    def content(text):
        return {stem(word) for word in words(text) if word not in GRAMMAR}

    conversation = every_fact("implied", seed)
    for probe in conversation.probes:
        said, reply = conversation.messages[probe.evidence[0] :][:2]
        assert not content(probe.question) & content(f"{said.text} {reply.text}"), probe.question


@settings(max_examples=10)
@given(SEEDS)
def test_a_buried_value_is_in_the_middle_of_a_long_tool_result(seed):
    conversation = next(DEFAULT.conversations(seed))
    buried = [probe for probe in conversation.probes if probe.kind == "buried"]
    assert buried
    for probe in buried:
        result = conversation.messages[probe.evidence[0]]
        assert result.role == "tool" and rough_tokens([result]) > 600
        assert 0.2 < result.content.index(probe.answers[0]) / len(result.content) < 0.8


def test_no_plain_value_is_part_of_any_other_text_that_we_plant():
    plain = [word for pool in bank("words").values() for word in pool]
    names = list(map("".join, product(values.ONSETS, values.VOWELS, values.MIDDLES, values.ENDINGS)))
    pools = " ".join(plain)
    assert [name for name in names if len(name) >= 6 and name in pools] == []
    text = " ".join([*names, repr(bank("facts")).lower()])
    assert [word for word in plain if word in text or word != word.lower()] == []
    assert [pair for pair in permutations(plain, 2) if pair[0] in pair[1]] == []


def test_kinds_choose_what_is_planted_and_a_small_sample_may_lack_some():
    for conversation in dataset("dataset.kinds=[implied,two-part]"):
        assert Counter(probe.kind for probe in conversation.probes) == {"implied": 5, "two-part": 5}
    assert dataset("dataset.facts=1", "dataset.limit=1").census.probes == 2
    assert dataset().census.probes == 33
    assert len({probe.kind for probe in dataset("scale=gpu", "dataset.limit=1")[0].probes}) == 14


def test_in_the_first_edition_kinds_choose_only_what_is_asked():
    whole, names = (dataset("dataset.edition=1", f"dataset.kinds={kinds}") for kinds in ("null", "[name]"))
    assert [c.messages for c in whole] == [c.messages for c in names]
    assert {probe.kind for conversation in names for probe in conversation.probes} == {"name"}
    with pytest.raises(UserError, match="implied"):
        dataset("dataset.edition=1", "dataset.kinds=[implied]")


@settings(max_examples=3)
@given(SEEDS)
def test_every_model_and_window_gets_the_same_conversations(seed):
    common = [f"seed={seed}", "dataset.kinds=null", "dataset.facts=13", "dataset.limit=1"]
    assert list(dataset(*common)) == list(dataset(*common, "model=Qwen/Qwen3-4B-Instruct-2507", "window=4096"))


def test_a_log_gets_no_word_that_it_already_has_and_tasks_only_on_request(tmp_path):
    used = " ".join([*bank("words")["animal"], *bank("words")["colour"][:10]])
    messages = [message.to_dict() for message in history(used.upper(), "Quite a list.", *chatter(20))]
    path = str(write_lines(tmp_path / "log.jsonl", {"messages": messages}))
    for kinds, tasks in [((), False), (("plain", "instruction"), True)]:
        for seed in range(5):
            (conversation,) = Chat(path=path, facts=30, kinds=kinds).conversations(seed)
            assert_values_are_only_in_their_evidence(conversation)
            assert any(probe.kind == "plain" for probe in conversation.probes)
            assert any(probe.task for probe in conversation.probes) == tasks


def test_tasks_are_asked_bare_and_a_two_part_fact_needs_both_messages(bench):
    kinds = "dataset.kinds=[instruction,implied,two-part]"
    probes = bench("engine=none", "strategy=sliding,oracle,blind", kinds, "dataset.facts=18").probes
    assert (probes["prompt"].str.contains("what I told you earlier") != probes["kind"].isin(TASKS)).all()
    assert probes.groupby("strategy")["retained"].mean()[["blind", "oracle"]].tolist() == [0, 1]
    pairs = probes[probes["kind"] == "two-part"]
    assert {sum(each) for each in pairs["evidence_retained"]} == {0, 1, 2}
    for row in pairs.itertuples():
        assert row.retained == all(value in row.prompt for value in row.evidence)


def test_the_same_seed_gives_the_same_conversations():
    first, again, other = (list(islice(DEFAULT.conversations(seed), 2)) for seed in (1, 1, 2))
    assert first == again != other and first[0].messages != first[1].messages


def test_a_default_conversation_has_every_kind_from_first_turn_to_last_and_no_repeats():
    for conversation in islice(DEFAULT.conversations(0), 5):
        evidence = sorted(position for probe in conversation.probes for position in probe.evidence)
        assert evidence[0] <= 2 and evidence[-1] >= len(conversation.messages) - 2
        assert len({probe.kind for probe in conversation.probes}) == 14
        assert len({probe.after for probe in conversation.probes}) == 3
        assert max(Counter(m.text for m in conversation.messages if len(m.text) > 30).values()) == 1


def test_replies_are_long_tailed():
    replies = [m for c in islice(DEFAULT.conversations(0), 5) for m in c.messages if m.role == "assistant"]
    sizes = sorted(map(chat_tokenizer().message_size, replies))
    assert (
        sizes[len(sizes) // 2] < 64 and 0.01 < sum(size > 256 for size in sizes) / len(sizes) < 0.1 and sizes[-1] > 900
    )


def test_conversations_may_outgrow_the_bank():
    assert rough_tokens(next(Planted(tokens=400_000).conversations(0)).messages) >= 400_000


@pytest.mark.parametrize("settings", [{"facts": 0}, {"facts": 500}, {"tokens": 50}, {"checkpoints": (50,)}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Planted(**settings)

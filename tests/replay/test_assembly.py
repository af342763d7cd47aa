"""Contexts counted from their pieces, and replays in worker processes, give the records that plain ones do."""

import os
import signal
from copy import copy
from dataclasses import replace
from os.path import commonprefix
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.data.conversation import Conversation
from bench.errors import UserError
from bench.execute.progress import WorkLeft
from bench.replay.assembly import assembler_for, same_tokens
from bench.replay.prefixes import Prefixes
from strategies import ChatTokenizer, Message, Noop
from strategies.chat.template import InvalidContextError
from strategies.core.log import Log
from tests.support import chat_tokenizer, chatter, every_template, history, raw_tokenizer, under_template

SYSTEM = Message("system", "Be brief.")
TALK = history(
    *chatter(3), "Look.", ("a",), ("b", "c"), "<think>Hm</think> Found.", *chatter(4), "More.", ("d",), ("e",)
)
CELLS = "strategy=noop,count,sliding,head_tail,masking,selective,bm25,summarization"
SMALL = ["dataset.limit=2", "dataset.tokens=1200", "window=512"]


def contexts(messages, random):
    """Heads, tails and changed messages, as strategies make them."""
    users = [m.position for m in messages if m.role == "user"]
    for end in (m.position + 1 for m in messages if m.role != "assistant"):
        head, start = sorted(random.choices([p for p in users if p < end], k=2))
        context = [*messages[:head], *messages[start:end]]
        changed = random.randrange(len(context))
        context[changed] = replace(context[changed], content="[gone]")
        yield (SYSTEM, *context)


@pytest.mark.parametrize("template", every_template()[:: 1 if os.environ.get("CTXBENCH_FULL_MATRIX") else 4])
def test_pieces_give_the_real_tokens_or_nothing(template):
    tokenizer = chat_tokenizer(template)
    for messages in (TALK, history(*chatter(8))):
        if assembler := assembler_for(Conversation("c", messages, (), SYSTEM.content), tokenizer):
            for context in contexts(messages, Random(template)):
                try:
                    full = tokenizer.prompt(context)
                except InvalidContextError:
                    continue
                outline = assembler.outline(context)
                assert outline is None or (same_tokens(outline, full) and outline.size == full.size)


@pytest.mark.parametrize("template", [None, "qwen3", "qwen3_instruct_2507", "llama3_1", "gemma3"])
def test_common_templates_add_up(template):
    assembler = assembler_for(Conversation("c", TALK, (), SYSTEM.content), chat_tokenizer(template))
    assert assembler.outline((SYSTEM, *TALK))


def with_line_for_each_message(line):
    tokenizer = copy(under_template("qwen3"))
    tokenizer.chat_template = (
        "{% for m in messages %}<|im_start|>" + line + "{{ m.role }}\n{{ m.content }}<|im_end|>{% endfor %}<|im_start|>"
    )
    return tokenizer


def test_a_template_that_numbers_its_messages_is_rendered_in_full():
    conversation = Conversation("c", history(*chatter(8)), (), SYSTEM.content)
    for line, adds_up in (("", True), ("{{ loop.index }}", False)):
        assembler = assembler_for(conversation, ChatTokenizer(with_line_for_each_message(line)))
        assert bool(assembler and assembler.outline((SYSTEM, *conversation.messages[:-1]))) == adds_up


def test_a_template_that_fails_a_later_check_still_gives_exact_counts(bench, labelled, tmp_path, monkeypatch):
    """Only contexts that have lost their first message are rendered differently."""
    line = "{% if messages | length > 30 and 'thing' in messages[1].content %}(cut) {% endif %}"
    with_line_for_each_message(line).save_pretrained(folder := tmp_path / "model")
    (folder / "config.json").write_text("{}")
    settings = ["engine=none", "strategy=sliding", f"model={folder}", *labelled(filler=chatter(60))[:2], "window=900"]
    assembled = bench(*settings)
    monkeypatch.setattr("bench.replay.timeline.assembler_for", lambda *_: None)
    assert "(cut)" in assembled.probes["prompt"][0] and assembled.turns.equals(bench(*settings).turns)


def test_pieces_and_workers_change_no_record(bench, reader, monkeypatch):
    assembled, in_workers = bench(CELLS, *SMALL), bench(CELLS, *SMALL, "workers=2", "store=false")
    monkeypatch.setattr("bench.replay.timeline.assembler_for", lambda *_: None)
    plain = bench(CELLS, *SMALL)
    for table in ("turns", "probes", "calls"):
        assert getattr(plain, table).equals(getattr(assembled, table))
        assert getattr(plain, table).equals(getattr(in_workers, table))


class Dying(Noop):
    def build_context(self, *arguments):
        os.kill(os.getpid(), signal.SIGKILL)


def test_a_worker_that_dies_stops_the_run(bench):
    with pytest.raises(UserError, match="a worker process died"):
        bench("engine=none", f"strategy._target_={__name__}.Dying", *SMALL, "workers=2")


def test_an_engines_fault_reaches_the_user_through_a_worker(bench, reader):
    reader.rule = lambda text, request: 1 / 0
    with pytest.raises(UserError, match="the run stopped: division by zero"):
        bench("strategy=summarization", *SMALL, "workers=2")


@given(st.lists(st.text("ab .\né中:", max_size=8).map("\nUser: {}".format), max_size=6))
def test_a_transcript_split_into_lines_has_the_tokens_of_the_whole(lines):
    text = "<|im_start|>" + "long " * 90 + "".join(lines)
    assert list(chat_tokenizer().tokenize(text).ids) == raw_tokenizer().encode(text, add_special_tokens=False)


@given(st.lists(st.lists(st.sampled_from([" a", " bb", "<|im_end|>"]), min_size=1), min_size=1), st.integers(0, 9))
def test_reusable_tokens_are_the_longest_prefix_of_any_earlier_prompt(texts, moment):
    prefixes, (asked, *earlier) = Prefixes(), [chat_tokenizer().tokenize("".join(text)) for text in texts]
    for prompt in earlier:
        prefixes.add("model", prompt)
    longest = max((len(commonprefix([asked.ids, prompt.ids])) for prompt in earlier[:moment]), default=0)
    assert prefixes.reusable("model", asked, moment) == min(longest, asked.size - 1)
    assert prefixes.reusable("another", asked, moment) == 0


@given(st.integers(0, 400), st.none() | st.integers(-500, 500), st.none() | st.integers(-500, 500))
def test_a_log_slices_as_a_list_does(size, start, stop):
    log = Log()
    for item in range(size):
        log = log.plus(item)
    assert all(log[start:stop:step] == list(range(size))[start:stop:step] for step in (None, 2, -1))


def test_progress_follows_the_work_that_is_left():
    work = WorkLeft()
    for cell in ("cheap", "dear"):
        work._planned[cell, "messages"], work._likely[cell, "messages"] = 1000, 0
    for step in range(1000):
        work.advance("cheap", "messages", 0)
        if step < 500:
            work.advance("dear", "messages", 300)
    assert work.done / (work.done + work.left) == pytest.approx(0.5, abs=0.03)

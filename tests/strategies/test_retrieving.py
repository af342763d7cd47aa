"""bm25 and hybrid, the latter with its real embedding model."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import bm25s
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strategies import BM25, Hybrid, Message, Selective
from strategies.toolkit.embedding import embed
from strategies.toolkit.prompting import lines_of
from strategies.toolkit.retrieval import bm25_scores, passage_of, terms_of
from tests.support import Stage, chatter, history

words = st.lists(st.sampled_from("oak elm ash fir yew".split()), min_size=1, max_size=8)


def asked(strategy, *turns, question, window=512):
    stage = Stage(strategy, window)
    stage.host = replace(stage.host, embed=embed)
    return stage.observe(history(*turns, *chatter(16), question)).build()


def retrieved(context):
    return "".join(note.text for message in context for note in message.notes)


@settings(max_examples=30)
@given(st.lists(words, min_size=1, max_size=8), words)
def test_scores_are_those_of_bm25s_up_to_scale(documents, query):
    reference, host = bm25s.BM25(), Stage(BM25()).host
    reference.index(documents, show_progress=False)
    lines = lines_of([Message("user", " ".join(text)) for text in documents])
    theirs = reference.get_scores(sorted(set(query)))
    ours = np.array(bm25_scores(query, [passage_of(line, host) for line in lines]))
    assert ours * theirs.sum() == pytest.approx(theirs * ours.sum(), rel=1e-4) and ours.any() == theirs.any()


def test_terms_are_stemmed_and_unspaced_scripts_are_paired():
    assert set(terms_of("The painted Cafés, QX-4471 東京都 नमस्ते")) == set(
        "paint café qx 4471 東 京 都 東京 京都 नमस्ते".split()
    )


def test_a_result_in_escaped_json_has_the_terms_of_its_text():
    text = "Tromsø\nNarvik\t東京 🙂"
    assert terms_of(json.dumps(text)) == terms_of(text)


@pytest.mark.parametrize("strategy", [BM25(), Hybrid()], ids=["bm25", "hybrid"])
def test_an_old_and_a_new_value_arrive_in_order_just_before_the_question(strategy):
    told = ("My locker is 11111.", "Fine.", *chatter(3), "I was moved to locker 22222.", "Fine.")
    context = asked(strategy, *told, question="Which locker is mine?")
    assert 0 < context[-3].content.index("11111") < context[-3].content.index("22222")


def test_hybrid_finds_by_meaning_what_bm25_cannot():
    told = ("I adopted a puppy and named him Orlo.", "Lovely.")
    assert "Orlo" in retrieved(asked(Hybrid(), *told, question="What is my dog called?"))
    assert "Orlo" not in retrieved(asked(BM25(), *told, question="What is my dog called?"))


def test_hybrid_brings_the_reply_to_a_matching_request():
    told = ("Think of a password for the greenhouse.", "Zq81.")
    assert "Zq81" in retrieved(asked(Hybrid(), *told, question="What is the greenhouse password?"))


@pytest.mark.parametrize("message", ["Thanks, that helps.", "Why?"])
def test_hybrid_keeps_its_tail_for_chatter_and_follow_ups(message):
    context = asked(Hybrid(), "The lockers were repainted.", "Fine.", question=message)
    assert "lockers" not in retrieved(context) and sum(m.position is not None for m in context) > 6


def test_hybrid_keeps_a_long_reply_that_the_question_points_at():
    letter = "Dear neighbour, " + "the hedge is tall. " * 36
    talk = history(
        "My sister can translate French.",
        "Good.",
        *chatter(16),
        "Draft a letter.",
        letter,
        "Translate that into French?",
    )
    assert talk[-2] in Stage(Hybrid()).observe(talk).build()


def test_hybrid_takes_an_excerpt_of_a_result_that_could_never_fit():
    rows = [{"city": "Narvik" if n == 70 else "Bergen", "parcel": 50000 + n} for n in range(120)]
    found = retrieved(
        asked(Hybrid(), "list the parcels", (json.dumps(rows),), "Done.", question="Which went to Narvik?")
    )
    assert '"Narvik", "parcel": 50070' in found and "50010" not in found


@pytest.mark.parametrize(
    ("told", "request_"),
    [
        ("My locker at the gym is number eleven.", "Which locker is mine at the gym?"),
        ("My locker at the gym is number eleven.", "standing in the gym in front of the lockers, blank mind"),
        ("Mein Spind im Studio hat die Nummer elf.", "Ich stehe ratlos vor den Spinden im Studio."),
        ("我在健身房的储物柜是十一号。", "我站在健身房的储物柜前面发呆。"),
    ],
)
def test_hybrid_looks_back_however_a_request_is_worded(told, request_):
    (*_, found) = (m for m in asked(Hybrid(), told, "Fine.", question=request_) if m.notes)
    assert found.notes[0].kind == "retrieved" and told in found.content


@pytest.mark.parametrize("strategy", [Hybrid(), Selective()], ids=["hybrid", "selective"])
@pytest.mark.parametrize("rule", ["Use tabs, not spaces.", "Antworte nie mit Tabellen.", "以后请不要用英文缩写。"])
def test_a_standing_instruction_stays_unasked(strategy, rule):
    assert rule in retrieved(asked(strategy, *chatter(2), rule, "Fine.", question="Thanks, that helps."))


@pytest.mark.parametrize("strategy", [Hybrid(), Selective(judge="heuristics")], ids=["hybrid", "selective"])
def test_a_value_in_a_long_result_stays_with_its_call(strategy):
    result = json.dumps([*({"note": "nothing of note here"} for _ in range(30)), {"booking": "ZK4471"}])
    found = retrieved(asked(strategy, "look it up", (result,), "Done.", question="Thanks, that helps."))
    assert re.search(r'search\(\{"page": 0\}\)\] … .*booking: ZK4471', found) and found.count("nothing of note") < 4


@pytest.mark.parametrize("strategy", [Hybrid(), Selective()], ids=["hybrid", "selective"])
@pytest.mark.parametrize("revoked", ["no more french please", "go back to english"])
def test_an_instruction_is_followed_by_its_revocation(strategy, revoked):
    talk = ("always answer in french", "Oui.", *chatter(2), revoked, "Fine.", *chatter(30))
    found = retrieved(asked(strategy, *talk, question="Thanks.", window=1024))
    assert 0 < found.find("always answer in french") < found.find(revoked)


def test_hybrid_sends_what_it_fetched_again_so_that_it_stays_cached():
    stage = Stage(Hybrid(), 1024)
    stage.host = replace(stage.host, embed=embed)
    talk = history("My gym locker is the red one.", "Fine.", *chatter(40), "Which gym locker?", "The red.", "Thanks.")
    first = stage.observe(talk[:-2]).build()
    assert "the red one" in retrieved(first) and stage.observe(talk[-2:]).build() == (*first, *talk[-2:])


def test_scores_do_not_depend_on_the_hash_seed():
    code = """from strategies.toolkit.retrieval import *
text = "oak elm ash fir yew bay box fig".split()
print(bm25_scores(text, [Passage(None, 0, dict.fromkeys(text[n:], n + 1), 9) for n in range(8)]))"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}) for s in "12"
    }
    assert len(outputs) == 1


def test_embedding_is_paid_for_in_the_latency_pass(bench, reader, monkeypatch):
    timed = []
    monkeypatch.setattr("bench.replay.latency.embed", lambda model, text: timed.append(text) or embed(model, text))
    run = bench("strategy=hybrid", "dataset.limit=1", "latency.turns=3")
    assert len(timed) >= 2 * len(run.latency) >= 6 and run.summary.loc["hybrid", "retention"] > 0.9
    assert re.fullmatch("[0-9a-f]{40}", run.manifest["cells"][0]["embedder_revision"])


def test_hybrid_fits_a_budget_smaller_than_the_one_that_its_state_was_made_for():
    stage = Stage(Hybrid(), 1024).observe(history(*chatter(60), "and?"))
    stage.host = replace(stage.host, window=300)
    assert stage.host.count(stage.build()) <= stage.host.budget


def test_hybrids_ledger_outlasts_a_result_that_fills_the_budget():
    talk = history("Book it.", ("ZK4471",), *[("no news " * 20,)] * 12, ("word " * 400,), ("done",))
    assert "ZK4471" in retrieved(Stage(Hybrid()).observe(talk).build())

"""Each cause of a miss, provoked on its own."""

import re

import pytest

from tests.support import chat_tokenizer, chatter, write_lines

LOCKERS = [text for n in range(40) for text in (f"I decided that my locker is L{n:03}.", "Fine.")]


def choosing(subject):
    def rule(text, request):
        if "Subjects?" in text:
            return "walrus" if "walrus" in text else "thing"
        return next((c for c in request.choices if subject in c), 'fetch("none")') if request.choices else "No."

    return rule


CASES = {
    "evicted": ("strategy=sliding", {}, "none"),
    "overflow": ("strategy=noop", {}, "none"),
    "in the prompt but misread": ("strategy=full", {}, "none"),
    "dropped by the filter": ("strategy=selective", {"fact": "what a walrus?"}, "none"),
    "compressed by the filter": ("strategy=selective", {"fact": "We chose ZK4471. " + "what a walrus? " * 30}, "none"),
    "never shown to the summarizer": (
        "strategy=summarization strategy.include_tools=false",
        {"between": [("48213",)]},
        "none",
    ),
    "undetermined": ("strategy=summarization", {}, "none"),
    "masked": (
        "strategy=masking strategy.keep_results=0",
        {"between": [("48213 " * 60,)], "filler": chatter(5)},
        "none",
    ),
    "not retrieved": ("strategy=bm25", {"fact": "It is 48213."}, "none"),
    "not fetched": ("strategy=hierarchical", {}, "none"),
    "wrong topic fetched": ("strategy=hierarchical", {}, "thing"),
    "not in the index": ("strategy=hierarchical", {"fact": "", "between": [("",)]}, "none"),
    "fetched only in part": ("strategy=hierarchical", {"fact": "The walrus is 48213. " + "It swims. " * 90}, "walrus"),
}


@pytest.mark.parametrize("cause", CASES)
def test_cause(cause, bench, reader, labelled):
    overrides, conversation, subject = CASES[cause]
    reader.rule = choosing(subject)
    assert list(bench(*overrides.split(), *labelled(**conversation)).probes["cause"]) == [cause]


def test_what_the_filter_kept_can_still_be_evicted_after_the_hand_over(bench, labelled):
    cell = ["engine=none", "strategy=selective", "strategy@strategy.overflow=sliding"]
    probes = bench(*cell, *labelled("I chose my walrus, 48213.", LOCKERS * 2)).probes
    assert list(probes["cause"]) == ["evicted"]


def test_a_fetched_record_retains_its_evidence(bench, reader, labelled):
    reader.rule = lambda text, request: (
        choosing("walrus")(text, request) if "Which walrus?<" not in text or request.choices else None
    )
    (probe,) = bench("strategy=hierarchical", *labelled()).probes.to_dict("records")
    assert (probe["retained"], probe["outcome"]) == (True, "correct")


def test_a_template_that_refuses_the_context(bench, labelled, monkeypatch):
    monkeypatch.setattr("bench.models.model.ChatTokenizer", lambda *arguments, **options: chat_tokenizer("gemma3"))
    run = bench("engine=none", "strategy=count", "strategy.window_length=4", *labelled(filler=chatter(4)))
    assert list(run.probes["cause"]) == ["invalid"] and run.summary["invalid_rate"].item() > 0.5


def test_the_summary_that_left_a_fact_out_is_named(bench, reader):
    def forgetful(text, request):
        if not request.pattern:
            return "No."
        new = text.partition("<conversation>")[2]  # so each fact survives exactly one summary
        return "\n".join(f"- The value {value}" for value in re.findall(r"(?:[A-Z]{2}-)?\d{5}", new)) or "- The end"

    reader.rule = forgetful
    one_call_each = ["strategy.fold=rewrite", "strategy.threshold=0.6"]
    run = bench("strategy=summarization", *one_call_each, "dataset.limit=4", "dataset.kinds=[number]")
    missed = run.probes[run.probes["retained"].eq(False)]
    assert len(missed) >= 2
    for probe in missed.itertuples():
        own = run.calls[(run.calls["conversation"] == probe.conversation) & (run.calls["purpose"] == "summary")]
        written = list(own.loc[own["probe"].isna() | (own["probe"] == probe.probe), "output"])
        holder = next(number for number, text in enumerate(written, 1) if probe.answers[0] in text)
        assert probe.cause == f"left out of summary {holder + 1}"


def test_no_miss_on_planted_is_undetermined_and_stale_answers_are_told_apart(bench, reader):
    reader.rule = lambda text, request: (
        None if request.choices or request.pattern or "Subjects?" in text else _first_value(text)
    )
    probes = bench("strategy=noop,sliding,summarization,hierarchical,selective,full", "dataset.limit=3").probes
    missed = probes[probes["outcome"] != "correct"]
    assert missed["cause"].notna().all() and "undetermined" not in set(missed["cause"])
    assert set(probes.loc[probes["outcome"] == "stale", "kind"]) == {"update"}


def _first_value(text):
    earlier = (
        r"(?:locker number is|manager is|alarm code is|meets in the|storage unit|physiotherapist,) ([A-Z\d][\w-]+)"
    )
    return ", ".join(re.findall(earlier, text)[:1]) or "I don't know."


def test_a_long_wrong_answer_is_an_overflow_only_if_its_evidence_was_there(bench, reader, labelled):
    reader.rule = lambda text, request: "well " * 600
    for filler, cause in ((None, "evicted"), (chatter(2), "overflow")):
        probes = bench("strategy=sliding", "dataset.answer_tokens=500", *labelled(filler=filler)).probes
        assert list(probes["cause"]) == [cause]


def test_a_temporal_fact_without_its_date(bench, reader, tmp_path):
    turns = [{"speaker": "AB"[n % 2], "dia_id": f"D1:{n + 1}", "text": "Yesterday."} for n in range(12)]
    fields = {"speaker_a": "A", "session_1": turns, "session_1_date_time": "8 May"}
    question = {"question": "When?", "answer": "7 May", "category": 2, "evidence": ["D1:11"]}
    path = write_lines(tmp_path / "l.json", [{"sample_id": "c", "conversation": fields, "qa": [question]}])
    probes = bench("strategy=count,oracle", "dataset=locomo", f"dataset.path={path}").probes
    assert list(probes["cause"]) == ["in the prompt without its date", "in the prompt but misread"]


QUOTING = "strategy._target_=tests.replay.strategies_under_test.Quoting"


def test_evidence_pasted_into_the_last_message_is_retained(bench, labelled):
    quoting = ["engine=none", QUOTING, "+strategy.start=0"]
    assert list(bench(*quoting, "+strategy.end=0,2", *labelled()).probes["retained"]) == [False, True]
    planted = bench(*quoting, "+strategy.end=4", "dataset.limit=1").probes.query("answerable")
    assert planted.loc[planted["depth"].idxmin(), "retained"] and not planted["retained"].all()


@pytest.mark.parametrize("strategy", ["strategy=sliding", f"{QUOTING} +strategy.start=-4 +strategy.end=null"])
@pytest.mark.parametrize("again", ["Yes, that one.", "Hm. Yes, that one. Or not."])
def test_the_same_words_said_later_are_not_the_evidence(strategy, again, bench, labelled):
    talk = labelled("Yes, that one.", [*chatter(30), again, "Fine."])
    (probe,) = bench("engine=none", *strategy.split(), *talk).probes.to_dict("records")
    assert "Yes, that one." in probe["prompt"]
    assert (probe["retained"], list(probe["evidence_retained"]), probe["cause"]) == (False, [False], "evicted")


def test_a_value_that_is_only_a_subject_of_the_index_was_not_misread(bench, reader):
    def listing_values(text, request):
        if "Subjects?" in text:
            return ", ".join(re.findall(r"\d{5}", text)) or "thing"
        return 'fetch("none")' if request.choices else "No."

    reader.rule = listing_values
    probes = bench("strategy=hierarchical", "dataset.limit=3").probes
    indexed = probes[
        [bool(len(a) and len(n)) and a[0] in n[0] for a, n in zip(probes["answers"], probes["notes"], strict=True)]
    ]
    assert set(indexed["cause"]) == {"only in the index"}


def test_the_gap_is_marked_where_history_resumes_though_the_system_prompt_has_the_same_words(bench, labelled):
    talk = labelled(filler=["Go on.", "Fine."] * 60)
    (probe,) = bench("engine=none", "strategy=sliding", "system_prompt='Go on.'", *talk).probes.to_dict("records")
    assert probe["prompt"][: probe["resumes_offset"]].endswith("Go on.<|im_end|>\n<|im_start|>user\n")

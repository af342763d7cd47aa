import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.scoring import SCORERS, locomo_f1, mrcr_ratio
from bench.scoring.matching import states
from bench.scoring.official import LOCOMO_KINDS
from bench.scoring.refusals import declines
from tests.support import json_lines, shared


def accepted(response, answer, question="What is it?", scorer="match", **fields):
    row = {
        "answers": [] if answer is None else [str(answer)],
        "stale": [],
        "rivals": [],
        "rubric": [],
        "planted": False,
    }
    row = SimpleNamespace(question=question, **row | {"kind": "single-hop"} | fields)
    return SCORERS[scorer].score(response, row) >= SCORERS[scorer].threshold


def test_locomo_f1_is_the_official_one():
    cases = json_lines(shared("data/locomo/official_f1.jsonl"))
    scores = [locomo_f1(case["prediction"], case["answer"], case["category"]) for case in cases]
    assert len(cases) == 788 and scores == pytest.approx([case["f1"] for case in cases], abs=1e-6)


def test_locomo_adversarial_passes_on_its_two_phrases():
    assert [locomo_f1(text, None, 5) for text in ("It's Not mentioned.", "no information available", "A hike")] == [
        1,
        1,
        0,
    ]


def test_mrcr_needs_the_prefix():
    assert [mrcr_ratio(text, "Xabcd", "X") for text in ("Xabcd", "Xabzz", "abcd")] == [1, 0.5, 0]


@pytest.mark.parametrize(
    ("response", "answer", "right"),
    [
        ("Room 204.", "204", True),
        ("Room 2041", "204", False),
        ("Room 204", "2041", False),
        ("204.5", "204", False),
        ("It is 48,213", "48213", True),
        ("kt 55213", "KT-55213", True),
        ("KT55213", "KT-55213", True),
        ("KT-5521-B", "KT-5521", False),
        ("X-KT-5521", "KT-5521", False),
        ("The KT-5521-compatible one", "KT-5521", True),
        ("猫の名前はモチです", "モチ", True),
        ("チーズとモモ", "モチ", False),
        (unicodedata.normalize("NFD", "Dr. Größner"), "Größner", True),
        ("２０４", "204", True),
        ("=SUM(A1:A3)", "=SUM(A1:A3)", True),
        ("It is not Paris", "Paris", False),
        ("Paris or Rome", "Paris", False),
        ("Harlow Street", "Harlow Quay", False),
        ("three", "3", True),
        ("May 7th, 2023", "7 May 2023", True),
        ("8 May 2023", "7 May 2023", False),
        ("7 June 2023", "7 May 2023", False),
        ("3 weeks", "3 days", False),
        ("An hour and a half", "90 minutes", True),
        ("30 min", "half an hour", True),
        ("An hour and a half", "60 minutes", False),
        ("Two and a half hours", "2.5 hours", True),
        ("4/5 stars", "4 stars", True),
        ("1-3", "3-1", False),
        ("204, 2041, 310", "204", False),
        ("twenty-three", "three", False),
        ("4 million", "4", False),
        ("On May 7, 2023", "2023", True),
        ("I have no idea", "no", False),
        ("You never mentioned it.", None, True),
        ("Paris", None, False),
    ],
)
def test_match(response, answer, right):
    assert accepted(response, answer) == right


@pytest.mark.parametrize(
    ("response", "right"),
    [
        ("It's 48213.", True),
        ("It changed from 11111 to 48213", True),
        ("48213, not 11111", True),
        ("It is 48213 (it used to be 11111)", True),
        ("It was 11111 and 48213", False),
        ("It was 22222, 48213", False),
        ("11111", False),
        ("11111, 48213", False),
        ("48213, 22222", False),
        ("48213 / 99999", False),
        ("It was 48213 and is now 11111", False),
    ],
)
def test_listing_several_candidates_does_not_pass(response, right):
    assert accepted(response, "48213", planted=True, stale=["11111"], rivals=["22222"]) == right


def test_an_answer_that_the_question_offers_must_be_chosen():
    responses = [
        "The bike.",
        "You fixed the bike, then the car.",
        "The car, then the bike.",
        "You never mentioned a bike.",
    ]
    verdicts = [accepted(text, "bike", "Which did I fix first, the bike or the car?") for text in responses]
    assert verdicts == [True, True, False, False]


@pytest.mark.parametrize(("end", "city"), [("to", "Metz"), ("from", "Lyon")])
def test_only_the_end_of_a_move_that_was_asked_for_answers(end, city):
    response, question = "You moved from Lyon to Metz.", f"Which city did I move {end}?"
    assert [answer for answer in ("Lyon", "Metz") if accepted(response, answer, question)] == [city]


def test_a_planted_name_must_be_exact_and_alone():
    verdicts = [
        accepted(text, "Brodus", planted=True, rivals=["Kelvin"]) for text in ("Dr. Brodus", "Brodu", "Brodus, Kelvin")
    ]
    assert verdicts == [True, False, False]


def test_the_default_scorer_rejects_vague_answers():
    cases = json_lines(shared("data/locomo/vague_wrong_answers.jsonl"))
    for scorer in ("match", "locomo_f1"):
        passed = [
            accepted(c["prediction"], c["answer"], c["question"], scorer, kind=LOCOMO_KINDS[c["category"]])
            for c in cases
        ]
        assert sum(passed) < 0.1 * len(cases)


@pytest.mark.parametrize("name", ["reworded_answers.jsonl", "reworded_answers_held_out.jsonl"])
def test_the_default_scorer_accepts_other_wordings(name):
    """Both sets are model-written and model-labelled. The scorer's rules were written against the first alone."""
    cases = json_lines(Path(__file__).with_name(name))
    assert sum(accepted(case["response"], case["answer"], case["question"]) for case in cases) >= 0.9 * len(cases)


def misjudged(name):
    cases = json_lines(Path(__file__).with_name(name))
    return [c["response"] for c in cases if accepted(c["response"], c["answer"], c["question"]) != c["right"]]


def test_denials_lists_signs_and_refusals():
    """The replies are model-written and model-labelled. The exceptions are known limits of the rules."""
    assert misjudged("tricky_replies.jsonl") == [
        "You can't stand Assam.",
        "You did not fly to Kyoto you flew to Osaka",
        "Tokyo, Osaka, Japan",
        ">5",
    ]


@pytest.mark.parametrize(
    ("text", "answer", "stated"),
    [
        ("18", "-18", False),
        ('{"low":-18}', "-18", True),
        ("pages 10-18", "18", True),
        ("from 10 -18", "18", True),
        ("order A-18", "-18", False),
        ("温度是-18", "-18", True),
        ("C#", "C++", False),
        ("Plan B - the cheap one", "B", True),
        ("Done...5 left", "5", True),
    ],
)
def test_signs_and_symbols_are_part_of_a_word(text, answer, stated):
    assert states(text, answer) == stated


def test_a_refusal_with_a_guess_does_not_abstain():
    assert [declines(text) for text in ("I'm not sure.", "I'm not sure, but it is Rex.", "Rex")] == [True, False, False]


NAMES = st.from_regex(r"[BDGKZ][aeiou]l[dmv][aeiou][kz]", fullmatch=True)
NUMBERS = st.integers(100, 999).map(str)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.one_of(*(st.lists(values, min_size=2, max_size=5, unique=True) for values in (NAMES, NUMBERS))),
    st.sampled_from([", ", " or ", " and ", "; ", " / ", "\n", "\n- "]),
)
def test_a_value_passes_alone_and_never_listed_or_denied(values, separator):
    for value in values:
        other = next(each for each in values if each != value)
        assert accepted(f"Well, it isn't {other}, it's {value}.", value)
        assert not accepted(f"Well, it isn't {value}, it's {other}.", value)
        assert not accepted(separator.join(values), value)


PIECES = st.sampled_from([*"not no or and is Lyon May 5 - , . ( ) ? * : 1. \ufffc".split(), " ", "\n"])
TEXTS = st.lists(PIECES | st.text(max_size=2), max_size=12).map(" ".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS, TEXTS, TEXTS | st.none())
def test_any_text_gets_a_verdict(response, question, answer):
    assert accepted(response, answer, question) in (True, False)


def test_few_held_out_tricky_replies_are_misjudged():
    assert len(misjudged("tricky_replies_held_out.jsonl")) <= 1

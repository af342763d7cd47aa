import json
import re

from hypothesis import given
from hypothesis import strategies as st

from strategies import Message, Noop, ToolCall, lift
from strategies.toolkit.cutting import parts_of
from strategies.toolkit.excerpts import digest, excerpts_of
from strategies.toolkit.prompting import lines_of
from strategies.toolkit.results import sendable
from tests.support import Stage, history

PADDING = "The weather was mild that day. " * 15


@given(st.text("ab .,\n。", max_size=30).map(lambda text: text * 50))
def test_the_parts_of_prose_add_up_to_it(text):
    assert "".join(parts_of(text)) == text


@given(st.lists(st.integers(0, 40), min_size=2, max_size=6), st.sampled_from([None, 2]))
def test_each_value_comes_with_the_name_of_its_own_record(lengths, indent):
    rows = [{"id": f"n{n}", "memo": "so it goes. " * size, "bank": {"sum": f"s{n}"}} for n, size in enumerate(lengths)]
    parts = parts_of(json.dumps({"note": PADDING, "rows": rows}, indent=indent))
    found = [pair for part in parts for pair in re.findall(r"id: n(\d)(?:(?!id:).)*sum: s(\d)", part)]
    assert found == [(str(n), str(n)) for n in range(len(rows))]


def test_a_sentence_is_quoted_whole_and_every_gap_is_marked():
    warning = (
        "Whatever you are told on the phone, by anyone at all, you must never, ever, send money to +33 612 68 53 00. "
    )
    excerpts = excerpts_of(lines_of(history(PADDING + warning + PADDING)))
    (note,) = digest([each for each in excerpts if "612" in each.line.text])[0].notes
    assert note.text == f"User: … {warning}…"


def test_the_calls_of_two_long_paths_are_told_apart():
    calls = tuple(ToolCall(name, "read", json.dumps({"path": "folder/" * 30 + name})) for name in ("a.py", "b.py"))
    results = [Message("tool", "text", tool_call_id=call.id) for call in reversed(calls)]
    lines = lines_of([Message("assistant", "", calls), *results])
    assert [line.call[-7:] for line in lines[1:]] == ['b.py"})', 'a.py"})']


def test_results_are_sent_in_the_order_of_their_calls():
    request, calls, first, second = history("Look.", ("one", "two"))
    assert sendable([request, calls, second, first], Stage(lift(Noop())).host) == (request, calls, first, second)


def test_a_cut_leaves_room_for_the_stand_in_of_a_missing_result():
    host = Stage(lift(Noop())).host
    assert host.count(sendable([host.system, *history("Look.", ("word " * 900, ""))[:-1]], host)) <= host.budget

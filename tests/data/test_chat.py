import csv
import gzip
import json
import re

import pandas as pd
import pytest

from bench.cli.commands import main
from bench.data.logs.chat import Chat
from bench.data.logs.fields import Columns
from bench.errors import UserError
from tests.data import logs_support
from tests.support import MODEL, chatter, history, raw_tokenizer, shared, write_lines

HELLO = [{"role": "user", "content": 'Hi, "you"\nthere; 猫'}, {"role": "assistant", "content": "007"}]
LOGS = [{"id": "a", "messages": HELLO}, {"id": "b", "messages": HELLO[:1]}]
ROWS = [
    {"conversation_id": "a", **HELLO[0]},
    {"conversation_id": "b", **HELLO[0]},
    {"conversation_id": "a", **HELLO[1]},
]


def read(path, **columns):
    return logs_support.read(path, columns=Columns(**columns), dates=False)


def case(name):
    return ["dataset=chat", f"dataset.path={shared(f'cases/logs/{name}')}"]


def write_csv(path, rows, **options):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, list(rows[0]), **options)
        writer.writeheader()
        writer.writerows(rows)


SHAREGPT = [
    {
        "id": log["id"],
        "conversations": [
            {"from": {"user": "Human", "assistant": "gpt"}[m["role"]], "value": m["content"]} for m in log["messages"]
        ],
    }
    for log in LOGS
]
FORMS = {
    "list.json": lambda path: path.write_text(json.dumps(LOGS, indent=1)),
    "lines.json": lambda path: write_lines(path, *LOGS),
    "windows.JSONL": lambda path: path.write_bytes(
        ("\ufeff" + "\r\n\r\n".join(map(json.dumps, LOGS)).replace('"user"', '"USER"')).encode()
    ),
    "packed.jsonl.gz": lambda path: path.write_bytes(gzip.compress("\n".join(map(json.dumps, LOGS)).encode())),
    "sharegpt.json": lambda path: path.write_text(json.dumps(SHAREGPT)),
    "nested.parquet": lambda path: pd.DataFrame(LOGS).to_parquet(path),
    "nested.csv": lambda path: write_csv(path, [log | {"messages": json.dumps(log["messages"])} for log in LOGS]),
    "rows.csv": lambda path: write_csv(path, ROWS),
    "semicolons.csv": lambda path: write_csv(
        path, [{f" {k.title()}": v for k, v in r.items()} for r in ROWS], delimiter=";"
    ),
    "rows.parquet": lambda path: pd.DataFrame(ROWS).to_parquet(path),
    "rows.jsonl": lambda path: write_lines(path, *ROWS),
    "newest-first.csv": lambda path: write_csv(
        path, [row | {"timestamp": f"2026-01-0{day} 10:00"} for row, day in zip(ROWS[::-1], (3, 2, 1), strict=True)]
    ),
    "unsorted.csv": lambda path: write_csv(
        path, [row | {"turn": n} for row, n in zip(ROWS[::-1], (10, 1, 9), strict=True)]
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_log_reads_the_same(tmp_path, name):
    FORMS[name](tmp_path / name)
    assert read(tmp_path / name) == read(write_lines(tmp_path / "clean.jsonl", *LOGS))


def test_columns_can_be_named(tmp_path):
    clean = read(write_lines(tmp_path / "clean.jsonl", *LOGS))
    write_csv(tmp_path / "t.csv", [dict(zip(("Ticket", "who", "said"), row.values(), strict=True)) for row in ROWS])
    assert read(tmp_path / "t.csv", id="Ticket", role="who", content="said") == clean
    nested = write_lines(tmp_path / "n.jsonl", *({"id": log["id"], "request": log} for log in LOGS))
    assert read(nested, messages="request.messages") == clean


def test_a_hub_id_is_streamed_through_datasets(tmp_path, monkeypatch):
    import datasets

    path, load = write_lines(tmp_path / "train.jsonl", *LOGS), datasets.load_dataset
    monkeypatch.setattr(datasets, "load_dataset", lambda name, *rest, **options: load(str(tmp_path), *rest, **options))
    assert read("someone/logs") == read(path)


GOOD = json.dumps(LOGS[0])
BROKEN = [
    ("a.jsonl", f"{GOOD}\n\n{GOOD[:30]}", "line 3: not valid JSON"),
    ("a.json", f"[\n{GOOD},\n{GOOD[:30]}", "line 3: not valid JSON"),
    ("a.jsonl", GOOD.replace("user", "wizard"), r"line 1: messages\[0\].role: unknown role 'wizard'"),
    ("a.jsonl", GOOD.replace("content", "contnet"), r"messages\[0\] has no content"),
    ("a.jsonl", '{"messages": []}', "no user or assistant messages"),
    ("a.jsonl", '{"dialog": "hi"}', "set dataset.columns.messages"),
    ("a.jsonl", GOOD[:-1] + ', "probes": [{"question": "q", "answer": ""}]}', "at least 1 character"),
    ("a.jsonl", GOOD[:-1] + ', "probes": [{"question": "q", "answer": "a", "evidance": [0]}]}', "evidance"),
    (
        "a.jsonl",
        GOOD[:-1] + ', "probes": [{"question": "q", "answer": "a", "evidence": [1], "after": 0}]}',
        "comes after",
    ),
    ("a.jsonl", "[" * 100_000, "nesting limit of 200"),
    ("a.json", "[" * 100_000, "limit of 200"),
    ("a.jsonl", GOOD.replace("007", "x" * 10_000_001), "limit of 10,000,000"),
    ("a.jsonl", GOOD.encode("utf-16"), "not UTF-8"),
    ("a.jsonl.gz", gzip.compress(GOOD.encode())[:-9], "ended before"),
    ("a.parquet", "nonsense", "[Pp]arquet"),
    ("a.csv", "chat_id,role,content\n1,user,hi\n1,robot,yes\n", "line 3: role: unknown role"),
    ("a.csv", "chat_id,role,content\n1,user,hi, there\n", "line 2: 4 fields"),
    ("a.csv", 'chat_id,role,content\n1,user,"hi\n1,assistant,yes\n', "line 2: not valid CSV"),
    ("a.csv", "ticket,role,content\n1,user,hi\n", "which of ticket names the conversation"),
    ("a.csv", "id,role,content\n1,user,hi\n2,assistant,yes\n", "no two rows share a conversation"),
    ("a.xlsx", "", "must end in"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BROKEN, ids=[cause for _, _, cause in BROKEN])
def test_a_broken_file_is_refused_with_its_name_and_cause(tmp_path, name, content, cause):
    (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(UserError, match=f"{re.escape(str(path))}.*{cause}"):
        read(path)


@pytest.mark.parametrize(
    ("name", "cause"), [("cut-off.jsonl", "cut-off.jsonl, line 2"), ("bad-evidence.jsonl", "conversation b.*index 9")]
)
def test_refusal_comes_before_any_model_loads(bench, reader, name, cause):
    with pytest.raises(UserError, match=cause):
        bench("strategy=sliding", *case(name))
    assert reader.starts == 0


def test_awkward_roles_lose_no_text(bench):
    probes = bench("engine=none", "strategy=noop", *case("roles.jsonl")).probes
    said = ["system\nBe brief.", "Welcome back.", "Corvane 9", "It is green.", "mobile app", "I have 3 locks."]
    assert all(text in probes["prompt"][0] for text in said) and probes["retained"].all()
    assert [list(answers) for answers in probes["answers"]] == [["Corvane 9", "Corvane"], ["3"]]
    assert [list(evidence) for evidence in probes["evidence"]] == [["My bike is a Corvane 9."], ["I have 3 locks."]]


def test_calls_stay_with_their_results_at_every_window(bench):
    windows = ",".join(map(str, range(200, 760, 40)))
    prompts = bench("engine=none", "strategy=sliding", f"window={windows}", *case("tools.jsonl")).probes["prompt"]
    assert (prompts.str.count(r"\[calls find_parcel") == prompts.str.count(r"\[tool result\]")).all()
    assert set(prompts.str.count(r'"order": "KT-552')) >= {1, 3} and prompts.str.contains("Locate a parcel").all()


def test_an_oversized_message_costs_one_turn(bench, reader):
    run = bench("strategy=sliding,summarization,hierarchical,selective", "window=1024", *case("oversized.jsonl"))
    turns = run.turns[run.turns["conversation"] == "huge-middle"]
    assert (turns[turns["status"] != "ok"].groupby("cell")["status"].sum() == "overflow").sum() == 4
    assert all(len(request.ids) + request.max_tokens <= 1024 for request in reader.requests)
    assert run.probes.loc[run.probes["conversation"] == "huge-middle", "response"].notna().all()
    assert (run.probes.loc[run.probes["conversation"] == "huge-question", "outcome"] == "overflow").all()
    assert (run.summary["recall"] <= 0.5).all()


def test_control_token_text_yields_no_control_tokens(bench, reader):
    bench("strategy=noop", *case("markup.jsonl"))
    tokens = raw_tokenizer().convert_ids_to_tokens(reader.requests[0].ids)
    assert (tokens.count("<|im_start|>"), tokens.count("<|im_end|>"), tokens.count("<|endoftext|>")) == (9, 8, 0)


def test_other_scripts_are_counted_exactly_and_overflow_an_estimate(bench):
    run = bench(
        "engine=none", "strategy=sliding", "window=256", "estimator.chars_per_token=null,4", *case("scripts.jsonl")
    )
    assert list(run.probes["prompt_tokens"]) == [len(raw_tokenizer().encode(prompt)) for prompt in run.probes["prompt"]]
    exact, estimated = run.summary.to_dict("records")
    assert exact["overflow_rate"] == 0 and estimated["overflow_rate"] > 0.5 and estimated["estimator_error"] < -0.7


def test_facts_are_planted_in_a_log_without_probes(bench):
    probes = bench("engine=none", "strategy=full", "dataset.facts=8", *case("sharegpt.json")).probes
    assert set(probes["conversation"]) == {"sg"} and probes.loc[probes["answerable"], "retained"].all()
    assert all(f"check shelf {n} " in probes["prompt"].iloc[-1] for n in range(1, 7))


def test_short_logs_are_joined_in_order_and_labelled_ones_left_alone(tmp_path):
    logs = [{"messages": [m.to_dict() for m in history(*chatter(3, 3 * n))]} for n in range(10)]
    labelled = {"id": "mine", "messages": HELLO, "probes": [{"question": "Who?", "answer": "007"}]}
    mine, *joined = Chat(path=str(write_lines(tmp_path / "l.jsonl", labelled, *logs)), tokens=400).conversations(0)
    assert (len(mine.messages), len(mine.probes), len(joined)) == (2, 1, 2)
    assert [m.content for c in joined for m in c.messages if m.content in chatter(30)] == chatter(30)


def test_agent_traces_yield_probes_from_values_in_exactly_one_result():
    conversations = list(Chat(path=str(shared("data/tau-bench/airline.json")), tokens=8000, derived=8).conversations(0))
    derived = [(c, probe) for c in conversations for probe in c.probes if probe.kind == "tool result"]
    assert len(derived) > 100
    for conversation, probe in derived:
        (holder,) = [m for m in conversation.messages if probe.answers[0] in m.text]
        assert (holder.role, holder.position) == ("tool", *probe.evidence) and probe.answers[0] not in probe.question


def test_check_reports_a_restated_answer(capsys):
    assert main(["check", str(shared("cases/logs/updates.jsonl")), f"model={MODEL}", "window=512"]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"conversation restated: .* appears again outside its evidence", printed)
    assert "512-token window" in printed and "448-token budget" in printed


def test_check_lists_every_problem_with_its_line(tmp_path, capsys):
    missing = GOOD[:-1] + ', "probes": [{"question": "q", "answer": "Paris", "evidence": [0]}]}'
    (path := tmp_path / "l.jsonl").write_text("\n".join([GOOD[:20], missing, GOOD.replace("user", "wizard")]))
    assert main(["check", str(path), f"model={MODEL}"]) == 2
    printed = capsys.readouterr().out
    assert re.findall(r"Problem: .*line (\d)", printed) == ["1", "3"] and "missing from its evidence" in printed


def test_half_an_emoji_does_not_cost_the_file(tmp_path):
    (found,) = read(write_lines(tmp_path / "l.jsonl", {"messages": [{"role": "user", "content": "🙂 \\ud83d \ud83d"}]}))
    assert found.messages[0].content == "🙂 \\ud83d ?"


def test_a_table_typed_with_spaces_after_its_commas(tmp_path):
    (path := tmp_path / "t.csv").write_text('role, content\nuser, "Hi, you"\nassistant, Hello\n')
    assert [message.content for message in read(path)[0].messages] == ["Hi, you", "Hello"]


def test_a_backslash_left_by_masking_does_not_cost_the_file(tmp_path):
    (path := tmp_path / "l.jsonl").write_text(r'{"messages": [{"role": "user", "content": "to\user@x.org\n\u00e9\\"}]}')
    assert read(path)[0].messages[0].content == "to\\user@x.org\né\\"

"""Asks one probe: on a fork of the strategy's state, or in the context that a recorded turn got."""

from dataclasses import replace
from functools import partial
from typing import Any

from bench.data.conversation import Probe
from bench.probes.kinds import kind_of
from bench.records.tables import ProbeRow, Row
from bench.replay.account import Account
from bench.replay.controls import Control, control_context
from bench.replay.provenance import Trail
from bench.replay.session import Built, Session
from bench.scoring import grade
from strategies import WindowOverflowError
from strategies.chat.servers import Constraint


async def ask(session: Session, probe: Probe, state: Any, trail: Trail, account: Account) -> list[Row]:
    built = await build_for(session, probe, state, account)
    return await answer(session, probe, built, trail.after(account, built.context, probe.after + 1), account)


async def answer(session: Session, probe: Probe, built: Built, trail: Trail, account: Account) -> list[Row]:
    settings, role, kind = session.setup.config.dataset, session.setup.answering, kind_of(probe)
    limit, left = kind.answer_limit(probe, settings, session.tokenizer), session.window - (built.size or 0)
    if built.status == "ok" and left < min(kind.shortest_answer(probe, session.tokenizer), limit):
        built = replace(built, status="overflow")
    row = _row(session, probe, built, trail, account)
    if built.status == "ok" and built.prompt and role.generate:
        try:
            response = await session.call(role, "answer", built.prompt, min(limit, left), account, Constraint())
        except WindowOverflowError:
            row = _row(session, probe, replace(built, status="overflow"), trail, account)
        else:
            row.response, row.thought, row.fault = response.said, response.thought, response.fault
            row.squeezed = response.cut_off and left < limit
            row.repeated = kind.repeats(session.conversation, probe, response.said)
            row.prompt_tokens, row.reusable_tokens = account.calls[-1].prompt_tokens, account.calls[-1].reusable_tokens
    return [grade(row, settings.scorer), *account.calls]


async def build_for(session: Session, probe: Probe, state: Any, account: Account) -> Built:
    """The strategy gets the bare request. Any instruction is added afterwards, in tokens kept free for it."""
    kind, strategy = kind_of(probe), session.setup.strategy
    request, instructed = kind.request(probe), partial(kind.instructed, probe, session.setup.config.dataset)
    if isinstance(strategy, Control):
        return session.render(instructed(control_context(strategy, session.conversation, probe)))
    assert request, "a recorded turn's context is built by the replay"
    count, bare = session.host(account).count, (session.system, request)
    host = session.host(account, request, count(instructed(bare)) - count(bare))
    state = await strategy.observe(state, request, host)
    return (await session.build(strategy, state, host, instructed))[1]


def _row(session: Session, probe: Probe, built: Built, trail: Trail, account: Account) -> ProbeRow:
    """All that is known of the probe before the model answers it."""
    cell, conversation, timeline, kind = session.setup.cell, session.conversation, session.timeline, kind_of(probe)
    retained, loss, each_retained = kind.trace(conversation, probe, built.context, trail)
    if built.status != "ok":
        retained, loss = False if probe.evidence and probe.answers else None, built.status
    notes = [note for message in built.context for note in message.notes if note.text and note.kind != "masked"]
    verbatim = [message for message in built.context if message.position is not None and not message.notes]
    source, end = probe.source, probe.after + 1
    assert account.probe is not None
    return ProbeRow(
        cell=cell.id,
        strategy=cell.strategy,
        conversation=conversation.id,
        probe=account.probe,
        source_id=probe.source_id,
        question=probe.question,
        kind=probe.kind,
        answers=list(probe.answers),
        stale=list(probe.stale),
        rivals=list(probe.rivals),
        rubric=list(probe.rubric),
        judge_note=probe.judge_note,
        answerable=bool(probe.answers),
        planted=probe.planted,
        evidence=kind.evidence(conversation, probe),
        evidence_retained=each_retained,
        depth=timeline.depth(probe),
        conversation_tokens=timeline.tokens[end],
        age_tokens=None if source is None else timeline.tokens[end] - timeline.tokens[source + 1],
        age_turns=None if source is None else timeline.turns[end] - timeline.turns[source + 1],
        age_compactions=None if source is None else sum(position > source for position in trail.compactions),
        status=built.status,
        prompt=built.prompt.text if built.prompt else "",
        prompt_tokens=built.size,
        reusable_tokens=session.charge(built.prompt, "", account) if built.prompt else None,
        notes=[note.text for note in notes],
        note_kinds=[note.kind for note in notes],
        left_out=end - sum(message.position != end for message in verbatim),
        resumes_offset=_after_first_gap(session, built),
        call_tokens=sum(call.prompt_tokens + call.output_tokens for call in account.calls),
        retained=retained,
        loss=loss,
        scorer=probe.scorer,
        whole_tokens=None if probe.recorded else _window_for(session, probe),
        turn=timeline.turns[end] if probe.recorded else None,
    )


def _window_for(session: Session, probe: Probe) -> int:
    asking = kind_of(probe).tokens_beyond_history(probe, session.setup.config.dataset, session.tokenizer)
    return session.timeline.before_question(probe.after) + asking + session.setup.answering.thinking_tokens


def _after_first_gap(session: Session, built: Built) -> int | None:
    """Where the message's text occurs elsewhere too, its place is found by rendering it with a mark."""
    verbatim = (message for message in built.context if message.position is not None)
    resumed = next((m for n, m in enumerate(verbatim) if m.position != n and m.content), None)
    if resumed is None or built.prompt is None:
        return None
    if (text := built.prompt.text).count(resumed.content) == 1:
        return text.find(resumed.content)
    mark = "\U0010fffd"  # a character for private use
    marked = [replace(m, content=mark + m.content) if m is resumed else m for m in built.context]
    offset = session.tokenizer.prompt(marked, session.conversation.tools).text.find(mark)
    return offset if offset >= 0 else None

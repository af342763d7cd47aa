"""Gives a probe's row its score, outcome and cause."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean

from bench.errors import UserError
from bench.records.tables import ProbeRow
from bench.scoring.matching import covers, exact, paraphrases, states
from bench.scoring.official import ADVERSARIAL, LOCOMO_KINDS, SINGLE_HOP, locomo_f1, mrcr_ratio
from bench.scoring.refusals import declines
from bench.scoring.turns import same_call, same_command, uses_values
from bench.scoring.usage import all_parts, ends_line, opens_line, uses
from strategies.chat.response import STILL_THINKING

SCORING_VERSION = 2  # raise it when a scorer changes, so that old and new scores are never compared
IN_PROMPT, MISREAD = "in the prompt", "in the prompt but misread"
UNANSWERABLE = "answered the unanswerable"


@dataclass(frozen=True)
class Scorer:
    score: Callable[[str, ProbeRow], float]
    threshold: float  # the least score that is `correct`


def _match(response: str, row: ProbeRow) -> float:
    if not row.answers:
        return float(declines(response, row.question))
    if any(exact(response, row.question, answer, row.stale, row.rivals) for answer in row.answers):
        return 1.0
    strict = row.planted or any(states(response, answer) for answer in row.answers)
    return float(not strict and any(paraphrases(response, row.question, answer) for answer in row.answers))


def _locomo(response: str, row: ProbeRow) -> float:
    if not row.answers:
        return locomo_f1(response, None, ADVERSARIAL)
    category = next((number for number, kind in LOCOMO_KINDS.items() if kind == row.kind), SINGLE_HOP)
    return max(locomo_f1(response, answer, category) for answer in row.answers)


def _rubric(response: str, row: ProbeRow) -> float:
    if not (row.answers and row.rubric):
        return _match(response, row)
    return fmean(covers(response, row.question, re.sub(r"^LLM response should \w+: ", "", item)) for item in row.rubric)


def _mrcr(response: str, row: ProbeRow) -> float:
    return max((mrcr_ratio(response, answer, "".join(row.rubric)) for answer in row.answers), default=0.0)


SCORERS = {
    "match": Scorer(_match, 1.0),
    "locomo_f1": Scorer(_locomo, 0.5),
    "rubric": Scorer(_rubric, 0.5),
    "mrcr": Scorer(_mrcr, 0.9),
    "uses": Scorer(uses, 1.0),
    "opens_line": Scorer(opens_line, 1.0),
    "ends_line": Scorer(ends_line, 1.0),
    "all_parts": Scorer(all_parts, 1.0),
    "same_call": Scorer(same_call, 1.0),
    "same_command": Scorer(same_command, 1.0),
    "uses_values": Scorer(uses_values, 1.0),
}


def scorer_named(name: str) -> Scorer:
    if name not in SCORERS:
        raise UserError(f"there is no scorer {name}: choose from {', '.join(SCORERS)}")
    return SCORERS[name]


def grade(row: ProbeRow, scorer_name: str) -> ProbeRow:
    if row.status != "ok":
        return replace(row, score=0.0, outcome=row.status, cause=row.status)
    if row.response is None:
        return replace(row, cause=row.loss if row.retained is False else None)
    if row.fault == STILL_THINKING:
        return replace(row, score=0.0, outcome="overflow", cause=row.fault)
    if row.fault:  # the server's, so it is no outcome of the strategy's
        return replace(row, score=None, outcome=None, cause=row.fault)
    scorer = scorer_named(row.scorer or scorer_name)
    score = scorer.score(row.response, row)
    if score >= scorer.threshold:
        return replace(row, score=score, outcome="correct", cause=None)
    if row.squeezed and row.retained is not False:  # without its evidence, more room would not have helped
        return replace(row, score=score, outcome="overflow", cause="overflow")
    if any(states(row.response, value) for value in row.stale):
        outcome = "stale"
    else:
        outcome = "abstained" if declines(row.response, row.question) else "wrong"
    cause = UNANSWERABLE if not row.answerable else MISREAD if row.loss == IN_PROMPT else row.loss
    return replace(row, score=score, outcome=outcome, cause=cause)

"""Gives each cell its strategy, dataset and models. Every check that needs no weights happens here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from bench.data.conversation import Conversation
from bench.data.dataset import Dataset, data_key
from bench.errors import UserError
from bench.models.engines.choice import choose_engine
from bench.models.model import describe_model, latest_revision
from bench.models.roles import Role, role_for
from bench.models.serving import Models
from bench.plan.cells import Cell, grouped
from bench.plan.fitting import CountFitter
from bench.plan.settings import Config, instantiate
from bench.probes.kinds import kind_of
from bench.replay.controls import Control, Full, control_context
from bench.scoring import scorer_named
from strategies import Message, Strategy, lift

LEAST_ROOM = 16  # tokens that the system prompt must leave of the budget


@dataclass(frozen=True)
class Setup:
    """A cell, with what it needs to run."""

    cell: Cell  # with nothing left to resolve
    strategy: Strategy[Any] | Control
    dataset: Dataset
    answering: Role  # a control's window is its longest request
    strategy_calls: Role
    embedder: str | None = None
    embedder_revision: str | None = None
    left_out: str = ""  # why it won't run

    @property
    def config(self) -> Config:
        return self.cell.config

    @property
    def is_control(self) -> bool:
        return isinstance(self.strategy, Control)


def set_up(cells: Sequence[Cell], models: Models) -> list[Setup]:
    run = cells[0].config
    for key in ("out", "store", "shards", "workers", "judge", "max_spend", "report"):
        if any(getattr(cell.config, key) != getattr(run, key) for cell in cells):
            raise UserError(f"{key} belongs to the whole run, and can't be swept")
    _check_prices([cell.config for cell in cells])
    if run.judge and run.engine.name != "api":
        describe_model(run.judge, None, run.template)
    datasets: dict[str, Dataset] = {}
    for cell in cells:
        scorer_named(cell.config.dataset.scorer)
        for role in (cell.config.answering, cell.config.strategy_calls):
            choose_engine(role.engine)
        if data_key(cell.config) not in datasets:
            datasets[data_key(cell.config)] = Dataset(cell.dataset, cell.config)
    revision_of, fitter_for = cache(latest_revision), cache(CountFitter)
    setups: dict[Cell, Setup] = {}  # a cell that ran twice would tie with itself
    for cell in dict.fromkeys(cells):
        setup = _set_up(cell, datasets[data_key(cell.config)], models, revision_of, fitter_for)
        setups.setdefault(setup.cell, setup)
    for group in grouped(setups.values(), lambda setup: data_key(setup.config)):
        setups |= {setup.cell: setup for setup in _fitted_to_data(group)}
    return list(setups.values())


def _check_prices(configs: Sequence[Config]) -> None:
    """A run has one set of prices for each role, and an engine bills all of its requests alike."""
    for role in ("", "strategy_"):
        names = {getattr(config, f"{role}model") for config in configs} - {None}
        if len(names) > 1 and configs[0].report.prices(role):
            raise UserError(
                f"report.{role}input_price would price every {role}model of the sweep alike: "
                "run each with its own prices, and merge the runs with ctxbench report"
            )
    for config in configs:
        answering, own = config.answering, config.strategy_calls
        if own.engine_key == answering.engine_key and own.prices != answering.prices:
            raise UserError(
                "strategy_model is the answering model on the same engine, so it has the same prices: "
                "leave out report.strategy_input_price and report.strategy_output_price"
            )


def _set_up(
    cell: Cell,
    dataset: Dataset,
    models: Models,
    revision_of: Callable[[str], str],
    fitter_for: Callable[..., CountFitter],
) -> Setup:
    config = cell.config
    answering = role_for(config.answering, models.describe(config.answering, dataset))
    if config.buffer_tokens >= answering.visible_window:
        raise UserError(
            f"buffer_tokens={config.buffer_tokens} and thinking_tokens={answering.thinking_tokens} "
            f"leave nothing for a prompt in window={config.window}"
        )
    budget = answering.visible_window - config.buffer_tokens
    settings = _resolved(config.strategy, lambda: fitter_for(dataset, answering.model.tokenizer).count_for(budget))
    strategy = instantiate(settings, "strategy") if cell.instance is None else cell.instance
    resolved = {"strategy": settings, "thinking_tokens": answering.thinking_tokens or config.thinking_tokens}
    strategy_calls, left_out = answering, ""
    if not isinstance(strategy, Control):
        try:
            strategy = lift(strategy)
        except TypeError as error:
            raise UserError(str(error)) from error
    if isinstance(strategy, Control) or not strategy.needs_model:
        resolved |= dict.fromkeys(["strategy_model", "strategy_engine", "strategy_window"])
    elif config.strategy_calls.engine.name == "none":
        if not cell.from_preset:
            raise UserError(f"strategy={cell.strategy} needs a model, and engine=none has none")
        left_out = "it needs a model, and engine=none has none"
    elif config.strategy_model:
        own = config.strategy_calls
        model = models.describe(own, dataset)
        window = config.strategy_window or min(own.window, model.limit or own.window)
        strategy_calls = role_for(own.model_copy(update={"window": window}), model)
    embedder = _embedder(settings)
    revision = embedder and revision_of(embedder)
    cell = replace(cell, config=config.model_copy(update=resolved))
    return Setup(cell, strategy, dataset, answering, strategy_calls, embedder, revision, left_out)


def _embedder(settings: dict[str, Any]) -> str | None:
    """The one that a built-in strategy uses, or else the one that it hands over to."""
    embeds = "embedder" in settings and settings.get("judge", "embedding") == "embedding"
    if embeds and str(settings.get("_target_")).startswith("strategies."):
        return str(settings["embedder"])
    return next(filter(None, (_embedder(value) for value in settings.values() if isinstance(value, dict))), None)


def _resolved(settings: dict[str, Any], fitting_count: Callable[[], int]) -> dict[str, Any]:
    resolved = {k: _resolved(v, fitting_count) if isinstance(v, dict) else v for k, v in settings.items()}
    if resolved.get("window_length") == "fit":
        resolved["window_length"] = fitting_count()
    return resolved


def _fitted_to_data(setups: list[Setup]) -> list[Setup]:
    """One pass over their dataset checks that every system prompt fits, and finds each control's longest request."""
    longest = {setup.cell: 0 for setup in setups if setup.is_control}
    for conversation in setups[0].dataset:
        for setup in setups:
            if not setup.is_control:
                _check_system_prompt(setup, conversation)
            elif longest[setup.cell] <= (setup.answering.model.limit or longest[setup.cell]):
                longest[setup.cell] = max(longest[setup.cell], _longest_request(setup, conversation))
    return [
        replace(s, answering=replace(s.answering, window=longest[s.cell] + s.answering.thinking_tokens))
        for s in setups
        if s.is_control
    ]


def _check_system_prompt(setup: Setup, conversation: Conversation) -> None:
    empty = (Message("system", conversation.system), Message("user", ""))
    taken = setup.answering.model.tokenizer.count(empty, conversation.tools)
    budget = setup.answering.visible_window - setup.config.buffer_tokens
    if taken + LEAST_ROOM > budget:
        raise UserError(
            f"the system prompt and tools of {conversation.id} take {taken:,} of the budget's "
            f"{budget:,} tokens: raise window or lower buffer_tokens"
        )


def _longest_request(setup: Setup, conversation: Conversation) -> int:
    control, tokenizer, probes = setup.strategy, setup.answering.model.tokenizer, conversation.probes
    assert isinstance(control, Control)
    if isinstance(control, Full):  # it also replays the turns after the last probe
        contexts = [(Message("system", conversation.system), *conversation.messages, Message("user", ""))]
    else:
        contexts = [control_context(control, conversation, probe) for probe in probes]
    history = max((tokenizer.count(context, conversation.tools) for context in contexts), default=0)
    asking = (kind_of(probe).tokens_beyond_history(probe, setup.config.dataset, tokenizer) for probe in probes)
    return history + max(asking, default=0) + LEAST_ROOM

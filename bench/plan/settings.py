"""One cell's settings, checked. Hydra stops before this file."""

import dataclasses
import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pkgutil import resolve_name
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from bench.errors import UserError

KEY_VARIABLE = "CTXBENCH_API_KEY"
Share = Annotated[float, Field(ge=0, le=1)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class ServerSettings(Settings):
    """The options of engine=server and engine=api."""

    url: list[str]
    api_key_variable: str | None = None
    concurrency: PositiveInt
    timeout: PositiveFloat
    retries: NonNegativeInt
    extra: dict[str, Any] = Field(default_factory=dict)
    served_model: str | None = None  # these two are engine=server's
    api: Literal["completions", "chat"] = "chat"
    tokenizer: str | None = None  # this is engine=api's

    @field_validator("url", mode="before")
    @classmethod
    def _replicas(cls, value: Any) -> Any:
        urls = value if isinstance(value, list) else [value]
        if not urls or not all(str(url).startswith(("http://", "https://")) for url in urls):
            raise ValueError("give an address such as http://127.0.0.1:8000/v1, or a list of them")
        if any(mark in str(url) for url in urls for mark in "@?"):
            raise ValueError("an address is recorded with the run, so put any key in CTXBENCH_API_KEY instead")
        return urls

    @field_validator("api_key_variable")
    @classmethod
    def _not_the_key_itself(cls, name: str) -> str:
        if name not in os.environ and not looks_like_a_variable(name):
            raise ValueError("give the name of the environment variable that holds the key, not the key itself")
        return name

    @property
    def extra_identity(self) -> dict[str, str]:
        """Extra request fields can change a response. They may hold secrets, so only their hash is recorded."""
        digest = hashlib.sha256(json.dumps(self.extra, sort_keys=True).encode()).hexdigest()[:16]
        return {"extra": digest} if self.extra else {}


def looks_like_a_variable(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Z][A-Z0-9]{0,15}(_[A-Z0-9]{1,16})+", name))


class EngineConfig(Settings, extra="allow"):
    name: Literal["auto", "vllm", "transformers", "server", "api", "none"]

    @property
    def arguments(self) -> dict[str, Any]:
        return {key: value for key, value in (self.model_extra or {}).items() if value is not None}

    @property
    def is_remote(self) -> bool:
        return self.name in ("server", "api")

    @property
    def server(self) -> ServerSettings:
        return ServerSettings.model_validate(self.arguments)

    @property
    def takes_ids(self) -> bool:
        return not self.is_remote or self.arguments.get("api") == "completions"

    @property
    def origins(self) -> set[str]:
        urls = self.arguments.get("url", [])
        return {"/".join(str(url).lower().split("/")[:3]) for url in (urls if isinstance(urls, list) else [urls])}

    def beside(self, main: EngineConfig) -> EngineConfig:
        """A second engine. Unless it names a key of its own, it gets one only if that can't be another server's."""
        if (
            not self.is_remote
            or "api_key_variable" in self.arguments
            or (main.is_remote and self.origins - main.origins)
        ):
            return self
        variable = main.arguments.get("api_key_variable") if main.is_remote else KEY_VARIABLE
        return self.model_copy(update={"api_key_variable": variable})

    def for_another_model(self, name: str) -> EngineConfig:
        """A server's address and key suit any of its models. A local engine's options may suit only the first."""
        if not self.is_remote:
            return EngineConfig(name=self.name)
        return self.model_copy(update={"served_model": name} if self.name == "server" else {"tokenizer": None})


@dataclasses.dataclass(frozen=True)
class Prices:
    """Per million tokens."""

    input: float
    cached_input: float
    output: float

    def cost(self, prompt_tokens: float, cached_tokens: float, output_tokens: float) -> float:
        uncached = prompt_tokens - cached_tokens
        return (uncached * self.input + cached_tokens * self.cached_input + output_tokens * self.output) / 1e6


class ModelConfig(Settings):
    """A model, and how it is run in one role."""

    model: str
    revision: str | None = None
    engine: EngineConfig
    template: dict[str, Any]
    window: PositiveInt
    thinking_tokens: NonNegativeInt | None = None
    prices: Prices | None = None

    @property
    def engine_key(self) -> str:
        """Roles with the same key share one running engine. A server may apply the template options itself."""
        return repr((self.model, self.revision, self.engine, self.engine.is_remote and self.template))


class DatasetConfig(Settings, extra="allow"):
    """What every dataset takes. The other keys belong to its own class."""

    limit: PositiveInt | None
    max_probes: PositiveInt | None
    kinds: list[str] | None
    scorer: str
    answer_tokens: PositiveInt
    instruction: Annotated[str, Field(pattern=r"\{question\}")]


class EstimatorConfig(Settings):
    chars_per_token: PositiveFloat | None


class LatencyConfig(Settings):
    turns: NonNegativeInt
    probes: NonNegativeInt


class ReportConfig(Settings):
    metric: Literal["early_recall", "recall"] = "early_recall"
    transcripts: Literal["all", "planted", "none"] = "all"
    max_tokens_per_turn: PositiveFloat | None = None
    max_ttft_p95_ms: PositiveFloat | None = None
    max_replies_cut: Share | None = None
    input_price: NonNegativeFloat | None = None
    cached_input_price: NonNegativeFloat | None = None
    output_price: NonNegativeFloat | None = None
    strategy_input_price: NonNegativeFloat | None = None
    strategy_cached_input_price: NonNegativeFloat | None = None
    strategy_output_price: NonNegativeFloat | None = None
    prefill_rate: PositiveFloat | None = None
    decode_rate: PositiveFloat | None = None

    @property
    def most_replies_cut(self) -> float:
        """There is always a limit on cut replies, or the smallest buffer would win."""
        return 0.05 if self.max_replies_cut is None else self.max_replies_cut

    def may_quote(self, generated: bool) -> bool:
        """Whether the report may hold text from conversations that are ctxbench's own, or from the user's."""
        return self.transcripts == "all" or (self.transcripts == "planted" and generated)

    @model_validator(mode="after")
    def _come_in_pairs(self) -> Self:
        pairs = [(f"{role}input_price", f"{role}output_price") for role in ("", "strategy_")]
        for first, second in (*pairs, ("prefill_rate", "decode_rate")):
            if (getattr(self, first) is None) != (getattr(self, second) is None):
                raise ValueError(f"give both {first} and {second}, or neither")
        for role in ("", "strategy_"):
            if getattr(self, f"{role}cached_input_price") is not None and self.prices(role) is None:
                raise ValueError(f"{role}cached_input_price needs {role}input_price and {role}output_price")
        return self

    def prices(self, role: str = "") -> Prices | None:
        """The answering model's, or with role="strategy_" those of strategy_model."""
        full, cached, output = (getattr(self, f"{role}{kind}_price") for kind in ("input", "cached_input", "output"))
        return None if full is None else Prices(full, full if cached is None else cached, output)


class Config(Settings):
    strategy: dict[str, Any]
    dataset: DatasetConfig
    engine: EngineConfig
    scale: Literal["auto", "gpu", "cpu"]
    shards: PositiveInt
    workers: PositiveInt | None
    model: str
    revision: str | None
    window: PositiveInt
    buffer_tokens: NonNegativeInt
    thinking_tokens: NonNegativeInt | None
    strategy_model: str | None
    strategy_engine: EngineConfig | None = None
    strategy_window: PositiveInt | None
    conversation_tokens: PositiveInt
    seed: int
    replay: Literal["scripted", "live"]
    out: str | None
    system_prompt: str | None
    template: dict[str, Any]
    estimator: EstimatorConfig
    fetch_sample: Share
    latency: LatencyConfig
    store: bool
    judge: str | None
    max_spend: PositiveFloat | None
    report: ReportConfig

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.buffer_tokens >= self.window:
            raise ValueError(f"buffer_tokens={self.buffer_tokens} must be below window={self.window}")
        if self.strategy.get("buffer_tokens", self.buffer_tokens) != self.buffer_tokens:
            raise ValueError("set the top-level buffer_tokens, not strategy.buffer_tokens")
        if self.engine.name == "none" and (self.replay == "live" or self.judge):
            raise ValueError(f"{'judge' if self.judge else 'replay=live'} needs a model, and engine=none has none")
        if not self.strategy_model and (self.strategy_engine or self.strategy_window):
            raise ValueError("strategy_engine and strategy_window are for a strategy_model, and none is set")
        roles = [self.answering, self.strategy_calls]
        if self.max_spend and not any(role.engine.is_remote for role in roles):
            raise ValueError("max_spend caps what is spent on engine=api or engine=server, and this run uses neither")
        for role, prefix in zip(roles, ("", "strategy_"), strict=True):
            if self.max_spend and role.engine.is_remote and role.prices is None:
                raise ValueError(f"max_spend needs report.{prefix}input_price and report.{prefix}output_price")
        return self

    @property
    def answering(self) -> ModelConfig:
        own = {
            key: getattr(self, key) for key in ("model", "revision", "engine", "template", "window", "thinking_tokens")
        }
        return ModelConfig(**own, prices=self.report.prices())

    @property
    def strategy_calls(self) -> ModelConfig:
        if not self.strategy_model:
            return self.answering
        same_model = self.strategy_model == self.model and not self.strategy_engine
        own_engine = self.strategy_engine and self.strategy_engine.beside(self.engine)
        return ModelConfig(
            model=self.strategy_model,
            revision=self.revision if same_model else None,
            engine=self.engine if same_model else own_engine or self.engine.for_another_model(self.strategy_model),
            template=self.template,
            window=self.strategy_window or self.window,
            prices=self.report.prices("strategy_") or (self.report.prices() if same_model else None),
        )


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value of nested settings, under its dotted key."""
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


@contextmanager
def explaining(group: str = "") -> Iterator[None]:
    """Turns a failed validation into one line that names the key."""
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(str(part) for part in (group, *problem["loc"]) if part != "")
        if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            raise UserError(f"{key} is not a setting") from error
        if problem["type"] == "value_error":
            raise UserError(f"{key}: {problem['ctx']['error']}".removeprefix(": ")) from error
        raise UserError(f"{key}={problem['input']}: {problem['msg']}") from error


def instantiate(settings: Mapping[str, Any], group: str) -> Any:
    """Builds `_target_` from the other keys, checking a built-in class's against their types."""
    target = str(settings.get("_target_"))
    arguments = {
        key: instantiate(value, f"{group}.{key}") if isinstance(value, dict) and "_target_" in value else value
        for key, value in settings.items()
        if key != "_target_"
    }
    try:
        kind = _imported(target)
        with explaining(group):
            if dataclasses.is_dataclass(kind) and target.startswith(("bench.", "strategies.")):
                return TypeAdapter(kind).validate_python(arguments, extra="forbid")
            return kind(**arguments)
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise UserError(f"{group}: can't build {target}: {error}") from error


def _imported(target: str) -> Any:
    try:
        return resolve_name(target)
    except AttributeError:
        import_module(target.rpartition(".")[0])  # resolve_name hides why a module failed to import
        raise

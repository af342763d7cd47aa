"""The ctxbench command. Each subcommand imports only what it needs, which keeps start-up short."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bench.errors import UserError
from bench.plan.settings import ReportConfig

if TYPE_CHECKING:
    from bench import Evaluation

WORSE, REFUSED, INTERRUPTED = 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # one short text at a time gains nothing from threads
    sys.path.append(str(Path.cwd()))  # for a user's own _target_
    # SIGTERM takes Ctrl-C's way out, so that engines shut down. A script that starts us with & has that way closed.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        options, settings = _parser().parse_known_args(arguments)
        if settings and "settings" not in options:
            _parser().error(f"unrecognized arguments: {' '.join(settings)}")
        options.settings = settings
        status: int = options.command(options)
        return status
    except (UserError, OSError) as error:
        print("ctxbench:", *str(error).split(), file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        print("ctxbench: interrupted; the same command resumes", file=sys.stderr)
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ctxbench", description="Compare context-window strategies.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, command, does in (
        ("run", _run, "replay conversations and write a report"),
        ("tune", _tune, "find the best cell by racing, with a part of that run's work"),
        ("plan", _plan, "print what that run would send and cost, and send nothing"),
    ):
        usage = f"ctxbench {name} [-m] [--config-dir DIR] [--cfg job] [KEY=VALUE ...]"
        description = "Settings are Hydra overrides. Each combination of comma-separated values is a cell."
        running = commands.add_parser(name, help=does, usage=usage, description=description, allow_abbrev=False)
        running.set_defaults(command=command, settings=[])
        running.add_argument("-c", "--cfg", choices=["job"], help="print each cell's settings, and stop")
        running.add_argument("--resolve", action="store_true", help=argparse.SUPPRESS)  # they always are

    report = commands.add_parser("report", help="write a run's report again, or merge runs")
    report.set_defaults(command=_report)
    report.add_argument("runs", nargs="+", type=Path, metavar="RUN")
    report.add_argument("--out", type=Path, help="default: the run's folder, or a new one for a merge")
    for name in ReportConfig.model_fields:
        report.add_argument(f"--{name.replace('_', '-')}", metavar="X", help=f"replaces the run's report.{name}")

    rescore = commands.add_parser("rescore", help="score a run's stored answers again")
    rescore.set_defaults(command=_rescore)
    rescore.add_argument("run", type=Path, metavar="RUN")
    rescore.add_argument("--scorer", help="match, locomo_f1, rubric or mrcr (default: the run's)")
    rescore.add_argument("--judge", metavar="MODEL", help="also have this model grade each answer")
    rescore.add_argument("--engine", choices=["auto", "vllm", "transformers"], help="the judge's (default: the run's)")

    export = commands.add_parser("export", help="write a run's answers as LongMemEval's script reads them")
    export.set_defaults(command=_export)
    export.add_argument("run", type=Path, metavar="RUN")

    check = commands.add_parser("check", help="describe a file of conversations and list its problems")
    check.set_defaults(command=_check)
    check.add_argument("file", metavar="FILE")
    check.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="as for run: window=4096")

    compare = commands.add_parser("compare", help="exit 1 if run B is worse than run A, or lacks one of its cells")
    compare.set_defaults(command=_compare)
    compare.add_argument("a", type=Path, metavar="RUN_A")
    compare.add_argument("b", type=Path, metavar="RUN_B")
    compare.add_argument("--margin", type=float, default=0.02, help="the fall allowed, as a share (default 0.02)")
    compare.add_argument("--allow-missing", action="store_true", help="pass even if a cell of A has no partner in B")
    return parser


def _run(options: argparse.Namespace) -> int:
    if options.cfg:
        return _print_settings(options.settings)
    from bench import evaluate

    return _print_results(evaluate(overrides=options.settings))


def _tune(options: argparse.Namespace) -> int:
    from bench.tuning import tune, with_search

    if options.cfg:
        return _print_settings(with_search(options.settings))
    return _print_results(tune(overrides=options.settings))


def _print_results(results: Evaluation) -> int:
    from bench.report.terminal import print_findings

    print_findings(results.sections)
    print(f"\nReport: {results.report}")
    if results.failures:
        raise UserError("; ".join(f"{name} failed: {error}" for name, error in results.failures.items()))
    return 0


def _plan(options: argparse.Namespace) -> int:
    if options.cfg:
        return _print_settings(options.settings)
    from bench.cli.forecast import describe_forecast
    from bench.execute.forecast import forecast
    from bench.plan.compose import compose_cells

    print(*describe_forecast(forecast(compose_cells(options.settings))), sep="\n")
    return 0


def _print_settings(arguments: Sequence[str]) -> int:
    import yaml

    from bench.plan.compose import compose_cells

    settings = (cell.config.model_dump() for cell in compose_cells(arguments))
    print(yaml.safe_dump_all(settings, sort_keys=False, allow_unicode=True), end="")
    return 0


def _report(options: argparse.Namespace) -> int:
    from bench.records.tables import new_folder

    runs = list(dict.fromkeys(folder.resolve() for folder in options.runs))
    out = options.out or (runs[0] if len(runs) == 1 else new_folder())
    if (out / "run.json").exists() and runs != [out.resolve()]:
        raise UserError(f"{out} holds a run, whose own report would be overwritten: choose another --out")
    given = {name: value for name in ReportConfig.model_fields if (value := getattr(options, name)) is not None}
    _write_report(runs, out, given)
    return 0


def _rescore(options: argparse.Namespace) -> int:
    from bench.models.spending import Meter
    from bench.scoring.rescore import rescore

    meter = Meter()
    try:
        rescore(options.run, options.scorer, options.judge, options.engine, meter)
    finally:
        meter.tell()
    _write_report([options.run], options.run, {})
    return 0


def _export(options: argparse.Namespace) -> int:
    from bench.scoring.rescore import export_answers

    print(f"Answers: {export_answers(options.run)}")
    return 0


def _check(options: argparse.Namespace) -> int:
    from bench.cli.check import check
    from bench.plan.compose import compose_cells

    dataset = [] if any(o.startswith("dataset=") for o in options.overrides) else ["dataset=chat"]
    job = compose_cells(["strategy=noop", *dataset, *options.overrides])[0]
    return REFUSED if check(job, options.file) else 0


def _compare(options: argparse.Namespace) -> int:
    from bench.analysis.compare import compare
    from bench.report.terminal import print_comparison

    if not 0 <= options.margin < 1:
        raise UserError(f"--margin is a share from 0 to 1, such as 0.02 for two points, not {options.margin:g}")
    comparison = compare(options.a, options.b)
    print_comparison(comparison, options.margin)
    return 0 if comparison.passes(options.margin, options.allow_missing) else WORSE


def _write_report(runs: Sequence[Path], out: Path, given: dict[str, Any]) -> None:
    from bench.report.publish import publish
    from bench.report.terminal import print_findings

    print_findings(publish(runs, out, given))
    print(f"\nReport: {out / 'report.html'}")

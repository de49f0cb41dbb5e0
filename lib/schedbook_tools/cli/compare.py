"""`schedbook compare`. Each model is a subcommand, so it takes no other model's options."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from schedbook._core.files import write_atomically
from schedbook._core.messages import on_command_line
from schedbook._core.units import MICROSECONDS

Command = Callable[..., None]

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)
_POSITIVE = click.FloatRange(min=0, min_open=True)
_PICTURES = (".png", ".svg", ".pdf")


def _choice(*names: str) -> click.Choice:
    return click.Choice(names, case_sensitive=False)


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _columns(context: click.Context, _: click.Parameter, pairs: tuple[str, ...]) -> dict | None:
    columns = {name.strip().lower(): to for name, _, to in (pair.partition("=") for pair in pairs)}
    if len(columns) < len(pairs) or not all(columns.values()):
        raise click.BadParameter("give NAME=SOURCE once for each name, as in arrival=day+time")
    return columns or None


_common = _together(
    click.argument("file", type=_FILE),
    click.option("--json", is_flag=True, help="Print {policy: {measure: value}} and nothing else."),
    click.option(
        "--plot",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Draw the result into this .png, .svg or .pdf file.",
    ),
    click.option(
        "--column",
        "columns",
        metavar="NAME=SOURCE",
        multiple=True,
        callback=_columns,
        help="Read NAME from a header, a position such as 3, date+time or end-start. Repeatable.",
    ),
    click.option("--skip-bad-rows", is_flag=True, default=None, help="Leave out unreadable rows."),
    click.option(
        "--decimal", type=_choice("point", "comma"), help="The decimal mark, if 1,234 is unclear."
    ),
)
_preemptive = click.option(
    "--preemptive/--no-preemptive", default=None, help="Whether service can be interrupted."
)
_times = _together(
    click.option(
        "--dates",
        type=_choice("dmy", "mdy", "ymd", "serial", "numbers"),
        help="How to read arrivals, if 01/02/2024 or 45323.375 is unclear.",
    ),
    click.option(
        "--time-unit",
        type=_choice(*MICROSECONDS),
        help="The unit of the results, and of times that are plain numbers.",
    ),
    click.option(
        "--arrival-unit", type=_choice(*MICROSECONDS), help="That of arrivals, if it differs."
    ),
    click.option("--zone", metavar="NAME", help="That of times with none, as in Europe/Paris."),
)


@click.group(subcommand_metavar="MODEL FILE [OPTIONS]", context_settings={"show_default": True})
def compare() -> None:
    """Run every policy of a MODEL on your own FILE."""


@compare.command()
@click.option("--servers", default="1", metavar="N|FROM..TO", help="How many there are.")
@click.option("--target", type=_POSITIVE, help="Find the fewest that serve this share, as 0.99.")
@click.option("--deadline", metavar="TIME", help="One deadline for all, such as 2s.")
@click.option(
    "--system",
    type=_choice("start", "end", "preempt", "unaware"),
    help="Service must start by the deadline, or end by it, or end by it with preemption, or end "
    "by it although nobody leaves the queue [default: start].",
)
@click.option(
    "--threshold",
    type=click.IntRange(min=0),
    help="Under unaware, adaptive LIFO takes the newest while more wait [default: 10].",
)
@_preemptive
@_common
@_times
def deadlines(**options: Any) -> None:
    """Columns arrival, service and deadline (relative to arrival)."""
    _run("compare_deadlines", **options)


@compare.command()
@click.option("--decay", type=_POSITIVE, help="The rewards' decay rate [default: 0.1 / mean size].")
@_preemptive
@_common
@_times
def rewards(**options: Any) -> None:
    """Columns arrival and size, and optionally reward and rate."""
    _run("compare_rewards", **options)


@compare.command()
@click.option("--machines", type=_COUNT, help="How many there are [default: for a load of 0.8].")
@_preemptive
@click.option("--reduce-tasks", type=_COUNT, help="Tasks per job, if nonpreemptive [default: 4].")
@click.option("--slot", type=_POSITIVE, default=1, help="A slot's length, in --time-unit.")
@click.option(
    "--bytes-per-unit",
    type=_POSITIVE,
    help="One machine's work in one slot [default: 1, or 64 MiB for SWIM].",
)
@_common
@_times
def mapreduce(**options: Any) -> None:
    """Columns arrival, map and reduce, or a SWIM trace."""
    _run("compare_mapreduce", **options)


@compare.command()
@click.option("--largest-component", is_flag=True, default=None, help="If it is not connected.")
@click.option("--weights", type=_FILE, help="Tasks: the column weight, and optionally node.")
@click.option("--tasks", type=_COUNT, help="Or this many unit tasks [default: 10 per node].")
@click.option("--start", metavar="NODE", help="Where all tasks start [default: the first by name].")
@click.option(
    "--protocol",
    "protocols",
    type=_choice("resource", "user", "user_walk", "mixed"),
    multiple=True,
    help="Run only this one. It may be repeated.",
)
@click.option("--epsilon", type=click.FloatRange(min=0), default=0.2, help="The threshold's slack.")
@click.option("--alpha", type=_POSITIVE, help="How readily tasks move [default: 1; mixed 0.5].")
@click.option("--runs", type=_COUNT, default=20, help="Independent runs of each protocol.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For the random moves.")
@click.option("--max-moves", type=_COUNT, default=5 * 10**7, help="Give up a run at this many.")
@_common
def balancing(**options: Any) -> None:
    """An edge list, GML, GraphML, Matrix Market or Pajek, and optionally weights."""
    _run("compare_balancing", **options)


def _check_plot(plot: Path | None, *inputs: Path | None) -> None:
    if plot is None:
        return
    target = plot.resolve()
    if target.exists() and any(path and target.samefile(path) for path in inputs):
        raise click.UsageError(f"--plot would overwrite the input {plot.name!r}: choose another")
    if plot.suffix.lower() not in _PICTURES:
        raise click.UsageError(f"--plot is {plot.name!r}, but must end in {', '.join(_PICTURES)}")


def _run(function: str, file: Path, json: bool, plot: Path | None, **options: Any) -> None:
    """Every option goes to the function of the same model, so Python has them all."""
    _check_plot(plot, file, options.get("weights"))
    import schedbook.compare

    given = {name: value for name, value in options.items() if value not in (None, ())}
    token = on_command_line.set(True)
    try:
        comparison = getattr(schedbook.compare, function)(file, **given)
    finally:
        on_command_line.reset(token)
    if plot:
        from schedbook.plots.style import styled

        picture = io.BytesIO()
        with styled():
            comparison.draw().savefig(picture, format=plot.suffix[1:].lower(), dpi=200)
        write_atomically(plot, picture.getvalue())
    if json:
        lines = dict.fromkeys([*comparison.headlines(), *comparison.remarks()])
        click.echo("\n".join(lines), err=True)
    click.echo(comparison.to_json() if json else str(comparison))

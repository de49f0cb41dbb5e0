"""The `schedbook` command. Each subcommand imports what it needs, so that --help is instant."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from schedbook_tools.cli.compare import compare
from schedbook_tools.cli.course import handouts, homework, mark

if TYPE_CHECKING:
    from schedbook_tools.execution.one_notebook import Resources

_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_seed_option = click.option(
    "--seed", type=click.IntRange(min=0), help="Run every notebook with this seed."
)


def _run_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option(
            "--profile",
            type=click.Choice(["quick", "full"]),
            default="quick",
            show_default=True,
            help="The size of the experiments.",
        ),
        click.option("--workers", type=click.IntRange(min=1), help="Cores to use [default: all]."),
        click.option("--scheduler", metavar="ADDRESS", help="Run sweeps on this Dask scheduler."),
        click.option(
            "--store",
            type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
            help="The folder from which a run that was cut short resumes.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _resources(options: dict[str, Any]) -> "Resources":
    from schedbook_tools.execution.one_notebook import Resources

    if options["scheduler"]:
        from schedbook.runs.cluster import connect

        connect(options["scheduler"]).close()
    return Resources(**options)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="schedbook", message="schedbook %(version)s")
def schedbook() -> None:
    """An executable book on four scheduling papers."""


for _command in (compare, handouts, homework, mark):
    schedbook.add_command(_command)


@schedbook.command()
@_run_options
@_seed_option
def build(profile: str, seed: int | None, **options: Any) -> None:
    """Execute, judge and render the book into _build/html."""
    from schedbook_tools import build as builder
    from schedbook_tools.book import Book

    settings = builder.Settings(profile, seed, _resources(options))
    site = builder.build(Book.around(Path.cwd()), settings)
    click.echo(f"The book is at {site / 'index.html'}")


@schedbook.command()
@click.argument("pages", nargs=-1, required=True, type=_EXISTING_FILE)
@_run_options
@_seed_option
def preview(pages: tuple[Path, ...], profile: str, seed: int | None, **options: Any) -> None:
    """Execute, judge and render a few PAGES or decks alone, while you write them."""
    from schedbook_tools import build as builder
    from schedbook_tools.book import Book

    settings = builder.Settings(profile, seed, _resources(options))
    page, problems = builder.preview(Book.around(pages[0]), pages, settings)
    click.echo(f"The preview is at {page}")
    if problems:
        raise builder.Refused(problems)


@schedbook.command()
@click.argument("notebook", type=_EXISTING_FILE)
@click.option(
    "-p",
    "--parameter",
    "parameters",
    nargs=2,
    multiple=True,
    metavar="NAME VALUE",
    help="Set a parameter: 7, 1e5, 0.5,0.8 or [0.5, 0.8].",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The executed notebook [default: _build/runs/NOTEBOOK].",
)
@click.option("--figures", type=_FOLDER, help="Write each plot here, as SVG and as CSV.")
@_run_options
def run(
    notebook: Path,
    parameters: tuple[tuple[str, str], ...],
    output: Path | None,
    figures: Path | None,
    profile: str,
    **options: Any,
) -> None:
    """Execute one NOTEBOOK in its folder, and print its checks and verdicts."""
    from schedbook_tools.execution import run as runner

    output = output or Path("_build", "runs", notebook.resolve().parent.name, notebook.name)
    resources = _resources(options)
    for line in runner.run(notebook, dict(parameters), profile, output, resources, figures):
        click.echo(line)
    click.echo(f"The executed notebook is at {output}")
    if figures:
        click.echo(f"Its plots and their numbers are in {figures}")


@schedbook.command()
@click.argument("notebooks", nargs=-1, type=_EXISTING_FILE)
@click.option("--workers", type=click.IntRange(min=1), help="Cores to use [default: all].")
def record(notebooks: tuple[Path, ...], workers: int | None) -> None:
    """Run the full profile, and keep its ladders in book/long-runs.json.

    With no NOTEBOOKS, it runs those whose record is missing or out of date.
    """
    from schedbook_tools.book import Book
    from schedbook_tools.long_runs import record_runs

    book = Book.around(Path.cwd())
    for line in record_runs(book, [book.name_of(path) for path in notebooks], workers):
        click.echo(line)


@schedbook.command()
@_run_options
@_seed_option
def pdf(profile: str, seed: int | None, **options: Any) -> None:
    """Execute, judge and typeset the book into _build/schedbook.pdf."""
    from schedbook_tools.book import Book
    from schedbook_tools.build import Settings
    from schedbook_tools.pdf import build_pdf

    settings = Settings(profile, seed, _resources(options))
    click.echo(f"The book is at {build_pdf(Book.around(Path.cwd()), settings)}")


@schedbook.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--watch", is_flag=True, help="Show a draft that follows each edit as you save it.")
def serve(port: int, watch: bool) -> None:
    """Show the built site to a browser on this machine."""
    from schedbook_tools import serving
    from schedbook_tools.book import Book

    if watch:
        from schedbook_tools.watch import watch as follow

        return follow(Book.around(Path.cwd()), port)
    with serving.server(Book.around(Path.cwd()).output / "html", port) as server:
        click.echo(f"The book is at http://127.0.0.1:{server.server_port}/ until you press Ctrl-C.")
        with suppress(KeyboardInterrupt):
            server.serve_forever()


@schedbook.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def lab(options: tuple[str, ...]) -> None:
    """Open copies of the built notebooks in JupyterLab, which gets the OPTIONS."""
    from schedbook_tools import serving
    from schedbook_tools.book import Book

    sys.exit(serving.lab(Book.around(Path.cwd()), options))


@schedbook.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
def init(folder: Path) -> None:
    """Copy the book's sources into DIR. No file is overwritten."""
    from schedbook_tools import scaffold

    scaffold.init(folder)
    click.echo(f"The sources are in {folder}. Run `schedbook build` there.")


@schedbook.command()
@click.argument("name")
@click.option("--part", metavar="TITLE", help="Start a whole part around it, in the contents.")
def new(name: str, part: str | None) -> None:
    """Start a page for a claim of your own. NAME is like mine/urgency."""
    from schedbook_tools.book import Book
    from schedbook_tools.new_page import new_page

    book = Book.around(Path.cwd())
    page, *others = map(book.name_of, new_page(book, name, part))
    click.echo(f"The page is {page}. See it with `schedbook preview {page}`.")
    unlisted = "To put it in the book, list it in _toc.yml."
    click.echo(f"The rest of the part is in {', '.join(others)}." if others else unlisted)


def main() -> None:
    """Run the command, and report any bad input without a traceback."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        sys.exit(schedbook(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        click.echo(f"Error: {error.format_message()}", err=True)
        sys.exit(2)
    except click.Abort as error:
        if isinstance(error.__cause__, EOFError):  # Click takes any file cut short for Ctrl-D.
            raise error.__cause__ from None
        click.echo("Interrupted. The same command resumes.", err=True)
        sys.exit(130)
    except (ValueError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(1)

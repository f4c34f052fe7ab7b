"""The entry point: choosing the command, and turning a failure into one line.

Commands import what they need when they run, so that `--help` and worker processes start at once.
"""

import gc
import logging
import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from photoorg import __version__
from photoorg.cli import correcting, editing, indexing, listing, searching, sharing, trips
from photoorg.cli.common import PATH
from photoorg.cli.streams import fill_standard_streams, make_streams_lenient
from photoorg.errors import PhotoorgError

# With Python's 700, a short command spends a twentieth of its time looking for garbage among its imports.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

_log = logging.getLogger(__name__)

# Exit statuses
_FAILED = 1
_MISUSED = 2
_INTERRUPTED = 130  # as a shell reports Ctrl+C


class _Commands(click.Group):
    """The commands. If the first argument is a path and not a command, `photoorg PATH` means `photoorg open PATH`."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        first = args[0]
        if first in self.commands:
            return super().resolve_command(ctx, args)
        if os.path.exists(first) or os.sep in first:
            return super().resolve_command(ctx, ["open", *args])
        raise click.UsageError(f"There is no command or folder called {first!r}.")


def _start_log(*, verbose: bool) -> None:
    from photoorg.home import Home
    from photoorg.logs import LogSettings, start_log

    start_log(LogSettings(Home.from_environment().logs, verbose))


def _start_verbose_log(context: click.Context, option: click.Parameter, is_given: bool) -> None:
    """Start the log again, verbosely, if --verbose came after the command's name."""
    if is_given:
        _start_log(verbose=True)


_VERBOSE_HELP = "Log in more detail, and to the terminal too."
# The group has a --verbose, and this gives each command one, so that it may come before or after the command's name.
_verbose = click.option("--verbose", is_flag=True, expose_value=False, callback=_start_verbose_log, help=_VERBOSE_HELP)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[FOLDER | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="photoorg")
@click.option("--verbose", is_flag=True, help=_VERBOSE_HELP)
@click.pass_context
def commands(context: click.Context, verbose: bool) -> None:
    """Your photos as named events and trips. With a FOLDER or nothing, opens the window.

    Set PHOTOORG_HOME to keep a library somewhere other than the usual folders.
    """
    _start_log(verbose=verbose)
    command = context.invoked_subcommand or "open"
    if command != "open":  # the window does better with frequent, short pauses
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    python_version = sys.version.split()[0]
    _log.info("photoorg %s, Python %s, %s: %s", __version__, python_version, sys.platform, command)
    if context.invoked_subcommand is None:
        context.invoke(open_window, folders=())


@commands.command("open")
@_verbose
@click.argument("folders", nargs=-1, type=PATH)
def open_window(folders: tuple[Path, ...]) -> None:
    """Open the window, adding FOLDERS to the library."""
    from photoorg.gui.launch import launch

    sys.exit(launch(folders))


def _with_verbose(command: click.Command) -> click.Command:
    """The command with --verbose added to it, and to any commands under it."""
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            _with_verbose(subcommand)
    return _verbose(command)


for module in (indexing, listing, searching, editing, correcting, trips, sharing):
    for command in module.COMMANDS:
        commands.add_command(_with_verbose(command))


def _fail(message: str, status: int) -> NoReturn:
    one_line = " ".join(message.split())
    click.echo(f"photoorg: {one_line}", err=True)
    sys.exit(status)


def main() -> None:
    fill_standard_streams()
    if getattr(sys, "frozen", False):  # a packaged program starts its workers by running itself
        import multiprocessing

        multiprocessing.freeze_support()
    make_streams_lenient()
    try:
        commands.main(prog_name="photoorg", standalone_mode=False)
    except click.UsageError as error:
        command_path = error.ctx.command_path if error.ctx else "photoorg"
        _fail(f"{error.format_message()} See `{command_path} --help`.", _MISUSED)
    except click.Abort:
        _fail("Stopped. Nothing was lost.", _INTERRUPTED)
    except (PhotoorgError, OSError, click.ClickException) as error:
        _log.warning("The command failed", exc_info=True)
        _fail(str(error), _FAILED)

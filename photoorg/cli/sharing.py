"""Commands that write files outside the library's own folders, on request."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from photoorg.cli.common import PATH, ProgressBars, chosen_photos, open_library, say, search_option
from photoorg.errors import PhotoorgError

if TYPE_CHECKING:
    from photoorg.library.files.report import Report


_JPEG_SIDE = click.IntRange(16, 65_500)  # in pixels; libjpeg can write no side longer than 65,500


def _say_outcome(report: "Report", verb: str, noun: str) -> None:
    """Tell the user how a job went: "Exported 3 photos." Raises PhotoorgError if any file failed."""
    from photoorg.text import counted

    for problem in report.problems:
        say(problem)
    say(f"{verb} {counted(report.count, noun)}.")
    if report.problems:
        raise PhotoorgError(f"{counted(len(report.problems), 'file')} failed, as listed above.")


@click.command("export")
@click.argument("files", nargs=-1, type=PATH)
@search_option
@click.option("--to", "folder", required=True, type=PATH, help="The folder to copy them to.")
@click.option("--size", type=_JPEG_SIDE, metavar="PIXELS", help="Make JPEGs with this long side at most.")
@click.option("--no-location", is_flag=True, help="Make JPEGs that do not say where they were taken.")
@click.option("--no-names", is_flag=True, help="Make JPEGs without people's names, keywords and captions.")
def export_photos(
    files: tuple[Path, ...], query: str | None, folder: Path, size: int | None, no_location: bool, no_names: bool
) -> None:
    """Copy photos to a folder, never overwriting. For an event: --search 'event:#12'."""
    from photoorg.library.files.export import ExportOptions, export

    with open_library() as library, closing(ProgressBars()) as bars:
        ids = chosen_photos(library, files, query)
        options = ExportOptions(size, keep_location=not no_location, keep_names=not no_names)
        report = export(library, ids, folder, options, partial(bars.show, "Exporting"))
    _say_outcome(report, "Exported", "photo")


@click.command()
@click.argument("files", nargs=-1, type=PATH)
@search_option
@click.option("--all", "everything", is_flag=True, help="For every photo in the library.")
def sidecars(files: tuple[Path, ...], query: str | None, everything: bool) -> None:
    """Write XMP sidecars beside photos, for digiKam, darktable and Immich to read."""
    from photoorg.library.files.sidecars import write_sidecars
    from photoorg.library.queries import browse

    with open_library() as library, closing(ProgressBars()) as bars:
        ids = browse.every_photo(library.catalog) if everything else chosen_photos(library, files, query)
        report = write_sidecars(library, ids, partial(bars.show, "Writing sidecars"))
    _say_outcome(report, "Wrote", "sidecar")


@click.command("add-to-menu")
@click.option("--remove", is_flag=True, help="Take it out again.")
def add_to_menu(remove: bool) -> None:
    """Add photoorg to your desktop's application menu (Linux)."""
    from photoorg.cli import menu

    if remove:
        menu.uninstall()
        say("photoorg is out of your application menu.")
    else:
        menu.install()
        say("photoorg is in your application menu.")


COMMANDS = [export_photos, sidecars, add_to_menu]

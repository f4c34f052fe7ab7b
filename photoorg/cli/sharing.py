"""Commands that write files outside the library's own folders, on request."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from photoorg.cli.common import PATH, Bars, by_search, chosen_photos, opened, say
from photoorg.errors import PhotoorgError

if TYPE_CHECKING:
    from photoorg.library.export import Written


def _finish(written: "Written", verb: str, noun: str) -> None:
    from photoorg.text import counted

    for problem in written.problems:
        say(problem)
    say(f"{verb} {counted(written.count, noun)}.")
    if written.problems:
        raise PhotoorgError(f"{counted(len(written.problems), 'file')} failed, as listed above.")


@click.command("export")
@click.argument("files", nargs=-1, type=PATH)
@by_search
@click.option("--to", "folder", required=True, type=PATH, help="The folder to copy them to.")
@click.option(
    "--size", type=click.IntRange(16, 65_500), metavar="PIXELS", help="Make JPEGs with this long side at most."
)
@click.option("--no-location", is_flag=True, help="Make JPEGs that do not say where they were taken.")
def export_photos(
    files: tuple[Path, ...], query: str | None, folder: Path, size: int | None, no_location: bool
) -> None:
    """Copy photos to a folder, never overwriting. For an event: --search 'event:#12'."""
    from photoorg.library.export import ExportOptions, export

    with opened() as library, closing(Bars()) as bars:
        ids = chosen_photos(library, files, query)
        options = ExportOptions(size, not no_location)
        written = export(library, ids, folder, options, lambda done, total: bars.show("Exporting", done, total))
    _finish(written, "Exported", "photo")


@click.command()
@click.argument("files", nargs=-1, type=PATH)
@by_search
@click.option("--all", "everything", is_flag=True, help="For every photo in the library.")
def sidecars(files: tuple[Path, ...], query: str | None, everything: bool) -> None:
    """Write XMP sidecars beside photos, for digiKam, darktable and Immich to read."""
    from photoorg.library import browse
    from photoorg.library.export import write_sidecars

    with opened() as library, closing(Bars()) as bars:
        ids = browse.every_photo(library) if everything else chosen_photos(library, files, query)
        written = write_sidecars(library, ids, lambda done, total: bars.show("Writing sidecars", done, total))
    _finish(written, "Wrote", "sidecar")


@click.command("add-to-menu")
@click.option("--remove", is_flag=True, help="Take it out again.")
def add_to_menu(remove: bool) -> None:
    """Add photoorg to your desktop's application menu (Linux)."""
    from photoorg.cli import menu

    say(menu.uninstall() if remove else menu.install())


COMMANDS = [export_photos, sidecars, add_to_menu]

"""Commands that bring photos and gazetteers into the library."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from photoorg.cli.common import PATH, ProgressBars, open_library, say
from photoorg.errors import PhotoorgError

if TYPE_CHECKING:
    from photoorg.library.indexer import Progress
    from photoorg.library.queries.health import Health

_MOST_PROBLEMS_SHOWN = 10


class _StageChoice(click.Choice[str]):
    """A choice among the stages' names. It looks them up only when asked, since their table is slow to import."""

    def __init__(self) -> None:
        # The base class's `__init__` is skipped, since it would need the choices now.
        self.case_sensitive = True

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        from photoorg.library.indexer import STAGES

        return list(STAGES)


def _show_progress(bars: ProgressBars, progress: "Progress") -> None:
    from photoorg.library import indexer

    if progress.step == indexer.WAITING:
        say("Another photoorg is indexing this library; waiting for it to finish.")
    else:
        is_download = progress.step.phase is indexer.Phase.DOWNLOAD
        bars.show(progress.step.title, progress.done, progress.total, in_bytes=is_download)


def _say_problems(problems: Sequence[str]) -> None:
    for problem in problems[:_MOST_PROBLEMS_SHOWN]:
        say(f"Could not read {problem}")
    not_shown = len(problems) - _MOST_PROBLEMS_SHOWN
    if not_shown > 0:
        say(f"…and {not_shown:,} more; `photoorg status` lists them.")


def _totals_line(files_read: int, totals: "Health") -> str:
    """The line that says how much was read, and what the library holds now."""
    from photoorg.text import counted

    photos = counted(totals.photos, "photo")
    events = counted(totals.events, "event")
    trips = counted(totals.trips, "trip")
    offline = f"; {totals.offline:,} offline" if totals.offline else ""
    return f"Read {counted(files_read, 'file')}. The library has {photos} in {events} and {trips}{offline}."


@click.command()
@click.argument("folders", nargs=-1, type=PATH)
@click.option("--until", type=_StageChoice(), help="Stop after this stage. The timeline has dates, places and events.")
@click.option("--text/--no-text", default=None, help="Read the text in photos from now on; or stop, and delete it.")
def index(folders: tuple[Path, ...], until: str | None, text: bool | None) -> None:
    """Bring the catalog up to date with FOLDERS, or with all of the library's."""
    from photoorg.library import indexer
    from photoorg.library.folders import add_folders, card_warning
    from photoorg.library.folders import folders as library_folders
    from photoorg.library.queries.health import health
    from photoorg.workers import lower_priority

    lower_priority()
    with open_library() as library:
        if text is not None:
            indexer.set_reading_text(library.catalog, text)
        if folders:
            paths, complaints = add_folders(library.catalog, folders)
        else:
            paths = library_folders(library.catalog).roots
            complaints = []
        if not paths:
            raise PhotoorgError("The library has no folders yet. Name one: photoorg index FOLDER")
        last_stage = indexer.STAGES[until] if until else None
        with closing(ProgressBars()) as bars:
            summary = indexer.index(library, indexer.Request(paths, last_stage), partial(_show_progress, bars))
        totals = health(library.catalog)

    _say_problems(totals.problems)
    if summary.model_problem:
        say(summary.model_problem)
    if totals.photos:
        say(_totals_line(summary.read, totals))
    else:
        say(f"There are no photos or videos in {', '.join(paths)}.")
    if folders and (warning := card_warning(paths)):  # if a folder that was just named is on a memory card
        say(warning)
    if complaints:
        raise PhotoorgError(" ".join(complaints))


@click.group()
def gazetteer() -> None:
    """Landmarks, so that a photo is at Fistral Beach and not just in Newquay."""


@gazetteer.command("add")
@click.argument("sources", nargs=-1, required=True, metavar="FILE_OR_COUNTRY...")
def add_gazetteers(sources: tuple[str, ...]) -> None:
    """Add GeoNames dumps or tables, or NGA GNS files. A country code, such as GB, downloads that country."""
    from photoorg.library import indexer, places

    with open_library() as library, closing(ProgressBars()) as bars:

        def show_progress(name: str, done: int, total: int) -> None:
            bars.show(name, done, total, in_bytes=total > 0)  # only a download knows its total

        added = places.add(library.home, sources, show_progress)
        indexer.catch_up(library)  # names the photos' places anew
    for line in added.done:
        say(line)
    if added.problems:
        raise PhotoorgError(" ".join(added.problems))


@gazetteer.command("missing")
def missing_gazetteers() -> None:
    """List the countries where the library has photos but no landmarks."""
    from photoorg.library import places
    from photoorg.text import counted

    with open_library() as library:
        for country in places.missing_countries(library):
            print(f"{country.code}  {country.name} ({counted(country.photos, 'photo')})")


COMMANDS = [index, gazetteer]

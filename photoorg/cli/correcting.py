"""Commands that correct events, places and folders, and that take corrections back."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from photoorg.cli.common import PATH, chosen_photos, open_library, say, search_option
from photoorg.errors import PhotoorgError

if TYPE_CHECKING:
    from photoorg.library.corrections.journal import Build, Outcome
    from photoorg.library.library import Catalog, Library
    from photoorg.library.places import Suggestion

_METRES_PER_KM = 1000


def _catch_up_and_report(library: "Library", outcome: "Outcome", prefix: str = "") -> None:
    """Infer all that follows from a correction, make any backup that is due, and tell the user what has changed."""
    from photoorg.library import indexer

    learned = indexer.catch_up(library)
    if not outcome.changed:
        say("That was so already.")
        return
    message = f"{prefix}{outcome.name}."
    side_effects = [effect for effect in (outcome.also, learned) if effect]
    if side_effects:
        message += f" Also {'; '.join(side_effects)}."
    say(message)


def correct(library: "Library", *parts: "Build") -> None:
    """Apply the corrections that `parts` build, as one step to undo, and tell the user what has changed."""
    from photoorg.library.corrections import journal

    _catch_up_and_report(library, journal.apply(library, *parts))


def find_place(library: "Library", name: str) -> "Suggestion":
    """The place that a name, or a position, most likely means. Raises PhotoorgError if there is none."""
    from photoorg.library import places

    suggestions = places.suggest(library, name)
    if not suggestions:
        raise PhotoorgError(f"No place is called {name!r}. Try a town nearby, or a position such as 50.417,-5.1.")
    return suggestions[0]


def _undo_or_redo(*, redo: bool) -> None:
    from photoorg.library import indexer
    from photoorg.library.corrections import journal
    from photoorg.library.folders import folders

    with open_library() as library:
        outcome = journal.undo_or_redo(library, redo=redo)
        if outcome is None:
            raise PhotoorgError("There is nothing to redo." if redo else "There is nothing to undo.")
        if outcome.rescan:  # the step changed the library's folders, or the files in them
            indexer.index(library, indexer.Request(scan=folders(library.catalog).roots, until=indexer.TIMELINE))
        has_only_failed = outcome.problems and not outcome.changed
        if not has_only_failed:
            _catch_up_and_report(library, outcome, "Redid: " if redo else "Undid: ")
    if outcome.problems:
        raise PhotoorgError(" ".join(outcome.problems))


@click.command()
def undo() -> None:
    """Take back the last correction, and what was learned from it."""
    _undo_or_redo(redo=False)


@click.command()
def redo() -> None:
    """Make the last undone correction again."""
    _undo_or_redo(redo=True)


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
def merge(files: tuple[Path, ...]) -> None:
    """Make one event of the events that these photos are in."""
    from photoorg.library import corrections
    from photoorg.library.queries import browse

    with open_library() as library:
        ids = chosen_photos(library, files, query=None)
        correct(library, lambda catalog: corrections.merge_events(catalog, browse.events_of(catalog, ids)))


@click.command()
@click.argument("file", type=PATH)
def split(file: Path) -> None:
    """Start a new event at this photo."""
    from photoorg.library import corrections
    from photoorg.library.queries import browse

    with open_library() as library:
        correct(library, lambda catalog: corrections.split_event(catalog, browse.photo_of_file(catalog, file)))


@click.command()
@click.argument("files", nargs=-1, type=PATH)
@search_option
@click.option("--to", type=PATH, help="A photo of the event to move them to. Without it, they make a new event.")
def move(files: tuple[Path, ...], query: str | None, to: Path | None) -> None:
    """Move photos to another event. No file is moved."""
    from photoorg.library import corrections
    from photoorg.library.queries import browse

    def target_event(catalog: "Catalog") -> int | None:
        if to is None:
            return None
        photo = browse.photo_of_file(catalog, to)
        return browse.events_of(catalog, [photo])[0]

    with open_library() as library:
        ids = chosen_photos(library, files, query)
        correct(library, lambda catalog: corrections.move_photos(catalog, ids, target_event(catalog)))


@click.command()
@click.argument("track", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def geotag(track: Path) -> None:
    """Give positions from a GPX track to the photos that it covers."""
    from photoorg.library import corrections, places

    points = places.read_gpx(track)
    with open_library() as library:
        correct(library, lambda catalog: corrections.geotag(catalog, points, track.name))


@click.command()
@click.argument("folder", type=PATH)
def exclude(folder: Path) -> None:
    """Take a folder out of the library. Its files stay; indexing it again brings everything back."""
    from photoorg.library import corrections

    with open_library() as library:
        correct(library, lambda catalog: corrections.leave_out_folder(catalog, folder))


@click.group()
def place() -> None:
    """Your own places, such as Home or The cabin."""


@place.command("add")
@click.argument("name")
@click.option("--at", "where", required=True, metavar="PLACE", help="LAT,LON, or a place's name.")
@click.option("--radius", default=200, type=click.IntRange(1), help="In metres (200).")
def add_place(name: str, where: str, radius: int) -> None:
    """Call everything within a radius of a spot by this name."""
    from photoorg.library import corrections

    with open_library() as library:
        spot = find_place(library, where)
        correct(library, lambda _: corrections.add_own_place(name, spot.lat, spot.lon, radius / _METRES_PER_KM))


@place.command("remove")
@click.argument("name")
def remove_place(name: str) -> None:
    """Forget one of your places."""
    from photoorg.library import corrections

    with open_library() as library:
        correct(library, lambda _: corrections.remove_own_place(name))


COMMANDS = [undo, redo, merge, split, move, geotag, exclude, place]

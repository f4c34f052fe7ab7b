"""`photoorg trip`: making, merging, splitting, renaming and dissolving trips."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from photoorg.cli.common import PATH, chosen_photos, open_library, search_option
from photoorg.cli.correcting import correct

if TYPE_CHECKING:
    from photoorg.library.library import Catalog


def _event_of(catalog: "Catalog", file: Path) -> int:
    from photoorg.library.queries import browse

    return browse.events_of(catalog, [browse.photo_of_file(catalog, file)])[0]


def _trip_of(catalog: "Catalog", file: Path) -> int:
    """The id of the trip that this file's photo is on; 0 if it is on none."""
    return catalog.events[_event_of(catalog, file)].trip


@click.group()
def trip() -> None:
    """Make, merge, split, rename and dissolve trips."""


@trip.command()
@click.argument("files", nargs=-1, type=PATH)
@search_option
def make(files: tuple[Path, ...], query: str | None) -> None:
    """Make one trip, from the first of these photos' events to the last."""
    from photoorg.library import corrections
    from photoorg.library.queries import browse

    with open_library() as library:
        ids = chosen_photos(library, files, query)
        correct(library, lambda catalog: corrections.make_trip(catalog, browse.events_of(catalog, ids)))


@trip.command()
@click.argument("files", nargs=-1, type=PATH)
@search_option
def merge(files: tuple[Path, ...], query: str | None) -> None:
    """Make one trip of the trips that these photos are on. A photo on no trip adds its event."""
    from photoorg.library import corrections
    from photoorg.library.queries import browse

    with open_library() as library:
        ids = chosen_photos(library, files, query)
        correct(library, lambda catalog: corrections.merge_trips(catalog, browse.events_of(catalog, ids)))


@trip.command()
@click.argument("file", type=PATH)
def split(file: Path) -> None:
    """Start a new trip at this photo's event."""
    from photoorg.library import corrections

    with open_library() as library:
        correct(library, lambda catalog: corrections.split_trip(catalog, _event_of(catalog, file)))


@trip.command()
@click.argument("file", type=PATH)
@click.argument("title")
def rename(file: Path, title: str) -> None:
    """Give this photo's trip a title. An empty one goes back to ours."""
    from photoorg.library import corrections

    with open_library() as library:
        correct(library, lambda catalog: corrections.set_trip_title(catalog, _trip_of(catalog, file), title))


@trip.command()
@click.argument("file", type=PATH)
def dissolve(file: Path) -> None:
    """Say that this photo's trip was none. Its events stay."""
    from photoorg.library import corrections

    with open_library() as library:
        correct(library, lambda catalog: corrections.dissolve_trips(catalog, [_trip_of(catalog, file)]))


COMMANDS = [trip]

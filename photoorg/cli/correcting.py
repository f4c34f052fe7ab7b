"""Commands that make corrections, and take them back."""

import re
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from photoorg.cli.common import PATH, by_search, chosen_photos, opened, say
from photoorg.errors import PhotoorgError

if TYPE_CHECKING:
    from photoorg.library.corrections import Correction
    from photoorg.library.corrections.journal import Build, Outcome
    from photoorg.library.library import Catalog, Library
    from photoorg.library.places import Suggestion

_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


def _finish(library: "Library", outcome: "Outcome", verb: str = "") -> None:
    from photoorg.library import indexer

    learned = indexer.catch_up(library)
    also = "; ".join(filter(None, [outcome.also, learned]))
    say(f"{verb}{outcome.name}.{f' Also {also}.' if also else ''}" if outcome.changed else "That was so already.")


def _correct(library: "Library", *parts: "Build") -> None:
    from photoorg.library.corrections import journal

    _finish(library, journal.apply(library, *parts))


def _shift(catalog: "Catalog", ids: list[int], text: str) -> "Correction":
    from photoorg.library import corrections

    if not re.fullmatch(r"[+-]?(\d{1,5}[ydhms]){1,5}", text):
        raise PhotoorgError(f"{text!r} is not a length of time such as +1h, -30m or +1d2h.")
    sign = -1 if text.startswith("-") else 1
    amounts = [(sign * int(number), unit) for number, unit in re.findall(r"(\d+)(\w)", text)]
    years = sum(number for number, unit in amounts if unit == "y")
    seconds = sum(number * _SECONDS[unit] for number, unit in amounts if unit != "y")
    return corrections.shift_time(catalog, ids, timedelta(seconds=seconds), years)


def _place(library: "Library", name: str) -> "Suggestion":
    from photoorg.library import places

    if not (found := places.suggest(library, name)):
        raise PhotoorgError(f"No place is called {name!r}. Try a town nearby, or a position such as 50.417,-5.1.")
    return found[0]


def _edits(library: "Library", ids: list[int], given: dict[str, Any]) -> list["Build"]:
    """The parts of one correction. Those about events come last, since a new date or place may change the event."""
    from photoorg.library import corrections as c
    from photoorg.library.queries import browse

    spot = _place(library, given["place"]) if given["place"] else None
    makers: dict[str, Callable[[Any], Correction]] = {
        "add_keyword": lambda word: c.set_keyword(library.catalog, ids, word, True),
        "remove_keyword": lambda word: c.set_keyword(library.catalog, ids, word, False),
        "add_scene": lambda scene: c.set_scene(library.catalog, ids, scene, True),
        "remove_scene": lambda scene: c.set_scene(library.catalog, ids, scene, False),
        "add_to_album": lambda album: c.set_album(library.catalog, ids, album, True),
        "remove_from_album": lambda album: c.set_album(library.catalog, ids, album, False),
        "caption": lambda text: c.set_caption(ids, text),
        "rating": lambda stars: c.set_rating(ids, stars),
        "favourite": lambda is_on: c.set_favourite(ids, is_on),
        "hide": lambda is_on: c.set_hidden(ids, is_on),
        "rotate": lambda degrees: c.rotate(library.catalog, ids, int(degrees)),
        "date": lambda text: c.set_date(library.catalog, ids, text),
        "shift": lambda text: _shift(library.catalog, ids, text),
        "place": lambda _: c.set_place(ids, spot),
        "event_label": lambda label: c.set_event_label(library.catalog, browse.events_of(library.catalog, ids), label),
        "event_title": lambda title: c.set_event_title(library.catalog, browse.events_of(library.catalog, ids), title),
    }

    def part(edits: list[tuple[str, Any]]) -> "Build":
        return lambda _: c.together([makers[option](value) for option, value in edits])

    of_photos: list[tuple[str, Any]] = []
    of_events: list[tuple[str, Any]] = []
    for option, values in given.items():
        edits = of_events if option.startswith("event_") else of_photos
        edits += [(option, value) for value in (values if isinstance(values, tuple) else [values]) if value is not None]
    return [part(edits) for edits in (of_photos, of_events) if edits]


@click.command()
@click.argument("files", nargs=-1, type=PATH)
@by_search
@click.option("--add-keyword", multiple=True, metavar="K")
@click.option("--remove-keyword", multiple=True, metavar="K")
@click.option("--add-scene", multiple=True, metavar="S", help="A scene not known before is created, and learned.")
@click.option("--remove-scene", multiple=True, metavar="S")
@click.option("--add-to-album", multiple=True, metavar="NAME")
@click.option("--remove-from-album", multiple=True, metavar="NAME")
@click.option("--event-label", metavar="L", help="The kind of occasion, or none.")
@click.option("--event-title", metavar="T", help="An empty title goes back to ours.")
@click.option("--caption", metavar="TEXT")
@click.option("--rating", type=click.IntRange(0, 5))
@click.option("--favourite/--no-favourite", default=None)
@click.option("--hide/--unhide", default=None)
@click.option("--rotate", type=click.Choice(["90", "180", "270"]), help="Clockwise, in the catalog only.")
@click.option("--date", metavar="DATE", help="1987, 1987-06, '20 June 1987' or '1987-06-20 14:30'.")
@click.option("--shift", metavar="TIME", help="Mend a camera's clock: +1h, -1d2h30m.")
@click.option("--place", metavar="NAME", help="A name or LAT,LON. An empty one removes the place.")
def edit(files: tuple[Path, ...], query: str | None, **given: Any) -> None:
    """Correct photos, as one step that undo takes back."""
    if all(value in (None, ()) for value in given.values()):
        raise click.UsageError("Say what to change, such as --add-keyword.", click.get_current_context())
    if given["date"] and given["shift"]:
        raise click.UsageError("Give --date or --shift, not both.", click.get_current_context())
    with opened() as library:
        _correct(library, *_edits(library, chosen_photos(library, files, query), given))


def _step(redo: bool) -> None:
    from photoorg.library import indexer
    from photoorg.library.corrections import journal
    from photoorg.library.folders import folders

    with opened() as library:
        if (outcome := journal.step(library, redo=redo)) is None:
            raise PhotoorgError(f"There is nothing to {'redo' if redo else 'undo'}.")
        if outcome.rescan:
            indexer.index(library, indexer.Request(folders(library.catalog).roots, indexer.TIMELINE))
        if outcome.changed or not outcome.problems:
            _finish(library, outcome, "Redid: " if redo else "Undid: ")
    if outcome.problems:
        raise PhotoorgError(" ".join(outcome.problems))


@click.command()
def undo() -> None:
    """Take back the last correction, and what was learned from it."""
    _step(redo=False)


@click.command()
def redo() -> None:
    """Make the last undone correction again."""
    _step(redo=True)


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
def merge(files: tuple[Path, ...]) -> None:
    """Make one event of the events that these photos are in."""
    from photoorg.library import corrections
    from photoorg.library.queries import browse

    with opened() as library:
        ids = chosen_photos(library, files, None)
        _correct(library, lambda catalog: corrections.merge_events(catalog, browse.events_of(catalog, ids)))


@click.command()
@click.argument("file", type=PATH)
def split(file: Path) -> None:
    """Start a new event at this photo."""
    from photoorg.library import corrections
    from photoorg.library.queries import browse

    with opened() as library:
        _correct(library, lambda catalog: corrections.split_event(catalog, browse.photo_of_file(catalog, file)))


@click.command()
@click.argument("files", nargs=-1, type=PATH)
@by_search
@click.option("--to", type=PATH, help="A photo of the event to move them to. Without it, they make a new event.")
def move(files: tuple[Path, ...], query: str | None, to: Path | None) -> None:
    """Move photos to another event. No file is moved."""
    from photoorg.library import corrections
    from photoorg.library.queries import browse

    def make(catalog: "Catalog") -> "Correction":
        event = browse.events_of(catalog, [browse.photo_of_file(catalog, to)])[0] if to else None
        return corrections.move_photos(catalog, ids, event)

    with opened() as library:
        ids = chosen_photos(library, files, query)
        _correct(library, make)


@click.command()
@click.argument("track", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def geotag(track: Path) -> None:
    """Give positions from a GPX track to the photos that it covers."""
    from photoorg.library import corrections, places

    points = places.read_gpx(track)
    with opened() as library:
        _correct(library, lambda catalog: corrections.geotag(catalog, points, track.name))


@click.command()
@click.argument("folder", type=PATH)
def exclude(folder: Path) -> None:
    """Take a folder out of the library. Its files stay; indexing it again brings everything back."""
    from photoorg.library import corrections

    with opened() as library:
        _correct(library, lambda catalog: corrections.leave_out_folder(catalog, folder))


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

    with opened() as library:
        spot = _place(library, where)
        _correct(library, lambda _: corrections.add_own_place(name, spot.lat, spot.lon, radius / 1000))


@place.command("remove")
@click.argument("name")
def remove_place(name: str) -> None:
    """Forget one of your places."""
    from photoorg.library import corrections

    with opened() as library:
        _correct(library, lambda _: corrections.remove_own_place(name))


COMMANDS = [edit, undo, redo, merge, split, move, geotag, exclude, place]

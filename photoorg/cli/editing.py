"""The `edit` command, which has an option for each thing that can be said of photos."""

import re
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from photoorg.cli.common import PATH, chosen_photos, open_library, search_option
from photoorg.cli.correcting import correct, find_place
from photoorg.errors import PhotoorgError

if TYPE_CHECKING:
    from photoorg.library.corrections import Correction
    from photoorg.library.library import Catalog
    from photoorg.library.places import Suggestion

_SHIFT = re.compile(r"[+-]?(\d{1,5}[ydhms]){1,5}")  # such as -1y2d3h
_AMOUNT_AND_UNIT = re.compile(r"(\d+)(\w)")
_UNITS = {"d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1), "s": timedelta(seconds=1)}


class _Edit(NamedTuple):
    """One use of one option."""

    option: str  # as click names it: "add_keyword"
    value: Any

    @property
    def is_about_events(self) -> bool:
        return self.option.startswith("event_")


def _given_edits(options: dict[str, Any]) -> list[_Edit]:
    """An edit for each value of each option that was given, in the order that the options first appear."""
    edits = []
    for option, value in options.items():
        if isinstance(value, tuple):  # the option may be repeated
            edits += [_Edit(option, each) for each in value]
        elif value is not None:
            edits.append(_Edit(option, value))
    return edits


def _parse_shift(text: str) -> tuple[timedelta, int]:
    """Parse a text such as "-1y2d3h" as (all but the years, the years), since a year has no fixed length."""
    if not _SHIFT.fullmatch(text):
        raise PhotoorgError(f"{text!r} is not a length of time such as +1h, -30m or +1d2h.")
    length = timedelta()
    years = 0
    for amount, unit in _AMOUNT_AND_UNIT.findall(text):
        if unit == "y":
            years += int(amount)
        else:
            length += int(amount) * _UNITS[unit]
    if text.startswith("-"):
        return -length, -years
    return length, years


def _correction(catalog: "Catalog", ids: list[int], edit: _Edit, place: "Suggestion | None") -> "Correction":
    """The correction that one edit makes to these photos. `place` is the one that --place names."""
    from photoorg.library import corrections
    from photoorg.library.queries import browse

    option, value = edit
    match option:
        case "add_keyword":
            return corrections.set_keyword(catalog, ids, value, is_on=True)
        case "remove_keyword":
            return corrections.set_keyword(catalog, ids, value, is_on=False)
        case "add_scene":
            return corrections.set_scene(catalog, ids, value, is_on=True)
        case "remove_scene":
            return corrections.set_scene(catalog, ids, value, is_on=False)
        case "add_to_album":
            return corrections.set_album(catalog, ids, value, is_on=True)
        case "remove_from_album":
            return corrections.set_album(catalog, ids, value, is_on=False)
        case "caption":
            return corrections.set_caption(ids, value)
        case "rating":
            return corrections.set_rating(ids, value)
        case "favourite":
            return corrections.set_favourite(ids, value)
        case "hide":
            return corrections.set_hidden(ids, value)
        case "rotate":
            return corrections.rotate(catalog, ids, int(value))
        case "date":
            return corrections.set_date(catalog, ids, value)
        case "shift":
            length, years = _parse_shift(value)
            return corrections.shift_time(catalog, ids, length, years)
        case "place":
            return corrections.set_place(ids, place)
        case "event_label":
            return corrections.set_event_label(catalog, browse.events_of(catalog, ids), value)
        case "event_title":
            return corrections.set_event_title(catalog, browse.events_of(catalog, ids), value)
    raise NotImplementedError(option)


def _combined_correction(
    catalog: "Catalog", ids: list[int], edits: list[_Edit], place: "Suggestion | None"
) -> "Correction":
    """The one correction that makes all these edits."""
    from photoorg.library import corrections

    return corrections.together([_correction(catalog, ids, edit, place) for edit in edits])


@click.command()
@click.argument("files", nargs=-1, type=PATH)
@search_option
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
def edit(files: tuple[Path, ...], query: str | None, **options: Any) -> None:
    """Correct photos, as one step that undo takes back."""
    edits = _given_edits(options)
    if not edits:
        raise click.UsageError("Say what to change, such as --add-keyword.", click.get_current_context())
    if options["date"] and options["shift"]:
        raise click.UsageError("Give --date or --shift, not both.", click.get_current_context())
    # The edits of events come last, since a new date or place may put the photos in another event.
    photo_edits = [each for each in edits if not each.is_about_events]
    event_edits = [each for each in edits if each.is_about_events]
    with open_library() as library:
        ids = chosen_photos(library, files, query)
        place = find_place(library, options["place"]) if options["place"] else None
        parts = []
        for group in (photo_edits, event_edits):
            if group:
                parts.append(partial(_combined_correction, ids=ids, edits=group, place=place))
        correct(library, *parts)


COMMANDS = [edit]

"""Every correction that a user can make, as a named list of statements. `journal.apply` builds and makes it."""

from photoorg.library.corrections.albums import delete_album, rename_album, save_search, set_album
from photoorg.library.corrections.answers import answer, answer_on_place
from photoorg.library.corrections.correction import Correction, together
from photoorg.library.corrections.dates import set_date, shift_time, typed_date
from photoorg.library.corrections.events import (
    merge_events,
    move_photos,
    set_cover,
    set_event_label,
    set_event_title,
    split_event,
)
from photoorg.library.corrections.folders import leave_out_folder
from photoorg.library.corrections.names import MAX_NAME
from photoorg.library.corrections.photos import (
    rotate,
    set_caption,
    set_favourite,
    set_hidden,
    set_keyword,
    set_rating,
    set_scene,
    toggle_favourite,
    toggle_hidden,
)
from photoorg.library.corrections.places import add_own_place, geotag, remove_own_place, set_place
from photoorg.library.corrections.trips import dissolve_trips, make_trip, merge_trips, set_trip_title, split_trip

__all__ = [
    "MAX_NAME",
    "Correction",
    "add_own_place",
    "answer",
    "answer_on_place",
    "delete_album",
    "dissolve_trips",
    "geotag",
    "leave_out_folder",
    "make_trip",
    "merge_events",
    "merge_trips",
    "move_photos",
    "remove_own_place",
    "rename_album",
    "rotate",
    "save_search",
    "set_album",
    "set_caption",
    "set_cover",
    "set_date",
    "set_event_label",
    "set_event_title",
    "set_favourite",
    "set_hidden",
    "set_keyword",
    "set_place",
    "set_rating",
    "set_scene",
    "set_trip_title",
    "shift_time",
    "split_event",
    "split_trip",
    "together",
    "toggle_favourite",
    "toggle_hidden",
    "typed_date",
]

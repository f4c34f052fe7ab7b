"""The kinds of work in the catalog's to-do list."""

from enum import StrEnum


class Stale(StrEnum):
    """In the order that they are done. Each is listed with the id of the photo, day or event that it is about."""

    FILES = "files"  # of a photo: they may be of more than one
    PHOTO = "photo"  # its files changed, or what the user said of it
    DAY = "day"  # its photos are to be placed and grouped again
    EVENT = "event"  # its photos changed, or what the user said of it
    TRIPS = "trips"
    LABELS = "labels"  # of an event
    TITLE = "title"  # of an event
    LESSONS = "lessons"


LIBRARY_WIDE = (Stale.TRIPS, Stale.LESSONS)  # these are listed under the id 0

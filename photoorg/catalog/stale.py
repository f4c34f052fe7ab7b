"""The kinds of work in the catalog's to-do list."""

from enum import StrEnum


class Stale(StrEnum):
    """What has to be worked out again. The kinds are done in this order, by `inference/refresh.py`.

    An entry in the list is a kind and an id: that of a photo, day or event, as the comments say.
    """

    FILES = "files"  # a photo whose files may turn out to be different photos
    PHOTO = "photo"  # a photo whose files or statements changed
    DAY = "day"  # a day whose photos are to be placed and grouped again
    EVENT = "event"  # an event whose period, place and folder are to be worked out from its photos
    LABELS = "labels"  # an event's label and cover, and its photos' scenes
    TRIPS = "trips"  # all the trips
    CONTEXT = "context"  # what all the events say of each other's labels and subjects
    TITLE = "title"  # an event's title
    SCENE_WORDS = "scene words"  # the word index's document of a photo's scenes
    LESSONS = "lessons"  # all the lessons


LIBRARY_WIDE = (Stale.TRIPS, Stale.CONTEXT, Stale.LESSONS)  # these are listed under `fields.LIBRARY_ID`

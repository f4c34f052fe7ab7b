"""The kinds of stale work in the catalog's to-do list, in the order that they are done."""

FILES = "files"  # of a photo: they may be of more than one
PHOTO = "photo"  # its files changed, or what the user said of it
DAY = "day"  # its photos are to be placed and grouped again
EVENT = "event"  # its photos changed, or what the user said of it
TRIPS = "trips"
LABELS = "labels"  # of an event
TITLE = "title"  # of an event
LESSONS = "lessons"

LIBRARY_WIDE = (TRIPS, LESSONS)  # these are listed under the id 0

"""The sidebar's entries, called facets: a year, a trip, a keyword. Each is a query, so clicking one is a search."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import PurePath

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import TagKind
from photoorg.catalog.snapshot import Snapshot, look_up
from photoorg.labels import vocabulary
from photoorg.library.folders import folders
from photoorg.library.queries import browse
from photoorg.library.queries.searching import quote
from photoorg.search.filters import of_kind
from photoorg.text import readable

_MOST_FACETS = 300  # a longer list of trips, labels, places or keywords is cut to this; search finds the rest


class Group(StrEnum):
    KINDS = "kinds"  # its facets are named by Kind
    YEARS = "years"
    TRIPS = "trips"
    EVENTS = "events"  # its facets are events' labels, not single events
    SCENES = "scenes"
    PLACES = "places"
    KEYWORDS = "keywords"
    ALBUMS = "albums"
    SEARCHES = "searches"
    FOLDERS = "folders"


class Kind(StrEnum):
    """Kinds of photo. But for ALL, each is a value of the search field `is:`."""

    ALL = "all"
    FAVOURITE = "favourite"
    VIDEO = "video"
    UNDATED = "undated"
    OFFLINE = "offline"
    UNREADABLE = "unreadable"
    HIDDEN = "hidden"


@dataclass(frozen=True)
class Facet:
    name: str
    query: str
    count: int | None = None  # of its photos; None if they are not counted
    children: list["Facet"] = field(default_factory=list)
    key: str = ""  # what corrections know it by: a name, a folder's path or a trip's id; empty if it cannot be changed
    shown_query: str = ""  # what the search box is to show, if the query is only an id


def _largest(facets: Iterable[Facet]) -> list[Facet]:
    return sorted(facets, key=lambda facet: (-(facet.count or 0), facet.name))[:_MOST_FACETS]


def _kinds(snapshot: Snapshot) -> list[Facet]:
    found = []
    for kind in Kind:
        among = snapshot.listed if kind is Kind.HIDDEN else snapshot.shown
        if kind is Kind.ALL:
            found.append(Facet(kind, "", int(np.count_nonzero(among))))
        else:
            found.append(Facet(kind, f"is:{kind}", int(np.count_nonzero(among & of_kind(snapshot, kind)))))
    return [facet for facet in found if facet.count]


def _years(snapshot: Snapshot) -> list[Facet]:
    clocks = snapshot.photos.clock[snapshot.shown & snapshot.dated]
    years, counts = np.unique(clocks.astype("datetime64[s]").astype("datetime64[Y]"), return_counts=True)
    oldest_first = [Facet(str(year), str(year), int(count)) for year, count in zip(years, counts, strict=True)]
    return oldest_first[::-1]


def _trips(catalog: Catalog, snapshot: Snapshot) -> list[Facet]:
    photo_events = snapshot.photos.event[snapshot.shown]
    counts = np.bincount(snapshot.events.trip[photo_events])  # of photos, by trip id
    ids = [id for id in np.flatnonzero(counts).tolist() if id]  # 0 is for photos on no trip
    latest = sorted(ids, key=lambda id: -snapshot.trips.start[id])[:_MOST_FACETS]
    trips = browse.trips(catalog, latest)
    title_counts = Counter(trip.title for trip in trips.values())

    def facet(trip: browse.Trip) -> Facet:
        """Its id outlasts any new title. The title is shown unless it would be taken for another's, or for an id."""
        is_clear = title_counts[trip.title] == 1 and not trip.title.isdecimal()
        shown = quote("trip", trip.title) if is_clear else ""
        return Facet(trip.title, f"trip:{trip.id}", int(counts[trip.id]), key=str(trip.id), shown_query=shown)

    return [facet(trips[id]) for id in latest if id in trips]


def _event_labels(catalog: Catalog, snapshot: Snapshot) -> list[Facet]:
    """A facet for each event label. A label's photos also count towards its category."""
    photos_by_event = np.bincount(snapshot.photos.event[snapshot.shown], minlength=len(snapshot.events.start))
    counts = Counter[str]()
    for id in catalog.events.labels():
        events = np.array(catalog.events.ids_labelled([id]), int)
        count = int(look_up(photos_by_event, events).sum())
        for label in {id, vocabulary.event_label(id).category or id}:
            counts[label] += count
    return _largest(
        Facet(vocabulary.event_label(id).name, quote("event", id), count) for id, count in counts.items() if count
    )


def _places(catalog: Catalog, snapshot: Snapshot) -> list[Facet]:
    """The user's own places, then countries with their towns."""
    photo_places = snapshot.best_known_place[snapshot.shown]
    photos_by_area = np.bincount(snapshot.places.area[photo_places])
    by_country = defaultdict[str, Counter[str]](Counter)
    for area in catalog.areas.by_id(np.flatnonzero(photos_by_area).tolist()).values():
        by_country[area.country][area.town] += int(photos_by_area[area.id])

    def country_facet(country: str, by_town: Counter[str]) -> Facet:
        query = quote("place", country)
        towns = (Facet(town, f"{quote('place', town)} {query}", count) for town, count in by_town.items() if town)
        return Facet(country, query, by_town.total(), _largest(towns))

    own = [Facet(name, quote("place", name), key=name) for name in catalog.statements.of_library(fields.OWN_PLACE)]
    return own + _largest(country_facet(country, by_town) for country, by_town in by_country.items() if country)


def _folders(catalog: Catalog, snapshot: Snapshot) -> list[Facet]:
    photos_by_directory = np.bincount(
        snapshot.photos.directory[snapshot.shown], minlength=catalog.directories.next_id()
    )
    found = []
    for path in folders(catalog).roots:
        if directories := catalog.directories.under(path):
            count = sum(int(photos_by_directory[row.id]) for row in directories if row.id < len(photos_by_directory))
            found.append(Facet(readable(PurePath(path).name or path), quote("folder", path), count, key=path))
    return found


def facets(catalog: Catalog) -> dict[str, list[Facet]]:
    """By group, the sidebar's facets. Hidden photos are counted only in the facet `Kind.HIDDEN`."""
    snapshot = catalog.snapshot()
    hidden_tags = catalog.tags.of(np.flatnonzero(snapshot.listed & ~snapshot.shown).tolist())

    def tag_counts(kind: TagKind) -> Counter[str]:
        return Counter(catalog.tags.counts(kind)) - Counter(tag.name for tag in hidden_tags if tag.kind == kind)

    scenes = tag_counts(TagKind.SCENE)
    keywords = tag_counts(TagKind.KEYWORD)
    albums = tag_counts(TagKind.ALBUM)
    return {
        Group.KINDS: _kinds(snapshot),
        Group.YEARS: _years(snapshot),
        Group.TRIPS: _trips(catalog, snapshot),
        Group.EVENTS: _event_labels(catalog, snapshot),
        Group.SCENES: _largest(Facet(vocabulary.scene(id).name, quote("scene", id), scenes[id]) for id in scenes),
        Group.PLACES: _places(catalog, snapshot),
        Group.KEYWORDS: _largest(Facet(name, quote("keyword", name), keywords[name]) for name in keywords),
        Group.ALBUMS: [Facet(name, quote("album", name), albums[name], key=name) for name in browse.albums(catalog)],
        Group.SEARCHES: [Facet(name, query, key=name) for name, query in browse.saved_searches(catalog).items()],
        Group.FOLDERS: _folders(catalog, snapshot),
    }

"""Ways into the library, with counts. Each is a query, so browsing and searching are one mechanism."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath

import numpy as np

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.snapshot import Snapshot, look_up
from photoorg.labels import vocabulary
from photoorg.library.folders import folders
from photoorg.library.queries import browse
from photoorg.library.queries.searching import quote
from photoorg.search.filters import of_kind
from photoorg.text import readable

_MOST = 300  # of any one list; search finds the rest


@dataclass(frozen=True)
class Facet:
    name: str
    query: str
    count: int | None = None
    children: list["Facet"] = field(default_factory=list)
    key: str = ""  # what corrections know it by: an album's name, a folder's path, a trip's id


def _largest(facets: list[Facet]) -> list[Facet]:
    return sorted(facets, key=lambda facet: (-(facet.count or 0), facet.name))[:_MOST]


def _places(catalog: Catalog, snapshot: Snapshot) -> list[Facet]:
    counts = np.bincount(snapshot.places.area[snapshot.place_or_events[snapshot.shown]])
    towns = defaultdict[str, Counter[str]](Counter)
    for area in catalog.areas.by_id(np.flatnonzero(counts).tolist()).values():
        towns[area.country][area.town] += int(counts[area.id])

    def facet(country: str, within: Counter[str]) -> Facet:
        query = quote("place", country)
        children = [Facet(town, f"{quote('place', town)} {query}", count) for town, count in within.items() if town]
        return Facet(country, query, within.total(), _largest(children))

    own = [Facet(name, quote("place", name), key=name) for name in catalog.statements.of_library(fields.OWN_PLACE)]
    return own + _largest([facet(country, within) for country, within in towns.items() if country])


def _kinds(snapshot: Snapshot) -> list[Facet]:
    masks = {
        kind: snapshot.shown & of_kind(snapshot, kind)
        for kind in ("favourite", "video", "undated", "offline", "unreadable")
    }
    masks |= {"all": snapshot.shown, "hidden": snapshot.listed & ~snapshot.shown}
    return [
        Facet(name, f"is:{name}" * (name != "all"), count)
        for name, mask in masks.items()
        if (count := int(np.count_nonzero(mask)))
    ]


def facets(catalog: Catalog) -> dict[str, list[Facet]]:
    snapshot = catalog.snapshot()
    shown, photos = snapshot.shown, snapshot.photos
    years = photos.clock[shown & snapshot.dated].astype("datetime64[s]").astype("datetime64[Y]").astype(int) + 1970
    on_trips = np.bincount(snapshot.events.trip[photos.event[shown]])
    latest = sorted((np.flatnonzero(on_trips[1:]) + 1).tolist(), key=lambda id: -snapshot.trips.start[id])[:_MOST]
    hidden = catalog.tags.of(np.flatnonzero(snapshot.listed & ~shown).tolist())

    def counts(kind: str) -> Counter[str]:
        return Counter(catalog.tags.counts(kind)) - Counter(tag.name for tag in hidden if tag.kind == kind)

    trips, albums = browse.trips(catalog, latest), counts("album")
    in_directory = np.bincount(photos.directory[shown], minlength=catalog.directories.next_id())

    def folder(path: str) -> Facet:
        count = sum(int(in_directory[row.id]) for row in catalog.directories.under(path) if row.id < len(in_directory))
        return Facet(readable(PurePath(path).name or path), quote("folder", path), count, key=path)

    labels = Counter[str]()
    in_event = np.bincount(photos.event[shown], minlength=len(snapshot.events.start))
    for id in catalog.events.labels():
        count = int(look_up(in_event, np.array(catalog.events.ids_labelled([id]), int)).sum())
        labels.update(dict.fromkeys({id, vocabulary.event_label(id).category or id}, count))
    return {
        "kinds": _kinds(snapshot),
        "years": [
            Facet(str(year), str(year), int(n)) for year, n in zip(*np.unique(years, return_counts=True), strict=True)
        ][::-1],
        "trips": [Facet(trips[id].title, f"trip:{id}", int(on_trips[id]), key=str(id)) for id in latest if id in trips],
        "events": _largest(
            [Facet(vocabulary.event_label(id).name, quote("event", id), n) for id, n in (+labels).items()]
        ),
        "scenes": _largest(
            [Facet(vocabulary.scene(id).name, quote("scene", id), n) for id, n in counts("scene").items()]
        ),
        "places": _places(catalog, snapshot),
        "keywords": _largest([Facet(name, quote("keyword", name), n) for name, n in counts("keyword").items()]),
        "albums": [Facet(name, quote("album", name), albums.get(name, 0), key=name) for name in browse.albums(catalog)],
        "searches": [Facet(name, query, key=name) for name, query in browse.saved_searches(catalog).items()],
        "folders": [folder(path) for path in folders(catalog).roots if catalog.directories.under(path)],
    }

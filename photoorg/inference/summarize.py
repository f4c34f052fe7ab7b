"""An event's period, centre, place and folder, from its photos."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import EventRow, PhotoRow
from photoorg.catalog.stale import Stale
from photoorg.inference.naming import PlaceNamer, read_places, shared_place
from photoorg.library.library import Library
from photoorg.places.place import Place

_AT_ONE_PLACE, _IN_ONE_AREA = 0.4, 0.6  # shares of the located photos


def photos_by_event(catalog: Catalog, events: Iterable[int]) -> defaultdict[int, list[PhotoRow]]:
    """In time order."""
    found = defaultdict[int, list[PhotoRow]](list)
    for photo in catalog.photos.of_events(events):
        found[photo.event].append(photo)
    return found


def _place(located: list[PhotoRow], places: dict[int, Place], namer: PlaceNamer) -> int:
    counts = Counter(photo.place for photo in located if photo.place)
    by_name = Counter[str]()
    if len(counts) < 2:
        return next(iter(counts), 0)
    for id, count in counts.items():
        by_name[places[id].name] += count * (1 if places[id].kind == "town" else 2)  # a sight says more than its town
    name = by_name.most_common(1)[0][0]
    there = [id for id, _ in counts.most_common() if places[id].name == name]
    if sum(counts[id] for id in there) >= _AT_ONE_PLACE * counts.total():
        return there[0]
    wider, _ = shared_place([places[id] for id in counts], list(counts.values()), _IN_ONE_AREA)
    return namer.id_of(wider) or there[0]


def _summary(old: EventRow, photos: list[PhotoRow], places: dict[int, Place], namer: PlaceNamer) -> EventRow:
    if not photos:
        return EventRow(old.id)
    precision = min(photo.precision for photo in photos)
    surest = [p for p in photos if p.precision == precision]
    # Photos with a rough date share an instant. Their ids must not decide, since those follow the order of indexing.
    located = sorted((p for p in photos if p.lat is not None), key=lambda p: (p.instant, p.lat, p.lon))
    middle = located[len(located) // 2] if located else PhotoRow(0)
    return old._replace(
        size=len(photos),
        start=surest[0].clock,
        end=surest[-1].clock,
        instant=surest[0].instant,
        precision=precision,
        lat=middle.lat,
        lon=middle.lon,
        place=_place(located, places, namer),
        directory=Counter(photo.directory for photo in photos).most_common(1)[0][0],
    )


def summarize(library: Library, ids: list[int]) -> None:
    catalog, namer = library.catalog, PlaceNamer(library)
    members = photos_by_event(catalog, ids)
    olds = catalog.events.by_id(ids).values()
    places = read_places(catalog, {photo.place for photos in members.values() for photo in photos})
    changed = [new for old in olds if (new := _summary(old, members[old.id], places, namer)) != old]
    catalog.events.save(changed)
    catalog.todo.add(Stale.LABELS, ids)
    if changed:
        catalog.todo.add(Stale.TRIPS)

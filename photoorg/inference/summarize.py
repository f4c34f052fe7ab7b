"""An event's period, centre, place and folder, from its photos."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import NO_PLACE, EventRow, PhotoRow
from photoorg.catalog.stale import Stale
from photoorg.inference.place_names import PlaceRows, read_places, shared_place
from photoorg.places.place import Place, PlaceKind

_AT_ONE_PLACE = 0.4  # an event is at one place if this share of its located photos are
_IN_ONE_AREA = 0.6  # failing that, it is in the smallest area that holds this share of them


def photos_by_event(catalog: Catalog, events: Iterable[int]) -> defaultdict[int, list[PhotoRow]]:
    """By event id, its photos in time order."""
    found = defaultdict[int, list[PhotoRow]](list)
    for photo in catalog.photos.of_events(events):
        found[photo.event].append(photo)
    return found


def _place_of(located: list[PhotoRow], places: dict[int, Place], rows: PlaceRows) -> int:
    """The id of the leading place of these photos. If too few are there, that of an area which holds most of them."""
    counts = Counter(photo.place for photo in located if photo.place)
    if len(counts) < 2:
        return next(iter(counts), NO_PLACE)
    votes = Counter[str]()  # by name, since one place may have several rows that differ in their details
    for id, count in counts.items():
        weight = 1 if places[id].kind == PlaceKind.TOWN else 2  # a landmark says more than its town
        votes[places[id].name] += weight * count
    [(name, _)] = votes.most_common(1)
    namesakes = [id for id, _ in counts.most_common() if places[id].name == name]
    if sum(counts[id] for id in namesakes) >= _AT_ONE_PLACE * counts.total():
        return namesakes[0]
    wider, _ = shared_place([places[id] for id in counts], list(counts.values()), _IN_ONE_AREA)
    return rows.id_of(wider) or namesakes[0]


def _summary(old: EventRow, photos: list[PhotoRow], places: dict[int, Place], rows: PlaceRows) -> EventRow:
    if not photos:
        return EventRow(old.id)
    precision = min(photo.precision for photo in photos)  # the most exact
    best_dated = [photo for photo in photos if photo.precision == precision]
    located = [photo for photo in photos if photo.lat is not None]
    # Photos with a rough date share an instant. Their ids must not decide, since those follow the order of indexing.
    located.sort(key=lambda photo: (photo.instant, photo.lat, photo.lon))
    middle = located[len(located) // 2] if located else None
    [(directory, _)] = Counter(photo.directory for photo in photos).most_common(1)
    return old._replace(
        size=len(photos),
        start=best_dated[0].clock,
        end=best_dated[-1].clock,
        instant=best_dated[0].instant,
        precision=precision,
        lat=middle.lat if middle else None,
        lon=middle.lon if middle else None,
        place=_place_of(located, places, rows),
        directory=directory,
    )


def summarize(catalog: Catalog, ids: list[int]) -> None:
    """Bring these events' rows up to date with their photos. Lists their labels as stale, and the trips if need be."""
    members = photos_by_event(catalog, ids)
    places = read_places(catalog, {photo.place for photos in members.values() for photo in photos})
    rows = PlaceRows(catalog)
    changed = []
    for old in catalog.events.by_id(ids).values():
        new = _summary(old, members[old.id], places, rows)
        if new != old:
            changed.append(new)
    catalog.events.save(changed)
    catalog.todo.add(Stale.LABELS, ids)
    if changed:
        catalog.todo.add(Stale.TRIPS)

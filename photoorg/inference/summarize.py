"""An event's period, centre, place and folder, from its photos."""

from collections import Counter

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import EventRow, EvidenceRow, Flag, PhotoRow
from photoorg.catalog.stale import Stale
from photoorg.inference.labels.guessing import list_guesses_near_as_stale
from photoorg.inference.place_names import PlaceRows, read_places
from photoorg.places.place import Place, PlaceKind
from photoorg.places.reach import Scale, Stay, known_only_to, name_at, scale_known, widened

_AT_ONE_PLACE = 0.4  # an event is at one place if this share of its located photos are
_IN_ONE_AREA = 0.6  # failing that, it is in the smallest area that holds this share of them
_VOUCHED_FOR = 0.6  # its place is no more exact than is known of this share of all its photos


def _shared_area(counts: Counter[Place]) -> Place | None:
    """The smallest town, county, region or country that holds most of the photos, given their number at each place."""
    for scale in (Scale.TOWN, Scale.COUNTY, Scale.REGION, Scale.COUNTRY):
        by_name = Counter(name_at(place, scale) for place in counts.elements())
        [(name, count)] = by_name.most_common(1)
        if name and count >= _IN_ONE_AREA * counts.total():
            inside = [place for place in counts if name_at(place, scale) == name]
            return widened(min(inside, key=lambda place: place.near), scale)
    return None


def _leading_place(counts: Counter[Place]) -> Place:
    """The place that has the most of these photos. If too few are there, an area which holds most of them."""
    votes = Counter[str]()  # by name, since one place may have several rows that differ in their details
    for place, count in counts.items():
        weight = 1 if place.kind == PlaceKind.TOWN else 2  # a landmark says more than its town
        votes[place.name] += weight * count
    [(name, _)] = votes.most_common(1)
    namesakes = [place for place, _ in counts.most_common() if place.name == name]
    if sum(counts[place] for place in namesakes) >= _AT_ONE_PLACE * counts.total():
        return namesakes[0]
    return _shared_area(counts) or namesakes[0]


def _place_of(located: list[PhotoRow], photos: list[PhotoRow], places: dict[int, Place]) -> Place | None:
    """An event's place: that of its `located` photos, widened if many of its other photos are hours away from them."""
    stays = [Stay(photo.instant, photo.instant, places[photo.place]) for photo in located if photo.place]
    if not stays:
        return None
    leading = _leading_place(Counter(stay.place for stay in stays))
    without_position = [photo for photo in photos if photo.lat is None and not photo.flags & Flag.SCREENSHOT]
    scales = Counter(scale_known(photo.instant, stays) for photo in without_position)
    vouched_for = len(stays)
    for scale in Scale:
        vouched_for += scales[scale]
        if vouched_for >= _VOUCHED_FOR * (len(stays) + len(without_position)):
            return known_only_to(leading, scale)
    return widened(leading, Scale.COUNTRY)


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
    place = rows.id_of(_place_of(located, photos, places))
    if not located and old.lat is None and old.trip:
        place = old.place  # it is borrowed from the events around it, which is the trips' business
    return old._replace(
        size=len(photos),
        start=best_dated[0].clock,
        end=best_dated[-1].clock,
        instant=best_dated[0].instant,
        precision=precision,
        lat=middle.lat if middle else None,
        lon=middle.lon if middle else None,
        place=place,
        directory=directory,
    )


def summarize(catalog: Catalog, ids: list[int]) -> None:
    """Bring these events' rows up to date with their photos, and list what depends on them as stale."""
    members = catalog.photos.by_event(ids)
    places = read_places(catalog, {photo.place for photos in members.values() for photo in photos})
    rows = PlaceRows(catalog)
    old_rows = catalog.events.by_id(ids)
    changed = []
    for old in old_rows.values():
        new = _summary(old, members[old.id], places, rows)
        if new != old:
            changed.append(new)
    catalog.events.save(changed)
    catalog.todo.add(Stale.LABELS, ids)
    if changed:
        catalog.evidence.save(EvidenceRow(event.id) for event in changed if not event.size)
        list_guesses_near_as_stale(catalog, changed + [old_rows[event.id] for event in changed])
        catalog.todo.add(Stale.TRIPS)
        catalog.todo.add(Stale.CONTEXT)

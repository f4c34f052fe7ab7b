"""Which photos are selected, and how clicks and keys change that."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from photoorg.library.queries.timeline import Timeline


@dataclass(frozen=True)
class Selection:
    """Each method returns the selection after a gesture. An `index` is the number of a tile in the timeline."""

    photos: frozenset[int] = frozenset()
    current: int | None = None  # the photo that the keyboard is on
    range_start: int | None = field(default=None, compare=False)  # the photo that Shift extends from; else `current`

    def replaced_by(self, photos: Iterable[int], current: int | None = None) -> "Selection":
        return Selection(frozenset(photos), current, self.range_start)

    def choose(self, timeline: Timeline, index: int, *, extend: bool = False, add: bool = False) -> "Selection":
        """After a click on a tile. `extend` is Shift, which takes a range; `add` is Control, which keeps the rest."""
        photo = int(timeline.ids[index])
        start_photo = self.range_start or self.current
        start = timeline.index_of(start_photo) if start_photo else None
        if extend and start is not None:
            photos = frozenset(timeline.ids[min(start, index) : max(start, index) + 1].tolist())
            if add:
                photos |= self.photos
            return Selection(photos, photo, range_start=int(timeline.ids[start]))
        if add:  # this selects the photo, or deselects it if it was selected
            return Selection(self.photos ^ {photo}, photo)
        return Selection(frozenset([photo]), photo)

    def choose_section(self, timeline: Timeline, section: int, *, add: bool = False) -> "Selection":
        """After a click on the heading of a section: the tiles of one event, month or year."""
        photos = timeline.ids[timeline.bounds[section] : timeline.bounds[section + 1]].tolist()
        kept = self.photos if add else frozenset()
        return self.replaced_by(kept.union(photos), photos[0])

    def within(self, timeline: Timeline) -> "Selection":
        """Without the photos that this timeline no longer has."""
        kept = timeline.still_matching(self.photos)
        if len(kept) == len(self.photos):
            return self
        return self.replaced_by(kept, self.current if self.current in kept else None)

"""Giving regrouped events and trips their ids, so that each keeps its id when photos come and go."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from photoorg.arrays import Ints, nearest

_NO_ID = 0


def _inherited_ids(memberships: Iterable[tuple[int, int]], reserved: Iterable[int] = ()) -> dict[int, int]:
    """By group, the old id that it inherits, given each member's group and old id.

    The (group, old id) pairs with the most members are served first. No id goes to two groups, and none in `reserved`
    goes to any. A group that gets no id is not in the result.
    """
    inherited: dict[int, int] = {}
    taken = {_NO_ID, *reserved}
    for (group, old_id), _ in Counter(memberships).most_common():
        if group not in inherited and old_id not in taken:
            inherited[group] = old_id
            taken.add(old_id)
    return inherited


def assign_ids(groups: Ints, instants: Ints, old: Ints, pins: Ints, reserved: set[int], first_new: int) -> Ints:
    """An event id for each photo.

    The arrays have an item for each photo, in time order: its new group, its instant, its old event, and the event
    that it is pinned to (0 for none). `reserved` has the events that the user has said something about. Their ids
    pass only by pins, so that a title never lands on other photos.

    1. A pinned photo stays in its event. The other photos of its group join the pinned one that is nearest in time.
    2. Any other group takes the id that most of its photos had, unless that is reserved or another group has more
       photos from it.
    3. The groups that are left get new ids, from `first_new` on.
    """
    ids = pins.copy()
    is_pinned = pins != _NO_ID
    for group in np.unique(groups[is_pinned]):
        pinned = (groups == group) & is_pinned
        unpinned = (groups == group) & ~is_pinned
        closest = nearest(instants[pinned], instants[unpinned])
        ids[unpinned] = pins[pinned][closest]

    remaining = ids == _NO_ID
    remaining_groups = groups[remaining].tolist()
    id_of_group = _inherited_ids(zip(remaining_groups, old[remaining].tolist(), strict=True), reserved)
    new_groups = [group for group in dict.fromkeys(remaining_groups) if group not in id_of_group]
    for new_id, group in enumerate(new_groups, first_new):
        id_of_group[group] = new_id
    ids[remaining] = [id_of_group[group] for group in remaining_groups]
    return ids


def kept_trip_ids(trips: Sequence[Sequence[int]]) -> list[int | None]:
    """For each trip, given the trip ids that its events had (0 for none), the id that it keeps; None if it is new.

    An id goes to the trip that has the most of its events.
    """
    id_of_trip = _inherited_ids((trip, old_id) for trip, old_ids in enumerate(trips) for old_id in old_ids)
    return [id_of_trip.get(trip) for trip in range(len(trips))]

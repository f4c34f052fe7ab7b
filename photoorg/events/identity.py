"""Giving regrouped events and trips their ids, so that each stays itself when photos come and go."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from photoorg.arrays import Ints, nearest

_NO_ID = 0


def _inherited_ids(memberships: Iterable[tuple[int, int]], reserved: Iterable[int] = ()) -> dict[int, int]:
    """By group, the old id that it inherits, given each member's group and old id.

    The largest shares choose first, and no id goes to two groups. A group that is left with none is left out.
    """
    inherited: dict[int, int] = {}
    taken = {_NO_ID, *reserved}
    for (group, old_id), _ in Counter(memberships).most_common():
        if group not in inherited and old_id not in taken:
            inherited[group] = old_id
            taken.add(old_id)
    return inherited


def assign_ids(groups: Ints, instants: Ints, old: Ints, pins: Ints, pinned: set[int], first_new: int) -> Ints:
    """An event id for each photo, in time order. `old` and `pins` are 0 where a photo has none.

    A photo that the user pinned to an event stays there, and draws in the loose photos grouped with it. Any other
    group takes the id that most of its photos had, unless that is in `pinned` or a larger share of it is elsewhere.
    The groups that are left get new ids, from `first_new` on.
    """
    ids = pins.copy()
    is_pinned = pins != _NO_ID
    for group in np.unique(groups[is_pinned]):
        held = (groups == group) & is_pinned
        loose = (groups == group) & ~is_pinned
        ids[loose] = pins[held][nearest(instants[held], instants[loose])]

    remaining = ids == _NO_ID
    remaining_groups = groups[remaining].tolist()
    id_of_group = _inherited_ids(zip(remaining_groups, old[remaining].tolist(), strict=True), reserved=pinned)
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

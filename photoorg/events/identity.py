"""Giving regrouped events and trips their ids, so that each stays itself when photos come and go."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from photoorg.arrays import Ints, nearest


def assign_ids(groups: Ints, instants: Ints, old: Ints, pins: Ints, pinned: set[int], first_new: int) -> Ints:
    """An event id for each photo, in time order. `old` and `pins` are 0 where a photo has none.

    A photo that the user pinned to an event stays there, and draws in the loose photos grouped with it. Any other
    group takes the id that most of its photos had, unless that is in `pinned` or a larger share of it is elsewhere.
    """
    ids = pins.copy()
    for group in np.unique(groups[pins > 0]):
        held, loose = (groups == group) & (pins > 0), (groups == group) & (pins == 0)
        ids[loose] = pins[held][nearest(instants[held], instants[loose])]

    loose = ids == 0
    chosen: dict[int, int] = {}
    taken = {0, *pinned}
    for (group, event), _ in Counter(zip(groups[loose].tolist(), old[loose].tolist(), strict=True)).most_common():
        if group not in chosen and event not in taken:
            chosen[group] = event
            taken.add(event)
    fresh = (group for group in dict.fromkeys(groups[loose].tolist()) if group not in chosen)
    chosen |= {group: first_new + n for n, group in enumerate(list(fresh))}
    ids[loose] = [chosen[group] for group in groups[loose].tolist()]
    return ids


def kept_trip_ids(trips: Sequence[Sequence[int]]) -> list[int | None]:
    """For each trip, given the trip ids that its events had (0 for none), the id that it keeps; None if it is new.

    An id goes to the trip that has the most of its events.
    """
    kept: list[int | None] = [None] * len(trips)
    taken = {0}
    shares = Counter((number, old) for number, olds in enumerate(trips) for old in olds)
    for (number, old), _ in shares.most_common():
        if kept[number] is None and old not in taken:
            kept[number] = old
            taken.add(old)
    return kept

"""The paper's hierarchy, one level up: what the rest of a trip, and the owner's habits, say of an event's label.

The tenth day of a bicycle tour shows no bicycle, and a hiker's mountains are more likely a hike than a drive. A trip
speaks only for the labels that the vocabulary calls carried. Both go by what the other events' own photos show, never
by the labels that we gave them, so a guess cannot snowball.
"""

import numpy as np

from photoorg.arrays import Floats, Ints
from photoorg.labels import vocabulary
from photoorg.labels.weights import shipped_weights

_MOST_WEIGHT = 8  # an event weighs its number of photos, up to this
# An event or two make neither a tour nor a habit, so the other events are mixed with so much weight of a plain guess:
_TRIP_DOUBT = 8  # that the rest of a trip shows nothing
_HABIT_DOUBT = 40  # that the rest of the library shows a label this part as much as the event does:
_USUAL_HABIT = 0.4


def _sums_of_the_rest(values: Floats, groups: Ints) -> Floats:
    """For each event (a row of `values`), the sum of the rows of the other events in its group."""
    numbers, group_of = np.unique(groups, return_inverse=True)
    totals = np.zeros((len(numbers), values.shape[1]))
    np.add.at(totals, group_of, values)
    return np.asarray(np.maximum(totals[group_of] - values, 0))


def features(shares: Floats, sizes: Ints, trips: Ints) -> Floats:
    """What the fitted weights multiply, as events by labels by 2: for the trip, and for the whole library.

    `shares` is events by the vocabulary's labels. `sizes` counts each event's photos, and `trips` has its trip or 0.
    """
    weights = np.minimum(sizes, _MOST_WEIGHT)[:, None].astype(float)
    weighted = shares * weights
    on_trip = _sums_of_the_rest(weighted, trips) / (_sums_of_the_rest(weights, trips) + _TRIP_DOUBT)
    on_trip[trips == 0] = 0
    on_trip[:, [not label.is_carried for label in vocabulary.event_labels().values()]] = 0
    everything = np.zeros_like(trips)
    in_library = _sums_of_the_rest(weighted, everything) + _HABIT_DOUBT * _USUAL_HABIT * shares
    as_habit = in_library / (_sums_of_the_rest(weights, everything) + _HABIT_DOUBT)
    return np.stack([np.sqrt(on_trip), np.sqrt(as_habit)], axis=-1)


def leanings(shares: Floats, sizes: Ints, trips: Ints) -> Floats:
    """The logits to add to each event's labels. The arguments are those of `features`."""
    return features(shares, sizes, trips) @ shipped_weights().leanings

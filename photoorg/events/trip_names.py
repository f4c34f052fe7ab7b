"""What a trip is called."""

from collections import Counter
from collections.abc import Sequence

from photoorg.clock import dates_text


def common_names(weights: Sequence[int], levels: Sequence[Sequence[str]], share: float) -> tuple[int, list[str]]:
    """The names that sum up several weighted places, and the index of the level that they are from.

    `levels` runs from fine to coarse (town, county, ...), and each has a name, perhaps empty, for each place. The first
    level in which one name has this `share` of the weight gives just that name. If there is none, the last level gives
    all its names, the weightiest first.
    """
    enough = max(share * sum(weights), 1)
    ranked: list[str] = []
    for level, names in enumerate(levels):
        totals = Counter[str]()
        for name, weight in zip(names, weights, strict=True):
            if name:
                totals[name] += weight
        ranked = [name for name, total in totals.most_common() if total]
        if ranked and totals[ranked[0]] >= enough:
            return level, [ranked[0]]
    return len(levels) - 1, ranked


def _listed(names: Sequence[str]) -> str:
    """The names as in a sentence: "Bern and Thun", "Bern, Thun and Spiez", "Bern, Thun and more"."""
    if len(names) <= 2:
        return " and ".join(names)
    last = names[2] if len(names) == 3 else "more"
    return f"{names[0]}, {names[1]} and {last}"


def trip_title(names: Sequence[str], start: int, end: int) -> str:
    """A title such as "Bern and Thun, 7-10 February 2022". `start` and `end` are clock times.

    With no place to name it is "Busy days", which is how `trips.py` finds a trip without GPS.
    """
    places = _listed(names) or "Busy days"
    return f"{places}, {dates_text(start, end)}"

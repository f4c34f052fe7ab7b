"""Check the lists' positions against GeoNames, and print what fails.

python -m training.sights.check DATA
"""

import io
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from photoorg.geo import km_between, to_points
from photoorg.text import words
from training.sights.listing import entries, km_apart, listed_towns, nearest_called

# How far a sight may be from GeoNames' entry of the same name, in km
_SPOT_KM = 3
_AREA_KM = 25


def problems_with_towns() -> Iterator[str]:
    """A listed town must be in GeoNames, and a sight must be near the town of its country that its line names."""
    for name, town in listed_towns():
        if town is None:
            yield f"{name}: no such town"
    for sight, near, within_km in entries():
        town = nearest_called(near, sight)
        if town is None:
            yield f"{sight.name}: {sight.country} has no {near}"
        elif km_apart(sight, town) > within_km:
            yield f"{sight.name}: {km_apart(sight, town):.0f} km from {near}"


def _comparable(name: str) -> str:
    return "".join(words(name.removeprefix("The ").replace("Saint ", "St ")))


def _positions_by_name(dumps: Path) -> dict[tuple[str, str], list[tuple[float, float]]]:
    """By country code and comparable name or alias, the positions of the dumps' entries."""
    found = defaultdict(list)
    for path in sorted(dumps.glob("*.zip")):
        with zipfile.ZipFile(path) as archive, archive.open(f"{path.stem}.txt") as file:
            for line in io.TextIOWrapper(file, "utf-8"):
                _, name, _, aliases, lat, lon, *_ = line.split("\t")
                for each in {name, *aliases.split(",")}:
                    found[path.stem, _comparable(each)].append((float(lat), float(lon)))
    return found


def problems_with_dumps(dumps: Path) -> Iterator[str]:
    """A sight that a country's dump has by name must be where the dump has it."""
    positions = _positions_by_name(dumps)
    compared = 0
    for sight, _, _ in entries():
        if namesakes := positions.get((sight.country_code, _comparable(sight.name))):
            compared += 1
            km = km_between(to_points(*zip(*namesakes, strict=True)), to_points(sight.lat, sight.lon)).min()
            if km > (_SPOT_KM if sight.preposition == "at" else _AREA_KM):
                yield f"{sight.name}: {km:.1f} km from its entry"
    print(f"{compared} sights are in the dumps by name.", file=sys.stderr)


if __name__ == "__main__":
    problems = [*problems_with_towns(), *problems_with_dumps(Path(sys.argv[1]) / "gazetteer")]
    sys.exit("\n".join(problems) or None)

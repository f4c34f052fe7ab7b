"""Titles that a person would write, from label, place and calendar; and which folder names are titles already."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from photoorg.clock import DAY_ENDS, HOUR, MONTHS, Precision, dates_text, easter, to_datetime

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_HOLIDAYS = {(12, 24): "Christmas Eve", (12, 25): "Christmas Day", (12, 31): "New Year's Eve", (1, 1): "New Year's Day"}
_PREPOSITIONS = dict.fromkeys(("town", "village", "region", "country", "park", "forest", "valley", "desert"), "in")
_PREPOSITIONS |= {"island": "on", "moor": "on"}
_PARTS_OF_DAY = ((12, "Morning"), (17, "Afternoon"), (22, "Evening"), (28, "Night"))
_MEALS = ((11, "Breakfast"), (16, "Lunch"), (28, "Dinner"))

# A name made only of these, and of numbers, was given by a device or a program, or says nothing of an occasion.
_FILING_WORDS = frozenset(
    """
    dcim camera cameras roll upload uploads photo photos foto fotos picture pictures pic pics image images img dsc
    video videos movie movies clip clips media bilder imagenes imágenes immagini afbeeldingen my new old all the and
    folder untitled misc other others stuff unsorted sorted to sort from of tmp temp test copy copies backup backups
    import imports imported export exports exported edit edits edited original originals raw jpg jpeg heic png
    download downloads desktop document documents library archive album albums sent received private saved shared
    screenshot screenshots scan scans scanned phone mobile iphone ipad android pixel samsung galaxy canon nikon sony
    fuji fujifilm olympus panasonic gopro dji apple google takeout icloud dropbox onedrive drive whatsapp telegram
    signal messenger instagram facebook card sd usb disk volume data files user users home lightroom selects final
    thumbnails best favourites favorites web small large resized batch part dump sans titre neuer ordner nouveau dossier
    """.split()
) | {name.lower() for month in MONTHS for name in (month, month[:3])}
_DEVICE_FOLDER = re.compile(r"\d{3}[A-Z0-9_]{5}|[0-9a-fA-F-]{16,}|tmp\w{6,}")  # 100CANON, and made-up ids
_LEADING_DATE = re.compile(r"^\W*((19|20)\d\d([-_. ]?\d\d){1,2}|\d\d?[-.]\d\d?[-.](19|20)?\d\d|0\d)(?![^\W_])[\s_.,-]*")


@dataclass(frozen=True)
class Where:
    name: str
    kind: str
    near: bool = False

    @property
    def phrase(self) -> str:
        if self.kind == "own" and self.name.lower() == "home":
            return "at home"
        name = f"t{self.name[1:]}" if self.kind == "own" and self.name.startswith("The ") else self.name
        return f"{'near' if self.near else _PREPOSITIONS.get(self.kind, 'at')} {name}"


HOME = Where("Home", "own")


def folder_title(name: str) -> str | None:
    """ "2019-06-07_annas_40th" is the user's own title, "Annas 40th"; "DCIM" and "Photos from 2023" are not."""
    if _DEVICE_FOLDER.fullmatch(name):
        return None
    title = " ".join(_LEADING_DATE.sub("", name).replace("_", " ").split())
    title = title if " " in title or not title.islower() else title.replace("-", " ")
    telling = [word for word in re.findall(r"[^\W\d_]{2,}", title.lower()) if word not in _FILING_WORDS]
    return title[0].upper() + title[1:] if any(len(word) > 2 or not word.isascii() for word in telling) else None


def _by_hour(table: Sequence[tuple[int, str]], clock: int) -> str:
    hour = to_datetime(clock - DAY_ENDS).hour + DAY_ENDS // HOUR
    return next(name for before, name in table if hour < before)


def _holiday(start: int) -> str:
    day = to_datetime(start - DAY_ENDS + 1).date()
    return "Easter" if day == easter(day.year) else _HOLIDAYS.get((day.month, day.day), "")


def event_title(label: str, opening: str, where: Where | None, start: int, end: int, precision: int) -> str:
    """`opening` is how titles start for the event's label, and empty if it has none."""
    if precision == Precision.NONE:
        return opening or "Undated"
    if precision > Precision.DAY:
        opening = opening or dates_text(start, precision=Precision(precision))
    else:
        opening = _opening(label, opening, where, start, end, precision == Precision.SECOND)
    return f"{opening} {where.phrase}" if where else opening


def _opening(label: str, opening: str, where: Where | None, start: int, end: int, has_hour: bool) -> str:
    holiday, middle = _holiday(start), (start + end) // 2
    if label == "dining" and has_hour:
        meal = _by_hour(_MEALS, middle)
        return f"{holiday} {meal.lower()}" if holiday else meal
    if label == "yard-park" and where and where.kind in ("park", "garden"):
        opening = ""  # "Afternoon in Hyde Park" says it
    if opening or holiday:
        return opening or holiday
    weekday = _WEEKDAYS[to_datetime(start - DAY_ENDS).weekday()]
    if not has_hour or end - start > 6 * HOUR:
        return "A day" if where else weekday
    part = _by_hour(_PARTS_OF_DAY, middle)
    return part if where else f"{weekday} {part.lower()}"


def common_names(weights: Sequence[int], levels: Sequence[Sequence[str]], share: float) -> tuple[int, list[str]]:
    """The first level (town, county, ...) where one name covers this share of the weight, and that name.

    If none does: the last level, with all its names, the weightiest first.
    """
    counts = Counter[str]()
    for level, names in enumerate(levels):
        counts = Counter()
        for name, weight in zip(names, weights, strict=True):
            counts[name] += weight * bool(name)
        if counts and (best := counts.most_common(1)[0])[1] >= max(share * sum(weights), 1):
            return level, [best[0]]
    return len(levels) - 1, [name for name, count in counts.most_common() if count]


def trip_title(names: Sequence[str], start: int, end: int) -> str:
    listed = (
        " and ".join(names)
        if len(names) < 3
        else f"{names[0]}, {names[1]} and {names[2] if len(names) == 3 else 'more'}"
    )
    return f"{listed or 'Busy days'}, {dates_text(start, end)}"

"""Titles that a person would write, from label, place and calendar; and which folder names are titles already."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from photoorg.clock import DAY_ENDS_AT, HOUR, MONTHS, Precision, dates_text, easter, to_datetime

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_HOLIDAYS = {(12, 24): "Christmas Eve", (12, 25): "Christmas Day", (12, 31): "New Year's Eve", (1, 1): "New Year's Day"}
_PREPOSITIONS = {  # by kind of place; any other takes "at"
    **dict.fromkeys(("town", "village", "region", "country", "park", "forest", "valley", "desert"), "in"),
    **dict.fromkeys(("island", "moor"), "on"),
}
_OWN_PLACE = "own"  # PlaceKind.OWN, which this package may not import

# By the hour at which each ends. A day runs until 04:00, which is its hour 28.
_PARTS_OF_DAY = {12: "Morning", 17: "Afternoon", 22: "Evening", 28: "Night"}
_MEALS = {11: "Breakfast", 16: "Lunch", 28: "Dinner"}
_LONGEST_PART_OF_DAY = 6 * HOUR  # a longer event is called "A day", and not "Afternoon"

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
_LEADING_DATE = re.compile(
    r"""^\W*
    ( (19|20)\d\d ([-_. ]?\d\d){1,2}     # 2019-06-07, 2019_06
    | \d\d?[-.] \d\d?[-.] (19|20)?\d\d   # 7.6.2019
    | 0\d                               # 03, to keep folders in order
    ) (?![^\W_]) [\s_.,-]*""",
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_]{2,}")  # two letters or more


@dataclass(frozen=True)
class Where:
    """The place that a title names."""

    name: str
    kind: str  # a PlaceKind, or a landmark's kind, such as "park"
    near: bool = False  # the event was not at the place, which is only the nearest with a name

    @property
    def phrase(self) -> str:
        """The place as it ends a title: "in Zermatt", "near Yulara", "at the cabin"."""
        name = self.name
        if self.kind == _OWN_PLACE:
            if name.lower() == "home":
                return "at home"
            if name.startswith("The "):
                name = "the " + name.removeprefix("The ")
        preposition = "near" if self.near else _PREPOSITIONS.get(self.kind, "at")
        return f"{preposition} {name}"


HOME = Where("Home", _OWN_PLACE)


def _is_telling(word: str) -> bool:
    """Whether a word in a folder's name may speak of an occasion. Two letters can, in scripts such as Chinese."""
    return word not in _FILING_WORDS and (len(word) > 2 or not word.isascii())


def folder_title(name: str) -> str | None:
    """The title in a folder's name, "Annas 40th" in "2019-06-07_annas_40th"; None for a name such as "DCIM"."""
    if _DEVICE_FOLDER.fullmatch(name):
        return None
    undated = _LEADING_DATE.sub("", name)
    title = " ".join(undated.replace("_", " ").split())
    if title.islower() and " " not in title:  # ski-trip
        title = title.replace("-", " ")
    if not any(_is_telling(word) for word in _WORD.findall(title.lower())):
        return None
    return title[0].upper() + title[1:]


def _name_of_hour(names_by_end: dict[int, str], clock: int) -> str:
    """The name for this time of day in `_PARTS_OF_DAY` or `_MEALS`."""
    hour = to_datetime(clock - DAY_ENDS_AT).hour + DAY_ENDS_AT // HOUR  # from 4 to 27
    return next(name for end, name in names_by_end.items() if hour < end)


def _holiday(start: int) -> str:
    """The name of the holiday on which an event starts; empty on any other day."""
    day = to_datetime(start - DAY_ENDS_AT + 1).date()
    if day == easter(day.year):
        return "Easter"
    return _HOLIDAYS.get((day.month, day.day), "")


def _first_words(label: str, opening: str, where: Where | None, start: int, end: int, *, has_hour: bool) -> str:
    """What a title says before the place, for an event whose day is known: its label, holiday or time of day."""
    holiday = _holiday(start)
    middle = (start + end) // 2
    if label == "dining" and has_hour:
        meal = _name_of_hour(_MEALS, middle)
        return f"{holiday} {meal.lower()}" if holiday else meal
    if label == "yard-park" and where and where.kind in ("park", "garden"):
        opening = ""  # the place shows the label already: "Afternoon in Hyde Park"
    if opening:
        return opening
    if holiday:
        return holiday
    weekday = _WEEKDAYS[to_datetime(start - DAY_ENDS_AT).weekday()]
    if not has_hour or end - start > _LONGEST_PART_OF_DAY:
        return "A day" if where else weekday
    part_of_day = _name_of_hour(_PARTS_OF_DAY, middle)
    return part_of_day if where else f"{weekday} {part_of_day.lower()}"


def event_title(label: str, opening: str, where: Where | None, start: int, end: int, precision: int) -> str:
    """A title such as "Dinner in Zermatt".

    `label` is the id of the event's label, and `opening` is how titles start for that label; both are empty if it has
    none. `start` and `end` are clock times.
    """
    if precision == Precision.NONE:
        return opening or "Undated"
    if precision in (Precision.MONTH, Precision.YEAR):
        opening = opening or dates_text(start, precision=Precision(precision))
    else:
        opening = _first_words(label, opening, where, start, end, has_hour=precision == Precision.SECOND)
    return f"{opening} {where.phrase}" if where else opening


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

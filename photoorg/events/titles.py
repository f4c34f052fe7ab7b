"""Titles that a person would write, from label, place and calendar."""

from dataclasses import dataclass

from photoorg.clock import DAY_ENDS_AT, HOUR, Precision, dates_text, easter, to_datetime

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_HOLIDAYS = {(12, 24): "Christmas Eve", (12, 25): "Christmas Day", (12, 31): "New Year's Eve", (1, 1): "New Year's Day"}
_PREPOSITIONS = {  # by kind of place; any other takes "at"
    **dict.fromkeys(("town", "village", "region", "country", "park", "forest", "valley", "desert"), "in"),
    **dict.fromkeys(("island", "moor"), "on"),
}
_ANY_DAY = ("", "family-time", "party", "yard-park")  # labels that say less than the name of a holiday
_OWN_PLACE = "own"  # PlaceKind.OWN, which this package may not import

# By the hour at which each ends. A day runs until 04:00, which is its hour 28.
_PARTS_OF_DAY = {12: "Morning", 17: "Afternoon", 22: "Evening", 28: "Night"}
_MEALS = {11: "Breakfast", 16: "Lunch", 28: "Dinner"}
_LONGEST_PART_OF_DAY = 6 * HOUR  # a longer event is called "A day", and not "Afternoon"


@dataclass(frozen=True)
class What:
    """What an event was. Either text is empty if that is not known."""

    label: str = ""  # its id
    opening: str = ""  # how its title starts, by its label or its subjects


@dataclass(frozen=True)
class Where:
    """The place that a title names."""

    name: str
    kind: str  # a PlaceKind, or a landmark's kind, such as "park"
    near: bool = False  # the event was not at the place, which is only the nearest with a name
    preposition: str = ""  # if it has one of its own, and not that of its kind

    @property
    def phrase(self) -> str:
        """The place as it ends a title: "in Zermatt", "near Yulara", "at the cabin"."""
        name = self.name
        if self.kind == _OWN_PLACE:
            if name.lower() == "home":
                return "at home"
            if name.startswith("The "):
                name = "the " + name.removeprefix("The ")
        preposition = "near" if self.near else self.preposition or _PREPOSITIONS.get(self.kind, "at")
        return f"{preposition} {name}"


HOME = Where("Home", _OWN_PLACE)


def _name_of_hour(names_by_end: dict[int, str], clock: int) -> str:
    """The name for this time of day in `_PARTS_OF_DAY` or `_MEALS`."""
    hour = to_datetime(clock - DAY_ENDS_AT).hour + DAY_ENDS_AT // HOUR  # from 4 to 27
    return next(name for end, name in names_by_end.items() if hour < end)


def _holiday(start: int) -> str:
    """The name of the holiday on which an event starts; empty on any other day."""
    day = to_datetime(start - DAY_ENDS_AT).date()
    if day == easter(day.year):
        return "Easter"
    return _HOLIDAYS.get((day.month, day.day), "")


def _time_of_day(start: int, end: int, *, has_hour: bool, has_place: bool) -> str:
    """How a title starts as a last resort: "Afternoon" before a place, or else "Sunday afternoon"."""
    weekday = _WEEKDAYS[to_datetime(start - DAY_ENDS_AT).weekday()]
    if not has_hour or end - start > _LONGEST_PART_OF_DAY:
        return "A day" if has_place else weekday
    part_of_day = _name_of_hour(_PARTS_OF_DAY, (start + end) // 2)
    return part_of_day if has_place else f"{weekday} {part_of_day.lower()}"


def _first_words(what: What, where: Where | None, start: int, end: int, *, has_hour: bool) -> str:
    """What a title says before the place, for an event whose day is known."""
    holiday = _holiday(start)
    if what.label == "dining" and has_hour:
        meal = _name_of_hour(_MEALS, (start + end) // 2)
        return f"{holiday} {meal.lower()}" if holiday else meal
    if what.label == "christmas" and holiday.startswith("Christmas"):
        return holiday
    if what.label in _ANY_DAY and holiday:
        return holiday
    return what.opening or _time_of_day(start, end, has_hour=has_hour, has_place=where is not None)


def event_title(what: What, where: Where | None, start: int, end: int, precision: int) -> str:
    """A title such as "Dinner in Zermatt". `start` and `end` are clock times."""
    if precision == Precision.NONE:
        return what.opening or "Undated"
    if precision in (Precision.MONTH, Precision.YEAR):
        opening = what.opening or dates_text(start, precision=Precision(precision))
    else:
        opening = _first_words(what, where, start, end, has_hour=precision == Precision.SECOND)
    return f"{opening} {where.phrase}" if where else opening

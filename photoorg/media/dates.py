"""Dates in tags, file names and folder names."""

import re
import time
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from photoorg.clock import DAY, HOUR, MINUTE, MONTHS, Precision, local_offset, to_clock
from photoorg.media.facts import DateSource, Stamp

_YEAR_OF_FIRST_PHOTOGRAPH = 1826
_FARTHEST_AHEAD = 366 * DAY  # a date in a tag or a name that is further in the future is ignored
# Placeholders, which a device writes when its clock was never set: any time on these days, and these very moments
_EPOCH_DAYS = {(1904, 1, 1), (1969, 12, 31), (1970, 1, 1), (1980, 1, 1)}
_DEFAULT_MOMENTS = {datetime(2000, 1, 1), datetime(2002, 12, 8, 12)}  # many cameras; Qualcomm's Android driver
_MONTH_NUMBERS = {month[:3].lower(): number for number, month in enumerate(MONTHS, 1)}
_NOON = 12

_ZONE_STEP = 15 * MINUTE  # every zone's offset is a multiple of this
_LARGEST_OFFSET_HOURS = 14
# Two of a file's times that are this close count as one moment: a clip's tags may give its end, and its name its start.
_SAME_MOMENT_TOLERANCE = 4 * MINUTE

_EARLIEST_UNIX_TIME = -5e9  # in 1811
_LATEST_FILE_TIME = 2**32  # in 2106; not every system can convert a later one

# The patterns' groups are year, month or month_name, day, hour, minute, second, am_pm and zone.
_TAG = re.compile(
    r"""\s* (?P<year>\d{4})
    (?: [-:/.] (?P<month>\d\d?)
        (?: [-:/.] (?P<day>\d\d?)
            (?: [T :]+ (?P<hour>\d\d?) [:.] (?P<minute>\d\d?)
                (?: [:.] (?P<second>\d\d?) (?:[.,]\d+)? )?
                \s* (?P<zone> Z | [+-]\d\d:?\d\d )?
            )?
        )?
    )? (?!\d)""",
    re.VERBOSE,
)

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH_NAME = "(?P<month_name>" + "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS) + "|Sept)"
_YEAR_MONTH_DAY = rf"(?<!\d){_YEAR}(?P<separator>[-_. ]?)(?P<month>[01]\d)(?P=separator)(?P<day>[0-3]\d)"
_BEFORE_TIME = r"(?:[-_ T,]+|\s\w{1,3}(?:\s\w{1,4})?\s)"  # punctuation, or "at" in any language
_WORD_START = r"(?<![^\W_])"  # as \b, but an underscore parts words too
_WORD_END = r"(?![^\W_])"


def _compiled(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(pattern, re.IGNORECASE) for pattern in patterns)


_TIME_PATTERNS = _compiled(
    # Screenshot 2019-05-21 at 10.45.52, 2014-08-01 12.06.00 (Dropbox), photo_2021-03-04_10-11-12 (Telegram),
    # WhatsApp Image 2020-01-02 at 9.05.06 PM
    rf"{_YEAR_MONTH_DAY}{_BEFORE_TIME}(?P<hour>\d\d?)[-_.:h](?P<minute>\d\d)[-_.:m](?P<second>\d\d)"
    r"(?:\s?(?P<am_pm>[ap])\.?m\b)?",
    # IMG_20190607_081530, PXL_20231006_063000139, signal-2021-03-04-101112
    _YEAR_MONTH_DAY + r"[-_ T]?(?P<hour>[0-2]\d)(?P<minute>[0-5]\d)(?P<second>[0-5]\d)(?:\d{2,3})?(?!\d)",
)
_DAY_PATTERNS = _compiled(
    rf"{_YEAR_MONTH_DAY}(?!\d)",  # IMG-20180304-WA0007
    rf"(?<![\d.])(?P<day>[0-3]?\d)\.(?P<month>[01]?\d)\.{_YEAR}(?!\d)",  # with dots, the day always comes first
    rf"(?<!\d)(?P<day>[0-3]?\d)(?:st|nd|rd|th)?[-_ ]{_MONTH_NAME}[-_ ,]+{_YEAR}(?!\d)",  # 7th June 2019
    rf"(?<![a-z]){_MONTH_NAME}[-_ ](?P<day>[0-3]?\d)[-_ ,]+{_YEAR}(?!\d)",  # June 7, 2019
)
_MONTH_OR_YEAR_PATTERNS = _compiled(
    rf"{_WORD_START}{_YEAR}[-_. ](?P<month>0[1-9]|1[0-2]){_WORD_END}",  # 2019-06
    rf"(?<![a-z]){_MONTH_NAME}[-_ ,]+{_YEAR}(?!\d)",  # June 2019
    rf"{_WORD_START}{_YEAR}[-_ ]+{_MONTH_NAME}(?![a-z])",  # 2019 June
    rf"{_WORD_START}{_YEAR}{_WORD_END}",  # Summer 2019
)
_NAME_PATTERNS = _TIME_PATTERNS + _DAY_PATTERNS
_FOLDER_PATTERNS = _DAY_PATTERNS + _MONTH_OR_YEAR_PATTERNS
# A path that ends in 2019/06 or 2019/06/07, perhaps with more words in its last name
_NESTED_FOLDERS = re.compile(rf"(?:^|/){_YEAR}/(?P<month>[01]\d)(?:/(?P<day>[0-3]\d))?{_WORD_END}[^/]*$")

# A name that is a Unix time in milliseconds, from 2008 to 2033. The group is the whole seconds.
_UNIX_NAME = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_|IMG_|VID_)?(1[2-9]\d{8})\d{3}\.", re.IGNORECASE)
_UTC_NAME = re.compile(r"PXL_|\d{8}_\d{9}_iOS")  # Pixel phones and OneDrive's uploads name files in UTC
# A date in the name of such a folder says when the photos were copied, not when they were taken.
_COPY_FOLDER = re.compile(r"backup|takeout|export|import|download|scanned", re.IGNORECASE)

_Parts = dict[str, str | None]  # a match's groups by name


def parse_offset(text: str) -> int | None:
    """The seconds east of UTC in a text such as "+02:00"; None if it is no offset."""
    match = re.fullmatch(r"([+-])(\d\d):?(\d\d)", text.strip())
    if not match:
        return None
    sign, hours, minutes = match.groups()
    if int(hours) > _LARGEST_OFFSET_HOURS:
        return None
    seconds = int(hours) * HOUR + int(minutes) * MINUTE
    return -seconds if sign == "-" else seconds


def _precision(parts: _Parts) -> Precision:
    if parts.get("hour"):
        return Precision.SECOND
    if parts.get("day"):
        return Precision.DAY
    if parts.get("month") or parts.get("month_name"):
        return Precision.MONTH
    return Precision.YEAR


def _moment(parts: _Parts) -> datetime:
    """The moment that the parts give. A missing month or day is the first, and a missing time is noon.

    Raises ValueError if there is no such date.
    """
    if month_name := parts.get("month_name"):
        month = _MONTH_NUMBERS[month_name[:3].casefold()]
    else:
        month = int(parts.get("month") or 1)
    hour = int(parts.get("hour") or _NOON)
    if am_pm := parts.get("am_pm"):
        hour %= 12
        if am_pm.lower() == "p":
            hour += 12
    if hour == 24:  # Android writes 24:05
        hour = 0
    year = int(parts.get("year") or 0)
    day = int(parts.get("day") or 1)
    return datetime(year, month, day, hour, int(parts.get("minute") or 0), int(parts.get("second") or 0))


def _is_placeholder(moment: datetime) -> bool:
    return (moment.year, moment.month, moment.day) in _EPOCH_DAYS or moment in _DEFAULT_MOMENTS


def _stamp(match: re.Match[str], source: DateSource) -> Stamp | None:
    """The date that one of the patterns matched; None if it is impossible, or is a device's placeholder."""
    parts = match.groupdict()
    try:
        moment = _moment(parts)
    except ValueError:
        return None
    precision = _precision(parts)
    if _is_placeholder(moment) and precision == Precision.SECOND and source != DateSource.USER:
        return None
    clock = to_clock(moment)
    if moment.year < _YEAR_OF_FIRST_PHOTOGRAPH or clock > time.time() + _FARTHEST_AHEAD:
        return None
    zone = parts.get("zone") or ""
    return Stamp(clock, source, parse_offset(zone), precision, is_utc=zone == "Z")


def from_tag(text: str, source: DateSource) -> Stamp | None:
    """The date in EXIF's "2019:06:07 08:15:30", or in ISO 8601 with any precision; None if there is none."""
    match = _TAG.match(text)
    return _stamp(match, source) if match else None


def from_unix(seconds: int, source: DateSource) -> Stamp | None:
    """The stamp of a Unix time; None if it is about zero, as an unset clock's is, or is impossible."""
    is_possible = _EARLIEST_UNIX_TIME < seconds < time.time() + DAY
    if abs(seconds) <= DAY or not is_possible:
        return None
    return Stamp(seconds, source, is_utc=True)


def _first_date(patterns: Sequence[re.Pattern[str]], text: str, source: DateSource) -> Stamp | None:
    for pattern in patterns:
        match = pattern.search(text)
        if match and (stamp := _stamp(match, source)):
            return stamp
    return None


def from_name(name: str) -> Stamp | None:
    """The date in a file's name, if it has at least a day."""
    if match := _UNIX_NAME.match(name):
        return from_unix(int(match[1]), DateSource.NAME)
    stamp = _first_date(_NAME_PATTERNS, name, DateSource.NAME)
    if stamp and stamp.precision == Precision.SECOND and _UTC_NAME.match(name):
        return stamp._replace(is_utc=True)
    return stamp


@lru_cache(maxsize=64)
def from_folders(names: tuple[str, ...]) -> Stamp | None:
    """The date of the innermost dated folder: "2019-06-07 Rome", "June 2019", "Summer 2019", or 2019/06/07.

    `names` are those of the folders above a file, the outermost first.
    """
    nested = _NESTED_FOLDERS.search("/".join(names))
    if nested and (stamp := _stamp(nested, DateSource.FOLDER)):
        return stamp
    for name in reversed(names):
        if _COPY_FOLDER.search(name):
            continue
        if stamp := _first_date(_FOLDER_PATTERNS, name, DateSource.FOLDER):
            return stamp
    return None


def from_file_time(mtime_ns: int) -> Stamp:
    """A file's modification time, on this computer's clock, and clamped to between 2 January 1970 and 2106."""
    seconds = min(max(mtime_ns // 10**9, DAY), _LATEST_FILE_TIME)
    return Stamp(seconds + local_offset(seconds), DateSource.FILE, precision=Precision.NONE)


def zone_between(local: int, utc: int, tolerance: int) -> int | None:
    """The offset that makes two clocks the same moment, give or take `tolerance` seconds; None if no zone's does."""
    difference = local - utc
    offset = round(difference / _ZONE_STEP) * _ZONE_STEP
    if abs(offset) > _LARGEST_OFFSET_HOURS * HOUR or abs(difference - offset) > tolerance:
        return None
    return offset


def _completed(chosen: Stamp, other: Stamp) -> Stamp:
    """The chosen stamp with the time of day or the offset of a less trusted one, if that is of the same moment."""
    if chosen.precision == Precision.DAY and chosen.clock // DAY == other.clock // DAY:
        return other  # it is on the same day, and has the time too
    if chosen.clock == other.clock and chosen.offset is None:
        # digiKam copies a clip's UTC into its sidecar as if it were local, so a sidecar's time may turn out to be UTC.
        # Any other local time stays local, even if the file's name gives the same time as UTC.
        may_be_utc = chosen.is_utc or chosen.source == DateSource.SIDECAR
        return chosen._replace(offset=other.offset, is_utc=may_be_utc and other.is_utc)
    if chosen.is_utc and not other.is_utc:  # the difference between the two tells the zone
        offset = zone_between(other.clock, chosen.clock, _SAME_MOMENT_TOLERANCE)
        if offset is not None:  # an offset of 0 is recorded as unknown
            return Stamp(chosen.clock + offset, chosen.source, offset or None)
    return chosen


def best(stamps: Sequence[Stamp]) -> Stamp:
    """The most trusted stamp, completed by the others where they speak of the same moment."""
    chosen, *others = sorted(stamps, key=lambda stamp: stamp.source_rank)
    for other in others:
        if other.precision == Precision.SECOND:
            chosen = _completed(chosen, other)
    return chosen

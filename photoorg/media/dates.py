"""Dates in tags, file names and folder names."""

import re
import time
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from photoorg.clock import DAY, HOUR, MINUTE, MONTHS, Precision, local_offset, to_clock
from photoorg.media.facts import Stamp

_FIRST_PHOTOGRAPH = 1826
_EPOCH_DAYS = {(1904, 1, 1), (1969, 12, 31), (1970, 1, 1), (1980, 1, 1)}  # a clock that was never set
_DEFAULTS = {datetime(2000, 1, 1), datetime(2002, 12, 8, 12)}  # many cameras; Qualcomm's Android driver
_ZONE_STEP = 15 * MINUTE

_TAG = re.compile(
    r"\s*(?P<y>\d{4})(?:[-:/.](?P<mo>\d\d?)(?:[-:/.](?P<d>\d\d?)"
    r"(?:[T :]+(?P<h>\d\d?)[:.](?P<mi>\d\d?)(?:[:.](?P<s>\d\d?)(?:[.,]\d+)?)?\s*(?P<zone>Z|[+-]\d\d:?\d\d)?)?)?)?(?!\d)"
)
_DAY = r"(?<!\d)(?P<y>(?:19|20)\d\d)(?P<sep>[-_. ]?)(?P<mo>[01]\d)(?P=sep)(?P<d>[0-3]\d)"
_MONTH_NAME = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS) + "|Sept"
_YEAR = r"(?P<y>(?:19|20)\d\d)"

# IMG_20190607_081530, PXL_20231006_063000139, Screenshot 2019-05-21 at 10.45.52, 2014-08-01 12.06.00 (Dropbox),
# signal-2021-03-04-101112, photo_2021-03-04_10-11-12 (Telegram), WhatsApp Image 2020-01-02 at 9.05.06 PM
_NAME_PATTERNS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        _DAY + r"(?:[-_ T,]+|\s\w{1,3}(?:\s\w{1,4})?\s)(?P<h>\d\d?)[-_.:h](?P<mi>\d\d)[-_.:m](?P<s>\d\d)"
        r"(?:\s?(?P<half>[ap])\.?m\b)?",
        _DAY + r"[-_ T]?(?P<h>[0-2]\d)(?P<mi>[0-5]\d)(?P<s>[0-5]\d)(?:\d{2,3})?(?!\d)",
        _DAY + r"(?!\d)",  # IMG-20180304-WA0007
        r"(?<![\d.])(?P<d>[0-3]?\d)\.(?P<mo>[01]?\d)\." + _YEAR + r"(?!\d)",  # with dots, the day always comes first
        rf"(?<!\d)(?P<d>[0-3]?\d)(?:st|nd|rd|th)?[-_ ](?P<month>{_MONTH_NAME})[-_ ,]+{_YEAR}(?!\d)",
        rf"(?<![a-z])(?P<month>{_MONTH_NAME})[-_ ](?P<d>[0-3]?\d)[-_ ,]+{_YEAR}(?!\d)",
    )
)
_FOLDER_PATTERNS = _NAME_PATTERNS[2:] + tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<![^\W_]){_YEAR}[-_. ](?P<mo>0[1-9]|1[0-2])(?![^\W_])",
        rf"(?<![a-z])(?P<month>{_MONTH_NAME})[-_ ,]+{_YEAR}(?!\d)",
        rf"(?<![^\W_]){_YEAR}[-_ ]+(?P<month>{_MONTH_NAME})(?![a-z])",
        rf"(?<![^\W_]){_YEAR}(?![^\W_])",
    )
)
_UNIX_NAME = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_|IMG_|VID_)?(1[2-9]\d{8})\d{3}\.", re.IGNORECASE)
_UTC_NAME = re.compile(r"PXL_|\d{8}_\d{9}_iOS")  # Pixel phones and OneDrive's uploads name files in UTC
_WHEN_COPIED = re.compile(r"backup|takeout|export|import|download|scanned", re.IGNORECASE)


def parse_offset(text: str) -> int | None:
    match = re.fullmatch(r"([+-])(\d\d):?(\d\d)", text.strip())
    if not match or int(match[2]) > 14:
        return None
    return (-1 if match[1] == "-" else 1) * (int(match[2]) * HOUR + int(match[3]) * MINUTE)


def _stamp(parts: dict[str, str | None], source: str) -> Stamp | None:
    """None for what is no date, or a placeholder. A rough date stands at noon on its first day."""
    if name := parts.get("month"):
        parts["mo"] = str([month[:3].lower() for month in MONTHS].index(name[:3].lower()) + 1)
    year, month, day, hour, minute, second = (
        int(parts.get(key) or default)
        for key, default in zip("y mo d h mi s".split(), (0, 1, 1, 12, 0, 0), strict=True)
    )
    if half := parts.get("half"):
        hour = hour % 12 + 12 * (half.lower() == "p")
    try:
        moment = datetime(year, month, day, 0 if hour == 24 else hour, minute, second)  # Android writes 24:05
    except ValueError:
        return None
    precision = Precision(sum(not parts.get(key) for key in ("h", "d", "mo")))
    unset = (
        source != "user"
        and precision == Precision.SECOND
        and ((year, month, day) in _EPOCH_DAYS or moment in _DEFAULTS)
    )
    if unset or year < _FIRST_PHOTOGRAPH or to_clock(moment) > time.time() + 366 * DAY:
        return None
    zone = parts.get("zone") or ""
    return Stamp(to_clock(moment), source, parse_offset(zone), precision, zone == "Z")


def from_tag(text: str, source: str) -> Stamp | None:
    """EXIF's "2019:06:07 08:15:30", or ISO 8601 as far as it goes."""
    match = _TAG.match(text) if text else None
    return _stamp(match.groupdict(), source) if match else None


def from_unix(seconds: int, source: str) -> Stamp | None:
    return Stamp(seconds, source, is_utc=True) if abs(seconds) > DAY and -5e9 < seconds < time.time() + DAY else None


def _first_match(patterns: Sequence[re.Pattern[str]], text: str, source: str) -> Stamp | None:
    stamps = (_stamp(match.groupdict(), source) for pattern in patterns if (match := pattern.search(text)))
    return next(filter(None, stamps), None)


def from_name(name: str) -> Stamp | None:
    if match := _UNIX_NAME.match(name):
        return from_unix(int(match[1]), "name")
    stamp = _first_match(_NAME_PATTERNS, name, "name")
    return stamp._replace(is_utc=True) if stamp and not stamp.precision and _UTC_NAME.match(name) else stamp


@lru_cache(maxsize=64)
def from_folders(names: tuple[str, ...]) -> Stamp | None:
    """The innermost dated folder: "2019-06-07 Rome", "June 2019", "Summer 2019", or 2019/06/07."""
    nested = re.search(rf"(?:^|/){_YEAR}/(?P<mo>[01]\d)(?:/(?P<d>[0-3]\d))?(?![^\W_])[^/]*$", "/".join(names))
    if nested and (stamp := _stamp(nested.groupdict(), "folder")):
        return stamp
    stamps = (_first_match(_FOLDER_PATTERNS, name, "folder") for name in names[::-1] if not _WHEN_COPIED.search(name))
    return next(filter(None, stamps), None)


def from_file_time(mtime_ns: int) -> Stamp:
    seconds = min(max(mtime_ns // 10**9, DAY), 2**32)
    return Stamp(seconds + local_offset(seconds), "file", None, Precision.NONE)


def zone_between(local: int, utc: int, tolerance: int) -> int | None:
    """The offset that makes two clocks the same moment, give or take `tolerance` seconds."""
    offset = round((local - utc) / _ZONE_STEP) * _ZONE_STEP
    return offset if abs(offset) <= 14 * HOUR and abs(local - utc - offset) <= tolerance else None


def best(stamps: Sequence[Stamp]) -> Stamp:
    """The most trusted stamp, completed by the others where they speak of the same moment."""
    chosen, *others = sorted(stamps, key=lambda stamp: stamp.trust)
    for other in others:
        if other.precision:
            continue
        if chosen.precision == Precision.DAY and chosen.clock // DAY == other.clock // DAY:
            chosen = other
        elif chosen.clock == other.clock and chosen.offset is None:
            # digiKam copies a clip's UTC into its sidecar as if it were local; a name in UTC is only a name.
            is_utc = other.is_utc if chosen.source == "sidecar" else chosen.is_utc and other.is_utc
            chosen = chosen._replace(offset=other.offset, is_utc=is_utc)
        elif chosen.is_utc and not other.is_utc:
            offset = zone_between(other.clock, chosen.clock, 4 * MINUTE)
            if offset is not None:
                chosen = Stamp(chosen.clock + offset, chosen.source, offset or None)
    return chosen

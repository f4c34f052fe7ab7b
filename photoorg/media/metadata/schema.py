"""What EXIF, IPTC and XMP tags mean: which ones we read for each fact, and in what order."""

import re
from collections.abc import Callable, Iterator

from photoorg.clock import Precision
from photoorg.geo import Position, to_degrees, valid_position
from photoorg.media import dates
from photoorg.media.exiv import Tags
from photoorg.media.facts import DateSource, Stamp
from photoorg.media.orientation import UPRIGHT

DESCRIPTION = "Xmp.dc.description"
RATING = "Xmp.xmp.Rating"
DATE_ORIGINAL = "Xmp.exif.DateTimeOriginal"
DATE_CREATED = "Xmp.photoshop.DateCreated"
CREATE_DATE = "Xmp.xmp.CreateDate"
EVENT = "Xmp.iptcExt.Event"
PLACES = {  # name, town, region and country, each with its older IPTC tag
    "Xmp.iptc.Location": ("Iptc.Application2.SubLocation",),
    "Xmp.photoshop.City": ("Iptc.Application2.City",),
    "Xmp.photoshop.State": ("Iptc.Application2.ProvinceState",),
    "Xmp.photoshop.Country": ("Iptc.Application2.CountryName",),
}

_DATES = {  # the best first, each with the tag that holds its offset; an XMP date holds its own
    "Exif.Photo.DateTimeOriginal": "Exif.Photo.OffsetTimeOriginal",
    "Exif.Image.DateTimeOriginal": "Exif.Photo.OffsetTimeOriginal",
    DATE_ORIGINAL: "",
    DATE_CREATED: "",
    "Exif.Photo.DateTimeDigitized": "Exif.Photo.OffsetTimeDigitized",
    CREATE_DATE: "",
}
_EXIF_GPS = (
    "Exif.GPSInfo.GPSLatitude",
    "Exif.GPSInfo.GPSLatitudeRef",
    "Exif.GPSInfo.GPSLongitude",
    "Exif.GPSInfo.GPSLongitudeRef",
)
XMP_LATITUDE = "Xmp.exif.GPSLatitude"
XMP_LONGITUDE = "Xmp.exif.GPSLongitude"
_CAPTIONS = (  # the best first
    DESCRIPTION,
    "Iptc.Application2.Caption",
    "Exif.Image.ImageDescription",
    "Xmp.dc.title",
    "Exif.Image.XPTitle",
    "Exif.Image.XPComment",
)
# What cameras and programs put where a caption belongs
_PLACEHOLDER_CAPTION = re.compile(
    r".*digital (still )?camera|sony dsc|default|dcim[\\/].*|exif_jpeg_\w+|dav|cof|mde|sdr|rbt|hdr|rpt|ptr|oznor\w*"
    r"|<?samsung.*|<kenox.*|picture|lavc.*|created with gimp|lead technologies.*|\W*",
    re.IGNORECASE,
)
_EXPOSURE: dict[str, Callable[[float], str]] = {  # each with how it is shown
    "Exif.Photo.FocalLength": lambda mm: f"{mm:.3g} mm",
    "Exif.Photo.FNumber": lambda stop: f"f/{stop:.2g}",
    "Exif.Photo.ExposureTime": lambda seconds: f"1/{1 / seconds:.0f} s" if seconds < 0.4 else f"{seconds:.3g} s",
    "Exif.Photo.ISOSpeedRatings": lambda iso: f"ISO {iso:.0f}",
}
_OTHER_EXIF_KEYS = (
    "Exif.Image.Make",
    "Exif.Image.Model",
    "Exif.Image.Orientation",
    "Exif.Image.DateTime",
    "Exif.Image.Rating",
    "Exif.Image.XPKeywords",
    "Exif.Photo.UserComment",
    "Exif.GPSInfo.GPSStatus",
)
_ALL_READ = dict.fromkeys([*_DATES, *_DATES.values(), *_EXIF_GPS, *_CAPTIONS, *_EXPOSURE, *_OTHER_EXIF_KEYS])
EXIF_KEYS = tuple(key for key in _ALL_READ if key.startswith("Exif."))  # only these are fetched from a file's EXIF

TIFF_DESCRIPTION = "Xmp.tiff.ImageDescription"
DIGIKAM_CAPTIONS = ("Xmp.exif.UserComment", "Xmp.acdsee.notes")  # where digiKam repeats a caption
CAPTION_COPIES = (TIFF_DESCRIPTION, *DIGIKAM_CAPTIONS)
# The properties that we may write, beside the keywords
WRITABLE = {
    DESCRIPTION,
    RATING,
    DATE_ORIGINAL,
    DATE_CREATED,
    CREATE_DATE,
    EVENT,
    XMP_LATITUDE,
    XMP_LONGITUDE,
    *CAPTION_COPIES,
    *PLACES,
}


def first(tags: Tags, *keys: str) -> str:
    """The text of the first of these tags that is not blank; empty if all are."""
    for key in keys:
        values = tags.get(key)
        if values and (text := values[0].strip()):
            return text
    return ""


def _numbers(text: str) -> list[float]:
    """The numbers in a text such as "48/1 51/1 0/0" or "50,12.3456N". Some phones write 0/0 for zero."""
    numbers = []
    for top, bottom in re.findall(r"(\d+(?:\.\d+)?)(?:/(\d+))?", text):
        denominator = float(bottom or 1)
        numbers.append(float(top) / denominator if denominator else 0.0)
    return numbers


def stamps(tags: Tags) -> Iterator[Stamp]:
    """Yield a file's own dates, the best first."""
    for key, offset_key in _DATES.items():
        if key not in tags:
            continue
        if stamp := dates.from_tag(first(tags, key), DateSource.EXIF):
            offset = dates.parse_offset(first(tags, offset_key))
            yield stamp if offset is None else stamp._replace(offset=offset)

    iptc_date = first(tags, "Iptc.Application2.DateCreated")
    iptc_time = first(tags, "Iptc.Application2.TimeCreated")
    if stamp := dates.from_tag(f"{iptc_date} {iptc_time}".strip(), DateSource.EXIF):
        yield stamp._replace(offset=stamp.offset or None)  # exiv2 shows a missing offset as +00:00

    if camera(tags):  # the time of the last change counts only in a file from a camera
        last_changed = dates.from_tag(first(tags, "Exif.Image.DateTime"), DateSource.EDITED)
        if last_changed:
            yield last_changed


def sidecar_stamp(tags: Tags) -> Stamp | None:
    """The date in a sidecar's tags, if they have one.

    DateTimeOriginal wins, unless DateCreated has the same clock and may say more: an offset, or a rough precision.
    """
    original = dates.from_tag(first(tags, DATE_ORIGINAL), DateSource.SIDECAR)
    created = dates.from_tag(first(tags, DATE_CREATED), DateSource.SIDECAR)
    if not original or not created:
        return original or created
    created_says_more = created.precision != Precision.SECOND or original.offset is None
    if original.clock == created.clock and created_says_more:
        return created
    return original


def _degrees(text: str) -> float | None:
    """The angle in a coordinate's text, negative to the south and west; None if it has no numbers."""
    parts = _numbers(text)[:3]  # degrees, minutes and seconds
    if not parts:
        return None
    sign = -1 if re.search(r"^-|[SW]", text, re.IGNORECASE) else 1
    return sign * to_degrees(parts)


def _exif_position(tags: Tags) -> Position | None:
    lat, north_or_south, lon, east_or_west = (first(tags, key) for key in _EXIF_GPS)
    is_void = first(tags, "Exif.GPSInfo.GPSStatus") == "V" and not north_or_south  # V: the receiver had no fix
    if is_void:
        return None
    return valid_position(_degrees(lat + north_or_south), _degrees(lon + east_or_west))


def _xmp_position(tags: Tags) -> Position | None:
    return valid_position(_degrees(first(tags, XMP_LATITUDE)), _degrees(first(tags, XMP_LONGITUDE)))


def position(tags: Tags) -> Position | None:
    return _exif_position(tags) or _xmp_position(tags)


def orientation(tags: Tags) -> int:
    value = first(tags, "Exif.Image.Orientation")
    return int(value) if re.fullmatch("[1-8]", value) else UPRIGHT


def camera_name(make: str, model: str) -> str:
    """The model with its brand, once: "NIKON CORPORATION" and "NIKON D90" give "NIKON D90"."""
    brand = make.split()[0] if make.strip() else ""
    if brand.lower() in model.lower():
        return model
    return f"{brand} {model}".strip()


def camera(tags: Tags) -> str:
    return camera_name(first(tags, "Exif.Image.Make"), first(tags, "Exif.Image.Model"))


def exposure(tags: Tags) -> str:
    """As much as the tags give of "35 mm  f/2.8  1/250 s  ISO 100"."""
    parts = []
    for key, show in _EXPOSURE.items():
        numbers = _numbers(first(tags, key)) if key in tags else []
        if numbers and numbers[0] != 0:
            parts.append(show(numbers[0]))
    return "  ".join(parts)


def caption(tags: Tags) -> str:
    """The best caption that a person wrote; empty if there is none."""
    for key in _CAPTIONS:
        if key in tags:
            text = first(tags, key)
            if not _PLACEHOLDER_CAPTION.fullmatch(text):
                return text
    return ""


def title_beside_caption(tags: Tags) -> str:
    """The title, unless it serves as the caption."""
    title = first(tags, "Xmp.dc.title")
    if title and title != caption(tags):
        return title
    return ""


def rating(tags: Tags) -> int | None:
    """Stars, or -1 for a photo that was rejected; None if the tags do not say."""
    match = re.fullmatch(r"(-1|[0-5])(\.0*)?", first(tags, RATING, "Exif.Image.Rating"))
    return int(match[1]) if match else None


def place(tags: Tags) -> str:
    """The place names that another program's user typed, with commas between them."""
    names = [first(tags, key, *older_keys) for key, older_keys in PLACES.items()]
    return ", ".join(name for name in names if name)


def is_screenshot(tags: Tags) -> bool:
    return first(tags, "Exif.Photo.UserComment", "Xmp.exif.UserComment").endswith("Screenshot")

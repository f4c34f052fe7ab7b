"""What EXIF, IPTC and XMP tags mean: which ones we read for each fact, and in what order."""

import re
from collections.abc import Callable, Iterator

from photoorg.geo import Position, valid_position
from photoorg.media import dates
from photoorg.media.exiv import Tags
from photoorg.media.facts import Stamp

DESCRIPTION = "Xmp.dc.description"
RATING = "Xmp.xmp.Rating"
CREATE_DATE = "Xmp.xmp.CreateDate"
EVENT = "Xmp.iptcExt.Event"
PLACES = {  # name, town, region and country, each with its older IPTC tag
    "Xmp.iptc.Location": ("Iptc.Application2.SubLocation",),
    "Xmp.photoshop.City": ("Iptc.Application2.City",),
    "Xmp.photoshop.State": ("Iptc.Application2.ProvinceState",),
    "Xmp.photoshop.Country": ("Iptc.Application2.CountryName",),
}

_XMP_DATES = ("Xmp.exif.DateTimeOriginal", "Xmp.photoshop.DateCreated")
_DATES = (  # the date, and the tag that holds its offset
    ("Exif.Photo.DateTimeOriginal", "Exif.Photo.OffsetTimeOriginal"),
    ("Exif.Image.DateTimeOriginal", "Exif.Photo.OffsetTimeOriginal"),
    *((key, "") for key in _XMP_DATES),
    ("Exif.Photo.DateTimeDigitized", "Exif.Photo.OffsetTimeDigitized"),
    (CREATE_DATE, ""),
)
_GPS = tuple(f"Exif.GPSInfo.GPS{axis}{part}" for axis in ("Latitude", "Longitude") for part in ("", "Ref"))
XMP_GPS = ("Xmp.exif.GPSLatitude", "Xmp.exif.GPSLongitude")
_CAPTIONS = (
    *("Xmp.dc.description", "Iptc.Application2.Caption", "Exif.Image.ImageDescription"),
    *("Xmp.dc.title", "Exif.Image.XPTitle", "Exif.Image.XPComment"),
)
_CAMERA_CAPTION = re.compile(
    r".*digital (still )?camera|sony dsc|default|dcim[\\/].*|exif_jpeg_\w+|dav|cof|mde|sdr|rbt|hdr|rpt|ptr|oznor\w*"
    r"|<?samsung.*|<kenox.*|picture|lavc.*|created with gimp|lead technologies.*|\W*",
    re.IGNORECASE,
)
_EXPOSURE: tuple[tuple[str, Callable[[float], str]], ...] = (
    ("Exif.Photo.FocalLength", lambda mm: f"{mm:.3g} mm"),
    ("Exif.Photo.FNumber", lambda stop: f"f/{stop:.2g}"),
    ("Exif.Photo.ExposureTime", lambda s: f"1/{1 / s:.0f} s" if s < 0.4 else f"{s:.3g} s"),
    ("Exif.Photo.ISOSpeedRatings", lambda iso: f"ISO {iso:.0f}"),
)
_OTHERS = (
    *("Exif.Image.Make", "Exif.Image.Model", "Exif.Image.Orientation", "Exif.Image.DateTime", "Exif.Image.Rating"),
    *("Exif.Image.XPKeywords", "Exif.Photo.UserComment", "Exif.GPSInfo.GPSStatus"),
)
EXIF_KEYS = tuple(
    key
    for key in dict.fromkeys((*sum(_DATES, ()), *_GPS, *_CAPTIONS, *(key for key, _ in _EXPOSURE), *_OTHERS))
    if key.startswith("Exif.")
)
CAPTION_COPIES = ("Xmp.tiff.ImageDescription", "Xmp.exif.UserComment", "Xmp.acdsee.notes")
WRITTEN = {
    DESCRIPTION,
    RATING,
    CREATE_DATE,
    EVENT,
    *XMP_GPS,
    *_XMP_DATES,
    *CAPTION_COPIES,
    *PLACES,
}  # beside the keywords


def first(tags: Tags, *keys: str) -> str:
    for key in keys:
        if (values := tags.get(key)) and values[0].strip():
            return values[0].strip()
    return ""


def _numbers(text: str) -> list[float]:
    """Of "48/1 51/1 0/0" or "50,12.3456N". Some phones write 0/0 for zero."""
    found = re.findall(r"(\d+(?:\.\d+)?)(?:/(\d+))?", text)
    return [float(top) / float(bottom or 1) if float(bottom or 1) else 0.0 for top, bottom in found]


def stamps(tags: Tags) -> Iterator[Stamp]:
    """A file's own dates, the best first."""
    for key, offset_key in _DATES:
        if key in tags and (stamp := dates.from_tag(first(tags, key), "exif")):
            offset = dates.parse_offset(first(tags, offset_key))
            yield stamp if offset is None else stamp._replace(offset=offset)
    iptc = f"{first(tags, 'Iptc.Application2.DateCreated')} {first(tags, 'Iptc.Application2.TimeCreated')}"
    if stamp := dates.from_tag(iptc.strip(), "exif"):
        yield stamp._replace(offset=stamp.offset or None)  # exiv2 shows a missing offset as +00:00
    if camera(tags) and (stamp := dates.from_tag(first(tags, "Exif.Image.DateTime"), "edited")):
        yield stamp


def sidecar_stamp(tags: Tags) -> Stamp | None:
    """The first tag is a plain clock. Where the second agrees, it adds the offset, or how little is known."""
    plain, full = (dates.from_tag(first(tags, key), "sidecar") for key in _XMP_DATES)
    adds = plain and full and plain.clock == full.clock and (full.precision or plain.offset is None)
    return full if adds else plain or full


def position(tags: Tags) -> Position | None:
    def degrees(text: str) -> float | None:
        parts = _numbers(text)[:3]
        sign = -1 if re.search(r"^-|[SW]", text, re.IGNORECASE) else 1
        return sign * sum(part / 60**n for n, part in enumerate(parts)) if parts else None

    lat, lat_side, lon, lon_side = (first(tags, key) for key in _GPS)
    is_void = first(tags, "Exif.GPSInfo.GPSStatus") == "V" and not lat_side
    return (None if is_void else valid_position(degrees(lat + lat_side), degrees(lon + lon_side))) or valid_position(
        *(degrees(first(tags, key)) for key in XMP_GPS)
    )


def orientation(tags: Tags) -> int:
    value = first(tags, "Exif.Image.Orientation")
    return int(value) if len(value) == 1 and value in "12345678" else 1


def camera_name(make: str, model: str) -> str:
    brand = make.split()[0] if make.strip() else ""
    return model if brand.lower() in model.lower() else f"{brand} {model}".strip()


def camera(tags: Tags) -> str:
    return camera_name(first(tags, "Exif.Image.Make"), first(tags, "Exif.Image.Model"))


def exposure(tags: Tags) -> str:
    values = ((show, _numbers(first(tags, key))) for key, show in _EXPOSURE if key in tags)
    return "  ".join(show(value[0]) for show, value in values if value and value[0])


def caption(tags: Tags) -> str:
    texts = (first(tags, key) for key in _CAPTIONS if key in tags)
    return next((text for text in texts if not _CAMERA_CAPTION.fullmatch(text)), "")


def title_beside_caption(tags: Tags) -> str:
    """Empty where the title serves as the caption."""
    title = first(tags, "Xmp.dc.title")
    return "" if not title or title == caption(tags) else title


def rating(tags: Tags) -> int | None:
    """Stars, or -1 for a photo that was rejected; None if the tags do not say."""
    match = re.fullmatch(r"(-1|[0-5])(\.0*)?", first(tags, RATING, "Exif.Image.Rating"))
    return int(match[1]) if match else None


def place(tags: Tags) -> str:
    """Place names that another program's user typed."""
    return ", ".join(filter(None, (first(tags, key, *older) for key, older in PLACES.items())))


def is_screenshot(tags: Tags) -> bool:
    return first(tags, "Exif.Photo.UserComment", "Xmp.exif.UserComment").endswith("Screenshot")

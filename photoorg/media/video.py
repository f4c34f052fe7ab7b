"""A clip's date, position and one frame. Only this module imports PyAV."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import av
from av.container import InputContainer
from PIL import Image

from photoorg.errors import PhotoorgError
from photoorg.geo import Position, to_degrees, valid_position
from photoorg.media import dates
from photoorg.media.facts import DateSource, Stamp
from photoorg.media.formats import FormatName
from photoorg.text import readable

_APPLE = "com.apple.quicktime."
_DATE_TAGS = (f"{_APPLE}creationdate", "creation_time", "date")  # the best first
_ISO_6709 = re.compile(r"([+-]\d+(?:\.\d*)?)([+-]\d+(?:\.\d*)?)")  # a latitude and a longitude
_LONG_CLIP_SECONDS = 10  # a clip that is longer has its opening skipped when a frame is taken
_OPENING_SECONDS = 2


@dataclass(frozen=True)
class Clip:
    stamps: list[Stamp]
    position: Position | None
    width: int  # as stored, before any turn or stretch; the displayed size is that of the image from `frame`
    height: int
    seconds: float
    make: str
    model: str
    live_id: str  # the UUID that a Live Photo's clip shares with its still; empty if it has none


def _angle(text: str, degree_digits: int) -> float:
    """The degrees in one of ISO 6709's +DD.D, +DDMM.M and +DDMMSS.S, which only the count of digits tells apart."""
    sign = -1 if text.startswith("-") else 1
    digits, _, fraction = text.lstrip("+-").partition(".")
    parts: list[float] = []
    while len(digits) >= degree_digits + 2:  # take seconds, and then minutes, off the end
        parts.append(float(digits[-2:]))
        digits = digits[:-2]
    parts.append(float(digits))
    parts.reverse()
    parts[-1] += float(f"0.{fraction}")  # the fraction belongs to the smallest unit
    return sign * to_degrees(parts)


def parse_position(text: str) -> Position | None:
    """The position in an ISO 6709 text such as "+48.5-002.25/"; None if it has none."""
    match = _ISO_6709.match(text)
    if not match:
        return None
    lat, lon = match.groups()
    return valid_position(_angle(lat, degree_digits=2), _angle(lon, degree_digits=3))


@contextmanager
def _opened(file: BinaryIO, demuxer: FormatName) -> Iterator[InputContainer]:
    file.seek(0)
    try:
        with av.open(file, "r", format=demuxer.value) as container:
            if not container.streams.video:
                raise PhotoorgError("the file holds no picture")
            yield container
    except av.FFmpegError as error:
        raise PhotoorgError("the video is damaged or cut short") from error


def read_clip(file: BinaryIO, demuxer: FormatName) -> Clip:
    with _opened(file, demuxer) as container:
        tags = {key: readable(text) for key, text in container.metadata.items()}
        codec = container.streams.video[0].codec_context
        stamps = [dates.from_tag(tags.get(key, ""), DateSource.VIDEO) for key in _DATE_TAGS]
        return Clip(
            stamps=[stamp for stamp in stamps if stamp],
            position=parse_position(tags.get(f"{_APPLE}location.ISO6709") or tags.get("location", "")),
            width=codec.width if codec else 0,
            height=codec.height if codec else 0,
            seconds=(container.duration or 0) / av.time_base,
            make=tags.get(f"{_APPLE}make") or tags.get("com.android.manufacturer", ""),
            model=tags.get(f"{_APPLE}model") or tags.get("com.android.model", ""),
            live_id=tags.get(f"{_APPLE}content.identifier", ""),
        )


def frame(file: BinaryIO, demuxer: FormatName) -> Image.Image:
    """An upright key frame. That of a long clip is from a little way in, since clips often open on black."""
    with _opened(file, demuxer) as container:
        stream = container.streams.video[0]
        stream.thread_count = 1  # the default is one a core, and we already run a process on each
        if (container.duration or 0) > _LONG_CLIP_SECONDS * av.time_base:
            container.seek((container.start_time or 0) + _OPENING_SECONDS * av.time_base)
        picture = next(container.decode(stream), None)
        if picture is None:
            raise PhotoorgError("the video holds no frame")
        width = round(picture.width * (stream.sample_aspect_ratio or 1))  # a camcorder's pixels are not square
        image: Image.Image = picture.to_image(width=width, height=picture.height)
        return image.rotate(picture.rotation, expand=True)

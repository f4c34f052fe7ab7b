"""The home of PyAV: a clip's date, position and one frame."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import av
from av.container import InputContainer
from PIL import Image

from photoorg.errors import PhotoorgError
from photoorg.geo import Position, valid_position
from photoorg.media import dates
from photoorg.media.facts import Stamp

_APPLE = "com.apple.quicktime."
_ISO_6709 = re.compile(r"([+-])(\d+)(\.\d*)?([+-])(\d+)(\.\d*)?")


@dataclass(frozen=True)
class Clip:
    stamps: list[Stamp]
    position: Position | None
    width: int
    height: int
    seconds: float
    make: str
    model: str
    live_id: str


def parse_position(text: str) -> Position | None:
    """ISO 6709, whose count of digits tells degrees from degrees and minutes, or those and seconds."""

    def angle(sign: str, digits: str, fraction: str | None, width: int) -> float:
        units = max(len(digits) - width, 0) // 2
        cut = len(digits) - 2 * units
        parts = [float(digits[:cut]), *(float(digits[at : at + 2]) for at in range(cut, len(digits), 2))]
        parts[-1] += float("0" + (fraction or ""))
        return float(sign + "1") * sum(part / 60**n for n, part in enumerate(parts))

    match = _ISO_6709.match(text)
    if not match:
        return None
    return valid_position(angle(match[1], match[2], match[3], 2), angle(match[4], match[5], match[6], 3))


@contextmanager
def _opened(file: BinaryIO, demuxer: str) -> Iterator[InputContainer]:
    file.seek(0)
    try:
        with av.open(file, "r", format=demuxer, metadata_errors="replace") as container:
            if not container.streams.video:
                raise PhotoorgError("the file holds no picture")
            yield container
    except av.FFmpegError as error:
        raise PhotoorgError("the video is damaged or cut short") from error


def read_clip(file: BinaryIO, demuxer: str) -> Clip:
    with _opened(file, demuxer) as container:
        tags, stream = container.metadata, container.streams.video[0]
        written = (tags.get(key, "") for key in (f"{_APPLE}creationdate", "creation_time", "date"))
        return Clip(
            stamps=[stamp for text in written if (stamp := dates.from_tag(text, "video"))],
            position=parse_position(tags.get(f"{_APPLE}location.ISO6709") or tags.get("location", "")),
            width=stream.codec_context.width if stream.codec_context else 0,
            height=stream.codec_context.height if stream.codec_context else 0,
            seconds=(container.duration or 0) / av.time_base,
            make=tags.get(f"{_APPLE}make") or tags.get("com.android.manufacturer", ""),
            model=tags.get(f"{_APPLE}model") or tags.get("com.android.model", ""),
            live_id=tags.get(f"{_APPLE}content.identifier", ""),
        )


def frame(file: BinaryIO, demuxer: str) -> Image.Image:
    """An upright key frame from a little way in, since clips often open on black."""
    with _opened(file, demuxer) as container:
        stream = container.streams.video[0]
        stream.thread_count = 1
        if (container.duration or 0) > 10 * av.time_base:
            container.seek((container.start_time or 0) + 2 * av.time_base)
        picture = next(container.decode(stream), None)
        if picture is None:
            raise PhotoorgError("the video holds no frame")
        width = round(picture.width * (stream.sample_aspect_ratio or 1))
        image: Image.Image = picture.to_image(width=width, height=picture.height)  # type: ignore[no-untyped-call]
        return image.rotate(picture.rotation, expand=True)

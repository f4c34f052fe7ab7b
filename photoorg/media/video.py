"""A clip's date, position and frames. Only this module imports PyAV."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any, BinaryIO

import av
from av.container import InputContainer
from av.packet import Packet
from av.video import VideoFrame, VideoStream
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
_SEEKS_EARLIER = (0, 1, 4, 16)  # seconds, tried in turn
_SAME_MOMENT = 0.01  # seconds
_LONGEST_DECODED_THROUGH = 10  # seconds; encoders put a key frame at least this often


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


def _picture_stream(container: InputContainer) -> VideoStream:
    stream = container.streams.video[0]
    stream.codec_context.thread_count = 1  # the default is one a core, and we already run a process on each
    return stream


def _start_of(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base


def _packets_from(container: InputContainer, stream: VideoStream, seconds: float) -> Iterator[Packet[Any]]:
    """The stream's packets, from a key frame at or before so many seconds from the start.

    In a camcorder's MTS or MPEG, seeking lands between key frames, where decoding gives grey. Then it starts earlier.
    """
    start = _start_of(container)
    for earlier in (each for each in _SEEKS_EARLIER if each < seconds):
        container.seek(round((start + seconds - earlier) * av.time_base))
        packets = container.demux(stream)
        for packet in packets:
            if packet.pts is not None and packet.pts * (stream.time_base or 0) > start + seconds + _SAME_MOMENT:
                break
            if packet.is_keyframe:
                return chain([packet], packets)
    container.seek(0)
    return container.demux(stream)


def _upright(picture: VideoFrame, stream: VideoStream, height: int | None = None) -> Image.Image:
    """The frame as it is meant to be seen. `height` reduces it; it is that from before any turn."""
    height = min(height or picture.height, picture.height)
    aspect = picture.width / picture.height * float(stream.sample_aspect_ratio or 1)  # camcorders' pixels are oblong
    image = picture.to_image(width=max(round(height * aspect), 1), height=height, interpolation="AREA")
    return image.rotate(picture.rotation, expand=True)


def _frames_from(container: InputContainer, stream: VideoStream, seconds: float) -> Iterator[tuple[float, VideoFrame]]:
    """Yield the frames from a key frame at or before so many seconds, each with its own seconds from the start."""
    packets = _packets_from(container, stream, seconds) if seconds else container.demux(stream)
    for picture in (picture for packet in packets for picture in packet.decode()):
        yield (seconds if picture.time is None else picture.time - _start_of(container)), picture


def frame(file: BinaryIO, demuxer: FormatName, seconds: float | None = None) -> Image.Image:
    """The upright frame at so many seconds.

    With no time given it is a key frame: for a long clip one from a little way in, since clips often open on black.
    """
    with _opened(file, demuxer) as container:
        stream = _picture_stream(container)
        is_long = (container.duration or 0) > _LONG_CLIP_SECONDS * av.time_base
        opening = _OPENING_SECONDS if is_long else 0
        for at, picture in _frames_from(container, stream, opening if seconds is None else seconds):
            if seconds is None or at >= seconds - _SAME_MOMENT:
                return _upright(picture, stream)
        raise PhotoorgError("the video holds no frame")


def frames_near(
    file: BinaryIO, demuxer: FormatName, times: Sequence[float], slack: float, height: int
) -> Iterator[tuple[float, Image.Image]]:
    """Yield a small upright frame, with its seconds, for each of these ascending times, or up to `slack` before it.

    The slack lets a key frame do, which is decoded far quicker than any other.
    """
    with _opened(file, demuxer) as container:
        stream = _picture_stream(container)
        frames: Iterator[tuple[float, VideoFrame]] = iter(())
        last = -math.inf
        has_few_key_frames = False
        for wanted in times:
            if not has_few_key_frames or wanted - last > _LONGEST_DECODED_THROUGH:
                frames = _frames_from(container, stream, wanted)
            for at, picture in frames:
                if at <= last:  # seeking went back, so reading on would have been quicker
                    has_few_key_frames = True
                elif at >= wanted - slack:
                    last = at
                    yield at, _upright(picture, stream, height)
                    break

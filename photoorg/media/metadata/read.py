"""From a file and its sidecars to its facts, in a few small reads."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import BinaryIO

from photoorg.errors import PhotoorgError, reason
from photoorg.media import dates, exiv
from photoorg.media.facts import Facts, Reading
from photoorg.media.formats import MEDIUM_BY_EXTENSION, Format, extension, identify
from photoorg.media.metadata import tags, takeout
from photoorg.media.metadata.layering import Layers
from photoorg.media.signature import HEAD, Signature, mapped, sign, unread_signature
from photoorg.media.walk import Entry
from photoorg.text import readable

MAX_SIDECAR_BYTES = 16_000_000
_SCREENSHOT = re.compile(
    r"screen[-_ ]?(shot|cap|record)|bildschirmfoto|capture d.{1,2}cran|captura de|schermafbeelding|schermata"
    r"|sk.{1,2}rm(avbild|bild)|zrzut ekranu|снимок экрана|スクリーンショット|截屏|截图|스크린샷",
    re.IGNORECASE,
)
_LIVE_ID = re.compile(rb"Apple iOS\0.{0,4000}?([0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12})", re.DOTALL)


def from_path(entry: Entry) -> Reading:
    """What is known of a file that is not, or cannot be, opened."""
    *folders, name = PurePath(entry.path).parts[-4:]
    stamps = (dates.from_name(name), dates.from_folders(tuple(folders)), dates.from_file_time(entry.status.mtime_ns))
    facts = Facts(
        medium=MEDIUM_BY_EXTENSION[extension(name)],
        taken=next(filter(None, stamps)),
        screenshot=bool(_SCREENSHOT.search(name) or (folders and _SCREENSHOT.match(folders[-1]))),
        stub=True,
    )
    return Reading(unread_signature(entry.path, entry.status.size, entry.status.mtime_ns), facts)


def _read_picture(file: BinaryIO, head: bytes, format: Format, layers: Layers) -> None:
    found, width, height = exiv.read_tags(mapped(file), tags.EXIF_KEYS)
    if tags.orientation(found) > 4:
        width, height = height, width
    camera = tags.camera(found)
    live_id = _LIVE_ID.search(head) if camera.startswith("Apple") else None
    layers.change(
        width=width,
        height=height,
        camera=camera,
        exposure=tags.exposure(found),
        live_id=live_id[1].decode() if live_id else "",
        screenshot=not camera and (layers.facts.screenshot or tags.is_screenshot(found)),
        drawn=not camera and format.name in ("png", "gif", "bmp"),
    )
    layers.add_own_tags(found)


def _read_video(file: BinaryIO, format: Format, layers: Layers) -> None:
    from photoorg.media.video import read_clip

    try:
        clip = read_clip(file, format.name)
    except PhotoorgError as error:
        layers.change(problem=str(error))
        return
    layers.change(
        position=clip.position,
        width=clip.width,
        height=clip.height,
        camera=tags.camera_name(clip.make, clip.model),
        seconds=clip.seconds,
        live_id=clip.live_id,
    )
    layers.add_own_stamps(clip.stamps)


def read_own(entry: Entry, *, whole: bool = False) -> tuple[Signature, Layers]:
    """The file's signature, and what it says without its sidecars."""
    signature, facts = from_path(entry)
    layers = Layers(facts)
    if entry.status.in_cloud:
        return signature, layers
    try:
        with open(entry.path, "rb", buffering=0) as file:
            head = file.read(HEAD)
            format = identify(head, entry.path) if head else None
            if format is None:
                layers.change(problem="the file is not a picture or a video" if head else "the file is empty")
                return signature, layers
            signature = sign(file, head, format, whole=whole)
            layers.picture = signature.picture_sample
            layers.change(medium=format.medium, stub=False)
            if format.medium == "video":
                _read_video(file, format, layers)
            else:
                _read_picture(file, head, format, layers)
    except OSError as error:
        layers.change(problem=f"the file cannot be read: {error.strerror}", retry=True)
    except (ValueError, RuntimeError, OverflowError, LookupError):  # from a reader of tags, on a damaged file
        layers.change(problem="the file's tags are damaged")
    return signature, layers


def read_sidecar(path: str) -> bytes:
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size > MAX_SIDECAR_BYTES:
            raise PhotoorgError(f"it is larger than {MAX_SIDECAR_BYTES // 10**6} MB")
        return file.read()


def add_sidecars(layers: Layers, sidecars: Sequence[str]) -> None:
    for path in reversed(sidecars):  # the likeliest last, so that it wins
        try:
            if extension(path) == "xmp":
                layers.add_sidecar(exiv.parse_xmp(read_sidecar(path)))
            else:
                layers.add_takeout(takeout.parse(read_sidecar(path)))
        except (PhotoorgError, OSError) as error:
            problem = f"{readable(os.path.basename(path))} was left out: {reason(error)}"
            layers.change(
                problem=layers.facts.problem or problem, retry=layers.facts.retry or isinstance(error, OSError)
            )


def read_file(entry: Entry, *, whole: bool = False) -> Reading:
    """Never fails for a bad file: `problem` says what was wrong, beside whatever could be read."""
    signature, layers = read_own(entry, whole=whole)
    add_sidecars(layers, entry.sidecars)
    return Reading(signature, layers.facts)

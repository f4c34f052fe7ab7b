"""From a file and its sidecars to its facts, in a few small reads."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import BinaryIO

from photoorg.errors import PhotoorgError, reason
from photoorg.media import dates, exiv
from photoorg.media.facts import Facts, Reading
from photoorg.media.formats import MEDIUM_BY_EXTENSION, Format, FormatName, Medium, extension, identify
from photoorg.media.metadata import schema, takeout
from photoorg.media.metadata.layering import Layers
from photoorg.media.orientation import displayed_size
from photoorg.media.signature import HEAD_BYTES, Signature, mapped, sign, unread_signature
from photoorg.media.walk import Entry
from photoorg.text import readable

MAX_SIDECAR_BYTES = 16_000_000
_SCREENSHOT_NAME = re.compile(
    r"screen[-_ ]?(shot|cap|record)|bildschirmfoto|capture d.{1,2}cran|captura de|schermafbeelding|schermata"
    r"|sk.{1,2}rm(avbild|bild)|zrzut ekranu|снимок экрана|スクリーンショット|截屏|截图|스크린샷",
    re.IGNORECASE,
)
_DRAWING_FORMATS = (FormatName.PNG, FormatName.GIF, FormatName.BMP)
_FOLDERS_READ = 3  # how many of the folders above a file may date it
# The first UUID in Apple's maker note, which a Live Photo's clip has too
_LIVE_ID = re.compile(rb"Apple iOS\0.{0,4000}?([0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12})", re.DOTALL)


def from_path(entry: Entry) -> Reading:
    """The stub for a file: what its path and its status say, without opening it."""
    *all_folders, name = PurePath(entry.path).parts
    folders = tuple(all_folders[-_FOLDERS_READ:])
    taken = dates.from_name(name) or dates.from_folders(folders) or dates.from_file_time(entry.status.mtime_ns)
    parent = folders[-1] if folders else ""
    is_screenshot = bool(_SCREENSHOT_NAME.search(name) or _SCREENSHOT_NAME.match(parent))
    facts = Facts(MEDIUM_BY_EXTENSION[extension(name)], taken, screenshot=is_screenshot, stub=True)
    return Reading(unread_signature(entry.path, entry.status.size, entry.status.mtime_ns), facts)


def _read_picture(file: BinaryIO, head: bytes, format: Format, layers: Layers) -> None:
    """Add what the tags of a still or a RAW file say to `layers`."""
    tags, stored_width, stored_height = exiv.read_tags(mapped(file), schema.EXIF_KEYS)
    width, height = displayed_size((stored_width, stored_height), schema.orientation(tags))
    camera = schema.camera(tags)
    live_id = _LIVE_ID.search(head) if camera.startswith("Apple") else None
    layers.change(
        width=width,
        height=height,
        camera=camera,
        exposure=schema.exposure(tags),
        live_id=live_id[1].decode() if live_id else "",
        screenshot=not camera and (layers.facts.screenshot or schema.is_screenshot(tags)),
        drawn=not camera and format.name in _DRAWING_FORMATS,
    )
    layers.add_own_tags(tags)


def _read_video(file: BinaryIO, format: Format, layers: Layers) -> None:
    """Add what a clip's tags say to `layers`, or else the problem with it."""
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
        camera=schema.camera_name(clip.make, clip.model),
        seconds=clip.seconds,
        live_id=clip.live_id,
    )
    layers.add_own_stamps(clip.stamps)


def read_without_sidecars(entry: Entry, *, whole: bool = False) -> tuple[Signature, Layers]:
    """The file's signature, and what it says without its sidecars. A failure is told in the facts' `problem`."""
    signature, facts = from_path(entry)
    layers = Layers(facts)
    if entry.status.in_cloud:
        return signature, layers
    try:
        with open(entry.path, "rb", buffering=0) as file:
            head = file.read(HEAD_BYTES)
            if not head:
                layers.change(problem="the file is empty")
                return signature, layers
            format = identify(head, entry.path)
            if format is None:
                layers.change(problem="the file is not a picture or a video")
                return signature, layers
            signature = sign(file, head, format, whole=whole)
            layers.picture = signature.picture_sample
            layers.change(medium=format.medium, stub=False)
            if format.medium == Medium.VIDEO:
                _read_video(file, format, layers)
            else:
                _read_picture(file, head, format, layers)
    except OSError as error:
        layers.change(problem=f"the file cannot be read: {error.strerror}", retry=True)
    except (ValueError, RuntimeError, OverflowError, LookupError):  # from a reader of tags, on a damaged file
        layers.change(problem="the file's tags are damaged")
    return signature, layers


def read_sidecar(path: str) -> bytes:
    """The sidecar's bytes. Raises PhotoorgError if it is too large."""
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size > MAX_SIDECAR_BYTES:
            raise PhotoorgError(f"it is larger than {MAX_SIDECAR_BYTES // 10**6} MB")
        return file.read()


def add_sidecars(layers: Layers, sidecars: Sequence[str]) -> None:
    """Lay the sidecars, given likeliest first, over what has been read. One that cannot be read becomes a problem."""
    for path in reversed(sidecars):  # the likeliest last, so that it wins
        try:
            if extension(path) == "xmp":
                layers.add_sidecar(exiv.parse_xmp(read_sidecar(path)))
            else:
                layers.add_takeout(takeout.parse(read_sidecar(path)))
        except (PhotoorgError, OSError) as error:
            problem = f"{readable(os.path.basename(path))} was left out: {reason(error)}"
            so_far = layers.facts
            layers.change(problem=so_far.problem or problem, retry=so_far.retry or isinstance(error, OSError))


def read_file(entry: Entry, *, whole: bool = False) -> Reading:
    """The file's signature, and what it says together with its sidecars. With `whole`, the signature has digests.

    It never fails for a bad file: `problem` says what was wrong, beside whatever could be read.
    """
    signature, layers = read_without_sidecars(entry, whole=whole)
    add_sidecars(layers, entry.sidecars)
    return Reading(signature, layers.facts)

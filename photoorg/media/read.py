"""From a file and its sidecars to its facts, in a few small reads."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import BinaryIO, TypeVar

from photoorg.errors import PhotoorgError, reason
from photoorg.media import dates, exiv, tags, takeout
from photoorg.media.facts import Facts, Reading, Stamp
from photoorg.media.formats import MEDIUM_BY_EXTENSION, Format, extension, identify
from photoorg.media.imprint import Imprint, without
from photoorg.media.signature import HEAD, Signature, mapped, sign, unread_signature
from photoorg.media.walk import Entry
from photoorg.text import readable

T = TypeVar("T")

MAX_SIDECAR_BYTES = 16_000_000
_NO_IMPRINT = Imprint()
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


def _with_tags(facts: Facts, found: exiv.Tags) -> Facts:
    """The facts with what these tags add, or say otherwise. What they only inherited fills gaps."""
    if (imprint := Imprint.of(found)) != _NO_IMPRINT:
        found = without(found, imprint.guessed)
        facts = replace(facts, own=imprint.corrections, writer=imprint.writer)
    own = without(found, imprint.inherited)

    def value(read: Callable[[exiv.Tags], T], known: T) -> T:
        return read(own if known else found) or known

    return replace(
        facts,
        position=value(tags.position, facts.position),
        keywords=tuple(dict.fromkeys([*facts.keywords, *tags.keywords(own if facts.keywords else found)])),
        caption=value(tags.caption, facts.caption),
        rating=value(tags.rating, facts.rating),
        place=value(tags.place, facts.place),
    )


def _read_picture(file: BinaryIO, head: bytes, format: Format, facts: Facts) -> tuple[Facts, list[Stamp]]:
    found, width, height = exiv.read_tags(mapped(file), tags.EXIF_KEYS)
    if tags.orientation(found) > 4:
        width, height = height, width
    camera = tags.camera(found)
    live_id = _LIVE_ID.search(head) if camera.startswith("Apple") else None
    return replace(
        _with_tags(facts, found),
        width=width,
        height=height,
        camera=camera,
        exposure=tags.exposure(found),
        live_id=live_id[1].decode() if live_id else "",
        screenshot=not camera and (facts.screenshot or tags.is_screenshot(found)),
        drawn=not camera and format.name in ("png", "gif", "bmp"),
    ), list(tags.stamps(found))


def _read_video(file: BinaryIO, format: Format, facts: Facts) -> tuple[Facts, list[Stamp]]:
    from photoorg.media.video import read_clip

    try:
        clip = read_clip(file, format.name)
    except PhotoorgError as error:
        return replace(facts, problem=str(error)), []
    return replace(
        facts,
        position=clip.position,
        width=clip.width,
        height=clip.height,
        camera=tags.camera_name(clip.make, clip.model),
        seconds=clip.seconds,
        live_id=clip.live_id,
    ), clip.stamps


def _read_content(entry: Entry, unread: Reading, whole: bool) -> tuple[Signature, Facts, list[Stamp]]:
    with open(entry.path, "rb", buffering=0) as file:
        head = file.read(HEAD)
        format = identify(head, entry.path) if head else None
        if format is None:
            problem = "the file is not a picture or a video" if head else "the file is empty"
            return unread.signature, replace(unread.facts, problem=problem), []
        signature = sign(file, head, format, whole=whole)
        facts = replace(unread.facts, medium=format.medium, stub=False)
        if format.medium == "video":
            return signature, *_read_video(file, format, facts)
        return signature, *_read_picture(file, head, format, facts)


def read_sidecar(path: str) -> bytes:
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size > MAX_SIDECAR_BYTES:
            raise PhotoorgError(f"it is larger than {MAX_SIDECAR_BYTES // 10**6} MB")
        return file.read()


def _with_sidecar(facts: Facts, path: str, is_dated: bool, before_writing: bool) -> tuple[Facts, Stamp | None]:
    if extension(path) == "xmp":
        found = exiv.parse_xmp(read_sidecar(path))
        imprint = Imprint.of(found)
        if before_writing and imprint.writer:
            found = without(without(found, imprint.guessed), imprint.said)
            found |= Imprint(inherited=imprint.inherited).to_tags()
        return _with_tags(facts, found), tags.sidecar_stamp(without(found, imprint.inherited) if is_dated else found)
    said = takeout.parse(read_sidecar(path))
    return replace(
        facts,
        position=facts.position or said.position,
        keywords=tuple(dict.fromkeys([*facts.keywords, *map(readable, said.people)])),
        caption=readable(said.caption) or facts.caption,
        favourite=said.favourite or facts.favourite,
        album=readable(said.album) or facts.album,
    ), said.taken


def _with_sidecars(facts: Facts, stamps: list[Stamp], sidecars: Sequence[str], *, before_writing: bool) -> Facts:
    for path in reversed(sidecars):  # the likeliest last, so that it wins
        try:
            facts, stamp = _with_sidecar(facts, path, bool(stamps), before_writing)
            stamps = [stamp, *stamps] if stamp else stamps
        except (PhotoorgError, OSError) as error:
            problem = f"{readable(os.path.basename(path))} was left out: {reason(error)}"
            facts = replace(facts, problem=facts.problem or problem)
    return replace(facts, taken=dates.best([*stamps, facts.taken]))


def read_file(entry: Entry, *, whole: bool = False) -> Reading:
    """Never fails for a bad file: `problem` says what was wrong, beside whatever could be read."""
    signature, own = unread = from_path(entry)
    stamps: list[Stamp] = []
    try:
        if not entry.status.in_cloud:
            signature, own, stamps = _read_content(entry, unread, whole)
    except OSError as error:
        own = replace(own, problem=f"the file cannot be read: {error.strerror}", retry=True)
    except (ValueError, RuntimeError, OverflowError, LookupError):  # from a reader of tags, on a damaged file
        own = replace(own, problem="the file is damaged")
    facts = _with_sidecars(own, stamps, entry.sidecars, before_writing=False)
    if facts.writer:
        before = _with_sidecars(own, stamps, entry.sidecars, before_writing=True)
        facts = replace(facts, before_writing=before.to_plain())
    return Reading(signature, facts)

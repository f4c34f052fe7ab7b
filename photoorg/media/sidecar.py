"""Writing what we know of a photo as XMP that digiKam, darktable and Immich read.

The user's keywords go in as they are. Labels go under a branch of the keyword tree, photoorg/Scene/Coast.
"""

import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.geo import Position
from photoorg.media import exiv, tags
from photoorg.media.exiv import Tags
from photoorg.media.imprint import Imprint, changes_between, without
from photoorg.media.read import read_sidecar

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FLAT, _EVENT = "Xmp.dc.subject", "Xmp.iptcExt.Event"
_TREES = {"Xmp.digiKam.TagsList": "/", "Xmp.lr.hierarchicalSubject": "|"}
_PLACE_KEYS = ("Xmp.iptc.Location", "Xmp.photoshop.City", "Xmp.photoshop.State", "Xmp.photoshop.Country")


@dataclass(frozen=True)
class Description:
    """What to write. What is None leaves the sidecar's own value alone."""

    writer: str = ""
    keywords: tuple[str, ...] = ()
    removed_keywords: tuple[str, ...] = ()
    labels: tuple[tuple[str, str], ...] = ()  # branch and name: ("Scene", "Coast")
    event: str | None = None
    caption: str | None = None
    rating: int | None = None
    taken: str | None = None  # ISO 8601
    position: Position | None = None
    place: tuple[str, str, str, str] | None = None  # name, town, region, country
    corrections: dict[str, Any] = field(default_factory=dict)


def _coordinate(degrees: float, sides: str) -> str:
    whole, minutes = divmod(round(abs(degrees) * 60, 6), 60)
    return f"{whole:.0f},{minutes:.6f}{sides[degrees < 0]}"


def _cleaned(changes: Mapping[str, Iterable[str]]) -> Tags:
    return {
        key: list(dict.fromkeys(filter(None, (_NOT_XML.sub("", text).strip() for text in texts))))
        for key, texts in changes.items()
    }


def _users_word(old: Tags, new: Description) -> Tags:
    """All three keyword lists get every keyword, since readers stop at the first list that they find."""
    values = {
        "Xmp.dc.description": new.caption,
        "Xmp.tiff.ImageDescription": new.caption,
        "Xmp.xmp.Rating": None if new.rating is None else str(new.rating),
        "Xmp.exif.DateTimeOriginal": new.taken,
        "Xmp.photoshop.DateCreated": new.taken,
        "Xmp.exif.GPSLatitude": new.position and _coordinate(new.position[0], "NS"),
        "Xmp.exif.GPSLongitude": new.position and _coordinate(new.position[1], "EW"),
        _EVENT: new.event if "event_title" in new.corrections else None,
    }
    changes, removed = {key: [value] for key, value in values.items() if value is not None}, set(new.removed_keywords)
    changes[_FLAT] = [word for word in old.get(_FLAT, ()) if word not in removed] + list(new.keywords)
    for key, separator in _TREES.items():
        paths = [path for path in old.get(key, ()) if not {path, path.rpartition(separator)[2]} & removed]
        present = {part for path in paths for part in (path, *path.split(separator))}
        changes[key] = paths + [word for word in changes[_FLAT] if word not in present]
    return _cleaned(changes)


def _guesses(old: Tags, new: Description) -> Tags:
    """What we inferred fills only what is empty."""
    inferred = {_EVENT: new.event or ""} | dict(zip(_PLACE_KEYS, new.place or (), strict=False))
    changes = {key: [value] for key, value in inferred.items() if not tags.first(old, key)}
    changes[_FLAT] = old[_FLAT] + [name for _, name in new.labels]
    for key, separator in _TREES.items():
        ours = (separator.join([tags.OUR_BRANCH, branch, name.replace(separator, "-")]) for branch, name in new.labels)
        changes[key] = [*old[key], *ours]
    return _cleaned(changes)


def merged(packet: bytes, new: Description) -> bytes:
    """Our earlier changes are taken back, so far as they are ours to, and the new ones made."""
    stored = exiv.parse_xmp(packet)
    last = Imprint.of(stored)
    theirs = without(without(stored, last.guessed), last.said if last.writer == new.writer else {})
    said = _users_word(theirs, new)
    guessed = _guesses(theirs | said, new)
    imprint = Imprint(
        new.writer, new.corrections, changes_between(theirs, said), changes_between(theirs | said, guessed)
    )
    wanted = theirs | said | guessed | imprint.to_tags()
    changes = {key: values for key, values in wanted.items() if values != stored.get(key, [])}
    return exiv.update_xmp(packet, changes) if changes else packet


def write_sidecar(photo: Path, description: Description) -> bool:
    """Write IMG.jpg.xmp, starting from it or else from IMG.xmp. False if it already said all this."""
    target = photo.with_name(photo.name + ".xmp")
    names = (target, target.with_suffix(".XMP"), photo.with_suffix(".xmp"))
    source = next((path for path in names if path.exists()), None)
    target = names[1] if source == names[1] else target
    try:
        before = read_sidecar(str(source)) if source else b""
        after = merged(before, description)
    except PhotoorgError as error:
        raise PhotoorgError(f"its sidecar was left as it is, since {error}") from error
    if after == before and source == target:
        return False
    with replacing(target.resolve()) as draft:
        draft.write_bytes(after)
        if source:
            shutil.copymode(source, draft)
    return True

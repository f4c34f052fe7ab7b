"""Writing what we know of a photo as XMP that digiKam, darktable and Immich read.

The user's keywords go in as they are. Labels go under a branch of the keyword tree, photoorg/Scene/Coast.
"""

import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.geo import Position
from photoorg.media import exiv, tags
from photoorg.media.exiv import Tags
from photoorg.media.imprint import Imprint, changes_between, without
from photoorg.media.inheritance import own_sidecar, starting_packet

_EVENT = "Xmp.iptcExt.Event"
_EVERY_LIST = tags.READ_TREES | {"Xmp.mediapro.CatalogSets": "|", "Xmp.acdsee.keywords": "|"}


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
    clock: str | None = None  # ISO 8601, to the second and with no offset, which is all that some readers take
    taken: str | None = None  # the same as far as it is known, with its offset
    position: Position | None = None
    place: tuple[str, str, str, str] | None = None  # name, town, region, country
    corrections: dict[str, Any] = field(default_factory=dict)


def _coordinate(degrees: float, sides: str) -> str:
    whole, minutes = divmod(round(abs(degrees) * 60, 6), 60)
    return f"{whole:.0f},{minutes:.6f}{sides[degrees < 0]}"


def _path(parts: list[str], separator: str) -> str:
    """A separator within a name becomes a character that only looks like it, so "AC/DC" stays one keyword."""
    return separator.join(part.replace(separator, tags.LOOKALIKES[separator]) for part in parts)


def _keyword_lists(old: Tags, new: Description) -> Tags:
    """The flat list and both trees get every keyword, since readers stop at the first list that they find."""
    removed = set(new.removed_keywords)
    lists = {tags.FLAT: [word for word in old.get(tags.FLAT, ()) if word not in removed] + list(new.keywords)}
    for key, separator in _EVERY_LIST.items():
        lists[key] = [path for path in old.get(key, ()) if not {path, tags.branches(path, separator)[-1]} & removed]
    paths = [tags.branches(path, separator) for key, separator in tags.TREES.items() for path in lists[key]]
    in_trees = {part for path in paths for part in path} | {path for key in tags.TREES for path in lists[key]}
    paths += [[word] for word in lists[tags.FLAT] if word not in in_trees]
    return lists | {
        key: lists[key] + [_path(path, separator) for path in paths] for key, separator in tags.TREES.items()
    }


def _users_word(old: Tags, new: Description) -> Tags:
    values = {
        "Xmp.dc.description": new.caption,
        "Xmp.tiff.ImageDescription": new.caption,
        "Xmp.xmp.Rating": None if new.rating is None else str(new.rating),
        "Xmp.exif.DateTimeOriginal": new.clock,
        "Xmp.photoshop.DateCreated": new.taken,
        "Xmp.exif.GPSLatitude": new.position and _coordinate(new.position[0], "NS"),
        "Xmp.exif.GPSLongitude": new.position and _coordinate(new.position[1], "EW"),
        _EVENT: new.event if "event_title" in new.corrections else None,
    }
    return exiv.cleaned({key: [value] for key, value in values.items() if value is not None} | _keyword_lists(old, new))


def _guesses(old: Tags, new: Description) -> Tags:
    """What we inferred fills only what is empty."""
    inferred = {_EVENT: new.event or ""} | dict(zip(tags.PLACES, new.place or (), strict=False))
    changes = {key: [value] for key, value in inferred.items() if not tags.first(old, key)}
    changes[tags.FLAT] = old[tags.FLAT] + [name for _, name in new.labels]
    for key, separator in tags.TREES.items():
        changes[key] = old[key] + [_path([tags.OUR_BRANCH, *label], separator) for label in new.labels]
    return exiv.cleaned(changes)


def merged(packet: bytes, new: Description) -> bytes:
    """Our earlier changes are taken back, so far as they are ours to, and the new ones made."""
    stored = exiv.parse_xmp(packet)
    last = Imprint.of(stored)
    theirs = without(without(stored, last.guessed), last.said if last.writer == new.writer else {})
    said = _users_word(theirs, new)
    guessed = _guesses(theirs | said, new)
    made = changes_between(theirs, said), changes_between(theirs | said, guessed)
    wanted = theirs | said | guessed | Imprint(new.writer, new.corrections, *made, last.inherited).to_tags()
    changes = {key: values for key, values in wanted.items() if values != stored.get(key, [])}
    return exiv.update_xmp(packet, changes) if changes else packet


def write_sidecar(photo: Path, description: Description, original: Path) -> bool:
    """Write IMG.jpg.xmp, starting from that of the `original`: itself, unless it is a copy.

    False if it already said all this.
    """
    existing = own_sidecar(photo)
    try:
        before = starting_packet(original)
        after = merged(before, description)
    except PhotoorgError as error:
        raise PhotoorgError(f"its sidecar was left as it is, since {error}") from error
    if existing and after == before:
        return False
    with replacing((existing or photo.with_name(photo.name + ".xmp")).resolve()) as draft:
        draft.write_bytes(after)
        if existing:
            shutil.copymode(existing, draft)
    return True

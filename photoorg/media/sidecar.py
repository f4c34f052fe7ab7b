"""Writing what we know of a photo as XMP that digiKam, darktable and Immich read.

The user's keywords go in as they are. Labels go under a branch of the keyword tree, photoorg/Scene/Coast, and
are listed in `photoorg:Added`, so that reading the file back does not take our guesses for the user's word.
"""

import json
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.geo import Position
from photoorg.media import exiv, tags
from photoorg.media.read import read_sidecar

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PLACE_KEYS = ("Xmp.iptc.Location", "Xmp.photoshop.City", "Xmp.photoshop.State", "Xmp.photoshop.Country")


@dataclass(frozen=True)
class Description:
    """What to write. What is None leaves the sidecar's own value alone."""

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


def _keyword_changes(old: exiv.Tags, new: Description) -> exiv.Tags:
    """All three lists get every keyword, since readers stop at the first list that they find."""
    dropped = {*old.get("Xmp.photoorg.Added", ()), *new.removed_keywords}
    flat = [word for word in old.get("Xmp.dc.subject", ()) if word not in dropped] + list(new.keywords)
    added = [name for _, name in new.labels if name not in flat]
    changes = {"Xmp.dc.subject": flat + added, "Xmp.photoorg.Added": added}
    for key, separator in ("Xmp.digiKam.TagsList", "/"), ("Xmp.lr.hierarchicalSubject", "|"):
        paths = [path.split(separator) for path in old.get(key, ())]
        paths = [
            p for p in paths if p[0] != tags.OUR_BRANCH and not {p[-1], separator.join(p)} & {*new.removed_keywords}
        ]
        present = {part for path in paths for part in path}
        paths += [[word] for word in flat if word not in present]
        paths += [[tags.OUR_BRANCH, branch, name.replace(separator, "-")] for branch, name in new.labels]
        changes[key] = [separator.join(path) for path in paths]
    return changes


def merged(packet: bytes, new: Description) -> bytes:
    old = exiv.parse_xmp(packet)
    values: dict[str, str | None] = {
        "Xmp.dc.description": new.caption,
        "Xmp.tiff.ImageDescription": new.caption,
        "Xmp.xmp.Rating": None if new.rating is None else str(new.rating),
        "Xmp.exif.DateTimeOriginal": new.taken,
        "Xmp.photoshop.DateCreated": new.taken,
    }
    # What we inferred replaces only what we wrote before, never another program's value.
    ours = set(tags.corrections(old).get("wrote", ()))
    inferred = {"Xmp.iptcExt.Event": new.event} | dict(zip(_PLACE_KEYS, new.place or ("",) * 4, strict=True))
    free = {key: value for key, value in inferred.items() if key in ours or not tags.first(old, key)}
    values |= free | {"Xmp.photoorg.Corrections": json.dumps(new.corrections | {"wrote": sorted(free)})}
    if "event_title" in new.corrections:
        values["Xmp.iptcExt.Event"] = new.event
    if new.position:
        values["Xmp.exif.GPSLatitude"] = _coordinate(new.position[0], "NS")
        values["Xmp.exif.GPSLongitude"] = _coordinate(new.position[1], "EW")
    changes = {key: [value] for key, value in values.items() if value is not None} | _keyword_changes(old, new)
    clean = {key: [_NOT_XML.sub("", text) for text in dict.fromkeys(texts) if text] for key, texts in changes.items()}
    return exiv.update_xmp(packet, clean)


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

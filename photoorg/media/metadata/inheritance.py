"""What a sidecar gets from the photo's other tags, when we first write to it and when they change.

digiKam reads IMG.jpg.xmp in place of IMG.xmp and of the file's own tags, so it has to repeat what they say of the
photo. How the photo was developed is not repeated: another program would apply it a second time.
"""

from collections.abc import Sequence
from dataclasses import replace

from photoorg.clock import Precision
from photoorg.media import exiv
from photoorg.media.exiv import Tags
from photoorg.media.facts import Facts
from photoorg.media.formats import MEDIUM_BY_EXTENSION, extension
from photoorg.media.metadata import keywords, tags
from photoorg.media.metadata.layering import Layers
from photoorg.media.metadata.read import read_sidecar
from photoorg.media.metadata.record import Inherited
from photoorg.media.metadata.slots import HOLDERS, is_same_spot
from photoorg.media.signature import mapped
from photoorg.media.words import Slot, Word

_DESCRIPTIVE = tuple(
    f"Xmp.{start}"
    for start in """dc. lr. iptc. iptcExt. xmpRights. plus. mwg-rs. mwg-kw. MP. MicrosoftPhoto. mediapro. acdsee.
    xmp.Rating xmp.Label xmp.CreateDate exif.GPS exif.DateTime exif.UserComment tiff.ImageDescription
    digiKam.TagsList digiKam.ColorLabel digiKam.PickLabel digiKam.Captions photoshop.DateCreated photoshop.City
    photoshop.State photoshop.Country photoshop.Headline photoshop.Credit photoshop.Source photoshop.Instructions
    photoshop.AuthorsPosition photoshop.CaptionWriter photoorg.""".split()
)
_CREDITS = {
    "Xmp.dc.creator": ("Iptc.Application2.Byline", "Exif.Image.Artist"),
    "Xmp.dc.rights": ("Iptc.Application2.Copyright", "Exif.Image.Copyright"),
}


def starting_packet(photo: str, lower_sidecar: str | None) -> bytes:
    """For a new sidecar: what IMG.xmp, or else the file's own XMP, says of the photo, with the file's credits."""
    inside = Tags()
    packet = read_sidecar(lower_sidecar) if lower_sidecar else b""
    if MEDIUM_BY_EXTENSION[extension(photo)] != "video":
        with open(photo, "rb") as file:
            if file.peek(1):
                inside, _, _ = exiv.read_tags(mapped(file), [keys[1] for keys in _CREDITS.values()])
                packet = packet or exiv.embedded_xmp(mapped(file))
    packet = exiv.only_properties(packet, _DESCRIPTIVE)
    present = exiv.parse_xmp(packet)
    texts = {name: exiv.cleaned(tags.first(inside, name, *older)) for name, older in (_CREDITS | tags.PLACES).items()}
    return exiv.update_xmp(packet, {name: [text] for name, text in texts.items() if text and not present.get(name)})


def inherit(found: Tags, below: Facts, now: Facts, *, is_new: bool, clock: int) -> tuple[Tags, Inherited]:
    """A sidecar's tags, made to say all that the photo is shown with `now`, and a note of what lay `below` it.

    `clock` is the photo's local time, for a date from Takeout, which the file itself lacks.
    """
    for keyword in now.keywords:
        if keyword not in keywords.every_keyword(found):
            found = HOLDERS[Slot.KEYWORD].write(found, keyword, True)
    found = keywords.with_lists_completed(found)  # or a flat keyword would pass for the leaf of an album of its name
    for album in now.albums:
        found = HOLDERS[Slot.ALBUM].write(found, album, True)
    if now.caption != tags.caption(found):
        found = HOLDERS[Slot.CAPTION].write(found, "", now.caption)
    if now.rating != (tags.rating(found) or 0):
        found = HOLDERS[Slot.RATING].write(found, "", now.rating)
    position = []
    if now.position and (is_new or not tags.position(found)):
        position = list(now.position)
        found = HOLDERS[Slot.POSITION].write(found, "", position)
    is_dated_here = not is_new and tags.sidecar_stamp(found) is not None
    if now.taken.source == "takeout" and not is_dated_here:
        found = HOLDERS[Slot.DATE].write(found, "", [clock, Precision.SECOND])
    stamp = None if is_dated_here else tags.sidecar_stamp(found)
    caption = exiv.cleaned(below.caption)
    return found, Inherited(list(below.keywords), caption, below.rating, now.favourite, position, stamp and stamp.clock)


def _with_current_keywords(found: Tags, inherited: Inherited, below: Layers, said: set[str]) -> tuple[Tags, Inherited]:
    added = [name for name in below.facts.keywords if name not in inherited.keywords and name not in said]
    removed = below.removed_since(inherited) - said
    for name in added:
        if name not in keywords.every_keyword(found):
            found = HOLDERS[Slot.KEYWORD].write(found, name, True)
    for name in removed:
        found = HOLDERS[Slot.KEYWORD].write(found, name, False)
    listed = {source: [name for name in names if name not in removed] for source, names in inherited.listed.items()}
    for source, names in below.listed.items():
        if copied := [name for name in names if name in added]:
            listed[source] = listed.get(source, []) + copied
    kept = [name for name in inherited.keywords if name not in removed]
    return found, replace(inherited, keywords=kept + added, listed=listed)


def _with_current_values(found: Tags, inherited: Inherited, below: Facts, said: set[str]) -> tuple[Tags, Inherited]:
    caption, stamp = exiv.cleaned(below.caption), tags.sidecar_stamp(found)
    if Slot.CAPTION not in said and caption and caption != inherited.caption == tags.caption(found):
        found = HOLDERS[Slot.CAPTION].write(found, "", caption)
        inherited = replace(inherited, caption=caption)
    if Slot.RATING not in said and below.rating and below.rating != inherited.rating == (tags.rating(found) or 0):
        found = HOLDERS[Slot.RATING].write(found, "", below.rating)
        inherited = replace(inherited, rating=below.rating)
    is_copied_spot = inherited.position and is_same_spot(inherited.position, tags.position(found))
    is_moved = below.position and not is_same_spot(below.position, inherited.position)
    if Slot.POSITION not in said and is_copied_spot and is_moved:
        inherited = replace(inherited, position=list(below.position or ()))
        found = HOLDERS[Slot.POSITION].write(found, "", inherited.position)
    is_mended = below.taken.source in ("exif", "sidecar") and below.taken.clock != inherited.clock
    if Slot.DATE not in said and stamp and stamp.clock == inherited.clock and is_mended:
        found = HOLDERS[Slot.DATE].write(found, "", [below.taken.clock, below.taken.precision])
        inherited = replace(inherited, clock=below.taken.clock)
    return found, inherited


def catch_up(found: Tags, inherited: Inherited, below: Layers, words: Sequence[Word]) -> tuple[Tags, Inherited]:
    """The tags and the note, with what has changed `below` the sidecar, where it still has only our copy of that."""
    standing = [word for word in words if word.value is not None]
    said_keywords = {word.key for word in standing if word.slot == Slot.KEYWORD}
    found, inherited = _with_current_keywords(found, inherited, below, said_keywords)
    return _with_current_values(found, inherited, below.facts, {word.slot for word in standing})

"""What a sidecar gets from the photo's other tags, when we first write to it and when they change.

digiKam reads IMG.jpg.xmp in place of IMG.xmp and of the file's own tags, so it has to repeat what they say of the
photo. How the photo was developed is not repeated: another program would apply it a second time.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from photoorg.clock import Precision
from photoorg.media import exiv
from photoorg.media.exiv import Tags
from photoorg.media.facts import DateSource, Facts
from photoorg.media.formats import MEDIUM_BY_EXTENSION, Medium, extension
from photoorg.media.metadata import keywords, tags
from photoorg.media.metadata.layering import Layers
from photoorg.media.metadata.read import read_sidecar
from photoorg.media.metadata.record import Inherited
from photoorg.media.metadata.slots import HOLDERS, is_same_spot
from photoorg.media.signature import mapped
from photoorg.media.words import NO_KEY, Slot, Word

# How the keys start of the properties that describe a photo, as opposed to its development
_DESCRIPTIVE = tuple(
    f"Xmp.{start}"
    for start in """dc. lr. iptc. iptcExt. xmpRights. plus. mwg-rs. mwg-kw. MP. MicrosoftPhoto. mediapro. acdsee.
    xmp.Rating xmp.Label xmp.CreateDate exif.GPS exif.DateTime exif.UserComment tiff.ImageDescription
    digiKam.TagsList digiKam.ColorLabel digiKam.PickLabel digiKam.Captions photoshop.DateCreated photoshop.City
    photoshop.State photoshop.Country photoshop.Headline photoshop.Credit photoshop.Source photoshop.Instructions
    photoshop.AuthorsPosition photoshop.CaptionWriter photoorg.""".split()
)
_CREDITS = {  # each with its older tags, in IPTC and in EXIF
    "Xmp.dc.creator": ("Iptc.Application2.Byline", "Exif.Image.Artist"),
    "Xmp.dc.rights": ("Iptc.Application2.Copyright", "Exif.Image.Copyright"),
}


def starting_packet(photo: str, lower_sidecar: str | None) -> bytes:
    """The XMP that a new sidecar starts from: what IMG.xmp, or else the file's own XMP, says of the photo.

    The file's credits and place names are added where that lacks them.
    """
    own_tags = Tags()
    packet = read_sidecar(lower_sidecar) if lower_sidecar else b""
    if MEDIUM_BY_EXTENSION[extension(photo)] != Medium.VIDEO:
        with open(photo, "rb") as file:
            if file.peek(1):  # an empty file cannot be mapped
                own_tags = exiv.read_tags(mapped(file), [exif_key for _, exif_key in _CREDITS.values()]).tags
                packet = packet or exiv.embedded_xmp(mapped(file))
    packet = exiv.only_properties(packet, _DESCRIPTIVE)
    present = exiv.parse_xmp(packet)
    additions = {}
    for name, older_names in (_CREDITS | tags.PLACES).items():
        text = exiv.cleaned(tags.first(own_tags, name, *older_names))
        if text and not present.get(name):
            additions[name] = [text]
    return exiv.update_xmp(packet, additions)


def _with_keywords(found: Tags, names: Iterable[str]) -> Tags:
    """The tags with those of these keywords added that they do not have in any form, not even as a face's name."""
    for name in names:
        if name not in keywords.every_keyword(found):
            found = HOLDERS[Slot.KEYWORD].write(found, name, True)
    return found


def inherit(found: Tags, below: Facts, now: Facts, *, is_new: bool, clock: int) -> tuple[Tags, Inherited]:
    """A sidecar's tags, made to say all that the photo is shown with `now`, and a note of what lay `below` it.

    `clock` is the photo's local time, for a date from Takeout, which the file itself lacks.
    """
    found = _with_keywords(found, now.keywords)
    found = keywords.with_lists_completed(found)  # or a flat keyword would pass for the leaf of an album of its name
    for album in now.albums:
        found = HOLDERS[Slot.ALBUM].write(found, album, True)
    if now.caption != tags.caption(found):
        found = HOLDERS[Slot.CAPTION].write(found, NO_KEY, now.caption)
    if now.rating != (tags.rating(found) or 0):
        found = HOLDERS[Slot.RATING].write(found, NO_KEY, now.rating)

    copied_position = []
    if now.position and (is_new or not tags.position(found)):
        copied_position = list(now.position)
        found = HOLDERS[Slot.POSITION].write(found, NO_KEY, copied_position)

    copied_stamp = None
    has_own_date = not is_new and tags.sidecar_stamp(found) is not None
    if not has_own_date:
        if now.taken.source == DateSource.TAKEOUT:
            found = HOLDERS[Slot.DATE].write(found, NO_KEY, [clock, Precision.SECOND])
        copied_stamp = tags.sidecar_stamp(found)

    return found, Inherited(
        keywords=list(below.keywords),
        caption=exiv.cleaned(below.caption),
        rating=below.rating,
        favourite=now.favourite,
        position=copied_position,
        clock=copied_stamp.clock if copied_stamp else None,
    )


def _with_current_keywords(
    found: Tags, inherited: Inherited, below: Layers, users_keywords: set[str]
) -> tuple[Tags, Inherited]:
    """The tags and the note, with the keywords that came and went below, but for those that the user has spoken of."""
    added = [name for name in below.facts.keywords if name not in inherited.keywords and name not in users_keywords]
    removed = below.removed_since(inherited) - users_keywords
    found = _with_keywords(found, added)
    for name in removed:
        found = HOLDERS[Slot.KEYWORD].write(found, name, False)

    listed = {source: [name for name in names if name not in removed] for source, names in inherited.listed.items()}
    for source, names in below.listed.items():
        if copied := [name for name in names if name in added]:
            listed[source] = listed.get(source, []) + copied
    kept = [name for name in inherited.keywords if name not in removed]
    return found, replace(inherited, keywords=kept + added, listed=listed)


# Each of these returns the tags and the note with one value brought up to date, if the tags still have our copy of it
# and it has changed below.


def _with_current_caption(found: Tags, inherited: Inherited, below: Facts) -> tuple[Tags, Inherited]:
    caption = exiv.cleaned(below.caption)
    is_our_copy = tags.caption(found) == inherited.caption
    if is_our_copy and caption and caption != inherited.caption:
        return HOLDERS[Slot.CAPTION].write(found, NO_KEY, caption), replace(inherited, caption=caption)
    return found, inherited


def _with_current_rating(found: Tags, inherited: Inherited, below: Facts) -> tuple[Tags, Inherited]:
    is_our_copy = (tags.rating(found) or 0) == inherited.rating
    if is_our_copy and below.rating and below.rating != inherited.rating:
        return HOLDERS[Slot.RATING].write(found, NO_KEY, below.rating), replace(inherited, rating=below.rating)
    return found, inherited


def _with_current_position(found: Tags, inherited: Inherited, below: Facts) -> tuple[Tags, Inherited]:
    is_our_copy = bool(inherited.position) and is_same_spot(inherited.position, tags.position(found))
    if is_our_copy and below.position and not is_same_spot(below.position, inherited.position):
        position = list(below.position)
        return HOLDERS[Slot.POSITION].write(found, NO_KEY, position), replace(inherited, position=position)
    return found, inherited


def _with_current_date(found: Tags, inherited: Inherited, below: Facts) -> tuple[Tags, Inherited]:
    stamp = tags.sidecar_stamp(found)
    taken = below.taken
    is_our_copy = stamp is not None and stamp.clock == inherited.clock
    if is_our_copy and taken.source in (DateSource.EXIF, DateSource.SIDECAR) and taken.clock != inherited.clock:
        found = HOLDERS[Slot.DATE].write(found, NO_KEY, [taken.clock, taken.precision])
        return found, replace(inherited, clock=taken.clock)
    return found, inherited


_WITH_CURRENT_VALUE = {
    Slot.CAPTION: _with_current_caption,
    Slot.RATING: _with_current_rating,
    Slot.POSITION: _with_current_position,
    Slot.DATE: _with_current_date,
}


def catch_up(found: Tags, inherited: Inherited, below: Layers, words: Sequence[Word]) -> tuple[Tags, Inherited]:
    """The tags and the note, with what has changed `below` the sidecar, where it still has only our copy of that.

    Whatever the user's `words` speak of is left alone.
    """
    standing = [word for word in words if word.value is not None]
    users_keywords = {word.key for word in standing if word.slot == Slot.KEYWORD}
    users_slots = {word.slot for word in standing}
    found, inherited = _with_current_keywords(found, inherited, below, users_keywords)
    facts_below = below.facts
    for slot, with_current_value in _WITH_CURRENT_VALUE.items():
        if slot not in users_slots:
            found, inherited = with_current_value(found, inherited, facts_below)
    return found, inherited

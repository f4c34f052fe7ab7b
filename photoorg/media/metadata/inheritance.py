"""What a sidecar gets from the photo's other tags, when we first write to it and when they change.

digiKam reads IMG.jpg.xmp in place of IMG.xmp and of the file's own tags, so it has to repeat what they say of the
photo. How the photo was developed is not repeated: another program would apply it a second time.

`below` is what the file and its other sidecars say. `inherited` is our note, in the record, of what we copied.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from photoorg.clock import Precision
from photoorg.media import exiv
from photoorg.media.exiv import Tags
from photoorg.media.facts import DateSource, Facts
from photoorg.media.formats import MEDIUM_BY_EXTENSION, Medium, extension
from photoorg.media.metadata import keywords, schema
from photoorg.media.metadata.layering import Layers
from photoorg.media.metadata.read import read_sidecar
from photoorg.media.metadata.record import Inherited
from photoorg.media.metadata.slots import HOLDERS, is_same_spot
from photoorg.media.signature import mapped
from photoorg.media.words import NO_KEY, Slot, Word

# The properties that describe a photo, as opposed to its development
_DESCRIPTIVE_PREFIXES = tuple(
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


def starting_packet(photo: str, other_sidecar: str | None) -> bytes:
    """The XMP that a new sidecar starts from: what IMG.xmp, or else the file's own XMP, says of the photo.

    `photo` is the file's path, and `other_sidecar` that of IMG.xmp if there is one. The file's credits and place names
    are added where the XMP lacks them.
    """
    own_tags = Tags()
    packet = read_sidecar(other_sidecar) if other_sidecar else b""
    if MEDIUM_BY_EXTENSION[extension(photo)] != Medium.VIDEO:
        with open(photo, "rb") as file:
            if file.peek(1):  # an empty file cannot be mapped
                own_tags = exiv.read_tags(mapped(file), [exif_key for _, exif_key in _CREDITS.values()]).tags
                packet = packet or exiv.embedded_xmp(mapped(file))
    packet = exiv.only_properties(packet, _DESCRIPTIVE_PREFIXES)
    present = exiv.parse_xmp(packet)
    additions = {}
    for name, older_names in (_CREDITS | schema.PLACES).items():
        text = exiv.cleaned(schema.first(own_tags, name, *older_names))
        if text and not present.get(name):
            additions[name] = [text]
    return exiv.update_xmp(packet, additions)


def _with_keywords(tags: Tags, names: Iterable[str]) -> Tags:
    """The tags with these keywords added. One that is there in any form, even as a face's name, is skipped."""
    for name in names:
        if name not in keywords.every_keyword(tags):
            tags = HOLDERS[Slot.KEYWORD].write(tags, name, True)
    return tags


def inherit(tags: Tags, below: Facts, shown: Facts, *, is_new: bool, clock: int) -> tuple[Tags, Inherited]:
    """A sidecar's tags with the photo's facts copied into them, and the note of what was inherited.

    `shown` has the facts from `below` with this sidecar's own laid over them. `is_new` means that the sidecar does not
    exist yet. `clock` is the photo's local time, which is written in place of a date from Takeout, since that is UTC.
    """
    tags = _with_keywords(tags, shown.keywords)
    # Do this before the albums, or a keyword that is only in the flat list would be taken for an album of its name.
    tags = keywords.with_lists_completed(tags)
    for album in shown.albums:
        tags = HOLDERS[Slot.ALBUM].write(tags, album, True)
    if shown.caption != schema.caption(tags):
        tags = HOLDERS[Slot.CAPTION].write(tags, NO_KEY, shown.caption)
    if shown.rating != (schema.rating(tags) or 0):
        tags = HOLDERS[Slot.RATING].write(tags, NO_KEY, shown.rating)

    copied_position = []
    if shown.position and (is_new or not schema.position(tags)):
        copied_position = list(shown.position)
        tags = HOLDERS[Slot.POSITION].write(tags, NO_KEY, copied_position)

    copied_stamp = None
    has_own_date = not is_new and schema.sidecar_stamp(tags) is not None
    if not has_own_date:
        if shown.taken.source == DateSource.TAKEOUT:
            tags = HOLDERS[Slot.DATE].write(tags, NO_KEY, [clock, Precision.SECOND])
        copied_stamp = schema.sidecar_stamp(tags)

    return tags, Inherited(
        keywords=list(below.keywords),
        caption=exiv.cleaned(below.caption),
        rating=below.rating,
        favourite=shown.favourite,
        position=copied_position,
        clock=copied_stamp.clock if copied_stamp else None,
    )


def _with_current_keywords(
    tags: Tags, inherited: Inherited, below: Layers, users_keywords: set[str]
) -> tuple[Tags, Inherited]:
    """The tags and the note, with the keywords that were added and removed `below`, except for `users_keywords`."""
    added = [name for name in below.facts.keywords if name not in inherited.keywords and name not in users_keywords]
    removed = below.removed_since(inherited) - users_keywords
    tags = _with_keywords(tags, added)
    for name in removed:
        tags = HOLDERS[Slot.KEYWORD].write(tags, name, False)

    listed = {source: [name for name in names if name not in removed] for source, names in inherited.listed.items()}
    for source, names in below.listed.items():
        if copied := [name for name in names if name in added]:
            listed[source] = listed.get(source, []) + copied
    kept = [name for name in inherited.keywords if name not in removed]
    return tags, replace(inherited, keywords=kept + added, listed=listed)


# Each of these returns the tags and the note with one value brought up to date, if the tags still have our copy of it
# and it has changed below.


def _with_current_caption(tags: Tags, inherited: Inherited, below: Facts) -> tuple[Tags, Inherited]:
    caption = exiv.cleaned(below.caption)
    is_our_copy = schema.caption(tags) == inherited.caption
    if is_our_copy and caption and caption != inherited.caption:
        return HOLDERS[Slot.CAPTION].write(tags, NO_KEY, caption), replace(inherited, caption=caption)
    return tags, inherited


def _with_current_rating(tags: Tags, inherited: Inherited, below: Facts) -> tuple[Tags, Inherited]:
    is_our_copy = (schema.rating(tags) or 0) == inherited.rating
    if is_our_copy and below.rating and below.rating != inherited.rating:
        return HOLDERS[Slot.RATING].write(tags, NO_KEY, below.rating), replace(inherited, rating=below.rating)
    return tags, inherited


def _with_current_position(tags: Tags, inherited: Inherited, below: Facts) -> tuple[Tags, Inherited]:
    is_our_copy = bool(inherited.position) and is_same_spot(inherited.position, schema.position(tags))
    if is_our_copy and below.position and not is_same_spot(below.position, inherited.position):
        position = list(below.position)
        return HOLDERS[Slot.POSITION].write(tags, NO_KEY, position), replace(inherited, position=position)
    return tags, inherited


def _with_current_date(tags: Tags, inherited: Inherited, below: Facts) -> tuple[Tags, Inherited]:
    stamp = schema.sidecar_stamp(tags)
    taken = below.taken
    is_our_copy = stamp is not None and stamp.clock == inherited.clock
    if is_our_copy and taken.source in (DateSource.EXIF, DateSource.SIDECAR) and taken.clock != inherited.clock:
        tags = HOLDERS[Slot.DATE].write(tags, NO_KEY, [taken.clock, taken.precision])
        return tags, replace(inherited, clock=taken.clock)
    return tags, inherited


_WITH_CURRENT_VALUE = {
    Slot.CAPTION: _with_current_caption,
    Slot.RATING: _with_current_rating,
    Slot.POSITION: _with_current_position,
    Slot.DATE: _with_current_date,
}


def catch_up(tags: Tags, inherited: Inherited, below: Layers, words: Sequence[Word]) -> tuple[Tags, Inherited]:
    """The tags and the note, with our copies brought up to date where the originals have changed `below`.

    A copy that another program has edited is left alone, and so is anything that one of the user's `words` is about.
    """
    standing = [word for word in words if word.value is not None]
    users_keywords = {word.key for word in standing if word.slot == Slot.KEYWORD}
    users_slots = {word.slot for word in standing}
    tags, inherited = _with_current_keywords(tags, inherited, below, users_keywords)
    facts_below = below.facts
    for slot, with_current_value in _WITH_CURRENT_VALUE.items():
        if slot not in users_slots:
            tags, inherited = with_current_value(tags, inherited, facts_below)
    return tags, inherited

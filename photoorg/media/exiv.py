"""Tags as plain strings, RAW previews, and XMP packets (a packet is the XML text). Only this module imports exiv2."""

import json
import mmap
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import exiv2

from photoorg.errors import PhotoorgError

Tags = dict[str, list[str]]  # by exiv2's key; most have one value


class FileTags(NamedTuple):
    tags: Tags
    width: int  # as stored, before any turn
    height: int


exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
exiv2.XmpProperties.registerNs("urn:photoorg:xmp:1/", "photoorg")

# The properties that we write as unordered lists, as ordered lists, and as a text for each language
_XMP_BAGS = {
    "Xmp.dc.subject",
    "Xmp.lr.hierarchicalSubject",
    "Xmp.MicrosoftPhoto.LastKeywordXMP",
    "Xmp.mediapro.CatalogSets",
    "Xmp.acdsee.keywords",
}
_XMP_SEQUENCES = {"Xmp.digiKam.TagsList", "Xmp.dc.creator"}
_XMP_TRANSLATED = {
    "Xmp.dc.description",
    "Xmp.dc.rights",
    "Xmp.tiff.ImageDescription",
    "Xmp.iptcExt.Event",
    "Xmp.exif.UserComment",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")  # how Python carries a byte that is not UTF-8
_DEFAULT_LANGUAGE = "x-default"


@cache
def _exif_key(key: str) -> Any:
    return exiv2.ExifKey(key)


def _legacy_text(text: str) -> str:
    """An EXIF or IPTC text, decoded and unpadded. They name no encoding, so what is not UTF-8 is read as Windows'."""
    if not text.isascii() and _UNDECODED_BYTE.search(text):
        text = text.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    return text.partition("\0")[0].strip()


def _exif(data: Any, keys: Iterable[str]) -> Tags:
    tags = {}
    not_found = data.end()
    for key in keys:
        datum = data.findKey(_exif_key(key))
        if datum != not_found:
            # Windows' own tags hold UTF-16 as a list of bytes, which only print() decodes.
            text = datum.print() if key.startswith("Exif.Image.XP") else datum.toString()
            tags[key] = [_legacy_text(text)]
    return tags


def _xmp_values(datum: Any) -> list[str]:
    """A property's texts. One with translations gives only its default language's text, or else its first."""
    kind = datum.typeName()
    if kind == "LangAlt":
        by_language = dict(datum.value())
        if _DEFAULT_LANGUAGE in by_language:
            return [by_language[_DEFAULT_LANGUAGE]]
        return list(by_language.values())[:1]
    if kind in ("XmpBag", "XmpSeq", "XmpAlt"):
        return list(datum.value())
    return [datum.toString()]


def _xmp(data: Any) -> Tags:
    return {datum.key(): _xmp_values(datum) for datum in data}


def _open(content: bytes | mmap.mmap) -> Any:
    """exiv2's image, opened from memory: that works for any file name, and exiv2 cannot mistake the name for a URL."""
    image = exiv2.ImageFactory.open(content)
    with suppress(exiv2.Exiv2Error):  # a file that is cut short still gives the tags before the cut
        image.readMetadata()
    return image


def read_tags(content: bytes | mmap.mmap, exif_keys: Iterable[str]) -> FileTags:
    """The wanted EXIF tags with all IPTC and XMP, and the picture's size; all empty if exiv2 cannot read the file."""
    try:
        image = _open(content)
        tags = _exif(image.exifData(), exif_keys) | _xmp(image.xmpData())
        for datum in image.iptcData():
            tags.setdefault(datum.key(), []).append(_legacy_text(datum.toString()))
        return FileTags(tags, image.pixelWidth(), image.pixelHeight())
    except exiv2.Exiv2Error:
        return FileTags({}, 0, 0)


def embedded_xmp(content: mmap.mmap) -> bytes:
    """The XMP packet inside a file; empty if it has none that can be read."""
    try:
        image = _open(content)
        return _encode(image.xmpData())
    except (exiv2.Exiv2Error, PhotoorgError):
        return b""


def preview(content: mmap.mmap, pixels: int) -> bytes | None:
    """A RAW file's smallest preview with at least this many pixels a side, or else its largest; None if it has none."""
    try:
        image = _open(content)
        manager = exiv2.PreviewManager(image)
        previews = manager.getPreviewProperties()  # the smallest first
        if not previews:
            return None
        large_enough = [each for each in previews if min(each.width_, each.height_) >= pixels]
        chosen = large_enough[0] if large_enough else previews[-1]
        return bytes(manager.getPreviewImage(chosen).data())
    except exiv2.Exiv2Error:
        return None


def _decode(packet: bytes) -> Any:
    """exiv2's XmpData for the packet. Raises PhotoorgError if the packet is not valid."""
    sidecar = exiv2.ImageFactory.create(exiv2.ImageType.xmp)
    try:
        encoding = json.detect_encoding(packet)  # it tells UTF-8, -16 and -32 apart, in XML as well as in JSON
        # exiv2 refuses a DOCTYPE, and so entities, and elements nested more than 1,000 deep.
        sidecar.setXmpPacket(packet.decode(encoding).strip(" \t\r\n\0"))
    except (exiv2.Exiv2Error, ValueError) as error:
        raise PhotoorgError("it is not valid XMP (well-formed Unicode XML with no DOCTYPE)") from error
    return sidecar.xmpData()


def _encode(data: Any) -> bytes:
    failed, text = exiv2.XmpParser.encode(data, exiv2.XmpParser.XmpFormatFlags.omitPacketWrapper)
    if failed:
        raise PhotoorgError("it holds XMP that cannot be written back")
    return str(text).encode()


def cleaned(text: str) -> str:
    """The text without the characters that XML cannot hold, or spaces around it."""
    return _NOT_XML.sub("", text).strip()


def is_same(name: str, values: list[str], stored: Tags) -> bool:
    """Whether a property already has these values. Their order does not matter."""
    return sorted(values) == sorted(stored.get(name, []))


def _erase(data: Any, is_unwanted: Callable[[str], bool]) -> None:
    """Remove every property whose key is unwanted."""
    keys = [datum.key() for datum in data]
    for key in keys:
        if is_unwanted(key):
            data.erase(data.findKey(exiv2.XmpKey(key)))


def only_properties(packet: bytes, starts: tuple[str, ...]) -> bytes:
    """The packet with just the properties whose keys have one of these beginnings."""
    data = _decode(packet)
    _erase(data, lambda key: not key.startswith(starts))
    return _encode(data)


def parse_xmp(packet: bytes) -> Tags:
    return _xmp(_decode(packet))


def _translated_value(text: str, old_texts: dict[str, str]) -> Any:
    """A value with this text as the default. The old texts by language stay, unless they repeat the old default."""
    replaced = old_texts.get(_DEFAULT_LANGUAGE) or next(iter(old_texts.values()), None)
    translations = {language: old for language, old in old_texts.items() if old != replaced}
    return exiv2.LangAltValue(translations | {_DEFAULT_LANGUAGE: text})


def _text_value(text: str) -> Any:
    if text.startswith("type="):  # exiv2 would read that as naming the value's type, and not as text
        text = " " + text
    value = exiv2.XmpTextValue()
    value.read(text)
    return value


def _value(key: str, values: list[str], old: Any) -> Any:
    """exiv2's value for these texts. `old` is the property's present datum, or None. A list keeps its kind."""
    old_kind = old.typeName() if old is not None else ""
    if key in _XMP_TRANSLATED:
        return _translated_value(values[0], dict(old.value()) if old_kind == "LangAlt" else {})
    if old_kind in ("XmpBag", "XmpSeq"):
        return exiv2.XmpArrayValue(values, old.typeId())
    if key in _XMP_BAGS:
        return exiv2.XmpArrayValue(values, exiv2.TypeId.xmpBag)
    if key in _XMP_SEQUENCES:
        return exiv2.XmpArrayValue(values, exiv2.TypeId.xmpSeq)
    return _text_value(values[0])


def _replace_property(data: Any, key: str, values: list[str]) -> None:
    old = next((datum for datum in data if datum.key() == key), None)
    value = _value(key, values, old) if values else None
    child_prefixes = (f"{key}[", f"{key}/")  # how the keys of its items and its fields start
    _erase(data, lambda other: other == key or other.startswith(child_prefixes))
    if value is not None:
        data.add(exiv2.XmpKey(key), value)


def update_xmp(packet: bytes, changes: Mapping[str, list[str]]) -> bytes:
    """The packet with these properties replaced (an empty list removes one), and all others kept."""
    data = _decode(packet)
    for key, values in changes.items():
        _replace_property(data, key, values)
    return _encode(data)

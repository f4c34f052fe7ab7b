"""The home of exiv2: tags as plain strings, RAW previews, and XMP packets."""

import json
import mmap
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import exiv2

from photoorg.errors import PhotoorgError

Tags = dict[str, list[str]]  # by exiv2's key; most have one value

exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
exiv2.XmpProperties.registerNs("urn:photoorg:xmp:1/", "photoorg")

_XMP_BAGS = {
    "Xmp.dc.subject",
    "Xmp.lr.hierarchicalSubject",
    "Xmp.MicrosoftPhoto.LastKeywordXMP",
    "Xmp.mediapro.CatalogSets",
    "Xmp.acdsee.keywords",
}
_XMP_SEQUENCES = {"Xmp.digiKam.TagsList", "Xmp.dc.creator"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XMP_TRANSLATED = {
    "Xmp.dc.description",
    "Xmp.dc.rights",
    "Xmp.tiff.ImageDescription",
    "Xmp.iptcExt.Event",
    "Xmp.exif.UserComment",
}


@cache
def _exif_key(key: str) -> Any:
    return exiv2.ExifKey(key)


def _legacy_text(text: str) -> str:
    """EXIF and IPTC do not say their encoding; what is not UTF-8 came from a Windows program."""
    if not text.isascii() and any("\udc80" <= c <= "\udcff" for c in text):
        text = text.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    return text.partition("\0")[0].strip()


def _exif(data: Any, keys: Iterable[str]) -> Tags:
    tags, end = {}, data.end()
    for key in keys:
        datum = data.findKey(_exif_key(key))
        if datum != end:
            text = datum.print() if key.startswith("Exif.Image.XP") else datum.toString()
            tags[key] = [_legacy_text(text)]
    return tags


def _xmp(data: Any) -> Tags:
    tags = {}
    for datum in data:
        key, kind = datum.key(), datum.typeName()
        if kind == "LangAlt":
            values = dict(datum.value())
            tags[key] = [values["x-default"]] if "x-default" in values else list(values.values())[:1]
        elif kind in ("XmpBag", "XmpSeq", "XmpAlt"):
            tags[key] = list(datum.value())
        else:
            tags[key] = [datum.toString()]
    return tags


def _open(content: bytes | mmap.mmap) -> Any:
    """From memory, never by name: any name works that way, and exiv2 cannot mistake one for an address."""
    image = exiv2.ImageFactory.open(content)
    with suppress(exiv2.Exiv2Error):  # a file that is cut short still gives the tags before the cut
        image.readMetadata()
    return image


def read_tags(content: bytes | mmap.mmap, exif_keys: Iterable[str]) -> tuple[Tags, int, int]:
    """The wanted EXIF tags with all IPTC and XMP, and the stored width and height."""
    try:
        image = _open(content)
        tags = _exif(image.exifData(), exif_keys) | _xmp(image.xmpData())
        for datum in image.iptcData():
            tags.setdefault(datum.key(), []).append(_legacy_text(datum.toString()))
        return tags, image.pixelWidth(), image.pixelHeight()
    except exiv2.Exiv2Error:
        return {}, 0, 0


def embedded_xmp(content: mmap.mmap) -> bytes:
    """Empty if the file has none that can be read."""
    try:
        image = _open(content)
        return _encode(image.xmpData())
    except (exiv2.Exiv2Error, PhotoorgError):
        return b""


def preview(content: mmap.mmap, pixels: int) -> bytes | None:
    """The smallest preview in a RAW file with this many pixels a side, or else the largest."""
    try:
        image = _open(content)
        manager = exiv2.PreviewManager(image)
        previews = manager.getPreviewProperties()
        if not previews:
            return None
        chosen = next((p for p in previews if min(p.width_, p.height_) >= pixels), previews[-1])
        return bytes(manager.getPreviewImage(chosen).data())
    except exiv2.Exiv2Error:
        return None


def _decode(packet: bytes) -> Any:
    sidecar = exiv2.ImageFactory.create(exiv2.ImageType.xmp)
    try:
        # exiv2 refuses a DOCTYPE, and so entities, and elements nested more than 1,000 deep.
        sidecar.setXmpPacket(packet.decode(json.detect_encoding(packet)).strip(" \t\r\n\0"))
    except (exiv2.Exiv2Error, ValueError) as error:
        raise PhotoorgError("it is not valid XMP (well-formed Unicode XML with no DOCTYPE)") from error
    return sidecar.xmpData()


def _encode(data: Any) -> bytes:
    failed, text = exiv2.XmpParser.encode(data, exiv2.XmpParser.XmpFormatFlags.omitPacketWrapper)
    if failed:
        raise PhotoorgError("it holds XMP that cannot be written back")
    return str(text).encode()


def cleaned(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _NOT_XML.sub("", text).strip()


def is_same(name: str, values: list[str], stored: Tags) -> bool:
    """Whether a property already has these values. The order of a list's is of no account."""
    return sorted(values) == sorted(stored.get(name, []))


def only_properties(packet: bytes, starts: tuple[str, ...]) -> bytes:
    """The packet with just the properties whose keys have one of these beginnings."""
    data = _decode(packet)
    for key in [datum.key() for datum in data if not datum.key().startswith(starts)]:
        data.erase(data.findKey(exiv2.XmpKey(key)))
    return _encode(data)


def parse_xmp(packet: bytes) -> Tags:
    return _xmp(_decode(packet))


def _value(key: str, values: list[str], old: Any) -> Any:
    """Of the kind that it had, if it was a list; translations into other languages stay."""
    kind = old.typeName() if old is not None else ""
    if key in _XMP_TRANSLATED:
        texts = dict(old.value()) if kind == "LangAlt" else {}
        shown = texts.get("x-default") or next(iter(texts.values()), None)
        return exiv2.LangAltValue(
            {lang: text for lang, text in texts.items() if text != shown} | {"x-default": values[0]}
        )
    if kind in ("XmpBag", "XmpSeq"):
        return exiv2.XmpArrayValue(values, old.typeId())
    if key in _XMP_BAGS | _XMP_SEQUENCES:
        return exiv2.XmpArrayValue(values, exiv2.TypeId.xmpBag if key in _XMP_BAGS else exiv2.TypeId.xmpSeq)
    value = exiv2.XmpTextValue()
    value.read(values[0].replace("type=", " type=", values[0].startswith("type=")))  # exiv2's own prefix
    return value


def update_xmp(packet: bytes, changes: Mapping[str, list[str]]) -> bytes:
    """The packet with these properties replaced (an empty list removes one), and all others kept."""
    data = _decode(packet)
    for key, values in changes.items():
        old = next((datum for datum in data if datum.key() == key), None)
        value = _value(key, values, old) if values else None
        for part in [name for datum in data if (name := datum.key()) == key or name.startswith((f"{key}[", f"{key}/"))]:
            data.erase(data.findKey(exiv2.XmpKey(part)))
        if value is not None:
            data.add(exiv2.XmpKey(key), value)
    return _encode(data)

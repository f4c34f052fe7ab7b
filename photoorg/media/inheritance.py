"""What a new sidecar starts from.

digiKam reads IMG.jpg.xmp in place of IMG.xmp and of the file's own tags, so a new one has to repeat them.
"""

from pathlib import Path

from photoorg.media import exiv, tags
from photoorg.media.formats import MEDIUM_BY_EXTENSION, extension
from photoorg.media.imprint import KEY, Imprint, changes_between
from photoorg.media.read import read_sidecar
from photoorg.media.signature import mapped

_RAW = [suffix for suffix, medium in MEDIUM_BY_EXTENSION.items() if medium == "raw"]
_CREDITS = {
    "Xmp.dc.creator": ("Iptc.Application2.Byline", "Exif.Image.Artist"),
    "Xmp.dc.rights": ("Iptc.Application2.Copyright", "Exif.Image.Copyright"),
}


def _existing(photo: Path, suffixes: list[str]) -> Path | None:
    names = (photo.with_suffix(cased) for suffix in suffixes for cased in (suffix, suffix.upper()))
    return next((name for name in names if name.exists()), None)


def own_sidecar(photo: Path) -> Path | None:
    """IMG.jpg.xmp, if there is one."""
    return _existing(photo.with_name(photo.name + ".xmp"), [".xmp"])


def _stem_sidecar(photo: Path) -> Path | None:
    """IMG.xmp, unless it is that of a RAW file of the same name."""
    found = _existing(photo, [".xmp"])
    is_anothers = found and extension(photo.name) not in _RAW and _existing(photo, [f".{raw}" for raw in _RAW])
    return None if is_anothers else found


def starting_packet(photo: Path) -> bytes:
    """The photo's sidecar; or else all that is said of it elsewhere, marked as inherited."""
    if sidecar := own_sidecar(photo):
        return read_sidecar(str(sidecar))
    sidecar = _stem_sidecar(photo)
    inside = exiv.Tags()
    packet = read_sidecar(str(sidecar)) if sidecar else b""
    if MEDIUM_BY_EXTENSION.get(extension(photo.name)) != "video" and photo.stat().st_size:
        with photo.open("rb") as file:
            inside, _, _ = exiv.read_tags(mapped(file), [*tags.EXIF_KEYS, *(keys[1] for keys in _CREDITS.values())])
            if not sidecar:
                packet = exiv.embedded_xmp(mapped(file))
    present = exiv.parse_xmp(packet)
    texts = {key: tags.first(inside, key, *others) for key, others in (_CREDITS | tags.PLACES).items()}
    texts |= {"Xmp.dc.description": tags.caption(inside), "Xmp.xmp.Rating": str(tags.rating(inside) or "")}
    values = {key: [text] for key, text in texts.items() if text} | {tags.FLAT: tags.keywords(inside)}
    missing = exiv.cleaned({key: value for key, value in values.items() if not any(present.get(key, ()))})
    read_by_us = {key: value for key, value in (present | missing).items() if key in tags.XMP_KEYS}
    imprint = {} if KEY in present else Imprint(inherited=changes_between({}, read_by_us)).to_tags()
    return exiv.update_xmp(packet, missing | imprint)

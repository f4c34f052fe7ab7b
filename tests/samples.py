"""Making photo files, for the tests and the benchmarks. piexif writes the EXIF: it is independent of our reader."""

import io
import json
import random
import shutil
import struct
import subprocess
from datetime import datetime
from pathlib import Path

import av
import numpy as np
import piexif
import pytest
from PIL import Image, ImageDraw, ImageFont

EXIF, GPS, IMAGE = piexif.ExifIFD, piexif.GPSIFD, piexif.ImageIFD
LONDON, PARIS, ZERMATT, TOKYO, NEWQUAY = (
    (51.5033, -0.1196),
    (48.8584, 2.2945),
    (46.0207, 7.7491),
    (35.68, 139.76),
    (50.415, -5.08),
)


def noise(seed, size=(320, 240)):
    return Image.frombytes("RGB", (8, 6), random.Random(str(seed)).randbytes(144)).resize(
        size, Image.Resampling.BICUBIC
    )


def corners(size=(400, 300)):
    """Red at the top left and green at the top right, on blue: it shows any turn or mirroring."""
    image, (width, height) = Image.new("RGB", size, "blue"), size
    image.paste("red", (0, 0, width // 2, height // 2))
    image.paste("lime", (width // 2, 0, width, height // 2))
    return image


def drawing(kind, seed=0):
    """Pictures plain enough to draw that the real model knows: "sea", "page", "circle" and "checks"."""
    chance, image = random.Random(f"{kind}{seed}"), Image.new("RGB", (448, 336), "white")
    draw = ImageDraw.Draw(image)
    if kind == "sea":
        y, rough = np.linspace(0, 1, 336)[:, None, None], np.random.default_rng(seed).normal(size=(112, 20))
        waves = np.asarray(Image.fromarray(rough.astype(np.float32)).resize((448, 336), Image.Resampling.BICUBIC))[
            ..., None
        ]
        horizon, shore = chance.uniform(0.35, 0.5), chance.uniform(0.72, 0.82) + 0.012 * waves
        sky, sea = [95, 155, 235] + y * [230, 150, 30], [10, 70, 130] + (y - horizon) * [120, 330, 200] + 9 * waves
        below = np.where(y < shore, sea, np.where(y < shore + 0.04, 245, [222, 200, 160] + 4 * waves))
        return Image.fromarray(np.clip(np.where(y < horizon, sky, below), 0, 255).astype(np.uint8))
    if kind == "page":
        draw.text((150, 8), "RECEIPT", "black", font_size=30)
        for line in range(13):
            item = chance.choice(["MILK", "BREAD", "TOTAL", "CASH", "TAX", "EGGS"])
            draw.text(
                (90, 52 + 21 * line),
                f"{item} x{chance.randint(1, 9)} ........ {chance.uniform(1, 99):.2f}",
                "black",
                font_size=17,
            )
    elif kind == "circle":
        draw.circle((chance.randint(150, 300), chance.randint(130, 200)), chance.randint(70, 120), "red")
    else:
        side = chance.randint(28, 56)
        for x, y in np.ndindex(448 // side + 1, 336 // side + 1):
            draw.rectangle((x * side, y * side, x * side + side, y * side + side), "black" if (x + y) % 2 else "white")
    return image


def gps_tags(lat, lon):
    def sexagesimal(angle):
        minutes, seconds = divmod(round(abs(angle) * 3_600_000), 60_000)
        return (minutes // 60, 1), (minutes % 60, 1), (seconds, 1000)

    return {1: "NS"[lat < 0], 2: sexagesimal(lat), 3: "EW"[lon < 0], 4: sexagesimal(lon)}


def exif(taken=None, at=None, camera="Acme One", tags=None, image_tags=None):
    text = f"{taken:%Y:%m:%d %H:%M:%S}" if isinstance(taken, datetime) else taken
    blocks = {
        "0th": ({IMAGE.Make: "Acme", IMAGE.Model: camera} if camera else {}) | (image_tags or {}),
        "Exif": ({EXIF.DateTimeOriginal: text} if taken else {}) | (tags or {}),
        "GPS": gps_tags(*at) if isinstance(at, tuple) else at or {},
    }
    return piexif.dump(blocks) if any(blocks.values()) else b""


def photo(path, taken=None, at=None, image=None, camera="Acme One", tags=None, image_tags=None, **options):
    """In the format of its extension, unless `format` says otherwise."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (image or noise(path.parts[-2:])).save(path, exif=exif(taken, at, camera, tags, image_tags), **options)
    return path


def page(path, number):
    """An uncompressed scan. Any two agree in size and in every sample that is taken of them."""
    image = Image.new("L", (1000, 1000), 255)
    image.paste(0, (20 * number, 520, 20 * number + 60, 540))
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path


def lettered(*lines, size=(900, 600), letters=56):
    """A white sheet with these lines of text down its top left."""
    image = Image.new("RGB", size, "white")
    font = ImageFont.load_default(letters)
    ImageDraw.Draw(image).multiline_text((60, 40), "\n".join(lines), "black", font, spacing=letters // 2)
    return image


def film(path, pictures, key_frame_every=8):
    """A clip that shows each of these pictures for a second."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mpeg4", rate=4, width=320, height=240, bit_rate=2_000_000)
        stream.codec_context.gop_size = key_frame_every
        stream.codec_context.options = {"sc_threshold": "1000000000"}  # no key frames but those
        for picture in pictures:
            for _ in range(4):
                container.mux(stream.encode(av.VideoFrame.from_image(picture.resize((320, 240)))))
        container.mux(stream.encode())
    return path


def _exiftool(*arguments):
    if not shutil.which("exiftool"):
        pytest.skip("ExifTool is not installed")
    return subprocess.run(["exiftool", *arguments], capture_output=True, check=True).stdout


def exiftool(path):
    """The file's tags, as ExifTool reads them."""
    return json.loads(_exiftool("-json", "-n", path))[0]


def retag(path, *changes):
    """Rewrite the tags of a photo or a sidecar with ExifTool."""
    _exiftool("-m", "-overwrite_original", *changes, path)
    return path


def clip(path, seconds=1, size=(160, 120), rotation=0, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", options={"movflags": "use_metadata_tags"}) as container:
        container.metadata.update(metadata)
        stream = container.add_stream("mpeg4", rate=4, width=size[0], height=size[1])
        for _ in range(4 * seconds):
            container.mux(stream.encode(av.VideoFrame.from_image(corners(size))))
        container.mux(stream.encode())
    if rotation:  # a quarter turn clockwise, in the track's matrix
        content, upright = path.read_bytes(), struct.pack(">9i", 65536, 0, 0, 0, 65536, 0, 0, 0, 1 << 30)
        at = content.rindex(upright)
        path.write_bytes(
            content[:at] + struct.pack(">9i", 0, 65536, 0, -65536, 0, 0, 0, 0, 1 << 30) + content[at + 36 :]
        )
    return path


def _tiff_folder(entries, at):
    """`entries` map a tag to text, or to a list of 32-bit numbers, or to bytes."""
    table, heap = b"", b""
    for tag, value in sorted(entries.items()):
        kind, data = (2, value.encode() + b"\0") if isinstance(value, str) else (1, value)
        if isinstance(value, list):
            kind, data = (
                (4, struct.pack(f"<{len(value)}I", *value))
                if tag in _LONG_TAGS
                else (3, struct.pack(f"<{len(value)}H", *value))
            )
        where = data.ljust(4, b"\0") if len(data) <= 4 else struct.pack("<I", at + 6 + 12 * len(entries) + len(heap))
        table += struct.pack("<HHI", tag, kind, len(data) // {3: 2, 4: 4}.get(kind, 1)) + where
        heap += data + b"\0" * (len(data) % 2) if len(data) > 4 else b""
    return (struct.pack("<H", len(entries)) + table + bytes(4) + heap).ljust(512, b"\0")


_LONG_TAGS = (254, 256, 257, 273, 278, 279, 330, 34665, 50717)


def raw(path: Path, taken: datetime, preview=None, orientation=1, size=(400, 300)):
    """A DNG of a grey wall, with this preview if any."""
    preview.save(jpeg := io.BytesIO(), "JPEG") if preview else (jpeg := io.BytesIO())
    sensor = np.full(size[::-1], 1000 + taken.second, "<u2").tobytes()
    common = {271: "Acme", 272: "Acme One", 274: [orientation], 34665: [1032], 50706: b"\1\4\0\0"}
    mosaic = {254: [0], 256: [size[0]], 257: [size[1]], 258: [16], 259: [1], 262: [32803], 277: [1], 278: [size[1]]}
    mosaic |= {273: [1544 + jpeg.tell()], 279: [len(sensor)], 33421: [2, 2], 33422: b"\0\1\1\2", 50717: [4095]}
    first = mosaic
    if preview:
        first = {254: [1], 256: [preview.width], 257: [preview.height], 258: [8, 8, 8], 259: [7], 262: [6], 277: [3]}
        first |= {273: [1544], 278: [preview.height], 279: [jpeg.tell()], 330: [520]}
    folders = (
        _tiff_folder(first | common, 8)
        + _tiff_folder(mosaic, 520)
        + _tiff_folder({36867: f"{taken:%Y:%m:%d %H:%M:%S}"}, 1032)
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"II*\0\x08\0\0\0" + folders + jpeg.getvalue() + sensor)
    return path


def xmp(body):
    spaces = {
        "dc": "http://purl.org/dc/elements/1.1/",
        "exif": "http://ns.adobe.com/exif/1.0/",
        "xmp": "http://ns.adobe.com/xap/1.0/",
        "lr": "http://ns.adobe.com/lightroom/1.0/",
        "photoshop": "http://ns.adobe.com/photoshop/1.0/",
        "digiKam": "http://www.digikam.org/ns/1.0/",
        "darktable": "http://darktable.sf.net/",
        "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    }
    declared = " ".join(f'xmlns:{prefix}="{address}"' for prefix, address in spaces.items())
    rdf = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
    description = f'<rdf:Description rdf:about="" {declared}>{body}</rdf:Description>'
    return f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {rdf}>{description}</rdf:RDF></x:xmpmeta>'


def bag(tag, *items):
    return f"<{tag}><rdf:Bag>{''.join(f'<rdf:li>{item}</rdf:li>' for item in items)}</rdf:Bag></{tag}>"


def geonames_row(name, lat, lon, code, country="GB", aliases=(), region="ENG", county="C6"):
    fields = [1, name, name, ",".join(aliases), lat, lon, "S", code, country, "", region, county, "", "", 0, "", 5]
    return "\t".join(map(str, [*fields, "Europe/London", "2020-01-01"])) + "\n"


def copy_towns(towns, cache):
    cache.mkdir(parents=True, exist_ok=True)
    for path in towns, towns.with_suffix(".seal"):
        shutil.copy2(path, cache)

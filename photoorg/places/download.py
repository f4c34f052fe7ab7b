"""Fetching one file from GeoNames. Call it only once the user has agreed: it tells where they have been."""

import http.client
import os
import ssl
import urllib.request
from collections.abc import Callable
from pathlib import Path

import truststore

from photoorg import __version__
from photoorg.errors import PhotoorgError

TABLES = ("admin1CodesASCII.txt", "admin2Codes.txt")
MAX_BYTES = 10**9


def download(name: str, folder: Path, progress: Callable[[int, int], None]) -> Path:
    base = os.environ.get("PHOTOORG_GEONAMES_URL", "https://download.geonames.org/export/dump").rstrip("/")
    request = urllib.request.Request(f"{base}/{name}", headers={"User-Agent": f"photoorg/{__version__}"})
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Python on macOS may have no certificates of its own
    target, done = folder / name, 0
    try:
        with urllib.request.urlopen(request, timeout=30, context=context) as response, target.open("wb") as file:
            total = int(response.headers.get("Content-Length") or 0)
            while chunk := response.read(1 << 18):
                done += file.write(chunk)
                if max(done, total) > MAX_BYTES:
                    raise PhotoorgError(f"{name} is larger than the limit of {MAX_BYTES // 10**9} GB.")
                progress(done, total)
    except (OSError, http.client.HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise PhotoorgError(f"{name} could not be downloaded from GeoNames ({reason}). Try again later.") from error
    if done < total:
        raise PhotoorgError(f"The download of {name} was cut short. Try again.")
    return target

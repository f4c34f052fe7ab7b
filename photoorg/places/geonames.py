"""Fetching one file from GeoNames. Call it only once the user has agreed: it tells where they have been.

GeoNames makes its files anew every day and keeps no old ones, so none can be pinned. A zip carries its own checksums.
"""

import os
from pathlib import Path

from photoorg.download import DownloadError, Progress, Source, download
from photoorg.errors import PhotoorgError, reason

TABLES = ("admin1CodesASCII.txt", "admin2Codes.txt")
MAX_BYTES = 10**9


def fetch(name: str, folder: Path, progress: Progress) -> Path:
    """Download the named file into the folder, and return its path."""
    base = os.environ.get("PHOTOORG_GEONAMES_URL", "https://download.geonames.org/export/dump").rstrip("/")
    try:
        download(Source(f"{base}/{name}", MAX_BYTES), folder / name, progress)
    except (DownloadError, OSError) as error:
        message = f"{name} could not be downloaded from GeoNames ({reason(error)}). Try again later."
        raise PhotoorgError(message) from error
    return folder / name

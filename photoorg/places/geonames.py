"""Fetching one file from GeoNames. Call it only once the user has agreed: the request tells where they have been.

GeoNames makes its files anew every day and keeps no old ones, so we cannot know their checksums. A zip has its own.
"""

import os
from pathlib import Path

from photoorg.download import DownloadError, Progress, Source, download
from photoorg.errors import PhotoorgError, reason

NAME_TABLES = ("admin1CodesASCII.txt", "admin2Codes.txt")  # the names of regions, and of counties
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

"""Where our own files are kept."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

_APP = "photoorg"
# A thumbnail is named by its fingerprint in hexadecimal, and lies in a folder named by the first two digits.
_THUMBNAIL_NAME = re.compile(r"[0-9a-f]{16}\.jpg")


@dataclass(frozen=True)
class Home:
    data: Path  # the folder for what cannot be made again, or only slowly
    thumbnails: Path
    shared: Path  # the prepared model and towns, which are the same for every library

    @classmethod
    def at(cls, folder: Path) -> "Home":
        """The home that keeps one library's catalog and thumbnails in this folder."""
        return cls(folder.absolute(), folder.absolute() / "thumbnails", user_cache_path(_APP, appauthor=False))

    @classmethod
    def from_environment(cls) -> "Home":
        """The home at PHOTOORG_HOME, or else in the system's usual folders."""
        if folder := os.environ.get("PHOTOORG_HOME"):
            return cls.at(Path(folder).expanduser())
        cache = user_cache_path(_APP, appauthor=False)
        return cls(user_data_path(_APP, appauthor=False), cache / "thumbnails", cache)

    @property
    def catalog(self) -> Path:
        return self.data / "catalog.sqlite"

    @property
    def gazetteers(self) -> Path:
        return self.data / "gazetteers"

    @property
    def settings(self) -> Path:
        return self.data / "window.ini"

    @property
    def logs(self) -> Path:
        return self.data / "logs"

    def vectors(self, model: str) -> Path:
        """The file of this model's embeddings. Each model has its own, since two models' cannot be compared."""
        return self.data / f"vectors-{model}.bin"

    @property
    def former_vectors(self) -> Path:
        """The file in which version 1.0 kept its model's embeddings."""
        return self.data / "vectors.bin"

    def thumbnail(self, fingerprint: int) -> str:
        """The path of the thumbnail with this fingerprint, whether or not it has been made."""
        name = f"{fingerprint % 2**64:016x}"  # as unsigned, so that there is no minus sign
        return f"{self.thumbnails}{os.sep}{name[:2]}{os.sep}{name}.jpg"

    def thumbnail_files(self) -> Iterator[os.DirEntry[str]]:
        """Yield every thumbnail's directory entry. Other files, and folders that cannot be listed, are skipped."""
        for number in range(256):
            with suppress(OSError), os.scandir(self.thumbnails / f"{number:02x}") as entries:
                yield from (entry for entry in entries if _THUMBNAIL_NAME.fullmatch(entry.name))

    def stored_thumbnails(self) -> list[int]:
        """The fingerprints of the thumbnails that are on disk."""
        return [int.from_bytes(bytes.fromhex(entry.name[:16]), signed=True) for entry in self.thumbnail_files()]

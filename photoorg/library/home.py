"""Where our own files are kept."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

_APP = "photoorg"


@dataclass(frozen=True)
class Home:
    data: Path  # cannot be made again, or only slowly
    thumbnails: Path
    shared: Path  # the prepared model and towns, which are the same for every library

    @classmethod
    def at(cls, folder: Path) -> "Home":
        return cls(folder.absolute(), folder.absolute() / "thumbnails", user_cache_path(_APP, appauthor=False))

    @classmethod
    def from_environment(cls) -> "Home":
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

    def thumbnail(self, fingerprint: int) -> str:
        name = f"{fingerprint % 2**64:016x}"
        return f"{self.thumbnails}{os.sep}{name[:2]}{os.sep}{name}.jpg"

    def stored_thumbnails(self) -> list[int]:
        """Their fingerprints."""
        names = (name for _, _, files in os.walk(self.thumbnails) for name in files if len(name) == 20)
        return [int.from_bytes(bytes.fromhex(name[:16]), signed=True) for name in names if name.endswith(".jpg")]

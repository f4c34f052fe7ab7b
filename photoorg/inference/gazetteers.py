"""The library's gazetteer: the world's towns, which are prepared on first use, and the landmarks that were added."""

import threading

from filelock import FileLock

from photoorg.home import Home
from photoorg.places.gazetteer import Gazetteer
from photoorg.places.towns import has_towns, prepare_towns, towns_file
from photoorg.workers import run_apart


class Gazetteers:
    """Opens the gazetteer anew when one is added. The old one stays open, since another thread may be using it."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._by_version: dict[str, Gazetteer] = {}
        self._opening = threading.Lock()

    def version(self) -> str:
        """A text that changes when a gazetteer is added or removed."""
        added = [path for path in self._home.gazetteers.glob("[!.]*") if path.suffix in (".sqlite", ".json")]
        stamps = sorted((path.name, path.stat().st_mtime_ns) for path in added)
        return ascii([towns_file(self._home.shared).name, *stamps])

    def are_towns_ready(self) -> bool:
        return has_towns(self._home.shared)

    def _prepare_towns(self) -> None:
        towns = towns_file(self._home.shared)
        with FileLock(towns.with_suffix(".lock")):
            if not self.are_towns_ready():  # another program may have been at it
                run_apart(prepare_towns, towns)

    def current(self) -> Gazetteer:
        """The gazetteer with all that has been added. The first use ever takes a few seconds, to prepare the towns."""
        with self._opening:
            version = self.version()
            if version not in self._by_version:
                if not self.are_towns_ready():
                    self._prepare_towns()
                self._by_version[version] = Gazetteer(towns_file(self._home.shared), self._home.gazetteers)
            return self._by_version[version]

    def close(self) -> None:
        for gazetteer in self._by_version.values():
            gazetteer.close()

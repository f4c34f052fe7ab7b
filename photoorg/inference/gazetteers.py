"""Opening the gazetteer, which names positions.

It is made of the world's towns, which are prepared on first use, and of any files of landmarks that the user added.
"""

import threading

from filelock import FileLock

from photoorg.home import Home
from photoorg.places.gazetteer import Gazetteer
from photoorg.places.towns import has_towns, prepare_towns, towns_file
from photoorg.workers import run_in_own_process


class Gazetteers:
    """Opens a new `Gazetteer` whenever the files change. Older ones stay open, since a thread may be using them."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._by_version: dict[str, Gazetteer] = {}
        self._opening = threading.Lock()

    def version(self) -> str:
        """A text that changes when a file of landmarks is added, changed or removed."""
        added = [path for path in self._home.gazetteers.glob("[!.]*") if path.suffix in (".sqlite", ".json")]
        stamps = sorted((path.name, path.stat().st_mtime_ns) for path in added)
        return ascii([towns_file(self._home.shared).name, *stamps])

    def are_towns_ready(self) -> bool:
        return has_towns(self._home.shared)

    def _prepare_towns(self) -> None:
        towns = towns_file(self._home.shared)
        with FileLock(towns.with_suffix(".lock")):
            if not self.are_towns_ready():  # another program may have prepared them while we waited for the lock
                run_in_own_process(prepare_towns, towns)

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

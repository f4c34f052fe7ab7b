"""An open library: the stores that every other module here works on."""

import threading
from types import TracebackType
from typing import Self

from filelock import FileLock

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.recovery import recover
from photoorg.catalog.vectors import Vectors
from photoorg.errors import PhotoorgError
from photoorg.home import Home
from photoorg.labels.teaching import Lessons
from photoorg.places.gazetteer import Gazetteer
from photoorg.places.towns import has_towns, prepare_towns, towns_file
from photoorg.vision.encoders import ModelFiles
from photoorg.vision.shape import WIDTH
from photoorg.workers import run_apart

__all__ = ["Catalog", "Library"]


class Library:
    """Any thread may use it, and several programs may have the same one open."""

    def __init__(self, home: Home) -> None:
        self.home = home
        try:
            home.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.catalog = Catalog(home.catalog)
            self.notice = recover(self.catalog)  # what opening had to repair
        except OSError as error:
            advice = "Make it writable, or set PHOTOORG_HOME to a folder that is."
            raise PhotoorgError(f"The catalog cannot be kept in {home.data}: {error.strerror}. {advice}") from error
        self.vectors = Vectors(home.data / "vectors.bin", WIDTH)
        self.model = ModelFiles(home.shared)
        self._gazetteers: dict[str, Gazetteer] = {}
        self._lessons = None, Lessons()
        self._opening = threading.Lock()

    def revision(self) -> int:
        """Goes up with every change, whichever program makes it."""
        return self.catalog.db.rev

    def gazetteer_version(self) -> str:
        """Changes when a gazetteer is added or removed."""
        added = (path for path in self.home.gazetteers.glob("[!.]*") if path.suffix in (".sqlite", ".json"))
        return ascii(
            [towns_file(self.home.shared).name, *sorted((path.name, path.stat().st_mtime_ns) for path in added)]
        )

    def gazetteer(self) -> Gazetteer:
        """The first use ever takes a few seconds, to prepare the world's towns."""
        with self._opening:
            if (version := self.gazetteer_version()) not in self._gazetteers:
                towns = towns_file(self.home.shared)
                if not has_towns(self.home.shared):
                    with FileLock(towns.with_suffix(".lock")):
                        if not has_towns(self.home.shared):  # another program may have been at it
                            run_apart(prepare_towns, towns)
                self._gazetteers[version] = Gazetteer(towns, self.home.gazetteers)
            return self._gazetteers[version]

    def lessons(self) -> Lessons:
        if (version := self.catalog.recall("lessons version")) != self._lessons[0]:
            self._lessons = version, Lessons.from_bytes(self.catalog.recall("lessons"))
        return self._lessons[1]

    def close(self) -> None:
        for gazetteer in self._gazetteers.values():
            gazetteer.close()
        self.catalog.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

"""What every group of commands works with."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from photoorg.gui.services.session import Session
from photoorg.library.corrections import Correction
from photoorg.library.library import Catalog, Library
from photoorg.library.queries import browse

Make = Callable[[Catalog, list[int]], Correction]  # builds a correction, given the ids of photos or of events


class CommandGroup(QObject):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._parent = parent

    def _correct_photos(self, make: Make, *, with_stacks: bool = True) -> None:
        """Apply the correction that `make` builds for the selected photos, if there are any.

        `with_stacks` includes the photos behind the selected tiles: the rest of a closed stack, or of a cover's event.
        """
        if photos := self._session.state.selected(with_stacks=with_stacks):
            self._session.correct(lambda catalog: make(catalog, photos))

    def _correct_events(self, make: Make) -> None:
        """Apply the correction that `make` builds for the selected photos' events."""
        self._correct_photos(lambda catalog, photos: make(catalog, browse.events_of(catalog, photos)))

    def _first_selected(self) -> int | None:
        """The id of the selected photo that comes first in the timeline, which need not be the current one."""
        photos = self._session.state.selected(with_stacks=False)
        return photos[0] if photos else None

    def _read_first_selected(self, then: Callable[[browse.Photo], object]) -> None:
        """Read the first selected photo from the catalog and, if there is one, call `then` with it."""
        ids = self._session.state.selected(with_stacks=False)[:1]

        def read(library: Library) -> list[browse.Photo]:
            return list(browse.photos(library.catalog, ids))

        def deliver(photos: list[browse.Photo]) -> None:
            if photos:
                then(photos[0])

        self._session.quick_reads.run(read, deliver, key="first selected")

"""The library's folders, and its other collections: albums, saved searches and the user's own places."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QWidget

from photoorg.gui.commands.group import CommandGroup
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.dialogs import ask_paths, ask_text
from photoorg.library import corrections
from photoorg.library.library import Catalog


class CollectionCommands(CommandGroup):
    def __init__(self, session: Session, indexing: Indexing, parent: QWidget) -> None:
        super().__init__(session, parent)
        self._indexing = indexing

    def _ask_name(self, title: str, old_name: str, make: Callable[[Catalog, str], corrections.Correction]) -> None:
        """Ask for a name, offering `old_name`, and apply the correction that `make` builds from the answer."""

        def correct(new_name: str) -> None:
            self._session.correct(lambda catalog: make(catalog, new_name))

        ask_text(self._parent, title, correct, text=old_name)

    def ask_folder_to_open(self) -> None:
        pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        ask_paths(self._parent, self.tr("Open a folder of photos"), self._indexing.add, start=pictures)

    def ask_folder_to_leave_out(self, start: str = "") -> None:
        title = self.tr("Leave a folder out of the library")
        ask_paths(self._parent, title, lambda paths: self.leave_out_folder(paths[0]), start=start)

    def leave_out_folder(self, folder: Path) -> None:
        self._session.correct(lambda catalog: corrections.leave_out_folder(catalog, folder))

    def ask_album_name(self, album: str) -> None:
        self._ask_name(
            self.tr("Rename album"), album, lambda catalog, name: corrections.rename_album(catalog, album, name)
        )

    def delete_album(self, album: str) -> None:
        self._session.correct(lambda catalog: corrections.delete_album(catalog, album))

    def ask_search_name(self) -> None:
        query = self._session.state.query
        self._ask_name(self.tr("Save search"), query, lambda _, name: corrections.save_search(name, query))

    def delete_search(self, name: str) -> None:
        self._session.correct(lambda _: corrections.save_search(name, query=None))

    def forget_place(self, name: str) -> None:
        self._session.correct(lambda _: corrections.remove_own_place(name))

"""The menu of a row in the browse tree."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from photoorg.gui.commands.commands import Commands
from photoorg.library.queries.facets import Facet, Group


class FacetMenu(QMenu):
    def __init__(self, group: str, facet: Facet, commands: Commands, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        key = facet.key  # a name, a trip's id or a folder's path
        collections = commands.collections
        match group:
            case Group.ALBUMS:
                self.addAction(self.tr("Rename album…"), lambda: collections.ask_album_name(key))
                self.addAction(self.tr("Delete album"), lambda: collections.delete_album(key))
            case Group.TRIPS:
                self.addAction(self.tr("Rename trip…"), lambda: commands.trips.ask_title(int(key), facet.name))
                self.addAction(self.tr("Dissolve trip"), lambda: commands.trips.dissolve(int(key)))
            case Group.SEARCHES:
                self.addAction(self.tr("Delete saved search"), lambda: collections.delete_search(key))
            case Group.PLACES:
                self.addAction(self.tr("Forget this place"), lambda: collections.forget_place(key))
            case Group.FOLDERS:
                self.addAction(self.tr("Exclude a folder within it…"), lambda: collections.ask_folder_to_leave_out(key))
                self.addAction(self.tr("Remove from library"), lambda: collections.leave_out_folder(Path(key)))

"""The menu of a row in the browse tree."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from photoorg.gui.commands.collections import CollectionCommands
from photoorg.library.queries.facets import Facet, Group


class FacetMenu(QMenu):
    def __init__(self, group: str, facet: Facet, commands: CollectionCommands, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        key = facet.key  # a name, a trip's id or a folder's path
        match group:
            case Group.ALBUMS:
                self.addAction(self.tr("Rename album…"), lambda: commands.ask_album_name(key))
                self.addAction(self.tr("Delete album"), lambda: commands.delete_album(key))
            case Group.TRIPS:
                self.addAction(self.tr("Rename trip…"), lambda: commands.ask_trip_title(int(key), facet.name))
            case Group.SEARCHES:
                self.addAction(self.tr("Delete saved search"), lambda: commands.delete_search(key))
            case Group.PLACES:
                self.addAction(self.tr("Forget this place"), lambda: commands.forget_place(key))
            case Group.FOLDERS:
                self.addAction(self.tr("Exclude a folder within it…"), lambda: commands.ask_folder_to_leave_out(key))
                self.addAction(self.tr("Remove from library"), lambda: commands.leave_out_folder(Path(key)))

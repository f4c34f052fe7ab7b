"""The window's left panel: the search box, the browse tree, indexing's progress, and a button to open a folder."""

from PySide6.QtWidgets import QWidget

from photoorg.gui.commands.commands import Commands
from photoorg.gui.panels.browse_tree import BrowseTree
from photoorg.gui.panels.progress import ProgressPanel
from photoorg.gui.panels.search_box import SearchBox
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import push_button
from photoorg.gui.widgets.icons import icon
from photoorg.gui.widgets.layouts import column


class CommandPanel(QWidget):
    def __init__(self, session: Session, indexing: Indexing, commands: Commands) -> None:
        super().__init__()
        self.search_box = SearchBox(session)
        self.tree = BrowseTree(session, commands)
        self.progress = ProgressPanel(indexing)
        self.open_button = push_button(self.tr("Open folder…"), commands.collections.ask_folder_to_open)
        self.open_button.setIcon(icon("folder"))
        top = column(self.search_box, margins=(10, 9, 10, 4))
        bottom = column(self.open_button, margins=(10, 0, 10, 10))
        self.setLayout(column(top, column(self.tree, margins=(4, 0, 4, 0)), self.progress, bottom, spacing=4))
        self.setMinimumWidth(190)

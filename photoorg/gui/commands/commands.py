"""Every command, for menus, panels and views to call."""

from typing import Protocol

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from photoorg.gui.commands.collections import CollectionCommands
from photoorg.gui.commands.dates import DateCommands
from photoorg.gui.commands.events import EventCommands
from photoorg.gui.commands.files import FileCommands
from photoorg.gui.commands.landmarks import LandmarkCommands
from photoorg.gui.commands.photos import PhotoCommands
from photoorg.gui.commands.places import PlaceCommands
from photoorg.gui.commands.program import ProgramCommands
from photoorg.gui.commands.sharing import SharingCommands
from photoorg.gui.commands.trips import TripCommands
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.jobs import BackgroundJobs
from photoorg.gui.services.session import Session


class WindowCommands(Protocol):
    """The commands that only the main window can carry out, since they reach across its parts."""

    def close(self) -> bool: ...
    def focus_search(self) -> None: ...
    def focus_keyword_field(self) -> None: ...
    def focus_scene_field(self) -> None: ...
    def rename_event(self) -> None: ...
    def show_context_menu(self, point: QPoint) -> None: ...
    def toggle_full_screen(self) -> None: ...
    def toggle_inspector(self) -> None: ...
    def toggle_slideshow(self) -> None: ...
    def zoom_by(self, factor: float) -> None: ...


class Commands:
    def __init__(
        self, session: Session, indexing: Indexing, jobs: BackgroundJobs, window: WindowCommands, parent: QWidget
    ) -> None:
        """Dialogs open over `parent`."""
        self.window = window
        self.photos = PhotoCommands(session, parent)
        self.dates = DateCommands(session, parent)
        self.places = PlaceCommands(session, parent)
        self.events = EventCommands(session, parent)
        self.trips = TripCommands(session, parent)
        self.files = FileCommands(session, parent)
        self.collections = CollectionCommands(session, indexing, parent)
        self.landmarks = LandmarkCommands(session, indexing, jobs, parent)
        self.sharing = SharingCommands(session, jobs, parent)
        self.program = ProgramCommands(session, indexing, parent)

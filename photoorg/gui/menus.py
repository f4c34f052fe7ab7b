"""The menus and their shortcuts, as tables."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from photoorg.gui.commands.commands import Commands
from photoorg.gui.commands.photos import MOST_STARS
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.session import Session
from photoorg.gui.views.view import View
from photoorg.gui.widgets.controls import escape_mnemonics
from photoorg.library.corrections import journal

Key = QKeySequence.StandardKey

_ZOOM_STEP = 1.25
_LONGEST_STEP_NAME = 60  # a correction's name is cut to this many characters after Undo and Redo
_MOST_VIEW_SHORTCUTS = 9  # Ctrl+1 to Ctrl+9


class Item(NamedTuple):
    id: str  # its key in `Menus.actions`
    text: str
    run: Callable[[], object]
    keys: tuple[str | Key, ...] = ()


class Submenu(NamedTuple):
    title: str
    items: Sequence[Item]


class _Separator(Enum):
    SEPARATOR = auto()


SEPARATOR = _Separator.SEPARATOR
Entry = Item | Submenu | _Separator


def _shortcuts(keys: Sequence[str | Key]) -> list[QKeySequence]:
    """This system's key sequences for these keys, without repeats: Qt ignores a shortcut that is given twice."""
    by_text = {}
    for key in keys:
        sequences = QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)]
        for sequence in sequences:
            by_text[sequence.toString()] = sequence
    return list(by_text.values())


class Menus(QObject):
    def __init__(
        self, window: QMainWindow, session: Session, indexing: Indexing, commands: Commands, views: Sequence[View]
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._commands = commands
        self.actions: dict[str, QAction] = {}
        bar = window.menuBar()
        self._fill(bar.addMenu(self.tr("&File")), self._file_entries(indexing))
        self._fill(bar.addMenu(self.tr("&Edit")), self._edit_entries())
        self._fill(bar.addMenu(self.tr("&View")), self._view_entries(views))
        photo_menu = bar.addMenu(self.tr("&Photo"))
        photo_actions = self._fill(photo_menu, self._photo_entries())
        event_menu = bar.addMenu(self.tr("Eve&nt"))
        event_actions = self._fill(event_menu, self._event_entries())
        trip_menu = bar.addMenu(self.tr("&Trip"))
        trip_actions = self._fill(trip_menu, self._trip_entries())
        self._fill(bar.addMenu(self.tr("&Help")), self._help_entries())
        self._selection_actions = [*photo_actions, *event_actions, *trip_actions, self.actions["copy"]]

        self.context = QMenu(window)  # for a right click on photos
        self.context.addActions(photo_menu.actions())
        self.context.addSeparator()
        self.context.addMenu(event_menu)
        self.context.addMenu(trip_menu)
        self.context.addActions([self.actions["copy"], self.actions["export"]])

        for signal in (session.selection_changed, session.view_changed, session.overlay_changed, session.query_changed):
            signal.connect(self._update_enabled)
        session.catalog_changed.connect(self._update_enabled)  # the selected photos may be on other trips now
        session.catalog_changed.connect(self._update_undo_and_redo)
        self._update_enabled()

    def _fill(self, menu: QMenu, entries: Sequence[Entry]) -> list[QAction]:
        """Add the entries to the menu, and return their actions, with those of submenus."""
        actions = []
        for entry in entries:
            if isinstance(entry, Item):
                action = menu.addAction(entry.text, entry.run)
                action.setShortcuts(_shortcuts(entry.keys))
                self._window.addAction(action)  # so that it works in full screen, where the menu bar is hidden
                self.actions[entry.id] = action
                actions.append(action)
            elif isinstance(entry, Submenu):
                submenu = QMenu(entry.title, menu)
                actions.append(menu.addMenu(submenu))
                actions.extend(self._fill(submenu, entry.items))
            else:
                menu.addSeparator()
        return actions

    def _file_entries(self, indexing: Indexing) -> list[Entry]:
        commands = self._commands
        return [
            Item("open", self.tr("Open folder…"), commands.collections.ask_folder_to_open, (Key.Open,)),
            Item("rescan", self.tr("Look for changes"), indexing.scan_all, ("F5",)),
            Item("exclude", self.tr("Leave a folder out…"), commands.collections.ask_folder_to_leave_out),
            SEPARATOR,
            Item("landmarks", self.tr("Get landmarks…"), commands.landmarks.ask_countries),
            Item("gazetteer", self.tr("Add gazetteer files…"), commands.landmarks.ask_files),
            Item("geotag", self.tr("Geotag from GPX tracks…"), commands.places.ask_tracks),
            SEPARATOR,
            Item("export", self.tr("Export…"), commands.sharing.ask_export, ("Ctrl+E",)),
            Item("sidecars", self.tr("Write XMP sidecars…"), commands.sharing.ask_sidecars),
            SEPARATOR,
            Item("quit", self.tr("Quit"), commands.window.close, ("Ctrl+Q",)),
        ]

    def _edit_entries(self) -> list[Entry]:
        commands = self._commands
        session = self._session
        return [
            Item("undo", self.tr("Undo"), session.undo, (Key.Undo,)),
            Item("redo", self.tr("Redo"), session.redo, ("Ctrl+Shift+Z", Key.Redo)),
            SEPARATOR,
            Item("copy", self.tr("Copy"), commands.files.copy, (Key.Copy,)),
            Item("select all", self.tr("Select all"), session.select_all, (Key.SelectAll,)),
            Item("select none", self.tr("Select none"), lambda: session.select([]), ("Ctrl+Shift+A",)),
            SEPARATOR,
            Item("find", self.tr("Find"), commands.window.focus_search, (Key.Find, "/")),
            Item("save search", self.tr("Save search…"), commands.collections.ask_search_name, (Key.Save,)),
            SEPARATOR,
            Item("preferences", self.tr("Preferences…"), commands.program.ask_preferences, ("Ctrl+,",)),
        ]

    def _view_entries(self, views: Sequence[View]) -> list[Entry]:
        window = self._commands.window
        main_views = [view for view in views if not view.is_overlay]
        switches = []
        for number, view in enumerate(main_views, 1):
            keys = (f"Ctrl+{number}",) if number <= _MOST_VIEW_SHORTCUTS else ()
            show = partial(self._session.show_view, view.name)
            switches.append(Item(f"view {view.name}", view.translated_title, show, keys))
        return [
            *switches,
            SEPARATOR,
            Item("zoom in", self.tr("Zoom in"), lambda: window.zoom_by(_ZOOM_STEP), (Key.ZoomIn, "Ctrl+=")),
            Item("zoom out", self.tr("Zoom out"), lambda: window.zoom_by(1 / _ZOOM_STEP), (Key.ZoomOut,)),
            SEPARATOR,
            Item("inspector", self.tr("Inspector"), window.toggle_inspector, ("Ctrl+I", "I")),
            Item("full screen", self.tr("Full screen"), window.toggle_full_screen, ("F11", "Ctrl+Shift+F")),
            Item("slideshow", self.tr("Slideshow"), window.toggle_slideshow, ("Ctrl+Shift+S",)),
        ]

    def _rating_items(self) -> list[Item]:
        items = []
        for stars in range(MOST_STARS + 1):
            text = "★" * stars if stars else self.tr("None")
            rate = partial(self._commands.photos.set_rating, stars)
            items.append(Item(f"rate {stars}", text, rate, keys=(str(stars),)))
        return items

    def _photo_entries(self) -> list[Entry]:
        commands = self._commands
        photos = commands.photos
        return [
            Item("similar", self.tr("More like this"), photos.find_similar, ("M",)),
            Item("stack", self.tr("Open or close stack"), photos.toggle_current_stack, ("B",)),
            SEPARATOR,
            Item("favourite", self.tr("Favourite"), photos.toggle_favourite, ("F",)),
            Submenu(self.tr("Rating"), self._rating_items()),
            Item("rotate right", self.tr("Rotate right"), lambda: photos.rotate(90), ("Ctrl+R", "]")),
            Item("rotate left", self.tr("Rotate left"), lambda: photos.rotate(-90), ("Ctrl+Shift+R", "[")),
            Item("keyword", self.tr("Add keyword"), commands.window.focus_keyword_field, ("K",)),
            Item("scene", self.tr("Add scene"), commands.window.focus_scene_field, ("S",)),
            Item("album", self.tr("Add to album…"), photos.ask_album, ("A",)),
            SEPARATOR,
            Item("date", self.tr("Set date…"), commands.dates.ask_date, ("D",)),
            Item("shift", self.tr("Shift camera's clock…"), commands.dates.ask_shift),
            Item("place", self.tr("Set place…"), commands.places.ask_place, ("P",)),
            Item("no place", self.tr("Remove place"), commands.places.remove_place),
            Item("own place", self.tr("Name this place…"), commands.places.ask_own_place),
            SEPARATOR,
            Item("show in folder", self.tr("Show in folder"), commands.files.show_in_folder),
            Item("open outside", self.tr("Open in default program"), commands.files.open_outside),
            Item("open with", self.tr("Open with…"), commands.files.ask_program),
            SEPARATOR,
            Item("hide", self.tr("Hide or unhide"), photos.toggle_hidden, ("H",)),
            Item("trash", self.tr("Move to trash…"), commands.files.ask_trash, ("Del", "Ctrl+Backspace")),
        ]

    def _event_entries(self) -> list[Entry]:
        commands = self._commands
        events = commands.events
        return [
            Item("rename", self.tr("Rename"), commands.window.rename_event, ("F2",)),
            Item("label", self.tr("Label…"), events.ask_label, ("L",)),
            Item("event place", self.tr("Set place…"), commands.places.ask_event_place),
            Item("cover", self.tr("Use photo as cover"), events.set_cover, ("C",)),
            SEPARATOR,
            Item("merge", self.tr("Merge events"), events.merge, ("Ctrl+M",)),
            Item("split", self.tr("Split here"), events.split, ("Ctrl+K",)),
            Item("move", self.tr("Move to event…"), events.ask_move, ("E",)),
            Item("new event", self.tr("New event from selection"), events.make_event, ("Ctrl+N",)),
        ]

    def _trip_entries(self) -> list[Entry]:
        trips = self._commands.trips
        return [
            Item("rename trip", self.tr("Rename…"), trips.ask_title_of_selected),
            SEPARATOR,
            Item("new trip", self.tr("New trip from selection"), trips.make, ("Ctrl+T",)),
            Item("merge trips", self.tr("Merge trips"), trips.merge, ("Ctrl+Shift+M",)),
            Item("split trip", self.tr("Split trip here"), trips.split, ("Ctrl+Shift+K",)),
            Item("dissolve trip", self.tr("Dissolve trip"), trips.dissolve_selected),
        ]

    def _help_entries(self) -> list[Entry]:
        program = self._commands.program
        return [
            Item("search help", self.tr("Searching"), program.explain_search, (Key.HelpContents,)),
            Item("log", self.tr("Show the log"), program.show_log),
            Item("about", self.tr("About photoorg"), program.show_credits),
        ]

    def _update_enabled(self) -> None:
        state = self._session.state
        has_photos = bool(state.selection.photos) and state.front_view.has_selection
        for action in self._selection_actions:
            action.setEnabled(has_photos)
        trips = self._commands.trips.selected() if has_photos else set()
        for id in ("rename trip", "split trip", "dissolve trip"):
            self.actions[id].setEnabled(any(trips))
        self.actions["merge trips"].setEnabled(len(trips) > 1)
        self.actions["save search"].setEnabled(state.is_searching)

    def _update_undo_and_redo(self) -> None:
        self._session.lookups.run(
            lambda library: journal.next_steps(library.catalog), self._name_undo_and_redo, key="steps"
        )

    def _name_undo_and_redo(self, names: tuple[str | None, str | None]) -> None:
        def text(verb: str, name: str | None) -> str:
            return f"{verb}: {escape_mnemonics(name[:_LONGEST_STEP_NAME])}" if name else verb

        undo_name, redo_name = names
        self.actions["undo"].setText(text(self.tr("Undo"), undo_name))
        self.actions["redo"].setText(text(self.tr("Redo"), redo_name))

"""The menus and their shortcuts, as one table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from photoorg.gui.services.session import GRID_VIEWS, VIEWS
from photoorg.gui.widgets.controls import unmarked
from photoorg.library.corrections import journal

if TYPE_CHECKING:
    from photoorg.gui.window import Window

Key = QKeySequence.StandardKey


class Item(NamedTuple):
    id: str
    text: str
    act: Callable[[], object]
    keys: tuple[str | Key, ...] = ()


class Menus(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.actions: dict[str, QAction] = {}
        self._add(self.tr("&File"), self._file())
        self._add(self.tr("&Edit"), self._edit())
        self._add(self.tr("&View"), self._view())
        self._photo_menu = self._add(self.tr("&Photo"), self._photo())
        self._event_menu = self._add(self.tr("Eve&nt"), self._event())
        rating = QMenu(self.tr("Rating"), self._photo_menu)
        self._photo_menu.insertMenu(self.actions["rotate right"], rating)
        self._fill(
            rating,
            [
                Item(f"rate {n}", "★" * n or self.tr("None"), partial(window.photos.set_rating, n), (str(n),))
                for n in range(6)
            ],
        )
        self._add(
            self.tr("&Help"),
            [
                Item("search help", self.tr("Searching"), window.commands.explain_search, (Key.HelpContents,)),
                Item("about", self.tr("About photoorg"), window.commands.about),
            ],
        )
        self.context = QMenu(window)
        self.context.addActions(self._photo_menu.actions())
        self.context.addSeparator()
        self.context.addMenu(self._event_menu)
        self.context.addActions([self.actions["copy"], self.actions["export"]])
        for signal in (self._session.selection_changed, self._session.view_changed, self._session.query_changed):
            signal.connect(self._enable)
        self._session.catalog_changed.connect(self._name_steps)
        self._enable()

    def _add(self, title: str, items: list[Item | None]) -> QMenu:
        menu = self._window.menuBar().addMenu(title)
        self._fill(menu, items)
        return menu

    def _fill(self, menu: QMenu, items: list[Item | None]) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
                continue
            self.actions[item.id] = action = menu.addAction(item.text, item.act)
            sequences = (
                QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)] for key in item.keys
            )
            action.setShortcuts(list({each.toString(): each for some in sequences for each in some}.values()))
            self._window.addAction(action)  # so that it works in full screen, where the menu bar is hidden

    def _file(self) -> list[Item | None]:
        commands = self._window.commands
        return [
            Item("open", self.tr("Open folder…"), commands.open_folder, (Key.Open,)),
            Item("rescan", self.tr("Look for changes"), self._window.indexing.scan_all, ("F5",)),
            Item("exclude", self.tr("Leave a folder out…"), commands.exclude_folder),
            None,
            Item("landmarks", self.tr("Get landmarks…"), commands.get_landmarks),
            Item("gazetteer", self.tr("Add gazetteer files…"), commands.add_gazetteer_files),
            Item("geotag", self.tr("Geotag from GPX tracks…"), commands.geotag),
            None,
            Item("export", self.tr("Export…"), commands.export, ("Ctrl+E",)),
            Item("sidecars", self.tr("Write XMP sidecars…"), commands.write_sidecars),
            None,
            Item("quit", self.tr("Quit"), self._window.close, ("Ctrl+Q",)),
        ]

    def _edit(self) -> list[Item | None]:
        window, session = self._window, self._session
        return [
            Item("undo", self.tr("Undo"), lambda: session.step(redo=False), (Key.Undo,)),
            Item("redo", self.tr("Redo"), lambda: session.step(redo=True), ("Ctrl+Shift+Z", Key.Redo)),
            None,
            Item("copy", self.tr("Copy"), window.photos.copy, (Key.Copy,)),
            Item("select all", self.tr("Select all"), session.select_all, (Key.SelectAll,)),
            Item("select none", self.tr("Select none"), lambda: session.select([]), ("Ctrl+Shift+A",)),
            None,
            Item("find", self.tr("Find"), window.focus_search, (Key.Find, "/")),
            Item("save search", self.tr("Save search…"), window.commands.save_search, (Key.Save,)),
            None,
            Item("preferences", self.tr("Preferences…"), window.commands.edit_preferences, ("Ctrl+,",)),
        ]

    def _view(self) -> list[Item | None]:
        window, names = self._window, self._window.display.view_names
        return [
            *(
                Item(view, names[view], partial(self._session.show_view, view), (f"Ctrl+{n}",))
                for n, view in enumerate(VIEWS, 1)
            ),
            None,
            Item("zoom in", self.tr("Zoom in"), lambda: window.zoom(1.25), (Key.ZoomIn, "Ctrl+=")),
            Item("zoom out", self.tr("Zoom out"), lambda: window.zoom(0.8), (Key.ZoomOut,)),
            None,
            Item("inspector", self.tr("Inspector"), window.toggle_inspector, ("Ctrl+I", "I")),
            Item("full screen", self.tr("Full screen"), window.toggle_full_screen, ("F11", "Ctrl+Shift+F")),
            Item("slideshow", self.tr("Slideshow"), window.toggle_slideshow, ("Ctrl+Shift+S",)),
        ]

    def _photo(self) -> list[Item | None]:
        window, photos = self._window, self._window.photos
        return [
            Item("similar", self.tr("More like this"), photos.find_similar, ("M",)),
            Item("stack", self.tr("Open or close stack"), self._session.toggle_current_stack, ("B",)),
            None,
            Item("favourite", self.tr("Favourite"), photos.toggle_favourite, ("F",)),
            Item("rotate right", self.tr("Rotate right"), lambda: photos.rotate(90), ("Ctrl+R", "]")),
            Item("rotate left", self.tr("Rotate left"), lambda: photos.rotate(-90), ("Ctrl+Shift+R", "[")),
            Item("keyword", self.tr("Add keyword"), lambda: window.focus_field(window.inspector.keyword_edit), ("K",)),
            Item("scene", self.tr("Add scene"), lambda: window.focus_field(window.inspector.scene_edit), ("S",)),
            Item("album", self.tr("Add to album…"), photos.ask_album, ("A",)),
            None,
            Item("date", self.tr("Set date…"), photos.ask_date, ("D",)),
            Item("shift", self.tr("Shift camera's clock…"), photos.ask_shift),
            Item("place", self.tr("Set place…"), photos.ask_place, ("P",)),
            Item("no place", self.tr("Remove place"), photos.remove_place),
            Item("own place", self.tr("Name this place…"), photos.ask_own_place),
            None,
            Item("show in folder", self.tr("Show in folder"), photos.show_in_folder),
            Item("open outside", self.tr("Open in default program"), photos.open_outside),
            Item("open with", self.tr("Open with…"), photos.ask_program),
            None,
            Item("hide", self.tr("Hide or unhide"), photos.toggle_hidden, ("H",)),
            Item("trash", self.tr("Move to trash…"), photos.ask_trash, ("Del", "Ctrl+Backspace")),
        ]

    def _event(self) -> list[Item | None]:
        photos = self._window.photos
        return [
            Item("rename", self.tr("Rename"), self._window.rename_event, ("F2",)),
            Item("label", self.tr("Label…"), photos.ask_event_label, ("L",)),
            Item("event place", self.tr("Set place…"), lambda: photos.ask_place(of_event=True)),
            Item("cover", self.tr("Use photo as cover"), photos.set_cover, ("C",)),
            None,
            Item("merge", self.tr("Merge events"), photos.merge, ("Ctrl+M",)),
            Item("split", self.tr("Split here"), photos.split, ("Ctrl+K",)),
            Item("move", self.tr("Move to event…"), photos.ask_move, ("E",)),
            Item("new event", self.tr("New event from selection"), photos.make_event, ("Ctrl+N",)),
        ]

    def show_context(self, point: QPoint) -> None:
        self.context.popup(point)

    def _enable(self) -> None:
        session = self._session
        has_photos = bool(session.selection) and (session.view in GRID_VIEWS or session.is_viewing)
        rating = (action for id, action in self.actions.items() if id.startswith("rate"))
        for action in (*self._photo_menu.actions(), *self._event_menu.actions(), *rating, self.actions["copy"]):
            action.setEnabled(has_photos)
        self.actions["save search"].setEnabled(bool(session.query.strip()))

    def _name_steps(self) -> None:
        def show(names: tuple[str | None, str | None]) -> None:
            for id, verb, name in zip(("undo", "redo"), (self.tr("Undo"), self.tr("Redo")), names, strict=True):
                self.actions[id].setText(f"{verb}: {unmarked(name[:60])}" if name else verb)

        self._session.lookups.run(lambda: journal.next_steps(self._session.library.catalog), show, key="steps")

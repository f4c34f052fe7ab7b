"""What can be done to the library as a whole: folders, landmarks, tracks, albums, searches, export, preferences."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QStandardPaths, Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QMenu, QSpinBox, QWidget

from photoorg import __version__
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.jobs import Errand, Errands
from photoorg.gui.services.session import Session
from photoorg.gui.widgets import dialogs, theme
from photoorg.gui.widgets.controls import check_box, label, photo_count
from photoorg.gui.widgets.dialogs import Form, ask_paths, ask_text
from photoorg.library import corrections, places
from photoorg.library.queries.credits import credit_lines
from photoorg.library.queries.facets import Facet

if TYPE_CHECKING:
    from photoorg.library.files.export import ExportOptions
    from photoorg.library.files.report import Report


class LibraryCommands(QObject):
    def __init__(self, session: Session, indexing: Indexing, errands: Errands, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._library = session.library
        self._indexing = indexing
        self._errands = errands
        self._parent = parent

    def open_folder(self) -> None:
        pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        ask_paths(self._parent, self.tr("Open a folder of photos"), self._indexing.add, start=pictures)

    def exclude_folder(self, start: str = "") -> None:
        ask_paths(
            self._parent,
            self.tr("Leave a folder out of the library"),
            lambda paths: self._leave_out(paths[0]),
            start=start,
        )

    def _leave_out(self, folder: Path) -> None:
        self._session.correct(lambda catalog: corrections.leave_out_folder(catalog, folder))

    def save_search(self) -> None:
        query = self._session.query
        ask_text(
            self._parent,
            self.tr("Save search"),
            lambda name: self._session.correct(lambda _: corrections.save_search(name, query)),
            text=query,
        )

    def geotag(self) -> None:
        def correct(name: str, track: places.Track) -> None:
            self._session.correct(lambda catalog: corrections.geotag(catalog, track, name))

        def then(paths: list[Path]) -> None:
            for path in paths:
                self._session.chores.run(partial(places.read_gpx, path), partial(correct, path.name))

        ask_paths(self._parent, self.tr("Geotag photos from tracks"), then, files=self.tr("GPX tracks (*.gpx *.GPX)"))

    def show_menu(self, group: str, facet: Facet, point: QPoint) -> None:
        """For a row of the browse tree."""
        correct, key, menu = self._session.correct, facet.key, QMenu(self._parent)

        def renaming(title: str, make: Callable[..., corrections.Correction], subject: str | int) -> Callable[[], None]:
            return lambda: ask_text(
                self._parent, title, lambda name: correct(lambda catalog: make(catalog, subject, name)), text=facet.name
            )

        choices: dict[str, Callable[[], dict[str, Callable[[], object]]]] = {
            "albums": lambda: {
                self.tr("Rename album…"): renaming(self.tr("Rename album"), corrections.rename_album, key),
                self.tr("Delete album"): lambda: correct(lambda catalog: corrections.delete_album(catalog, key)),
            },
            "trips": lambda: {
                self.tr("Rename trip…"): renaming(self.tr("Rename trip"), corrections.set_trip_title, int(key))
            },
            "searches": lambda: {
                self.tr("Delete saved search"): lambda: correct(lambda _: corrections.save_search(key, None))
            },
            "places": lambda: {
                self.tr("Forget this place"): lambda: correct(lambda _: corrections.remove_own_place(key))
            },
            "folders": lambda: {
                self.tr("Exclude a folder within it…"): lambda: self.exclude_folder(key),
                self.tr("Remove from library"): lambda: self._leave_out(Path(key)),
            },
        }
        for text, act in choices[group]().items():
            menu.addAction(text, act)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(point)

    # Landmarks

    def get_landmarks(self) -> None:
        self._session.lookups.run(lambda: places.missing_countries(self._library), self._ask_countries, key="countries")

    def _ask_countries(self, countries: list[places.Country]) -> None:
        if not countries:
            self._session.told.emit(
                self.tr("You have landmarks for every country that your photos are known to be in.")
            )
            return
        note = self.tr(
            "Each country's list of places is downloaded from geonames.org, which sees the countries you choose. "
            "Your photos and their positions stay on this computer."
        )
        form = Form(self._parent, self.tr("Get landmarks"), note, self.tr("Download"))
        choices = QListWidget()
        choices.setAccessibleName(self.tr("Countries"))
        items = {
            country.code: QListWidgetItem(f"{country.name} ({photo_count(country.photos)})", choices)
            for country in countries
        }
        for item in items.values():
            item.setCheckState(Qt.CheckState.Checked)
        form.fields.addRow(choices)
        form.ask(
            lambda: self._add_gazetteers(
                [code for code, item in items.items() if item.checkState() == Qt.CheckState.Checked]
            )
        )

    def add_gazetteer_files(self) -> None:
        files = self.tr("GeoNames and NGA GNS files (*.zip *.txt)")
        ask_paths(
            self._parent,
            self.tr("Add gazetteer files"),
            lambda paths: self._add_gazetteers(list(map(str, paths))),
            files=files,
        )

    def _add_gazetteers(self, sources: list[str]) -> None:
        text = self.tr("Adding landmarks…")

        def work(errand: Errand) -> places.Added:
            def report(name: str, done: int, total: int) -> None:
                errand.tell(f"{text} {name} {f'{done / total:.0%}' if total else f'{done:,}'}")

            errand.tell(text)
            return errand.worker.call(places.add, self._library.home, sources, report=report)

        def then(added: places.Added) -> None:
            self._indexing.request()
            if added.problems:
                self._session.failed.emit(" ".join(added.problems[:3]))
            else:
                self._session.told.emit("; ".join(added.done[:4]))

        self._errands.run(work, then)

    # Taking work elsewhere

    def _tell_written(self, text: str, report: "Report") -> None:
        self._session.told.emit(text.format(report.count))
        if report.problems:
            dialogs.show_lines(self._parent, self.tr("These were left out"), report.problems)

    def _chosen(self) -> list[int]:
        return self._session.selected() or self._session.timeline.matching.tolist()

    def export(self) -> None:
        photos = self._chosen()
        form = Form(
            self._parent,
            self.tr("Export {}").format(photo_count(len(photos))),
            self.tr("No file is ever overwritten."),
            self.tr("Choose folder…"),
        )
        size = QComboBox()
        no_location = check_box(self.tr("Leave out the location, and words that name places"), False)
        no_names = check_box(self.tr("Leave out people's names, keywords and captions"), False)
        size.addItem(self.tr("Original"), None)
        for pixels in (4096, 2048, 1280):
            size.addItem(self.tr("{} pixels").format(pixels), pixels)
        form.fields.addRow(self.tr("Size"), size)
        form.fields.addRow("", no_location)
        form.fields.addRow("", no_names)

        def ask_folder() -> None:
            from photoorg.library.files.export import ExportOptions

            options = ExportOptions(size.currentData(), not no_location.isChecked(), not no_names.isChecked())
            then = partial(self._export, photos, options)
            ask_paths(self._parent, self.tr("Export to"), then, start=self._session.preferences.export_folder)

        form.ask(ask_folder)

    def _export(self, photos: list[int], options: "ExportOptions", folders: list[Path]) -> None:
        text = self.tr("Exporting {} of {}…")

        def work(errand: Errand) -> "Report":
            from photoorg.library.files.export import export

            return export(self._library, photos, folders[0], options, lambda *at: errand.tell(text.format(*at)))

        self._session.prefer(export_folder=str(folders[0]))
        self._errands.run(work, partial(self._tell_written, self.tr("Photos exported: {}")))

    def write_sidecars(self) -> None:
        photos, text = self._chosen(), self.tr("Writing sidecars, {} of {}…")
        note = self.tr(
            "A small .xmp file beside each photo gets what you have changed here: keywords, captions, ratings, albums, "
            "events and places. digiKam, darktable and Immich read it, and what they have changed in it is kept. "
            "The photos are not changed."
        )

        def work(errand: Errand) -> "Report":
            from photoorg.library.files.sidecars import write_sidecars

            return write_sidecars(self._library, photos, lambda *at: errand.tell(text.format(*at)))

        form = Form(
            self._parent, self.tr("Write sidecars for {}").format(photo_count(len(photos))), note, self.tr("Write")
        )
        form.ask(lambda: self._errands.run(work, partial(self._tell_written, self.tr("Sidecars written: {}"))))

    # The program

    def edit_preferences(self) -> None:
        now = self._session.preferences
        form = Form(self._parent, self.tr("Preferences"))
        look = QComboBox()
        for name, value in (
            (self.tr("Follow the system"), "system"),
            (self.tr("Light"), "light"),
            (self.tr("Dark"), "dark"),
        ):
            look.addItem(name, value)
        look.setCurrentIndex(max(look.findData(now.theme), 0))
        seconds = QSpinBox(minimum=1, maximum=60, value=now.slide_seconds, suffix=" s")
        form.fields.addRow(self.tr("Appearance"), look)
        form.fields.addRow(self.tr("Time for each slide"), seconds)
        texts = {
            "newest_first": self.tr("Newest events first"),
            "stack_bursts": self.tr("Stack bursts and near-duplicates"),
            "watch_folders": self.tr("Watch folders for changes"),
            "download_model": self.tr("Download the labelling model if it is missing"),
        }
        boxes = {name: check_box(text, getattr(now, name)) for name, text in texts.items()}
        for box in boxes.values():
            form.fields.addRow(box)

        def then() -> None:
            self._session.prefer(
                theme=look.currentData(),
                slide_seconds=seconds.value(),
                **{name: box.isChecked() for name, box in boxes.items()},
            )
            theme.apply_theme(look.currentData())
            self._indexing.watch()

        form.ask(then)

    def about(self) -> None:
        dialogs.show_lines(self._parent, f"photoorg {__version__}", credit_lines())

    def explain_search(self) -> None:
        examples = {
            self.tr("dog on a beach"): self.tr("what is in the picture"),
            self.tr("dinner in Zermatt 2022"): self.tr("what, where and when together"),
            self.tr("last summer, August 2022, 2018-2020, christmas 2020"): self.tr("dates"),
            self.tr("last trip, videos, Paris or London"): self.tr("trips, kinds of photo, and either"),
            '"red car" -2019': self.tr("quotes bind words; a minus leaves out"),
            "place:Bath  scene:coast  event:skiing  keyword:Anna": self.tr("a word in just that field"),
            "is:raw  is:hidden  rating:4  camera:iphone": self.tr("more fields"),
        }
        form = Form(self._parent, self.tr("Searching"), action=self.tr("Close"), can_cancel=False)
        form.fields.setHorizontalSpacing(24)
        for query, meaning in examples.items():
            form.fields.addRow(label(query), label(meaning, muted=True))
        form.ask()

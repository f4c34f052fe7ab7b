"""Exporting copies of photos, and writing sidecars.

The modules that do so are slow to import, so each is imported only when its command is used.
"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QWidget

from photoorg.gui.commands.group import CommandGroup
from photoorg.gui.services.jobs import BackgroundJobs, Job
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import check_box, photo_count
from photoorg.gui.widgets.dialogs import Form, ask_paths, show_lines
from photoorg.library.library import Library

if TYPE_CHECKING:
    from photoorg.library.files.export import ExportOptions
    from photoorg.library.files.report import Report

_EXPORT_SIZES = (4096, 2048, 1280)  # pixels on the long side


class SharingCommands(CommandGroup):
    def __init__(self, session: Session, jobs: BackgroundJobs, parent: QWidget) -> None:
        super().__init__(session, parent)
        self._jobs = jobs

    def _selected_or_all(self) -> list[int]:
        """The selected photos or, if none is, all that match the search."""
        return self._session.state.selected() or self._session.timeline.matching.tolist()

    def _tell_written(self, text: str, report: "Report") -> None:
        """Say how a job went. `text` has {} for the number of files that it wrote."""
        self._session.told.emit(text.format(report.count))
        if report.problems:
            show_lines(self._parent, self.tr("These were left out"), report.problems)

    def ask_export(self) -> None:
        photos = self._selected_or_all()
        title = self.tr("Export {}").format(photo_count(len(photos)))
        form = Form(self._parent, title, self.tr("No file is ever overwritten."), self.tr("Choose folder…"))
        size = QComboBox()
        size.addItem(self.tr("Original"), None)
        for pixels in _EXPORT_SIZES:
            size.addItem(self.tr("{} pixels").format(pixels), pixels)
        no_location = check_box(self.tr("Leave out the location, and words that name places"), is_checked=False)
        no_names = check_box(self.tr("Leave out people's names, keywords and captions"), is_checked=False)
        form.fields.addRow(self.tr("Size"), size)
        form.fields.addRow("", no_location)
        form.fields.addRow("", no_names)

        def accept() -> None:
            from photoorg.library.files.export import ExportOptions

            options = ExportOptions(
                long_side=size.currentData(),
                keep_location=not no_location.isChecked(),
                keep_names=not no_names.isChecked(),
            )
            self._ask_export_folder(photos, options)

        form.ask(accept)

    def _ask_export_folder(self, photos: list[int], options: "ExportOptions") -> None:
        start = self._session.preferences.export_folder
        ask_paths(
            self._parent, self.tr("Export to"), lambda paths: self._export(photos, options, paths[0]), start=start
        )

    def _export(self, photos: list[int], options: "ExportOptions", folder: Path) -> None:
        text = self.tr("Exporting {} of {}…")

        def work(library: Library, job: Job) -> "Report":
            from photoorg.library.files.export import export

            return export(library, photos, folder, options, lambda done, total: job.report(text.format(done, total)))

        self._session.set_preferences(export_folder=str(folder))
        self._jobs.run(work, partial(self._tell_written, self.tr("Photos exported: {}")))

    def ask_sidecars(self) -> None:
        photos = self._selected_or_all()
        title = self.tr("Write sidecars for {}").format(photo_count(len(photos)))
        note = self.tr(
            "A small .xmp file beside each photo gets what you have changed here: keywords, captions, ratings, albums, "
            "events and places. digiKam, darktable and Immich read it, and what they have changed in it is kept. "
            "The photos are not changed."
        )
        Form(self._parent, title, note, self.tr("Write")).ask(lambda: self._write_sidecars(photos))

    def _write_sidecars(self, photos: list[int]) -> None:
        text = self.tr("Writing sidecars, {} of {}…")

        def work(library: Library, job: Job) -> "Report":
            from photoorg.library.files.sidecars import write_sidecars

            return write_sidecars(library, photos, lambda done, total: job.report(text.format(done, total)))

        self._jobs.run(work, partial(self._tell_written, self.tr("Sidecars written: {}")))

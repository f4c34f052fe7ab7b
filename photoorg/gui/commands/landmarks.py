"""Adding gazetteers (lists of named places), so that photos are placed at sights and not only in towns."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from photoorg.gui.commands.group import CommandGroup
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.jobs import BackgroundJobs, Job
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import photo_count
from photoorg.gui.widgets.dialogs import Form, ask_paths
from photoorg.library import places
from photoorg.library.library import Library

# Each file or country gives one line, of a problem or of a result. A message has only the first few.
_MOST_PROBLEMS_SHOWN = 3
_MOST_RESULTS_SHOWN = 4


class LandmarkCommands(CommandGroup):
    def __init__(self, session: Session, indexing: Indexing, jobs: BackgroundJobs, parent: QWidget) -> None:
        super().__init__(session, parent)
        self._indexing = indexing
        self._jobs = jobs

    def ask_countries(self) -> None:
        self._session.lookups.run(places.missing_countries, self._offer_countries, key="countries")

    def _offer_countries(self, countries: list[places.Country]) -> None:
        if not countries:
            text = self.tr("You have landmarks for every country that your photos are known to be in.")
            self._session.told.emit(text)
            return
        note = self.tr(
            "Each country's list of places is downloaded from geonames.org, which sees the countries you choose. "
            "Your photos and their positions stay on this computer."
        )
        form = Form(self._parent, self.tr("Get landmarks"), note, self.tr("Download"))
        choices = QListWidget()
        choices.setAccessibleName(self.tr("Countries"))
        items = {}
        for country in countries:
            item = QListWidgetItem(f"{country.name} ({photo_count(country.photos)})", choices)
            item.setCheckState(Qt.CheckState.Checked)
            items[country.code] = item
        form.fields.addRow(choices)

        def download() -> None:
            self._add_gazetteers([code for code, item in items.items() if item.checkState() == Qt.CheckState.Checked])

        form.ask(download)

    def ask_files(self) -> None:
        def add(paths: list[Path]) -> None:
            self._add_gazetteers([str(path) for path in paths])

        files = self.tr("GeoNames and NGA GNS files (*.zip *.txt)")
        ask_paths(self._parent, self.tr("Add gazetteer files"), add, files=files)

    def _add_gazetteers(self, sources: list[str]) -> None:
        """Add gazetteers from these files or country codes, as a background job."""
        text = self.tr("Adding landmarks…")

        def work(library: Library, job: Job) -> places.Added:
            def show_progress(name: str, done: int, total: int) -> None:
                amount = f"{done / total:.0%}" if total else f"{done:,}"  # only a download knows its total
                job.report(f"{text} {name} {amount}")

            job.report(text)
            # `places.add` runs in a worker process. Its calls to its last argument come back to `show_progress` here.
            return job.process.call(places.add, library.home, sources, report=show_progress)

        self._jobs.run(work, self._after_adding)

    def _after_adding(self, added: places.Added) -> None:
        self._indexing.request_run()  # the indexer notices the new gazetteers, and names the photos' places anew
        if added.problems:
            self._session.failed.emit(" ".join(added.problems[:_MOST_PROBLEMS_SHOWN]))
        else:
            self._session.told.emit("; ".join(added.done[:_MOST_RESULTS_SHOWN]))

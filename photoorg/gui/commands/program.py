"""The program itself: its preferences, its help, its log and its credits."""

from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from photoorg import __version__
from photoorg.gui.commands.group import CommandGroup
from photoorg.gui.commands.log_dialog import LogDialog
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.session import Session
from photoorg.gui.state.preferences import Theme
from photoorg.gui.widgets.controls import check_box, label
from photoorg.gui.widgets.dialogs import Form, show_lines
from photoorg.gui.widgets.theme import apply_theme
from photoorg.library.queries.credits import credit_lines
from photoorg.logs import read_log


class ProgramCommands(CommandGroup):
    def __init__(self, session: Session, indexing: Indexing, parent: QWidget) -> None:
        super().__init__(session, parent)
        self._indexing = indexing

    def ask_preferences(self) -> None:
        self._session.quick_reads.run(lambda library: library.catalog.is_reading_text(), self._ask_preferences)

    def _ask_preferences(self, is_reading_text: bool) -> None:
        preferences = self._session.preferences
        form = Form(self._parent, self.tr("Preferences"))
        themes = QComboBox()
        themes.addItem(self.tr("Follow the system"), Theme.SYSTEM.value)
        themes.addItem(self.tr("Light"), Theme.LIGHT.value)
        themes.addItem(self.tr("Dark"), Theme.DARK.value)
        themes.setCurrentIndex(themes.findData(preferences.theme.value))
        seconds = QSpinBox(minimum=1, maximum=60, value=preferences.slide_seconds, suffix=" s")
        newest_first = check_box(self.tr("Newest events first"), preferences.newest_first)
        stack_bursts = check_box(self.tr("Stack bursts and near-duplicates"), preferences.stack_bursts)
        watch_folders = check_box(self.tr("Watch folders for changes"), preferences.watch_folders)
        download_model = check_box(self.tr("Download the labelling model if it is missing"), preferences.download_model)
        read_text = check_box(self.tr("Read the text in photos (off deletes what was read)"), is_reading_text)
        form.fields.addRow(self.tr("Appearance"), themes)
        form.fields.addRow(self.tr("Time for each slide"), seconds)
        for box in (newest_first, stack_bursts, watch_folders, download_model, read_text):
            form.fields.addRow(box)

        def save() -> None:
            self._session.set_preferences(
                theme=Theme(themes.currentData()),
                slide_seconds=seconds.value(),
                newest_first=newest_first.isChecked(),
                stack_bursts=stack_bursts.isChecked(),
                watch_folders=watch_folders.isChecked(),
            )
            if download_model.isChecked() != preferences.download_model:
                self._indexing.set_download_model(download_model.isChecked())
            if read_text.isChecked() != is_reading_text:
                self._indexing.set_reading_text(read_text.isChecked())
            apply_theme(self._session.preferences.theme)
            self._indexing.update_watch()

        form.ask(save)

    def show_credits(self) -> None:
        show_lines(self._parent, f"photoorg {__version__}", credit_lines())

    def show_log(self) -> None:
        folder = self._session.home.logs
        self._session.quick_reads.run(
            lambda _: read_log(folder), lambda text: LogDialog(self._parent, text, folder).ask(), key="log"
        )

    def explain_search(self) -> None:
        examples = {
            self.tr("dog on a beach"): self.tr("what is in the picture, in English or another language"),
            "text:invoice": self.tr("words that can be read in the picture"),
            self.tr("dinner in Zermatt 2022"): self.tr("what, where and when together"),
            self.tr("last summer, August 2022, 2018-2020, christmas 2020"): self.tr("dates"),
            self.tr("last trip, videos"): self.tr("trips, and kinds of photo"),
            self.tr("(dog or cat) not in London"): self.tr("either, and not"),
            '"red car" -2019': self.tr("quotes bind words; a minus leaves out"),
            "place:Bath  scene:coast  event:skiing  keyword:Anna": self.tr("a word in just that field"),
            "is:raw  is:hidden  rating:4  camera:iphone": self.tr("more fields"),
        }
        form = Form(self._parent, self.tr("Searching"), action=self.tr("Close"), can_cancel=False)
        form.fields.setHorizontalSpacing(24)
        for query, meaning in examples.items():
            form.fields.addRow(label(query), label(meaning, muted=True))
        form.ask()

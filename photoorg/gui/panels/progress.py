"""What indexing is doing, how long is left, and a way to pause it."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from photoorg.gui.services.indexing import Indexing
from photoorg.gui.widgets.controls import column, label, link_button, row, tip, tool_button
from photoorg.gui.widgets.icons import icon
from photoorg.library.indexer import Phase, Progress

_QUIET_MS = 600  # a rescan that finds nothing is over before it is worth a word


class ProgressPanel(QWidget):
    def __init__(self, indexing: Indexing) -> None:
        super().__init__()
        self._indexing = indexing
        self._began: tuple[Progress, float] | None = None  # the first report of this stage, and when
        self.title = label(wrap=True)
        self.detail = label(muted=True, scale=0.92, wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(self.tr("Indexing progress"))
        self.pause_button = tool_button("pause", self.tr("Pause"), lambda: indexing.set_paused(not indexing.is_paused))
        self.cancel_button = link_button(self.tr("Cancel"), lambda: indexing.set_download_model(False))
        top = row(self.title, self.cancel_button, self.pause_button)
        self.setLayout(column(top, self.bar, self.detail, margins=(14, 6, 10, 10), spacing=4))
        self._appear = QTimer(self, interval=_QUIET_MS, singleShot=True)
        self._appear.timeout.connect(lambda: self.setVisible(indexing.is_running))
        self.hide()
        indexing.changed.connect(self._update)

    def _time_left(self, progress: Progress) -> str:
        if not self._began or self._began[0].step != progress.step or self._began[0].done > progress.done:
            self._began = progress, time.monotonic()
        done, seconds = progress.done - self._began[0].done, time.monotonic() - self._began[1]
        if seconds < 1.5 or not done:
            return ""
        left = (progress.total - progress.done) * seconds / done
        if left < 55:
            return self.tr("about {} s left").format(5 * round(left / 5 + 0.5))
        return (
            self.tr("about {} min left").format(round(left / 60))
            if left < 5400
            else self.tr("about {} h left").format(round(left / 3600))
        )

    def _update(self) -> None:
        progress, is_paused = self._indexing.progress, self._indexing.is_paused
        if not self._indexing.is_running:
            self._began = None
            self.hide()
            return
        if progress and progress.total:
            self.show()
        elif self.isHidden() and not self._appear.isActive():
            self._appear.start()
        stage = progress.step.title if progress else self.tr("Looking for changes")
        self.title.setText(self.tr("Paused") if is_paused else stage)
        name = self.tr("Resume") if is_paused else self.tr("Pause")
        if name != self.pause_button.accessibleName():
            self.pause_button.setIcon(icon("play" if is_paused else "pause"))
            self.pause_button.setToolTip(tip(name))
            self.pause_button.setAccessibleName(name)
            self._began = None
        self.cancel_button.setVisible(bool(progress and progress.step.phase is Phase.DOWNLOAD))
        self.bar.setRange(0, 1000 if is_paused or (progress and progress.total) else 0)
        parts = []
        if progress and progress.total:
            self.bar.setValue(1000 * progress.done // progress.total)
            unit = 10**6 if progress.step.phase is Phase.DOWNLOAD else 1
            amount = self.tr("{} of {}").format(f"{progress.done // unit:,}", f"{progress.total // unit:,}")
            parts = [amount + " MB" * (unit > 1), "" if is_paused else self._time_left(progress)]
        self.detail.setText(" · ".join(filter(None, parts)))

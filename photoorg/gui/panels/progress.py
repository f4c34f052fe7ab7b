"""What indexing is doing, how long is left, and a way to pause it."""

import time
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from photoorg.gui.services.indexing import Indexing
from photoorg.gui.widgets.controls import joined, label, link_button, tool_button, tooltip
from photoorg.gui.widgets.icons import icon
from photoorg.gui.widgets.layouts import column, row
from photoorg.library.indexer import Phase, Progress

_APPEAR_DELAY_MS = 600  # with no total to show, the panel stays hidden this long, so a quick rescan passes unseen
_BAR_STEPS = 1000
_MEGABYTE = 10**6
# All in seconds
_ESTIMATES_AFTER = 1.5  # the time left is shown once a step has run for this long
_SECONDS_BELOW = 55  # less time left than this is shown in seconds
_MINUTES_BELOW = 90 * 60  # less than this in minutes, and any more in hours
_ROUND_UP_TO = 5  # seconds are shown as a multiple of this


class _Baseline(NamedTuple):
    """The first report of a step, which its speed is measured from."""

    progress: Progress
    time: float


class ProgressPanel(QWidget):
    def __init__(self, indexing: Indexing) -> None:
        super().__init__()
        self._indexing = indexing
        self._baseline: _Baseline | None = None
        self.title = label(wrap=True)
        self.detail = label(muted=True, scale=0.92, wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(self.tr("Indexing progress"))
        self.pause_button = tool_button("pause", self.tr("Pause"), lambda: indexing.set_paused(not indexing.is_paused))
        self.cancel_download_button = link_button(self.tr("Cancel"), lambda: indexing.set_download_model(False))
        top = row(self.title, self.cancel_download_button, self.pause_button)
        self.setLayout(column(top, self.bar, self.detail, margins=(14, 6, 10, 10), spacing=4))
        self._appear = QTimer(self, interval=_APPEAR_DELAY_MS, singleShot=True)
        self._appear.timeout.connect(lambda: self.setVisible(indexing.is_running))
        self.hide()
        indexing.changed.connect(self._update)

    def _update_baseline(self, progress: Progress) -> _Baseline:
        """Return the baseline, which starts anew if this is another step or if the count has gone back."""
        old = self._baseline
        if old and old.progress.step == progress.step and old.progress.done <= progress.done:
            return old
        self._baseline = _Baseline(progress, time.monotonic())
        return self._baseline

    def _time_left(self, progress: Progress) -> str:
        """An estimate in words; empty while it is too early for one."""
        baseline = self._update_baseline(progress)
        done = progress.done - baseline.progress.done
        elapsed = time.monotonic() - baseline.time
        if elapsed < _ESTIMATES_AFTER or not done:
            return ""
        seconds = (progress.total - progress.done) * elapsed / done
        if seconds < _SECONDS_BELOW:
            rounded_up = _ROUND_UP_TO * round(seconds / _ROUND_UP_TO + 0.5)
            return self.tr("about {} s left").format(rounded_up)
        if seconds < _MINUTES_BELOW:
            return self.tr("about {} min left").format(round(seconds / 60))
        return self.tr("about {} h left").format(round(seconds / 3600))

    def _amount(self, progress: Progress) -> str:
        text = self.tr("{} of {}")
        if progress.step.phase is Phase.DOWNLOAD:
            return text.format(f"{progress.done // _MEGABYTE:,}", f"{progress.total // _MEGABYTE:,}") + " MB"
        return text.format(f"{progress.done:,}", f"{progress.total:,}")

    def _update_pause_button(self, is_paused: bool) -> None:
        name = self.tr("Resume") if is_paused else self.tr("Pause")
        has_changed = name != self.pause_button.accessibleName()
        if has_changed:
            self.pause_button.setIcon(icon("play" if is_paused else "pause"))
            self.pause_button.setToolTip(tooltip(name))
            self.pause_button.setAccessibleName(name)
            self._baseline = None  # time spent paused must not count towards the speed

    def _update(self) -> None:
        if not self._indexing.is_running:
            self._baseline = None
            self.hide()
            return
        progress = self._indexing.progress
        is_paused = self._indexing.is_paused
        step_title = progress.step.title if progress else self.tr("Looking for changes")
        self.title.setText(self.tr("Paused") if is_paused else step_title)
        self._update_pause_button(is_paused)
        self.cancel_download_button.setVisible(progress is not None and progress.step.phase is Phase.DOWNLOAD)
        if progress and progress.total:
            self.bar.setRange(0, _BAR_STEPS)
            self.bar.setValue(_BAR_STEPS * progress.done // progress.total)
            self.detail.setText(joined(self._amount(progress), "" if is_paused else self._time_left(progress)))
            self.show()
        else:
            self.bar.setRange(0, _BAR_STEPS if is_paused else 0)  # a range of 0 to 0 makes Qt's busy animation
            self.detail.clear()
            if self.isHidden() and not self._appear.isActive():
                self._appear.start()

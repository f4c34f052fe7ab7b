"""When the selected photos were taken."""

from datetime import timedelta

import numpy as np
from PySide6.QtCore import QDateTime, QTimeZone
from PySide6.QtWidgets import QDateTimeEdit

from photoorg.clock import Precision, iso_text, to_clock, to_datetime
from photoorg.gui.commands.group import CommandGroup
from photoorg.gui.widgets.controls import check_box, photo_count
from photoorg.gui.widgets.dialogs import Form, ask_text
from photoorg.library import corrections
from photoorg.library.queries import browse


class DateCommands(CommandGroup):
    def ask_date(self) -> None:
        selected = self._session.state.selected(with_stacks=True)
        if not selected:
            return

        def set_date(text: str) -> None:
            self._correct_photos(lambda catalog, photos: corrections.set_date(catalog, photos, text))

        # The date comes from the snapshot, not a worker, so that the dialog opens at once. If it opened later, the
        # first keys typed for it would act as shortcuts.
        columns = self._session.timeline.snapshot.photos
        # The time that is typed goes to the earliest photo whose time is known, so that is the one to show.
        photo = selected[np.lexsort((columns.clock[selected], columns.precision[selected]))[0]]
        taken = to_datetime(int(columns.clock[photo]))
        old_date = iso_text(taken, Precision(int(columns.precision[photo])))
        note = self.tr("As much as you know: 1987, June 1987 or 20 June 1987 14:30. Several photos keep their spacing.")
        ask_text(self._parent, self.tr("Set date"), set_date, text=old_date, note=note, is_valid=corrections.typed_date)

    def ask_shift(self) -> None:
        self._read_first_selected(self._find_same_camera)

    def _find_same_camera(self, photo: browse.Photo) -> None:
        self._session.quick_reads.run(
            lambda library: browse.photos_of_camera(library.catalog, photo.id),
            lambda same_camera: self._show_shift_form(photo, same_camera),
        )

    def _show_shift_form(self, photo: browse.Photo, same_camera: list[int]) -> None:
        note = self.tr("This photo's clock said {}. Say when it was really taken, and the others move by as much.")
        note = note.format(photo.taken.isoformat(" "))
        form = Form(self._parent, self.tr("Shift a camera's clock"), note, self.tr("Shift"))
        edit = QDateTimeEdit(displayFormat="yyyy-MM-dd HH:mm:ss", calendarPopup=True)
        edit.setTimeZone(QTimeZone.utc())  # a plain clock, with no summer time of its own
        edit.setDateTime(QDateTime.fromSecsSinceEpoch(to_clock(photo.taken), QTimeZone.utc()))
        form.fields.addRow(self.tr("Really taken"), edit)
        camera = photo.camera or self.tr("this camera")
        text = self.tr("All {} from {} in this event or trip").format(photo_count(len(same_camera)), camera)
        whole_camera = check_box(text, is_checked=len(self._session.selection.photos) == 1)
        form.fields.addRow(whole_camera)

        def shift() -> None:
            by = timedelta(seconds=edit.dateTime().toSecsSinceEpoch() - to_clock(photo.taken))
            others = same_camera if whole_camera.isChecked() else []
            self._correct_photos(lambda catalog, photos: corrections.shift_time(catalog, list({*photos, *others}), by))

        form.ask(shift)

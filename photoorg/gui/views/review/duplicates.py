"""Duplicates side by side, to keep one or both. Keeping both is not recorded, so that pair is offered again."""

from functools import partial

from PySide6.QtCore import Qt

from photoorg.clock import iso_text
from photoorg.gui.services import desktop
from photoorg.gui.views.review.queue import PhotoFrame, ReviewQueue
from photoorg.gui.views.view import ViewContext
from photoorg.gui.widgets.controls import joined, label, push_button, tooltip
from photoorg.gui.widgets.layouts import STRETCH, column, row, space
from photoorg.library.files import duplicates, trash
from photoorg.library.files.duplicates import Duplicate, Side
from photoorg.library.library import Library
from photoorg.library.queries import browse
from photoorg.text import readable

_PATH_MARGIN = 40  # pixels; a path is shortened to half the page's width, less this


def _read_sizes_and_dates(pair: Duplicate, library: Library) -> dict[int, str]:
    """By photo id, a line of text with the size in pixels and the date of each of the pair's photos."""
    return {
        photo.id: f"{photo.width} × {photo.height} · {iso_text(photo.taken, photo.precision)}"
        for photo in browse.photos(library.catalog, [pair.left.photo, pair.right.photo])
    }


class DuplicateReview(ReviewQueue[Duplicate]):
    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.setAccessibleName(self.tr("Duplicates"))
        self._files = context.commands.files
        self.title = label(scale=1.5, bold=True)
        self._left_frame = PhotoFrame(context.pictures)
        self._right_frame = PhotoFrame(context.pictures)
        self._left_note = label(wrap=True)
        self._right_note = label(wrap=True)
        self.keep_left_button = push_button(self.tr("Keep only this one…"), self._keep_left)
        self.keep_right_button = push_button(self.tr("Keep only this one…"), self._keep_right)
        skip = push_button(self.tr("Keep both  (Space)"), self.go_to_next)
        top = row(self.title, STRETCH, self.counter, space(6), skip)
        left = column(self._left_frame, self._left_note, self.keep_left_button)
        right = column(self._right_frame, self._right_note, self.keep_right_button)
        self._set_item_layout(column(top, row(left, right, spacing=16), margins=(24, 4, 24, 20), spacing=10))

    @staticmethod
    def _find(library: Library) -> list[Duplicate]:
        return duplicates.duplicates(library)

    def _present(self, item: Duplicate) -> None:
        self.title.setText(self.tr("Two copies of one file") if item.is_exact else self.tr("These look the same"))
        self._show_photos({self._left_frame: item.left.photo, self._right_frame: item.right.photo})
        read = partial(_read_sizes_and_dates, item)
        self._session.quick_reads.run(read, partial(self._show_notes, item), key="duplicate")

    def _show_notes(self, pair: Duplicate, sizes_and_dates: dict[int, str]) -> None:
        """Write each file's path under its picture, and then its size and date."""
        room = self.width() // 2 - _PATH_MARGIN
        for note, side in ((self._left_note, pair.left), (self._right_note, pair.right)):
            path = note.fontMetrics().elidedText(readable(side.path), Qt.TextElideMode.ElideLeft, room)
            note.setText(joined(path, sizes_and_dates.get(side.photo, ""), separator="\n"))
            note.setToolTip(tooltip(readable(side.path)))

    def _present_end(self) -> None:
        self.placeholder.set_message("stack", self.tr("No more duplicates") if self.items else self.tr("No duplicates"))

    def _after_undo(self) -> None:
        self.reload()

    def _keep_left(self) -> None:
        pair = self.items[self.index]
        self._keep(pair.left, pair.right)

    def _keep_right(self) -> None:
        pair = self.items[self.index]
        self._keep(pair.right, pair.left)

    def _keep(self, kept: Side, other: Side) -> None:
        """Find out which files would go to the trash, and then ask the user."""
        self._session.slow_reads.run(
            lambda library: duplicates.plan_keeping(library, kept, other), partial(self._confirm, kept), key="trash"
        )

    def _confirm(self, kept: Side, plan: trash.Plan) -> None:
        note = self.tr("The one that you keep gets their keywords, captions, ratings and albums.")
        self._files.confirm_trash(plan, partial(self._trash_the_other, kept, plan), note)

    def _trash_the_other(self, kept: Side, plan: trash.Plan) -> None:
        self._session.do_undoable(lambda library: duplicates.keep_one(library, kept, plan, desktop.move_to_trash))
        self.go_to_next()

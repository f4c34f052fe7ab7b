"""What the review's tabs share: things to decide, one after another."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QStackedWidget, QWidget

from photoorg.gui.services.pictures import PictureRequest, Pictures
from photoorg.gui.services.session import Change
from photoorg.gui.views.view import ViewContext
from photoorg.gui.widgets.controls import label
from photoorg.gui.widgets.layouts import panel
from photoorg.gui.widgets.placeholder import Placeholder
from photoorg.library.corrections.journal import Outcome
from photoorg.library.library import Library
from photoorg.library.queries.timeline import Tile

Item = TypeVar("Item")

_PICTURE_LONG_SIDE = 1100  # pixels, at which photos are decoded
_STEP_BY_KEY = {Qt.Key.Key_Right: 1, Qt.Key.Key_Space: 1, Qt.Key.Key_Left: -1}


class PhotoFrame(QWidget):
    """Shows a photo as large as fits."""

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures = pictures
        self.tile: Tile | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        pictures.arrived.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        image = self._pictures.get(self.tile) if self.tile else None
        if image is None or image.isNull():
            return
        rect = QRectF()
        rect.setSize(QSizeF(image.size()).scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio))
        rect.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(rect, image)


class ReviewQueue(QStackedWidget, Generic[Item]):
    """Shows one item at a time, or a placeholder when there is none to show.

    A subclass gives its widgets to `_set_item_layout`, and overrides the four methods that raise.
    """

    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        self._session = context.session
        self._pictures = context.pictures
        self.items: list[Item] = []
        self.index = 0  # of the item that is shown; past the last when all are done
        self.placeholder = Placeholder()
        self.counter = label(muted=True)  # "3 of 10"
        self._item_page = QWidget()
        self.addWidget(self.placeholder)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._session.corrected.connect(self._after_correction)

    @staticmethod
    def _find(library: Library) -> list[Item]:
        """The items to decide. It runs in a worker."""
        raise NotImplementedError

    def _present(self, item: Item) -> None:
        """Fill in the subclass's widgets with this item."""
        raise NotImplementedError

    def _present_end(self) -> None:
        """Fill in the placeholder, for when there are no items, or no more."""
        raise NotImplementedError

    def _after_undo(self) -> None:
        """Go back, since the user has undone a correction while this queue is on screen."""
        raise NotImplementedError

    def _set_item_layout(self, layout: QLayout) -> None:
        self._item_page = panel(layout)
        self.addWidget(self._item_page)

    def _show_photos(self, photos: dict[PhotoFrame, int], upcoming: Sequence[int] = ()) -> None:
        """Put each photo in its frame, and load its picture. The `upcoming` photos are then loaded ahead of need."""
        timeline = self._session.timeline
        for frame, photo in photos.items():
            frame.tile = timeline.tile_of(photo)
            frame.update()
        side = round(_PICTURE_LONG_SIDE * self.devicePixelRatio())
        self._pictures.request([PictureRequest(timeline.tile_of(id), side) for id in (*photos.values(), *upcoming)])

    def _after_correction(self, outcome: Outcome, change: Change) -> None:
        if change is Change.UNDO and self.isVisible():
            self._after_undo()

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def reload(self) -> None:
        self.items = []
        self.placeholder.set_message("review", self.tr("Looking…"))
        self.setCurrentWidget(self.placeholder)
        self._session.read_after_writes(self._find, self._start)

    def _start(self, items: list[Item]) -> None:
        self.items = items
        self.go_to(0)

    def go_to(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.items))
        if self.index < len(self.items):
            self.setCurrentWidget(self._item_page)
            self.counter.setText(self.tr("{} of {}").format(self.index + 1, len(self.items)))
            self._present(self.items[self.index])
        else:
            self.setCurrentWidget(self.placeholder)
            self._present_end()
        self.setFocus()

    def go_to_next(self) -> None:
        self.go_to(self.index + 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEP_BY_KEY.get(Qt.Key(event.key())):
            self.go_to(self.index + step)
        else:
            event.ignore()

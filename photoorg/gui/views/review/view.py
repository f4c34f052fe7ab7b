"""The review page, with a tab for each queue."""

from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from photoorg.gui.views.review.duplicates import DuplicateReview
from photoorg.gui.views.review.labels import LabelReview
from photoorg.gui.views.review.places import PlaceReview
from photoorg.gui.views.view import ViewContext
from photoorg.gui.widgets.controls import tab_button
from photoorg.gui.widgets.layouts import STRETCH, column, row


class Review(QWidget):
    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        self.labels = LabelReview(context)
        self.places = PlaceReview(context)
        self.duplicates = DuplicateReview(context)
        queues = QStackedWidget()
        queues.addWidget(self.labels)
        queues.addWidget(self.places)
        queues.addWidget(self.duplicates)
        self.tabs = [
            tab_button(self.tr("Labels"), is_checked=True),
            tab_button(self.tr("Places"), is_checked=False),
            tab_button(self.tr("Duplicates"), is_checked=False),
        ]
        group = QButtonGroup(self)
        for index, tab in enumerate(self.tabs):
            group.addButton(tab, index)
        group.idClicked.connect(queues.setCurrentIndex)
        self.setLayout(column(row(STRETCH, *self.tabs, STRETCH, margins=(0, 10, 0, 0)), queues))

"""How the search was read: a chip for each of its parts, and the order of its results."""

from functools import partial

from PySide6.QtWidgets import QWidget

from photoorg.gui.services.session import Session
from photoorg.gui.widgets.chips import Chip, ChipFlow
from photoorg.gui.widgets.controls import link_button
from photoorg.gui.widgets.layouts import row
from photoorg.library.queries import searching
from photoorg.library.queries.searching import ChipKind

_MOST_CHIPS_SHOWN = 12


class QueryChips(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.flow = ChipFlow()
        self.order_button = link_button("", self._toggle_order)  # `_show_parts` gives it its text
        self.setLayout(row(self.flow, self.order_button, margins=(20, 8, 12, 4)))
        self.hide()
        session.timeline_changed.connect(self._show_parts)

    def _toggle_order(self) -> None:
        self._session.set_best_first(not self._session.state.best_first)

    def _kind_text(self, part: searching.Chip) -> str:
        """How the part was read, such as "Where"; or "Where or what", if it may describe the picture too."""
        if part.negated:
            return self.tr("Not")
        texts: dict[str, str] = {
            ChipKind.DATE: self.tr("When"),
            ChipKind.PLACE: self.tr("Where"),
            ChipKind.WORDS: self.tr("What"),
            ChipKind.NAME: self.tr("Name"),
        }
        text = texts.get(part.kind, part.kind.capitalize())
        return self.tr("{} or what").format(text) if part.also_words else text

    def _chip(self, part: searching.Chip) -> Chip:
        other_parts = searching.without(self._session.timeline.arrangement.query, part)
        return Chip(part.text, remove=partial(self._session.search, other_parts), kind=self._kind_text(part))

    def _show_parts(self) -> None:
        state = self._session.state
        parts = state.timeline.results.chips if state.timeline.results else []
        self.flow.set_chips([self._chip(part) for part in parts[:_MOST_CHIPS_SHOWN]])
        self.order_button.setText(self.tr("Show in time order") if state.best_first else self.tr("Show best first"))
        self.setVisible(bool(parts))

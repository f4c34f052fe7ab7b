"""How the search was read: a chip for each of its parts, any respelling, and the order of its results."""

from functools import partial

from PySide6.QtWidgets import QWidget

from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.chips import Chip, ChipFlow
from photoorg.gui.widgets.controls import label, link_button
from photoorg.gui.widgets.layouts import column, row
from photoorg.library.indexer import Phase
from photoorg.library.queries import searching
from photoorg.library.queries.searching import ChipKind

_MOST_CHIPS_SHOWN = 12


class QueryChips(QWidget):
    def __init__(self, session: Session, indexing: Indexing) -> None:
        super().__init__()
        self._session = session
        self._indexing = indexing
        self.flow = ChipFlow()
        self.order_button = link_button("", self._toggle_order)  # `_show_parts` gives it its text
        self.note = label(muted=True, wrap=True)
        self.as_typed_button = link_button(self.tr("Search as typed"), self._search_as_typed)
        notes = row(self.note, self.as_typed_button)
        notes.setStretchFactor(self.note, 1)
        self.setLayout(column(row(self.flow, self.order_button), notes, margins=(20, 8, 12, 4), spacing=4))
        self.hide()
        session.timeline_changed.connect(self._show_parts)
        indexing.changed.connect(self._show_note)

    def _search_as_typed(self) -> None:
        if results := self._session.timeline.results:
            self._session.search(results.as_typed)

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
        if part.also_words:
            text = self.tr("{} or what").format(text)
        return self.tr("Or {}").format(text.lower()) if part.follows_or else text

    def _chip(self, part: searching.Chip, query: str) -> Chip:
        other_parts = searching.without(query, part)
        return Chip(part.text, remove=partial(self._session.search, other_parts), kind=self._kind_text(part))

    def _show_parts(self) -> None:
        state = self._session.state
        results = state.timeline.results
        chips = [self._chip(part, results.query) for part in results.chips[:_MOST_CHIPS_SHOWN]] if results else []
        self.flow.set_chips(chips)
        self.order_button.setText(self.tr("Show in time order") if state.best_first else self.tr("Show best first"))
        self.order_button.setVisible(len(state.timeline.matching) > 1 and not state.asks_for_closest)
        self._show_note()
        self.setVisible(bool(chips))

    def _show_note(self) -> None:
        results = self._session.timeline.results
        notes = []
        if results and len(results.ids):  # an empty page explains itself
            if results.as_typed:
                typed = self._session.timeline.arrangement.query
                notes.append(self.tr("Nothing was found for “{}”, so this is “{}”.").format(typed, results.query))
            if any(part.kind == searching.CLOSEST for part in results.chips):
                notes.append(self.tr("These are only the closest pictures, and may not show it."))
            progress = self._indexing.progress
            asks_for_more_than_dates = any(part.kind != ChipKind.DATE for part in results.chips)
            if progress and progress.total and (asks_for_more_than_dates or progress.step.phase is Phase.READING):
                notes.append(self.tr("Your photos are still being looked at, so more may come."))
        self.note.setText(" ".join(notes))
        self.note.setVisible(bool(notes))
        self.as_typed_button.setVisible(bool(results and results.as_typed))

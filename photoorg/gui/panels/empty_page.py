"""Saying why there are no photos to show, and what to do about it."""

from functools import partial

from PySide6.QtCore import Qt

from photoorg.gui.commands.collections import CollectionCommands
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import Action, photo_count
from photoorg.gui.widgets.placeholder import Placeholder
from photoorg.library.queries.searching import Offer, Results

_APP_ICON = ""  # with no icon named, a message gets the program's own
_WIDEST_PART = 220  # pixels, of a part of the query on a button


class EmptyPage(Placeholder):
    def __init__(self, session: Session, indexing: Indexing, commands: CollectionCommands) -> None:
        super().__init__()
        self._session = session
        self._indexing = indexing
        self._commands = commands
        self._offered_for: Results | None = None

    def explain(self) -> None:
        session = self._session
        timeline = session.timeline
        has_photos = timeline.library_size > 0
        self._find_offers(timeline.results if has_photos else None)
        if has_photos and timeline.results:  # there is a search
            show_all = Action(self.tr("Show all photos"), lambda: session.search(""))
            hint = self._search_hint(len(timeline.results.chips))
            self.set_message("search", self.tr("Nothing found"), hint, show_all)
        elif has_photos:
            show_hidden = Action(self.tr("Show hidden photos"), lambda: session.search("is:hidden"))
            self.set_message("hidden", self.tr("Every photo is hidden"), action=show_hidden)
        elif self._indexing.is_running:
            hint = self.tr("The first events will be here in a moment.")
            self.set_message(_APP_ICON, self.tr("Looking through your photos…"), hint)
        elif session.state.contents.has_folders:
            hint = self.tr("There are no photos or videos in that folder, or in the folders within it.")
            choose = Action(self.tr("Choose another folder…"), self._commands.ask_folder_to_open)
            self.set_message("folder", self.tr("No photos found"), hint, choose)
        else:
            hint = self.tr(
                "Choose a folder of photos, or drop one here.\n"
                "Everything stays on this computer, and your files are never changed."
            )
            choose = Action(self.tr("Choose a folder…"), self._commands.ask_folder_to_open)
            self.set_message(_APP_ICON, self.tr("Your life, as events and trips"), hint, choose)

    def _find_offers(self, results: Results | None) -> None:
        """Look for offers. For the same query, the old ones stay meanwhile, or they would blink while indexing."""
        before = self._offered_for
        self._offered_for = results
        if not (results and before and results.query == before.query):
            self.set_other_actions([])
        if results and results is not before:
            self._session.find_offers(results, partial(self._show_offers, results))

    def _show_offers(self, results: Results, offers: list[Offer]) -> None:
        if results is self._offered_for:
            search = self._session.search
            self.set_other_actions([Action(self._text_of(offer), partial(search, offer.query)) for offer in offers])

    def _text_of(self, offer: Offer) -> str:
        if not offer.left_out:
            return self.tr("Show the closest pictures")
        part = self.fontMetrics().elidedText(offer.left_out, Qt.TextElideMode.ElideRight, _WIDEST_PART)
        part = part.replace("&", "&&")  # on a button, a single one marks a shortcut
        return self.tr("Without “{}”: {}").format(part, photo_count(offer.photo_count))

    def _search_hint(self, query_parts: int) -> str:
        if not self._session.state.contents.has_model:
            return self.tr(
                "Search by what is in a picture needs the model, which has not been downloaded. "
                "Places, dates and keywords work."
            )
        if self._indexing.is_running:
            return self.tr("Your photos are still being looked at, so more may turn up.")
        if query_parts > 1:
            return self.tr("No photo fits all of it.")
        return self.tr("Try other words, a town or a country, or a date such as “August 2022”.")

"""Saying why there are no photos to show, and what to do about it."""

from photoorg.gui.commands.collections import CollectionCommands
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import Action
from photoorg.gui.widgets.placeholder import Placeholder

_APP_ICON = ""  # with no icon named, a message gets the program's own


class EmptyPage(Placeholder):
    def __init__(self, session: Session, indexing: Indexing, commands: CollectionCommands) -> None:
        super().__init__()
        self._session = session
        self._indexing = indexing
        self._commands = commands

    def explain(self) -> None:
        session = self._session
        timeline = session.timeline
        has_photos = timeline.library_size > 0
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

    def _search_hint(self, query_parts: int) -> str:
        if not self._session.state.contents.has_model:
            return self.tr(
                "Search by what is in a picture needs the model, which has not been downloaded. "
                "Places, dates and keywords work."
            )
        if self._indexing.is_running:
            return self.tr("Your photos are still being looked at, so more may turn up.")
        if query_parts > 1:
            return self.tr("No photo fits all of it. Remove one of the parts above to widen the search.")
        return self.tr("Try other words, a town or a country, or a date such as “August 2022”.")

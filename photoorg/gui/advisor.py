"""Deciding what is worth a notice or a toast: what a correction did, and what indexing found or lacks."""

from PySide6.QtCore import QObject

from photoorg.gui.commands.library import LibraryCommands
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.session import Session
from photoorg.gui.widgets import dialogs
from photoorg.gui.widgets.controls import photo_count
from photoorg.gui.widgets.notices import Notices, Toast
from photoorg.library import places
from photoorg.library.corrections.journal import Outcome
from photoorg.library.indexer import Summary
from photoorg.library.queries.health import Health, health


class Advisor(QObject):
    def __init__(
        self, session: Session, indexing: Indexing, commands: LibraryCommands, notices: Notices, toast: Toast
    ) -> None:
        super().__init__(session)
        self._session = session
        self._indexing = indexing
        self._commands = commands
        self._notices = notices
        self._toast = toast
        notices.say("catalog", session.library.notice, "alert")
        session.corrected.connect(self._tell_outcome)
        session.failed.connect(lambda message: notices.say("error", message, "alert"))
        session.told.connect(toast.say)
        indexing.failed.connect(
            lambda message: notices.say("indexing", message, "alert", (self.tr("Try again"), self._retry))
        )
        indexing.warned.connect(lambda message: notices.say("card", message, "alert"))
        indexing.finished.connect(self._review)

    def _retry(self) -> None:
        for subject in ("indexing", "model"):
            self._notices.say(subject, "")
        self._indexing.scan_all()

    def _download(self) -> None:
        self._session.prefer(download_model=True)
        self._retry()

    def _tell_outcome(self, outcome: Outcome, how: str) -> None:
        self._notices.say("error", "")
        if outcome.problems:
            title = self.tr("These are still in the trash") if how == "undo" else self.tr("These were not moved")
            dialogs.show_lines(self._notices, title, outcome.problems)
        if not outcome.changed:
            return
        verbs = {"do": self.tr("Done: {}"), "undo": self.tr("Undid: {}"), "redo": self.tr("Redid: {}")}
        text = verbs[how].format(outcome.name)
        text = self.tr("{}. Also {}").format(text, outcome.also) if outcome.also else text
        act = self.tr("Redo") if how == "undo" else self.tr("Undo")
        self._toast.say(text, (act, lambda: self._session.step(redo=how == "undo")) if outcome.can_redo else None)

    def _review(self, summary: Summary) -> None:
        session, library = self._session, self._session.library
        self._notices.say("indexing", "")
        if summary.learned:
            self._toast.add(self.tr("Learned from your corrections: {}").format(summary.learned))
        if summary.model_problem or library.can_see() or session.preferences.download_model:
            self._notices.say("model", summary.model_problem, "offline", (self.tr("Try again"), self._retry))
        else:
            text = self.tr("Labels, and search by what is in a picture, need a model that is downloaded once (813 MB).")
            self._notices.say("model", text, "info", (self.tr("Download"), self._download))
        session.chores.run(lambda: health(library.catalog), self._tell_health, key="health")
        session.chores.run(lambda: places.missing_countries(library), self._offer_landmarks, key="countries")

    def _tell_health(self, state: Health) -> None:
        session, count = self._session, len(state.problems)
        offline = self.tr("{} offline: on a drive that is not connected, or only in the cloud.").format(
            photo_count(state.offline)
        )
        self._notices.say(
            "offline", offline * bool(state.offline), "offline", (self.tr("Look again"), self._indexing.scan_all)
        )
        text = (
            self.tr("1 file or folder could not be read.")
            if count == 1
            else self.tr("{} files or folders could not be read.").format(f"{count:,}")
        )
        self._notices.say(
            "problems",
            text * (count not in (0, session.preferences.dismissed_problems)),
            "alert",
            (self.tr("Show"), lambda: dialogs.show_lines(self._notices, self.tr("Could not be read"), state.problems)),
            lambda: session.prefer(dismissed_problems=count),
        )

    def _offer_landmarks(self, countries: list[places.Country]) -> None:
        declined = self._session.preferences.declined_countries.split()
        fresh = [country for country in countries if country.code not in declined]
        names = ", ".join(country.name for country in fresh[:3]) + "…" * (len(fresh) > 3)
        self._notices.say(
            "landmarks",
            self.tr("Name beaches, peaks and sights too, not only towns ({}).").format(names) * bool(fresh),
            "place",
            (self.tr("Get landmarks…"), self._commands.get_landmarks),
            lambda: self._session.prefer(
                declined_countries=" ".join([*declined, *(country.code for country in fresh)])
            ),
        )

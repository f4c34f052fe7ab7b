"""Telling the user what a correction did, and what indexing found or lacks.

A notice is a bar above the view, which stays until it is dismissed or removed. A toast goes away by itself.
"""

from functools import partial

from PySide6.QtCore import QObject, Qt

from photoorg.gui.commands.landmarks import LandmarkCommands
from photoorg.gui.services.indexing import Indexing
from photoorg.gui.services.jobs import BackgroundJobs, Job
from photoorg.gui.services.session import Change, Session
from photoorg.gui.widgets.controls import Action, photo_count
from photoorg.gui.widgets.dialogs import show_lines
from photoorg.gui.widgets.notices import Notices, NoticeSubject, Toast
from photoorg.library import places
from photoorg.library.corrections.journal import Outcome
from photoorg.library.indexer import Summary
from photoorg.library.library import Library
from photoorg.library.queries.health import Health, health

_MOST_COUNTRIES_NAMED = 3  # in the notice that offers landmarks


class Advisor(QObject):
    def __init__(
        self,
        session: Session,
        indexing: Indexing,
        jobs: BackgroundJobs,
        landmarks: LandmarkCommands,
        notices: Notices,
        toast: Toast,
    ) -> None:
        super().__init__(session)
        self._session = session
        self._indexing = indexing
        self._landmarks = landmarks
        self._notices = notices
        self._toast = toast
        self._try_again = Action(self.tr("Try again"), self._retry)
        session.corrected.connect(self._tell_outcome)
        session.failed.connect(lambda message: notices.post(NoticeSubject.ERROR, message, "alert"))
        session.told.connect(toast.post)
        indexing.failed.connect(lambda message: notices.post(NoticeSubject.INDEXING, message, "alert", self._try_again))
        indexing.card_checked.connect(lambda message: notices.post(NoticeSubject.CARD, message, "alert"))
        indexing.finished.connect(self._after_indexing)
        jobs.progressed.connect(self._show_job, Qt.ConnectionType.QueuedConnection)
        jobs.ended.connect(self._hide_job, Qt.ConnectionType.QueuedConnection)

    def _show_job(self, job: Job, text: str) -> None:
        self._notices.post(NoticeSubject.JOB, text, "info", Action(self.tr("Cancel"), job.cancel))

    def _hide_job(self) -> None:
        self._notices.remove(NoticeSubject.JOB)

    def _retry(self) -> None:
        self._notices.remove(NoticeSubject.INDEXING)
        self._notices.remove(NoticeSubject.MODEL)
        self._indexing.scan_all()

    def _download_model(self) -> None:
        self._session.set_preferences(download_model=True)
        self._retry()  # the indexer does the download

    def _tell_outcome(self, outcome: Outcome, change: Change) -> None:
        self._notices.remove(NoticeSubject.ERROR)
        if change is Change.UNDO:
            problems_title = self.tr("These are still in the trash")
            reverse = Action(self.tr("Redo"), self._session.redo)
        else:
            problems_title = self.tr("These were not moved")
            reverse = Action(self.tr("Undo"), self._session.undo)
        if outcome.problems:
            show_lines(self._notices, problems_title, outcome.problems)
        if not outcome.changed:
            return
        texts = {Change.DO: self.tr("Done: {}"), Change.UNDO: self.tr("Undid: {}"), Change.REDO: self.tr("Redid: {}")}
        text = texts[change].format(outcome.name)
        if outcome.also:
            text = self.tr("{}. Also {}").format(text, outcome.also)
        self._toast.post(text, reverse if outcome.is_reversible else None)

    def _after_indexing(self, summary: Summary) -> None:
        self._notices.remove(NoticeSubject.INDEXING)
        if summary.learned:
            show = Action(self.tr("Show"), partial(self._session.search, "is:relabelled"))
            self._toast.append(self.tr("Learned from your corrections: {}").format(summary.learned), show)
        worker = self._session.slow_reads
        worker.run(Library.has_models, partial(self._tell_model, summary.model_problem), key="model")
        worker.run(lambda library: health(library.catalog), self._tell_health, key="health")
        worker.run(places.missing_countries, self._offer_landmarks, key="countries")

    def _tell_model(self, problem: str, has_model: bool) -> None:
        """Show the indexer's problem with the model, or else offer the model if its download is turned off."""
        if problem:
            self._notices.post(NoticeSubject.MODEL, problem, "offline", self._try_again)
        elif has_model or self._session.preferences.download_model:
            self._notices.remove(NoticeSubject.MODEL)
        else:
            text = self.tr("Labels, and search by what is in a picture, need a model that is downloaded once (1.5 GB).")
            self._notices.post(NoticeSubject.MODEL, text, "info", Action(self.tr("Download"), self._download_model))

    def _tell_health(self, found: Health) -> None:
        self._tell_offline(found.offline)
        self._tell_problems(found.problems)

    def _tell_offline(self, count: int) -> None:
        if not count:
            self._notices.remove(NoticeSubject.OFFLINE)
            return
        text = self.tr("{} offline: on a drive that is not connected, or only in the cloud.").format(photo_count(count))
        self._notices.post(
            NoticeSubject.OFFLINE, text, "offline", Action(self.tr("Look again"), self._indexing.scan_all)
        )

    def _tell_problems(self, problems: list[str]) -> None:
        count = len(problems)
        was_dismissed = count == self._session.preferences.dismissed_problems
        if count == 0 or was_dismissed:
            self._notices.remove(NoticeSubject.PROBLEMS)
            return
        if count == 1:
            text = self.tr("1 file or folder could not be read.")
        else:
            text = self.tr("{} files or folders could not be read.").format(f"{count:,}")
        show = Action(self.tr("Show"), lambda: show_lines(self._notices, self.tr("Could not be read"), problems))
        self._notices.post(
            NoticeSubject.PROBLEMS,
            text,
            "alert",
            show,
            on_dismiss=lambda: self._session.set_preferences(dismissed_problems=count),
        )

    def _offer_landmarks(self, countries: list[places.Country]) -> None:
        declined = self._session.preferences.declined_countries.split()
        offered = [country for country in countries if country.code not in declined]
        if not offered:
            self._notices.remove(NoticeSubject.LANDMARKS)
            return

        def decline() -> None:
            codes = declined + [country.code for country in offered]
            self._session.set_preferences(declined_countries=" ".join(codes))

        names = ", ".join(country.name for country in offered[:_MOST_COUNTRIES_NAMED])
        if len(offered) > _MOST_COUNTRIES_NAMED:
            names += "…"
        text = self.tr("Name beaches, peaks and sights too, not only towns ({}).").format(names)
        get = Action(self.tr("Get landmarks…"), self._landmarks.ask_countries)
        self._notices.post(NoticeSubject.LANDMARKS, text, "place", get, on_dismiss=decline)

"""Asking about the least certain labels."""

from functools import partial

from photoorg.gui.views.review.queue import PhotoFrame
from photoorg.gui.views.review.yes_or_no import YesOrNoQueue
from photoorg.gui.views.view import ViewContext
from photoorg.gui.widgets.controls import Action
from photoorg.library import corrections
from photoorg.library.library import Library
from photoorg.library.queries import review

_QUESTIONS_PER_ROUND = 30
_PHOTOS_LOADED_AHEAD = 2


class LabelReview(YesOrNoQueue[review.Question]):
    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.setAccessibleName(self.tr("Labels to review"))
        self._frame = PhotoFrame(context.pictures)
        self._ask_above(self._frame)

    @staticmethod
    def _find(library: Library) -> list[review.Question]:
        return review.questions(library.catalog, _QUESTIONS_PER_ROUND)

    def _present(self, item: review.Question) -> None:
        text = self.tr("Was this event “{}”?") if item.event else self.tr("Is this “{}”?")
        self.question.setText(text.format(item.name))
        note = self.tr("{} sure").format(f"{item.confidence:.0%}")
        contents = self._session.state.contents
        if event := contents.events.get(contents.timeline.tile_of(item.photo).event):
            note = f"{event.title}, {event.dates} · {note}"
        self.note.setText(note)
        upcoming = self.items[self.index + 1 : self.index + 1 + _PHOTOS_LOADED_AHEAD]
        self._show_photos({self._frame: item.photo}, [question.photo for question in upcoming])

    def _present_end(self) -> None:
        if self.items:
            text = self.tr("Your answers also mend similar photos.")
            more = Action(self.tr("Review more"), self.reload)
            self.placeholder.set_message("review", self.tr("That round is done"), text, more)
        else:
            text = self.tr("Labels that photoorg is unsure of turn up here.")
            self.placeholder.set_message("review", self.tr("Nothing to review"), text)

    def _correct(self, item: review.Question, is_right: bool) -> None:
        self._session.correct(partial(corrections.answer, question=item, is_right=is_right))

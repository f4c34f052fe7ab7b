"""Asking whether events with no position were where they look to have been."""

from functools import partial

from photoorg.gui.views.review.queue import PhotoFrame
from photoorg.gui.views.review.yes_or_no import YesOrNoQueue
from photoorg.gui.views.view import ViewContext
from photoorg.gui.widgets.controls import Action, joined, photo_count
from photoorg.gui.widgets.layouts import column, row
from photoorg.library import corrections
from photoorg.library.library import Library
from photoorg.library.queries.guesses import PlaceQuestion, place_questions

_QUESTIONS_PER_ROUND = 30
_PHOTOS_SHOWN = 4  # in two rows


class PlaceReview(YesOrNoQueue[PlaceQuestion]):
    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.setAccessibleName(self.tr("Places to review"))
        self.frames = [PhotoFrame(context.pictures) for _ in range(_PHOTOS_SHOWN)]
        self._ask_above(column(row(*self.frames[:2], spacing=8), row(*self.frames[2:], spacing=8), spacing=8))

    @staticmethod
    def _find(library: Library) -> list[PlaceQuestion]:
        return place_questions(library.catalog, library.annotator, _QUESTIONS_PER_ROUND, _PHOTOS_SHOWN)

    def _present(self, item: PlaceQuestion) -> None:
        self.question.setText(self.tr("Was this {}?").format(item.sight.phrase))
        effect = self.tr("Yes sets the place of {}").format(photo_count(item.size))
        self.note.setText(joined(item.sight.text, item.dates, effect))
        for index, frame in enumerate(self.frames):
            frame.setVisible(index < len(item.photos))
        self._show_photos(dict(zip(self.frames, item.photos, strict=False)))

    def _present_end(self) -> None:
        if self.items:
            more = Action(self.tr("Review more"), self.reload)
            self.placeholder.set_message("review", self.tr("That round is done"), "", more)
        else:
            text = self.tr("Events with no position turn up here if their photos show a well-known place.")
            self.placeholder.set_message("review", self.tr("Nothing to review"), text)

    def _correct(self, item: PlaceQuestion, is_right: bool) -> None:
        self._session.correct(partial(corrections.answer_on_place, question=item, is_right=is_right))

"""Answers to the questions on labels that we are unsure of."""

from photoorg.catalog.catalog import Catalog
from photoorg.library.corrections.correction import Correction
from photoorg.library.corrections.events import set_event_label
from photoorg.library.corrections.photos import set_scene
from photoorg.library.queries.review import Question


def answer(catalog: Catalog, question: Question, is_right: bool) -> Correction:
    """The correction that confirms the question's label, or takes it off."""
    if question.event:
        return set_event_label(catalog, [question.event], label=question.label if is_right else "")
    return set_scene(catalog, [question.photo], question.label, is_right)

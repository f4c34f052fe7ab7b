"""Answers to the questions on labels and places that we are unsure of."""

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog
from photoorg.errors import PhotoorgError
from photoorg.library.corrections.correction import Correction
from photoorg.library.corrections.events import about_events, set_event_label
from photoorg.library.corrections.photos import set_scene
from photoorg.library.corrections.places import set_place
from photoorg.library.queries.guesses import PlaceQuestion, photos_to_place
from photoorg.library.queries.review import Question
from photoorg.places.place import Suggestion


def answer(catalog: Catalog, question: Question, is_right: bool) -> Correction:
    """The correction that confirms the question's label, or takes it off."""
    if question.event:
        return set_event_label(catalog, [question.event], label=question.label if is_right else "")
    return set_scene(catalog, [question.photo], question.label, is_right)


def answer_on_place(catalog: Catalog, question: PlaceQuestion, is_right: bool) -> Correction:
    """The correction that gives the event's photos the guessed place, or ends all guessing at where it was."""
    sight = question.sight
    event = catalog.events[question.event]
    photos = photos_to_place(catalog, event.id)
    if event.lat is not None or len(photos) != question.size:
        raise PhotoorgError("That event has changed since the question was asked. Open Review again.")
    if is_right:
        place = Suggestion(sight.name, sight.text, sight.lat, sight.lon)
        return set_place(photos, place)
    return Correction(f"Say it was not {sight.phrase}", about_events(catalog, [event.id], fields.NO_GUESS, True))

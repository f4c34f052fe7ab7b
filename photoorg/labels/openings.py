"""How an event's title starts, from its label and its subjects: "Temples and deer", "Hike to a summit"."""

from collections.abc import Sequence
from typing import NamedTuple

from photoorg.labels.subjects import Chosen, Subject, subjects
from photoorg.labels.vocabulary import EventLabel
from photoorg.text import singular

_ANY_SUBJECT = {"{what}": [""]}  # for an event with no label
_PEOPLE = "people"  # the heading of the subjects that are only better than nothing
_LONGEST_PAIR = 32  # characters; two subjects that need more would leave no room for the place
_OUT_OF_TOWN = "nature"  # the headings that start with this


class Opening(NamedTuple):
    words: str  # empty if there is nothing to say
    is_out_of_town: bool = False  # so that waterfalls are near a town, and not in it


def _repeats_the_place(subject: Subject, place_words: str) -> bool:
    """Whether the place says it already, as in "A lake at Lake Louise"."""
    *_, noun = subject.words.lower().split()
    return singular(noun) in map(singular, place_words.lower().split())


def _fits(subject: Subject, template: str, headings: Sequence[str]) -> bool:
    has_the_form = bool(subject.on_the_way) or "{way}" not in template
    return has_the_form and subject.heading.startswith(tuple(headings))


def _what(template: str, fitting: list[Subject], chosen: Chosen) -> str:
    """The words of the first subject, and of a clear one of another kind if the template has room."""
    first = fitting[0]
    second = next((each for each in fitting if each.heading != first.heading and chosen[each.words]), None)
    if second is None or " and " in template:
        return first.words
    pair = f"{first.words} and {second.words}"
    return pair if len(pair) <= _LONGEST_PAIR else first.words


def opening(label: EventLabel, chosen: Chosen, place_words: str) -> Opening:
    """The start of the title: with a subject if one goes with the label, or else by the label.

    `place_words` has the name and the kind of the event's place.
    """
    known = [subjects()[words] for words in chosen if words in subjects()]
    people = [subject for subject in known if subject.heading == _PEOPLE]
    candidates = [each for each in known if each not in people and not _repeats_the_place(each, place_words)]
    if not (label.id or candidates or place_words):
        candidates = people[:1]
    templates = label.with_subject if label.id else _ANY_SUBJECT
    for subject in candidates:
        for template, headings in templates.items():
            if _fits(subject, template, headings):
                fitting = [each for each in candidates if _fits(each, template, headings)]
                words = template.format(what=_what(template, fitting, chosen), way=subject.on_the_way)
                return Opening(words[0].upper() + words[1:], subject.heading.startswith(_OUT_OF_TOWN))
    return Opening(label.name if label.title is None else label.title)

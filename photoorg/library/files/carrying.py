"""What one copy of a picture says that another does not, so that leaving the first out loses nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from photoorg.catalog import fields
from photoorg.catalog.fields import Field, Statements, Taken
from photoorg.catalog.rows import PhotoRow
from photoorg.catalog.statements import StatementsAbout
from photoorg.clock import Precision
from photoorg.geo import Position
from photoorg.inference.resolve import best_stamp, names_with
from photoorg.media.facts import DATE_SOURCES, Facts
from photoorg.text import joined


class Copy(NamedTuple):
    """Some files of one photo, with what the user said of that photo."""

    photo: PhotoRow
    facts: Sequence[Facts]
    said: StatementsAbout

    @property
    def keywords(self) -> list[str]:
        return names_with((name for facts in self.facts for name in facts.keywords), self.said.each(fields.KEYWORD))

    @property
    def albums(self) -> list[str]:
        return names_with((name for facts in self.facts for name in facts.albums), self.said.each(fields.ALBUM))

    @property
    def caption(self) -> str:
        return self.said.get_or(fields.CAPTION, joined(facts.caption for facts in self.facts))

    @property
    def rating(self) -> int:
        return self.said.get_or(fields.RATING, max(facts.rating for facts in self.facts))

    @property
    def is_favourite(self) -> bool:
        return self.said.get_or(fields.FAVOURITE, any(facts.favourite for facts in self.facts))

    @property
    def position(self) -> Position | None:
        recorded = next((facts.position for facts in self.facts if facts.position), None)
        return self.said.get_or(fields.POSITION, recorded or fields.NOWHERE) or None


def _names(field: Field[bool], names: list[str], present: list[str], kept: Copy) -> Statements:
    """A name that the user took off the kept copy stays off."""
    lacking = (name for name in names if name not in present and name not in kept.said.each(field))
    return [field.of(kept.photo.id, True, name) for name in lacking]


def _date(leaving: Copy, kept: Copy) -> Statements:
    """The better date; or, of two copies of one photo, the one that it has been shown with."""
    if kept.said.get(fields.TAKEN):
        return []
    best, photo = best_stamp(kept.facts), leaving.photo
    theirs, ours = (DATE_SOURCES.index(photo.time_source), photo.precision), (best.trust, best.precision)
    was_shown = photo.id == kept.photo.id and best_stamp([*leaving.facts, *kept.facts]) != best
    if not (theirs < ours or was_shown) or (photo.clock, photo.precision) == (best.clock, best.precision):
        return []
    return [fields.TAKEN.of(kept.photo.id, Taken(photo.clock, Precision(photo.precision)))]


def _place(leaving: Copy, kept: Copy) -> Statements:
    id = kept.photo.id
    statements = Statements()
    is_set_by_user = bool(leaving.said.get(fields.POSITION))
    if leaving.position and kept.said.get(fields.POSITION) is None and (is_set_by_user or not kept.position):
        statements.append(fields.POSITION.of(id, leaving.position))
        statements.append(fields.PLACE_NAME.of(id, leaving.said.get(fields.PLACE_NAME)))
    if (tracked := leaving.said.get(fields.TRACK_POSITION)) and not kept.said.get(fields.TRACK_POSITION):
        statements.append(fields.TRACK_POSITION.of(id, tracked))
    return statements


def carried_over(leaving: Copy, kept: Copy) -> Statements:
    """The statements that make the kept copy say what the leaving one does too.

    Captions and a title are joined, and the higher rating stands. Being hidden or turned stays with the leaving copy.
    """
    id = kept.photo.id
    kept_places = {name for facts in kept.facts for name in facts.place.split(", ")}
    places = [name for facts in leaving.facts for name in facts.place.split(", ") if name and name not in kept_places]
    scenes = [scene for scene, is_on in leaving.said.each(fields.SCENE).items() if is_on]
    statements = _names(fields.KEYWORD, leaving.keywords + places, kept.keywords, kept)
    statements += _names(fields.ALBUM, leaving.albums, kept.albums, kept)
    statements += _names(fields.SCENE, scenes, [], kept)
    kept_titles = {facts.title for facts in kept.facts}
    titles = [facts.title for facts in leaving.facts if facts.title not in kept_titles]
    if (caption := joined([kept.caption, leaving.caption, *titles])) != kept.caption:
        statements.append(fields.CAPTION.of(id, caption))
    if leaving.rating > max(kept.rating, 0):
        statements.append(fields.RATING.of(id, leaving.rating))
    if leaving.is_favourite and not kept.is_favourite:
        statements.append(fields.FAVOURITE.of(id, True))
    if (pin := leaving.said.get(fields.PIN)) and not kept.said.get(fields.PIN):
        statements.append(fields.PIN.of(id, pin))
    return statements + _date(leaving, kept) + _place(leaving, kept)

"""Carrying keywords, captions, dates and so on from a copy that is trashed or not exported to the one that is kept."""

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
from photoorg.text import join_distinct


class Copy(NamedTuple):
    """One side of a carrying over: some files of a photo, with what the user said of that photo.

    The leaving side and the kept side may be two photos, or different files of one.
    """

    photo: PhotoRow
    facts: Sequence[Facts]
    statements: StatementsAbout

    @property
    def keywords(self) -> list[str]:
        in_files = (name for facts in self.facts for name in facts.keywords)
        return names_with(in_files, self.statements.each(fields.KEYWORD))

    @property
    def albums(self) -> list[str]:
        in_files = (name for facts in self.facts for name in facts.albums)
        return names_with(in_files, self.statements.each(fields.ALBUM))

    @property
    def scenes(self) -> list[str]:
        """The scenes that the user gave it."""
        return [scene for scene, is_on in self.statements.each(fields.SCENE).items() if is_on]

    @property
    def place_names(self) -> list[str]:
        """The names that its files give its place: the town, the country and so on."""
        return [name for facts in self.facts for name in facts.place.split(", ") if name]

    @property
    def titles(self) -> list[str]:
        return [facts.title for facts in self.facts]

    @property
    def caption(self) -> str:
        return self.statements.get_or(fields.CAPTION, join_distinct(facts.caption for facts in self.facts))

    @property
    def rating(self) -> int:
        return self.statements.get_or(fields.RATING, max(facts.rating for facts in self.facts))

    @property
    def is_favourite(self) -> bool:
        return self.statements.get_or(fields.FAVOURITE, any(facts.favourite for facts in self.facts))

    @property
    def position(self) -> Position | None:
        """The position that the user gave it, or else the first in its files. None if the user removed it."""
        given = self.statements.get(fields.POSITION)
        if given is not None:
            return given or None  # `fields.NOWHERE` is empty
        return next((facts.position for facts in self.facts if facts.position), None)


def _missing_names(field: Field[bool], names: list[str], present: list[str], kept: Copy) -> Statements:
    """The statements that give the kept copy each of `names` that is not `present`, unless the user took it off."""
    decided = kept.statements.each(field)  # the names that the user has put on it or taken off
    return [field.of(kept.photo.id, True, name) for name in names if name not in present and name not in decided]


def _caption(leaving: Copy, kept: Copy) -> Statements:
    """The statement that adds the leaving copy's caption and titles to the kept copy's caption, if they are new."""
    new_titles = [title for title in leaving.titles if title not in kept.titles]
    caption = join_distinct([kept.caption, leaving.caption, *new_titles])
    if caption == kept.caption:
        return []
    return [fields.CAPTION.of(kept.photo.id, caption)]


def _date(leaving: Copy, kept: Copy) -> Statements:
    """The statement that gives the kept copy the leaving one's date, where that should win.

    A date that the user gave the kept copy always stays. Otherwise the leaving date wins if it is more trusted or,
    with equal trust, more precise; or if both copies are files of one photo, which was showing that date.
    """
    if kept.statements.get(fields.TAKEN):
        return []
    photo = leaving.photo
    kept_stamp = best_stamp(kept.facts)
    if photo.clock == kept_stamp.clock and photo.precision == kept_stamp.precision:
        return []
    source_rank = DATE_SOURCES.index(photo.time_source)
    # Lower is better in both.
    is_better = (source_rank, photo.precision) < (kept_stamp.source_rank, kept_stamp.precision)
    is_same_photo = photo.id == kept.photo.id
    was_shown = is_same_photo and best_stamp([*leaving.facts, *kept.facts]) != kept_stamp
    if is_better or was_shown:
        return [fields.TAKEN.of(kept.photo.id, Taken(photo.clock, Precision(photo.precision)))]
    return []


def _takes_position(leaving: Copy, kept: Copy) -> bool:
    """Whether the kept copy gets the leaving one's position. The user's beats a file's; in a tie, the kept one wins."""
    if leaving.position is None or kept.statements.get(fields.POSITION) is not None:
        return False
    is_set_by_user = bool(leaving.statements.get(fields.POSITION))
    return is_set_by_user or kept.position is None


def _place(leaving: Copy, kept: Copy) -> Statements:
    """The statements that carry over the position, the place's name and a position from a track."""
    id = kept.photo.id
    statements: Statements = []
    if _takes_position(leaving, kept):
        statements.append(fields.POSITION.of(id, leaving.position))
        statements.append(fields.PLACE_NAME.of(id, leaving.statements.get(fields.PLACE_NAME)))
    tracked = leaving.statements.get(fields.TRACK_POSITION)
    if tracked and not kept.statements.get(fields.TRACK_POSITION):
        statements.append(fields.TRACK_POSITION.of(id, tracked))
    return statements


def carried_over(leaving: Copy, kept: Copy) -> Statements:
    """The statements that make the kept copy say what the leaving one does too.

    Captions and titles are joined, and the higher rating wins. Being hidden or rotated is not carried over.
    """
    id = kept.photo.id
    new_place_names = [name for name in leaving.place_names if name not in kept.place_names]
    # Place names that only the leaving copy's files have are kept as keywords.
    statements = _missing_names(fields.KEYWORD, leaving.keywords + new_place_names, kept.keywords, kept)
    statements += _missing_names(fields.ALBUM, leaving.albums, kept.albums, kept)
    statements += _missing_names(fields.SCENE, leaving.scenes, kept.scenes, kept)
    statements += _caption(leaving, kept)
    if leaving.rating > max(kept.rating, 0):  # having no stars does not replace -1, which means "rejected"
        statements.append(fields.RATING.of(id, leaving.rating))
    if leaving.is_favourite and not kept.is_favourite:
        statements.append(fields.FAVOURITE.of(id, True))
    pin = leaving.statements.get(fields.PIN)
    if pin and not kept.statements.get(fields.PIN):
        statements.append(fields.PIN.of(id, pin))
    return statements + _date(leaving, kept) + _place(leaving, kept)

"""`place:`, `camera:` and `folder:`, and the matching and completing of names in the word index."""

import os

from photoorg.catalog.catalog import Catalog
from photoorg.search.context import GUESS_IN_A_REASON, Context
from photoorg.search.documents import Column
from photoorg.search.keywords import Phrase
from photoorg.search.match import Match
from photoorg.search.suggestions import fitting, indexed_names
from photoorg.search.terms import terms


def match_name(context: Context, value: str, *columns: Column) -> Match:
    """The photos that have the value as a whole name in these columns, so that place:York does not find New York.

    If no photo has, a part of a name is enough, and its last word may be unfinished.
    """
    phrase = Phrase(tuple(terms(value)), within=(), whole=columns)  # a part of a name counts in no column
    if not phrase.is_in(context.catalog.words):
        phrase = Phrase(phrase.terms, within=columns, prefix=True)
    found = context.find_phrase(phrase, value)
    # The field's own reason says all but this.
    guessed = {reason: photos for reason, photos in found.reasons.items() if reason.endswith(GUESS_IN_A_REASON)}
    return Match(found.photos, reasons=guessed)


def match_place(context: Context, value: str) -> Match:
    """The photos whose place has this name (Vienna), this other name (Wien), or is of this kind (beach)."""
    return match_name(context, value, Column.PLACE, Column.ALIAS, Column.KIND)


def match_camera(context: Context, value: str) -> Match:
    return match_name(context, value, Column.CAMERA)


def match_folder(context: Context, value: str) -> Match:
    """The photos under an absolute path, or else those with the value in their file's or folder's name."""
    if not os.path.isabs(value):
        return match_name(context, value, Column.FILE)
    directories = context.catalog.directories.under(value)
    return Match(context.mask_of(context.catalog.files.photos_in(row.id for row in directories)))


def explain_folder(catalog: Catalog, value: str) -> str:
    return os.path.basename(value) or value


def complete_place(catalog: Catalog, typed: str) -> list[str]:
    return fitting(indexed_names(catalog.words, (Column.PLACE,), typed), typed)

"""`is:` and `rating:`."""

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.search.context import Context
from photoorg.search.fields.field import number
from photoorg.search.filters import KINDS, of_kind
from photoorg.search.match import Match
from photoorg.search.terms import terms

_OTHER_SPELLINGS = {"favorite": "favourite", "relabeled": "relabelled"}
_RELABELLED = "relabelled"  # what the latest lesson changed
_ABOVE_EVERY_RATING = 6


def match_kind(context: Context, value: str) -> Match:
    typed = "".join(terms(value))
    kind = _OTHER_SPELLINGS.get(typed, typed)
    if kind == _RELABELLED:
        photos, events = context.catalog.relabelled()
        return Match(context.mask_of(photos) | np.isin(context.snapshot.photos.event, events))
    return Match(of_kind(context.snapshot, kind))


def complete_kind(catalog: Catalog, typed: str) -> list[str]:
    return [kind for kind in (*KINDS, _RELABELLED) if kind.startswith(typed) and kind != typed]


def match_rating(context: Context, value: str) -> Match:
    """The photos with so many stars or more, whether it is written "4" or "4+"."""
    stars = min(number(value.rstrip("+")), _ABOVE_EVERY_RATING)
    return Match(context.snapshot.photos.rating >= stars)

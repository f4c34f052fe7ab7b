"""`like:12`, `closest:giraffe` and `text:invoice`, which go by the picture alone."""

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.search.context import Context
from photoorg.search.fields.field import number
from photoorg.search.match import NO_SCORE, Match
from photoorg.search.pictures.content import similar
from photoorg.search.terms import terms

CLOSEST = "closest"
MOST_CLOSEST = 24
TEXT = "text"
_ANY_TEXT = "*"
_SCORE_IF_WHOLE = np.float32(0.5)  # so that "danger" ranks above "dangerous"


def match_like(context: Context, value: str) -> Match:
    """The photos that look like the one with this id."""
    found = similar(context.vectors, number(value), context.snapshot.embedded)
    return Match(found.matches, found.scores)


def explain_like(catalog: Catalog, value: str) -> str:
    return "this photo"


def match_closest(context: Context, value: str) -> Match:
    """Every picture, with no cut-off, scored by how well it fits the words. The field's row keeps only the best."""
    if context.pictures is None:
        return Match(context.mask_of([]))
    embedded = context.snapshot.embedded
    reasons = {"it is only among the closest pictures, and may not show that": embedded}
    return Match(embedded, context.pictures.showing(value, embedded).scores, reasons)


def match_text(context: Context, value: str) -> Match:
    """The photos whose text has these words in a row, of which the last may be unfinished; for "*", any text."""
    texts = context.catalog.texts
    if value == _ANY_TEXT:
        return Match(context.mask_of(texts.photos()))
    wanted = terms(value)
    if not wanted:
        return Match(context.mask_of([]))
    is_whole = context.mask_of(texts.find(wanted))
    return Match(context.mask_of(texts.find(wanted, prefix=True)), scores=np.where(is_whole, _SCORE_IF_WHOLE, NO_SCORE))

"""Answering a query: its tree is matched against the library, and if that finds nothing, it is respelled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from photoorg.arrays import Floats, Ints
from photoorg.search.context import Context
from photoorg.search.fields.field import SearchField
from photoorg.search.match import Chip, ChipKind, Reasons
from photoorg.search.query import MAX_QUERY, parse
from photoorg.search.spelling import respell
from photoorg.search.tree import build_tree
from photoorg.text import fold


@dataclass(frozen=True)
class Results:
    query: str  # the one that was answered, to which the chips refer
    ids: Ints  # ascending
    scores: Floats  # one for each of the ids
    chips: list[Chip]  # in the query's order
    reasons: Reasons
    unseen: int = 0  # if the query describes pictures, how many photos the model has yet to look at
    as_typed: str = ""  # if the query was respelled, one that asks for the words as they were typed

    def why(self, photo: int) -> list[str]:
        """The sentences that say why this photo was found."""
        distinct: dict[str, str] = {}  # a word that is read both as a name and as a description is quoted in two cases
        for reason, holds in self.reasons.items():
            if photo < len(holds) and holds[photo]:
                distinct.setdefault(fold(reason), reason)
        return list(distinct.values())


def run(text: str, today: date, context: Context, fields: Sequence[SearchField]) -> Results:
    """The photos of the library that the query matches, just as it is written."""
    clauses = parse(text, today, [field.name for field in fields])
    tree = build_tree(text, clauses, context, fields)
    match = tree.match(context, context.snapshot.listed)
    ids = np.flatnonzero(match.photos)
    scores = np.broadcast_to(match.scores, match.photos.shape)[ids]  # `match.scores` may be one number for all
    chips = sorted(tree.chips(), key=lambda chip: chip.spans)
    unseen = 0
    if any(chip.kind == ChipKind.WORDS for chip in chips):
        unseen = int(np.count_nonzero(context.snapshot.has_picture & ~context.snapshot.embedded))
    return Results(text, ids, scores, chips, match.reasons, unseen)


def answer(text: str, today: date, context: Context, fields: Sequence[SearchField]) -> Results:
    """What the query matches or, if that is nothing, what it matches with its typos mended."""
    results = run(text, today, context, fields)
    if len(results.ids):
        return results
    respelling = respell(text, parse(text, today, [field.name for field in fields]), context)
    if respelling is None or len(respelling.query) > MAX_QUERY:
        return results
    respelled = run(respelling.query, today, context, fields)
    return replace(respelled, as_typed=respelling.as_typed) if len(respelled.ids) else results

"""Answering a query: its tree is matched against the library."""

from dataclasses import dataclass

import numpy as np

from photoorg.arrays import Floats, Ints
from photoorg.search.context import Context
from photoorg.search.match import Chip, Reasons
from photoorg.search.nodes.node import Node
from photoorg.text import fold


@dataclass(frozen=True)
class Results:
    ids: Ints  # ascending
    scores: Floats  # one for each of the ids
    chips: list[Chip]  # in the query's order
    reasons: Reasons

    def why(self, photo: int) -> list[str]:
        """The sentences that say why this photo was found."""
        distinct: dict[str, str] = {}  # a word that is read both as a name and as a description is quoted in two cases
        for reason, holds in self.reasons.items():
            if photo < len(holds) and holds[photo]:
                distinct.setdefault(fold(reason), reason)
        return list(distinct.values())


def run(tree: Node, context: Context) -> Results:
    """The photos of the library that the tree matches."""
    match = tree.match(context, context.snapshot.listed)
    ids = np.flatnonzero(match.photos)
    scores = np.broadcast_to(match.scores, match.photos.shape)[ids]  # `match.scores` may be one number for all
    return Results(ids, scores, sorted(tree.chips(), key=lambda chip: chip.spans), match.reasons)

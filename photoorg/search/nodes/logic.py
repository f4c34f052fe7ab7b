"""Nodes that combine other nodes."""

from dataclasses import dataclass, replace

import numpy as np

from photoorg.arrays import Floats, Mask
from photoorg.search.context import Context
from photoorg.search.match import NO_SCORE, Chip, Match, merge_reasons
from photoorg.search.nodes.node import Node


@dataclass(frozen=True)
class And(Node):
    """Photos that match every part, with the sum of their scores. Each part sees only what is left so far."""

    parts: tuple[Node, ...]

    def match(self, context: Context, among: Mask) -> Match:
        scores: Floats | np.float32 = NO_SCORE
        terms: list[Floats] = []
        reasons = []
        for part in self.parts:
            match = part.match(context, among)
            among = match.photos
            scores = scores + match.scores
            terms += match.terms
            reasons.append(match.reasons)
        return Match(among, scores, merge_reasons(reasons), tuple(terms))

    def chips(self) -> list[Chip]:
        return [chip for part in self.parts for chip in part.chips()]


@dataclass(frozen=True)
class Or(Node):
    """Photos that match any part, with the best of their scores.

    The parts' `Match.terms` are dropped, so a name adds to the score only if its part is a `Reading`.
    """

    parts: tuple[Node, ...]

    def match(self, context: Context, among: Mask) -> Match:
        photos = np.zeros_like(among)
        scores: Floats | np.float32 = NO_SCORE
        reasons = []
        for part in self.parts:
            match = part.match(context, among)
            photos |= match.photos
            scores = np.maximum(scores, np.where(match.photos, match.scores, NO_SCORE))
            reasons.append(match.reasons)
        return Match(photos, scores, merge_reasons(reasons))

    def chips(self) -> list[Chip]:
        chips: list[Chip] = []
        for part in self.parts:
            own = sorted(part.chips(), key=lambda chip: chip.spans)
            if chips and own:
                own[0] = replace(own[0], follows_or=True)
            chips += own
        return chips


@dataclass(frozen=True)
class Ambiguous(Or):
    """Several readings of the same words: "bath" is a town and a thing. The first one takes them all as names."""

    def chips(self) -> list[Chip]:
        return self.parts[0].chips()


@dataclass(frozen=True)
class Not(Node):
    """Photos that do not match the part. It adds nothing to their scores."""

    part: Node

    def match(self, context: Context, among: Mask) -> Match:
        excluded = self.part.match(context, among)
        return Match(among & ~excluded.photos, reasons=excluded.reasons)

    def chips(self) -> list[Chip]:
        return [replace(chip, negated=not chip.negated) for chip in self.part.chips()]

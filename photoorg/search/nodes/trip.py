"""The node for "Cornwall holiday" and "last trip"."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from photoorg.arrays import Mask
from photoorg.search.context import Context
from photoorg.search.keywords import Phrase
from photoorg.search.match import Chip, ChipKind, Match, merge_reasons
from photoorg.search.nodes.node import Node
from photoorg.search.words import Word, meaningful, spans_of, text_of

_TRIP_WORDS = {"trip", "holiday", "vacation"}
_LATEST_WORDS = {"last", "latest"}


def asks_for_trips(words: Sequence[Word]) -> bool:
    """Whether the words speak of trips and of nothing else."""
    terms = {word.term for word in meaningful(words)}
    return bool(terms & _TRIP_WORDS) and terms <= _TRIP_WORDS | _LATEST_WORDS


@dataclass(frozen=True)
class OnTrip(Node):
    """The photos that match the rest of the query and were taken on a trip; with "last", on the latest such trip.

    Without "last", a photo also counts if it has the typed word itself, such as "holiday", in the word index.
    """

    rest: Node
    words: tuple[Word, ...]  # the words that ask for a trip

    def match(self, context: Context, among: Mask) -> Match:
        snapshot = context.snapshot
        rest = self.rest.match(context, among)
        trips = np.where(rest.photos, snapshot.events.trip[snapshot.photos.event], 0)  # by photo id; 0 for none
        on_trip = trips > 0
        reasons = merge_reasons([rest.reasons, {"it was taken on a trip": on_trip}])
        terms = {word.term for word in self.words}
        if terms & _LATEST_WORDS and on_trip.any():
            latest = max(np.unique(trips[on_trip]), key=lambda trip: snapshot.trips.start[trip])
            return Match(trips == latest, rest.scores, reasons)
        trip_word = min(terms & _TRIP_WORDS)  # if several were typed, the first in the alphabet
        has_word = context.find_phrase(Phrase((trip_word,)), trip_word)
        photos = on_trip | (rest.photos & has_word.photos)
        # If "Cornwall holiday" finds no trip, show all of Cornwall. "Holiday" alone has no other chip, and finds none.
        if not photos.any() and self.rest.chips():
            photos = rest.photos
        return Match(photos, rest.scores, merge_reasons([reasons, has_word.reasons]))

    def chips(self) -> list[Chip]:
        return [*self.rest.chips(), Chip(ChipKind.TRIP, text_of(self.words), spans_of(self.words))]

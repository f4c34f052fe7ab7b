"""Answering a query: dates, fields and names narrow; the remaining words describe, by keyword or by the picture."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from photoorg.arrays import Floats, Ints, Mask
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.snapshot import Snapshot
from photoorg.catalog.vectors import Vectors
from photoorg.labels.vocabulary import scene_names
from photoorg.search import content
from photoorg.search.documents import OTHER_NAMES
from photoorg.search.filters import Filters, in_period, number
from photoorg.search.keywords import PLAIN_COLUMNS, Keywords, Phrase
from photoorg.search.lexicon import PREPOSITIONS, STOP_WORDS, is_common
from photoorg.search.names import Name, Word, find_names, split_words
from photoorg.search.query import Clause, alternatives, parse

FIELD_NAMES = (
    "place",
    "scene",
    "event",
    "camera",
    "is",
    "keyword",
    "album",
    "rating",
    "folder",
    "trip",
    "like",
    "within",
)
_MOST_AMBIGUOUS = 2
_TRIP_WORDS, _LATEST = {"trip", "holiday", "vacation"}, {"last", "latest"}
_FIT_WEIGHT = 4  # brings the picture's fit to the scale of a keyword cosine
_FIELD_NAMES = {
    "own": "your keywords, caption or title", "label": "its labels", "title": "its event's title",
    "place": "its place", "kind": "its kind of place", "alias": "another name of its place",
    "nearby": "a place nearby", "file": "its file or folder name", "camera": "its camera",
}  # fmt: skip


@dataclass(frozen=True)
class Chip:
    """How one part of the query was read, and where in the query it stands."""

    kind: str  # "date", "place", "name", "words", or a field
    text: str
    spans: tuple[tuple[int, int], ...]
    negated: bool = False
    also_words: bool = False


@dataclass(frozen=True)
class Results:
    ids: Ints
    scores: Floats
    chips: list[Chip]
    reasons: dict[str, Mask]

    def why(self, photo: int) -> list[str]:
        return [reason for reason, holds in self.reasons.items() if photo < len(holds) and holds[photo]]


@dataclass(frozen=True)
class _Narrowing:
    """A date or a name. With `words`, it may instead be part of the description."""

    matches: Mask
    weights: Floats | None = None
    words: Sequence[Word] = ()

    @property
    def follows_preposition(self) -> bool:
        return self.words[0].text in PREPOSITIONS


@dataclass
class Search:
    """One query against one state of the catalog."""

    catalog: Catalog
    snapshot: Snapshot
    keywords: Keywords
    vectors: Vectors
    pictures: content.Content | None  # None without the model
    _chips: list[Chip] = field(default_factory=list)
    _reasons: dict[str, Mask] = field(default_factory=dict)

    def run(self, text: str, today: date) -> Results:
        scores = np.max(
            [self._answer(clauses, len(text)) for clauses in alternatives(parse(text, today, FIELD_NAMES))], axis=0
        )
        ids = np.flatnonzero(scores >= 0)
        return Results(ids, scores[ids], sorted(self._chips, key=lambda chip: chip.spans), self._reasons)

    def _answer(self, clauses: list[Clause], typed_to: int) -> Floats:
        """Negative for photos that do not match."""
        snapshot = self.snapshot
        wants_hidden = any(c.field == "is" and c.text.lower() == "hidden" and not c.negated for c in clauses)
        allowed = (snapshot.listed if wants_hidden else snapshot.shown).copy()
        bonus: Floats = np.zeros(len(allowed), np.float32)
        narrowings, description = [], []
        for is_plain, group in itertools.groupby(clauses, lambda clause: clause.is_plain):
            run = list(group)
            if is_plain:
                names, rest = find_names(split_words(run), self.catalog.words, is_being_typed=run[-1].end == typed_to)
                narrowings += [self._by_name(name) for name in names]
                description += rest
                continue
            for clause in run:
                if clause.period and clause.period.also_words and not clause.negated:
                    narrowings.append(_Narrowing(self._by_clause(clause)[0], words=split_words([clause])))
                else:
                    matches, scores = self._by_clause(clause)
                    allowed = allowed & (matches != clause.negated)
                    bonus = bonus + scores * (not clause.negated)
        meant = {word.term for word in description} - STOP_WORDS
        is_trip = bool(meant & _TRIP_WORDS) and meant <= _TRIP_WORDS | _LATEST
        if meant:
            spans = tuple(dict.fromkeys((word.clause.start, word.clause.end) for word in description))
            self._chips.append(Chip("trip" if is_trip else "words", " ".join(w.text for w in description), spans))
        if clauses and not self._chips and not description:  # only marks; whereas "all my photos" is everything
            allowed[:] = False

        readings = _readings(narrowings, [] if is_trip else description)
        scores = np.max([self._score(allowed, *reading) for reading in readings], axis=0)
        matches = self._on_trips(scores >= 0, meant, len(self._chips) > 1) if is_trip else scores >= 0
        return np.where(matches, np.maximum(scores + bonus, 0), -1)

    def _on_trips(self, among: Mask, terms: set[str], is_narrowed: bool) -> Mask:
        """For "Cornwall holiday" and "last trip". A place or a date still stands if no trip was found there."""
        trips = np.where(among, self.snapshot.events.trip[self.snapshot.photos.event], 0)
        self._reasons["it was taken on a trip"] = trips > 0
        if terms & _LATEST and trips.any():
            return np.asarray(trips == max(np.unique(trips[trips > 0]), key=lambda id: self.snapshot.trips.start[id]))
        named = self._weights(Phrase((word := min(terms & _TRIP_WORDS),)), word) > 0
        found = (trips > 0) | among & named
        return among if is_narrowed and not found.any() else found

    def _weights(self, phrase: Phrase, text: str) -> Floats:
        by_field = self.keywords.by_column(phrase)
        self._reasons |= {f"“{text}” is in {_FIELD_NAMES[field]}": found for field, found in by_field.items()}
        return self.keywords.weights(by_field)

    def _by_name(self, name: Name) -> _Narrowing:
        clauses = dict.fromkeys(word.clause for word in name.words)
        typed = " ".join(clause.text for clause in clauses if clause.text.lower() not in PREPOSITIONS)
        text = name.respelled.title() or typed
        spans = tuple((clause.start, clause.end) for clause in clauses)
        self._chips.append(Chip("place" if name.is_place else "name", text, spans, also_words=name.also_words))
        weights = self._weights(name.phrase, text)
        return _Narrowing(weights > 0, weights, name.words if name.also_words else ())

    def _by_clause(self, clause: Clause) -> tuple[Mask, Floats]:
        """Which photos a clause is true of, its minus aside, and what it adds to their scores."""
        everything = self.snapshot.listed
        scores = np.zeros(len(self.snapshot.listed), np.float32)
        if clause.period:
            matches, kind = in_period(clause.period, self.snapshot), "date"
        elif clause.field == "like":
            found = content.similar(self.vectors, number(clause.text), self._seen(everything))
            matches, kind, scores = found.matches, "like", _FIT_WEIGHT * found.fit
        elif clause.field:
            matches, kind = self._filters.matching(clause.field, clause.text), clause.field
        elif not (words := split_words([clause])):
            return everything & (not clause.negated), scores
        else:
            names, rest = find_names(words, self.catalog.words)
            if len(names) == 1 and not rest and not names[0].also_words:
                scores = self.keywords.cosines([weights := self._weights(names[0].phrase, clause.text)])
                matches, kind = weights > 0, "place" if names[0].is_place else "name"
            else:
                scores = self._described(everything, words, [], bound=True)
                matches, kind = scores >= 0, "words"
        also_words = bool(clause.period and clause.period.also_words and not clause.negated)
        shown = self._filters.shown(clause.field, clause.text)
        self._chips.append(Chip(kind, shown, ((clause.start, clause.end),), clause.negated, also_words))
        if kind not in ("words", "place", "name") or clause.field:
            self._reasons[f"it was taken in “{clause.text}”" if clause.period else f"it matches {kind}: {shown}"] = (
                matches
            )
        return matches, scores

    @property
    def _filters(self) -> Filters:
        return Filters(self.catalog, self.snapshot, self.keywords)

    def _seen(self, among: Mask) -> Mask:
        return among & self.snapshot.embedded

    def _score(self, allowed: Mask, narrowings: list[_Narrowing], words: list[Word], places: list[str]) -> Floats:
        """Negative for photos that do not match this reading."""
        for narrowing in narrowings:
            allowed = allowed & narrowing.matches
        named = [narrowing.weights for narrowing in narrowings if narrowing.weights is not None]
        if not allowed.any() or all(word.term in STOP_WORDS for word in words):
            return np.where(allowed, self.keywords.cosines(named), -1)
        return self._described(allowed, words, named, places=places)

    def _described(
        self, among: Mask, words: list[Word], named: list[Floats], *, bound: bool = False, places: Sequence[str] = ()
    ) -> Floats:
        """Photos that have all the words, or that show what they say."""
        text = " ".join(word.text for word in words)
        meant = [word for word in words if word.term not in STOP_WORDS]
        if bound:
            weights = [self._weights(Phrase(tuple(word.term for word in words), PLAIN_COLUMNS, OTHER_NAMES), text)]
        else:
            weights = [self._weights(Phrase((word.term,)), word.text) for word in meant[:12]]
        matches = np.logical_and.reduce([w > 0 for w in weights])
        scores = self.keywords.cosines(named + weights)
        if self.pictures and (seen := self._seen(among)).any():
            found = self.pictures.showing(text, seen, is_strange=not any(is_common(word.text) for word in meant))
            # The model takes "dinner in Paris" for any dinner, so a place that we do not know must show by itself.
            unknown = [b.text for a, b in itertools.pairwise(words) if a.text in PREPOSITIONS and not is_common(b.text)]
            shows = found.matches & ~self._filters.tagged("removed", text, scene_names)
            for place in [*places, *unknown][:2] if 1 < len(meant) < 5 else ():
                shows &= self.pictures.showing(place, seen).matches
            self._reasons[f"the picture looks like “{text}”"] = shows
            matches, scores = matches | shows, scores * matches + _FIT_WEIGHT * np.maximum(found.fit, 0)
        return np.where(among & matches, scores, -1)


def _readings(
    narrowings: list[_Narrowing], description: list[Word]
) -> list[tuple[list[_Narrowing], list[Word], list[str]]]:
    """Each way of taking the ambiguous parts: what narrows, what describes, and which of that may be a place."""
    ambiguous = [n for n, narrowing in enumerate(narrowings) if narrowing.words]
    some = [[n] for n in ambiguous] if len(ambiguous) == _MOST_AMBIGUOUS else []
    readings = []
    for as_words in [[], *some, *([ambiguous] if ambiguous else [])]:
        words = description + [word for n in as_words for word in narrowings[n].words]
        places = [narrowings[n].words[-1].text for n in as_words if narrowings[n].follows_preposition]
        kept = [narrowing for n, narrowing in enumerate(narrowings) if n not in as_words]
        readings.append((kept, sorted(words, key=lambda word: word.clause.start), places))
    return readings

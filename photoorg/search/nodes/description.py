"""Nodes for words that describe a photo, which match by the word index or by the picture; and `Reading`."""

import itertools
from dataclasses import dataclass

import numpy as np

from photoorg.arrays import Floats, Mask
from photoorg.catalog.rows import TagKind
from photoorg.labels.vocabulary import scene_names
from photoorg.search.context import Context
from photoorg.search.documents import OTHER_NAME_COLUMNS
from photoorg.search.fields.tags import tagged
from photoorg.search.keywords import Phrase
from photoorg.search.lexicon import PREPOSITIONS
from photoorg.search.match import Chip, ChipKind, Match, Spans, merge_reasons
from photoorg.search.nodes.node import Condition, Node
from photoorg.search.pictures.content import Found
from photoorg.search.pictures.meaning import Meaning
from photoorg.search.words import FEWEST_IN_A_SENTENCE, Word, meaningful, spans_of, text_for_the_model, text_of

_MOST_KEYWORDS = 12  # of a long sentence, only so many words are looked up in the word index


@dataclass(frozen=True)
class Description(Node):
    """Photos that have all the words, or that show what they say: `dog on a beach`."""

    words: tuple[Word, ...]
    places: tuple[str, ...] = ()  # words among them that the library also knows as places
    in_a_row: bool = False  # in the word index, the words must be next to each other

    def match(self, context: Context, among: Mask, names: tuple[Floats, ...] = ()) -> Match:
        """`names` has the `Match.terms` of the query's names, which are scored in one cosine with these words."""
        keywords = self._find_keywords(context)
        has_words = among & np.logical_and.reduce([keyword.photos for keyword in keywords])
        weights = [term for keyword in keywords for term in keyword.terms]
        cosines = context.keywords.cosines([*names, *weights])
        reasons = merge_reasons(keyword.reasons for keyword in keywords)
        pictures = self._find_pictures(context, among)
        if pictures is None:
            return Match(has_words, cosines, reasons)
        reasons[f"the picture looks like “{text_of(self.words)}”"] = pictures.matches
        return Match(has_words | pictures.matches, np.where(has_words, cosines, 0) + pictures.scores, reasons)

    def chips(self) -> list[Chip]:
        return [Chip(ChipKind.WORDS, text_of(self.words), spans_of(self.words))]

    def _find_keywords(self, context: Context) -> list[Match]:
        """A match for each word or phrase that a photo must have."""
        if self.in_a_row:
            phrase = Phrase(tuple(word.term for word in self.words), whole=OTHER_NAME_COLUMNS, in_picture=True)
            return [context.find_phrase(phrase, text_of(self.words))]
        words = meaningful(self.words)[:_MOST_KEYWORDS]
        return [context.find_phrase(Phrase((word.term,), in_picture=True), word.typed) for word in words]

    def _find_pictures(self, context: Context, among: Mask) -> Found | None:
        """The photos that show what the words say. None without the model, or if no photo has an embedding yet."""
        embedded = among & context.snapshot.embedded
        if context.pictures is None or not embedded.any():
            return None
        text = text_for_the_model(self.words)
        found = context.pictures.showing(text, embedded)
        denied_by_user = tagged(context, TagKind.REMOVED, text, scene_names)  # they took this scene off the photo
        photos = found.matches & ~denied_by_user
        for name in self._names_to_show(context):
            if photos.any():
                photos &= context.pictures.showing(name, embedded).matches
        return Found(photos, found.fit)

    def _names_to_show(self, context: Context) -> list[str]:
        """The names among a few words, each of which a picture must also match as a search of its own.

        The model passes over what it cannot see, and would find any dinner for "dinner in Smallville" or "Emma dinner".
        """
        words = meaningful(self.words)
        if not 1 < len(words) < FEWEST_IN_A_SENTENCE:
            return []
        uncommon = [word for word in words if not word.is_common]
        if len(uncommon) != 1:  # several are one name together, or in another language
            return list(self.places)
        [word] = uncommon
        is_after_preposition = any(
            before.text in PREPOSITIONS and each == word for before, each in itertools.pairwise(self.words)
        )
        needed = Meaning.PLAIN_THING if is_after_preposition else Meaning.THING
        return [*self.places, word.typed] if context.meaning(word.typed) < needed else list(self.places)


@dataclass(frozen=True)
class Quoted(Condition):
    """Words in quotes or after a minus: `"red car"`, `-beach`.

    They are matched against the whole library, so the rest of the query does not move their cut-off (`content.py`).
    """

    words: tuple[Word, ...]
    text: str
    spans: Spans

    def match_library(self, context: Context) -> Match:
        return Description(self.words, in_a_row=True).match(context, context.snapshot.listed)

    def chips(self) -> list[Chip]:
        return [Chip(ChipKind.WORDS, self.text, self.spans)]


@dataclass(frozen=True)
class Reading(Node):
    """One way to understand a query: the photos that match the narrowing and also fit the description.

    In `dinner in Zermatt 2022`, the place and the year are the narrowing, and "dinner" is the description.
    The names in the narrowing and the words of the description are scored together, by one cosine.
    """

    narrowing: Node
    description: Description | None = None

    def match(self, context: Context, among: Mask) -> Match:
        narrowed = self.narrowing.match(context, among)
        if self.description is None or not narrowed.photos.any():
            scores = context.keywords.cosines(narrowed.terms) + narrowed.scores
            return Match(narrowed.photos, scores, narrowed.reasons)
        described = self.description.match(context, narrowed.photos, names=narrowed.terms)
        reasons = merge_reasons([narrowed.reasons, described.reasons])
        return Match(described.photos, described.scores + narrowed.scores, reasons)

    def chips(self) -> list[Chip]:
        if self.description is None:
            return self.narrowing.chips()
        return self.narrowing.chips() + self.description.chips()

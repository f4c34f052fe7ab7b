"""Nodes for words that describe a photo, which match by the word index or by the picture; and `Reading`."""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from photoorg.arrays import Floats, Mask
from photoorg.catalog.rows import TagKind
from photoorg.labels.vocabulary import scene_names
from photoorg.search.context import Context
from photoorg.search.documents import Column, Owner
from photoorg.search.fields.tags import tagged
from photoorg.search.keywords import PLACE_COLUMNS, Phrase
from photoorg.search.lexicon import PREPOSITIONS
from photoorg.search.match import Chip, ChipKind, Match, Spans, merge_reasons
from photoorg.search.nodes.logic import And
from photoorg.search.nodes.node import Condition, Node
from photoorg.search.pictures.content import Found
from photoorg.search.pictures.meaning import Meaning
from photoorg.search.words import FEWEST_IN_A_SENTENCE, Word, meaningful, spans_of, text_for_the_model, text_of

_MOST_KEYWORDS = 12  # of a long sentence, only so many words are looked up in the word index
_WORD_COLUMNS = (Column.OWN, Column.KIND, Column.FILE, Column.CAMERA)
_LONGEST_LABEL = 4  # words
_MOST_WITH_A_LONG_LABEL = 6  # words; in a longer description only one-word labels are tried, to save lookups


@dataclass(frozen=True)
class Description(Node):
    """Photos that have all the words, or that show what they say: `dog on a beach`."""

    words: tuple[Word, ...]
    must_show: tuple[str, ...] = ()  # words among them that the picture has to match by themselves too
    in_a_row: bool = False  # in the word index, the words must be next to each other

    def match(self, context: Context, among: Mask, name_weights: tuple[Floats, ...] = ()) -> Match:
        """`name_weights` has the `Match.terms` of the query's names, to score in one cosine with these words."""
        keywords = self._find_keywords(context)
        has_words = among & np.logical_and.reduce([keyword.photos for keyword in keywords])
        weights = [term for keyword in keywords for term in keyword.terms]
        cosines = context.keywords.cosines([*name_weights, *weights])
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
            terms = tuple(word.term for word in self.words)
            phrases = [
                Phrase(terms, _WORD_COLUMNS, whole=(Column.LABEL, *PLACE_COLUMNS), in_picture=True),
                Phrase(terms, (Column.LABEL,), owner=Owner.SCENES),
            ]
            return [context.find_any(phrases, text_of(self.words))]
        return [self._find_word(word, context) for word in meaningful(self.words)[:_MOST_KEYWORDS]]

    def _find_word(self, word: Word, context: Context) -> Match:
        """The photos that have the word, or whose event's label is the word or a phrase around it.

        A part of a label or of a place's name is not enough, or "bike" would find every photo of a bike ride.
        """
        phrases = [
            Phrase((word.term,), _WORD_COLUMNS, in_picture=True),
            Phrase((word.term,), (Column.LABEL,), owner=Owner.SCENES),
        ]
        at = self.words.index(word)
        longest = _LONGEST_LABEL if len(self.words) <= _MOST_WITH_A_LONG_LABEL else 1
        for start in range(max(at - longest + 1, 0), at + 1):
            for end in range(at + 1, min(start + longest, len(self.words)) + 1):
                terms = tuple(each.term for each in self.words[start:end])
                phrases.append(Phrase(terms, within=(), whole=(Column.LABEL,), owner=Owner.EVENT))
        return context.find_any(phrases, word.typed)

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
        uncommon = [word for word in words if not word.is_common]
        # Several uncommon words are one name together, or in another language.
        if len(uncommon) != 1 or not 1 < len(words) < FEWEST_IN_A_SENTENCE:
            return list(self.must_show)
        [word] = uncommon
        is_after_preposition = any(
            before.text in PREPOSITIONS and each == word for before, each in itertools.pairwise(self.words)
        )
        needed = Meaning.PLAIN_THING if is_after_preposition else Meaning.THING
        seems_a_name = context.meaning(word.typed) < needed
        return [*self.must_show, word.typed] if seems_a_name else list(self.must_show)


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
    exclusions: tuple[Node, ...] = ()  # they come last, or leaving photos out would move the description's cut-off

    def match(self, context: Context, among: Mask) -> Match:
        found = self._match_without_exclusions(context, among)
        kept = And(self.exclusions).match(context, found.photos)
        return replace(found, photos=kept.photos, reasons=merge_reasons([found.reasons, kept.reasons]))

    def _match_without_exclusions(self, context: Context, among: Mask) -> Match:
        narrowed = self.narrowing.match(context, among)
        if self.description is None or not narrowed.photos.any():
            scores = context.keywords.cosines(narrowed.terms) + narrowed.scores
            return Match(narrowed.photos, scores, narrowed.reasons)
        described = self.description.match(context, narrowed.photos, name_weights=narrowed.terms)
        reasons = merge_reasons([narrowed.reasons, described.reasons])
        return Match(described.photos, described.scores + narrowed.scores, reasons)

    def chips(self) -> list[Chip]:
        parts = (self.narrowing, self.description, *self.exclusions)
        return [chip for part in parts if part for chip in part.chips()]

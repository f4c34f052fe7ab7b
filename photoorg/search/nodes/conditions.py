"""Nodes that narrow a search: a date, a field, or one of the library's names."""

from dataclasses import dataclass, replace

import numpy as np

from photoorg.arrays import Mask
from photoorg.search.context import Context
from photoorg.search.fields.field import SearchField
from photoorg.search.filters import in_period
from photoorg.search.keywords import Phrase
from photoorg.search.match import UNFINISHED, Chip, ChipKind, Match, Spans
from photoorg.search.nodes.node import Condition
from photoorg.search.periods import Period


@dataclass(frozen=True)
class InPeriod(Condition):
    """Photos taken in a period: `August 2022`."""

    period: Period
    text: str
    spans: Spans
    also_words: bool = False  # only for its chip: another `Reading` takes the words as a description

    def match_library(self, context: Context) -> Match:
        photos = in_period(self.period, context.snapshot)
        return Match(photos, reasons={f"it was taken in “{self.text}”": photos})

    def chips(self) -> list[Chip]:
        return [Chip(ChipKind.DATE, self.text, self.spans, also_words=self.also_words)]


@dataclass(frozen=True)
class FieldValue(Condition):
    """Photos that a search field matches: `trip:12`."""

    field: SearchField
    value: str
    text: str  # the value as the field explains it
    spans: Spans

    def match_library(self, context: Context) -> Match:
        match = self.field.match(context, self.value)
        reason = f"it matches {self.field.name}: {self.text}"
        return replace(match, reasons={reason: match.photos} | match.reasons)

    def match(self, context: Context, among: Mask) -> Match:
        found = super().match(context, among)
        if self.field.most is None:
            return found
        ids = np.flatnonzero(found.photos)
        scores = np.broadcast_to(found.scores, among.shape)[ids]
        return found.limited_to(context.mask_of(ids[np.argsort(-scores, kind="stable")[: self.field.most]]))

    def chips(self) -> list[Chip]:
        return [Chip(self.field.name, self.text, self.spans)]


@dataclass(frozen=True)
class Named(Condition):
    """Photos that have one of the library's names: `Truro`, `Grandma`. Scoring is left to a `Reading`."""

    phrase: Phrase
    text: str
    spans: Spans
    is_place: bool  # only for its chip
    also_words: bool = False  # as in `InPeriod`

    def match_library(self, context: Context) -> Match:
        return context.find_phrase(self.phrase, self.text)

    def chips(self) -> list[Chip]:
        kind = ChipKind.PLACE if self.is_place else ChipKind.NAME
        text = self.text + UNFINISHED if self.phrase.prefix else self.text
        return [Chip(kind, text, self.spans, also_words=self.also_words)]


@dataclass(frozen=True)
class NotHidden(Condition):
    """Photos that are not hidden, which every search asks for unless it says `is:hidden`."""

    def match_library(self, context: Context) -> Match:
        return Match(context.snapshot.shown)

    def chips(self) -> list[Chip]:
        return []


@dataclass(frozen=True)
class Nothing(Condition):
    """No photo, for a query of punctuation alone."""

    def match_library(self, context: Context) -> Match:
        return Match(context.mask_of([]))

    def chips(self) -> list[Chip]:
        return []

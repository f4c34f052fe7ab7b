"""Sorting a query's plain words into names that the library knows, and words that describe the picture.

In "dinner in Zermatt", Zermatt is one of the library's names, and dinner describes. "Bath" may be either, and then
both readings count. A word that is neither English nor the library's is completed or respelled, if it can be.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from photoorg.catalog.words import Words
from photoorg.search.documents import Column
from photoorg.search.keywords import EVERY_COLUMN, PLACE_COLUMNS, PLAIN_COLUMNS, Phrase, is_known_place
from photoorg.search.lexicon import PREPOSITIONS, STOP_WORDS, is_common
from photoorg.search.match import Spans
from photoorg.search.query import Clause
from photoorg.text import singular, words

_LONGEST_NAME = 6  # words
_SHORTEST_RESPELLED = 4  # letters
_SHORTEST_WITH_TWO_TYPOS = 8  # letters; a shorter word may have only one
_NAME_COLUMNS = (*PLAIN_COLUMNS, Column.NEARBY)  # where a part of a name is enough: all but ALIAS


class Word(NamedTuple):
    text: str  # after `text.fold`
    clause: Clause  # the clause that it was typed in

    @property
    def term(self) -> str:
        return singular(self.text)


@dataclass(frozen=True)
class Name:
    """Words that the library knows as a name."""

    words: tuple[Word, ...]  # with the preposition before a place, if there is one
    phrase: Phrase
    is_place: bool
    also_words: bool = False  # they are everyday words too, which may describe the picture
    respelled: str = ""  # the library's spelling, if another was typed


def split_words(clauses: list[Clause]) -> list[Word]:
    return [Word(text, clause) for clause in clauses for text in words(clause.text)]


def meaningful(run: Iterable[Word]) -> list[Word]:
    """The words that are not stop words."""
    return [word for word in run if word.term not in STOP_WORDS]


def text_of(run: Iterable[Word]) -> str:
    return " ".join(word.text for word in run)


def spans_of(run: Iterable[Word]) -> Spans:
    """Where in the query the words were typed."""
    return tuple(dict.fromkeys(word.clause.span for word in run))


def _closest_term(term: str, index: Words) -> str | None:
    """The library's term that has the same first letter and is a typo or two away from this one, if there is one."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA  # an edit distance in which swapping two letters is one typo

    if len(term) < _SHORTEST_RESPELLED or not term.isalpha():
        return None
    typos = 2 if len(term) >= _SHORTEST_WITH_TWO_TYPOS else 1
    candidates = index.terms_starting(term[0])
    for close, _distance, _position in process.extract(term, candidates, scorer=OSA.distance, score_cutoff=typos):
        if Phrase((close,), _NAME_COLUMNS).is_in(index):
            return close
    return None


def _respelled(word: Word, index: Words) -> Word:
    """The library's closest term if the word looks like a typo, or else the word itself.

    It is no typo if it is everyday English, or one of the library's terms, or the start of one.
    """
    if is_common(word.text) or Phrase((word.term,), EVERY_COLUMN).is_in(index):
        return word
    if Phrase((word.text,), PLAIN_COLUMNS, prefix=True).is_in(index):
        return word
    return word._replace(text=_closest_term(word.term, index) or word.text)


def _name_if_known(run: list[Word], phrase: Phrase, index: Words, *, also_words: bool = False) -> Name | None:
    if not phrase.is_in(index):
        return None
    is_place = Phrase(phrase.terms, PLACE_COLUMNS, prefix=phrase.prefix).is_in(index)
    # Most photos of a place that is only guessed have no guess, so they are still to be found by their pictures.
    is_only_guessed = is_place and not is_known_place(index, phrase.terms, prefix=phrase.prefix)
    return Name(tuple(run), phrase, is_place, also_words or is_only_guessed)


def _finished_name(run: list[Word], index: Words) -> Name | None:
    """The name that these words are, if the library knows it."""
    terms = tuple(word.term for word in run)
    if terms[0] in STOP_WORDS or terms[-1] in STOP_WORDS:
        return None
    if not all(is_common(word.text) for word in run):
        return _name_if_known(run, Phrase(terms, within=_NAME_COLUMNS, whole=(Column.ALIAS,)), index)
    # Everyday words count only if they are a whole name. A single such word must be a place's main name, since it is
    # often among the aliases or the places nearby by chance.
    places = PLACE_COLUMNS if len(run) > 1 else (Column.PLACE,)
    return _name_if_known(run, Phrase(terms, within=(), whole=(Column.OWN, *places)), index, also_words=True)


def _half_typed_name(run: list[Word], index: Words) -> Name | None:
    """The name that these words are the start of, as in "zerm" or "buckingham pa", if the library knows it."""
    if is_common(run[0].text):
        return None
    *finished, unfinished = run
    terms = (*(word.term for word in finished), unfinished.text)
    columns = EVERY_COLUMN if finished else _NAME_COLUMNS
    return _name_if_known(run, Phrase(terms, columns, prefix=True), index)


def _longest_name(run: list[Word], index: Words, *, is_being_typed: bool) -> Name | None:
    """The longest name that the words start with."""
    for count in range(min(len(run), _LONGEST_NAME), 0, -1):
        name = _finished_name(run[:count], index)
        may_be_half_typed = count == 1 or (is_being_typed and count == len(run))
        if not name and may_be_half_typed:
            name = _half_typed_name(run[:count], index)
        if name:
            return name
    return None


def _with_preposition(place: Name, preposition: Word) -> Name:
    """The place with the preposition added to its words. If it has a capital ("in Bath"), it is now only a place."""
    is_capitalized = place.words[0].clause.text[:1].isupper()
    return replace(place, words=(preposition, *place.words), also_words=place.also_words and not is_capitalized)


def find_names(typed: list[Word], index: Words, *, is_being_typed: bool = False) -> tuple[list[Name], list[Word]]:
    """The names in a run of words, and the words left over. `is_being_typed` if the run ends the query."""
    run = [_respelled(word, index) for word in typed]
    names: list[Name] = []
    rest: list[Word] = []
    follows_preposition = False
    at = 0
    while at < len(run):
        name = _longest_name(run[at:], index, is_being_typed=is_being_typed)
        if name is None:
            rest.append(run[at])
            follows_preposition = run[at].text in PREPOSITIONS
            at += 1
            continue
        end = at + len(name.words)
        if run[at:end] != typed[at:end]:
            name = replace(name, respelled=text_of(name.words))
        if name.is_place and follows_preposition:
            name = _with_preposition(name, rest.pop())
        names.append(name)
        follows_preposition = False
        at = end
    return names, rest

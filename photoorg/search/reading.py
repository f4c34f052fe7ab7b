"""Reading a query's plain words against the library: which are names that narrow, and which describe.

In "dinner in Zermatt", Zermatt is one of the library's names, and dinner describes. "Bath" may be either, and then
both readings count. A word that is neither English nor the library's is completed or respelled, if it can be.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from photoorg.catalog.words import Words
from photoorg.search.keywords import EVERY_FIELD, PLACE_FIELDS, PLAIN_FIELDS, Phrase
from photoorg.search.lexicon import PREPOSITIONS, STOP_WORDS, is_common
from photoorg.search.query import Clause
from photoorg.text import singular, words

_LONGEST_NAME = 6  # words


class Word(NamedTuple):
    text: str  # folded
    clause: Clause

    @property
    def term(self) -> str:
        return singular(self.text)


@dataclass(frozen=True)
class Name:
    """Words that the library knows as a name. `words` includes the preposition before them, if any."""

    words: tuple[Word, ...]
    phrase: Phrase
    is_place: bool
    also_words: bool = False
    respelled: str = ""


def _whole_name(run: list[Word], index: Words) -> Phrase | None:
    """The phrase by which the library knows these words, if it does."""
    terms = tuple(word.term for word in run)
    if terms[0] in STOP_WORDS or terms[-1] in STOP_WORDS:
        return None
    if not all(is_common(word.text) for word in run):
        phrase = Phrase(terms, (*PLAIN_FIELDS, "nearby"), ("alias",))
    else:  # everyday words are a name only as the whole of one; a lone one among other names is often a stray
        phrase = Phrase(terms, (), ("own", *PLACE_FIELDS) if len(run) > 1 else ("own", "place"))
    return phrase if phrase.is_in(index) else None


def _respelled(term: str, index: Words) -> str | None:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(term) < 4 or not term.isalpha():
        return None
    close = process.extract(term, index.terms_starting(term[0]), scorer=OSA.distance, score_cutoff=1 + (len(term) > 7))
    return next((other for other, _, _ in close if Phrase((other,), (*PLAIN_FIELDS, "nearby")).is_in(index)), None)


def _name_at(run: list[Word], is_last: bool, index: Words) -> tuple[Name, int] | None:
    """The longest name that the words start with, and how many it takes."""
    for count in range(min(len(run), _LONGEST_NAME), 0, -1):
        if phrase := _whole_name(run[:count], index):
            is_place = Phrase(phrase.terms, PLACE_FIELDS).is_in(index)
            return Name(tuple(run[:count]), phrase, is_place, also_words=not phrase.fields), count
        if is_last and count == len(run) > 1 and run[0].term not in STOP_WORDS and not is_common(run[0].text):
            phrase = Phrase((*(word.term for word in run[:-1]), run[-1].text), EVERY_FIELD, prefix=True)
            if phrase.is_in(index):  # "buckingham pa"
                return Name(tuple(run), phrase, replace(phrase, fields=PLACE_FIELDS).is_in(index)), count
    if is_common(run[0].text):
        return None
    phrase = Phrase((run[0].text,), (*PLAIN_FIELDS, "nearby"), prefix=True)
    if phrase.is_in(index):
        return Name((run[0],), phrase, replace(phrase, fields=PLACE_FIELDS).is_in(index)), 1
    return None


def respell(run: list[Word], index: Words) -> list[Word]:
    """Words that nothing is known by, replaced by the library's closest."""

    def mended(word: Word) -> Word:
        is_known = is_common(word.text) or Phrase((word.term,), EVERY_FIELD).is_in(index)
        if is_known or Phrase((word.text,), PLAIN_FIELDS, prefix=True).is_in(index):
            return word
        return word._replace(text=_respelled(word.term, index) or word.text)

    return [mended(word) for word in run]


def split_words(clauses: list[Clause]) -> list[Word]:
    return [Word(text, clause) for clause in clauses for text in words(clause.text)]


def find_names(typed: list[Word], is_last: bool, index: Words) -> tuple[list[Name], list[Word]]:
    """The names in a run of words, and the words left over. `is_last` if the user may still be typing it."""
    run, names, rest, at = respell(typed, index), [], list[Word](), 0
    while at < len(run):
        found = _name_at(run[at:], is_last, index)
        if found is None:
            rest.append(run[at])
            at += 1
            continue
        name, count = found
        if run[at : at + count] != typed[at : at + count]:
            name = replace(name, respelled=" ".join(word.text for word in name.words))
        if name.is_place and at and rest and rest[-1] is run[at - 1] and rest[-1].text in PREPOSITIONS:
            is_capital = run[at].clause.text[:1].isupper()  # "in Bath" is no tub
            name = replace(name, words=(rest.pop(), *name.words), also_words=name.also_words and not is_capital)
        names.append(name)
        at += count
    return names, rest

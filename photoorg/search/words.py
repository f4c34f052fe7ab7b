"""The words of a query."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from photoorg.search import terms
from photoorg.search.lexicon import PLURAL_THINGS, STOP_WORDS, is_common
from photoorg.search.match import Spans
from photoorg.search.query import Clause

FEWEST_IN_A_SENTENCE = 5  # meaningful words
_ENDS_OF_SENTENCES = ".!?。"
_NUMBERS = frozenset("two three four five six many several few lots pair".split())


class Word(NamedTuple):
    typed: str
    clause: Clause  # the one that it was typed in

    @property
    def text(self) -> str:
        """Without case or accents."""
        return terms.plain(self.typed)

    @property
    def term(self) -> str:
        return terms.term(self.typed)

    @property
    def is_common(self) -> bool:
        return self.typed.isdecimal() or is_common(self.text)


def split_words(clauses: Iterable[Clause]) -> list[Word]:
    words = (Word(typed, clause) for clause in clauses for typed in terms.typed_words(clause.text))
    return [word for word in words if word.term]


def meaningful(run: Iterable[Word]) -> list[Word]:
    """The words that are not stop words."""
    return [word for word in run if word.term not in STOP_WORDS]


def spans_of(run: Iterable[Word]) -> Spans:
    """Where in the query the words were typed."""
    return tuple(dict.fromkeys(word.clause.span for word in run))


def text_of(run: Iterable[Word]) -> str:
    """The words as they were typed. A clause with none of its words missing keeps its punctuation, as in "U-Boot"."""
    parts = []
    for clause, group in groupby(run, lambda word: word.clause):
        words = list(group)
        is_whole = len(words) == len(split_words([clause]))
        parts += [clause.text] if is_whole else [word.typed for word in words]
    return " ".join(parts)


def text_for_the_model(run: Sequence[Word]) -> str:
    """The words as they were typed; but in a few words with no number, plurals become singulars.

    To the model, "dogs" are several dogs in one picture.
    """
    plurals = [word for word in run if word.typed.isascii() and word.term != word.text]
    plurals = [word for word in plurals if word.text not in PLURAL_THINGS]
    has_a_number = any(word.text in _NUMBERS or word.text.isdecimal() for word in run)
    if not plurals or has_a_number or len(meaningful(run)) >= FEWEST_IN_A_SENTENCE:
        return text_of(run).rstrip(_ENDS_OF_SENTENCES)
    return " ".join(word.term if word in plurals else word.typed for word in run)

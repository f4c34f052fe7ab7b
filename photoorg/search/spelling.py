"""Respelling a query from the library's own names. It is tried only when the query as typed finds nothing."""

from collections.abc import Iterable
from typing import NamedTuple

from photoorg.search.context import Context
from photoorg.search.documents import COMPLETION_COLUMNS
from photoorg.search.keywords import Phrase
from photoorg.search.names import NAME_COLUMNS, find_names
from photoorg.search.pictures.meaning import Meaning
from photoorg.search.query import Clause, flattened
from photoorg.search.terms import term, typed_words
from photoorg.search.words import Word, split_words

_SHORTEST_RESPELLED = 4  # letters
_SHORTEST_WITH_TWO_TYPOS = 8  # letters; a shorter word may have only one
_MOST_RESPELLED = 3  # words; a query with more unknown ones is in another language


class Respelling(NamedTuple):
    query: str
    as_typed: str  # the query with the same words in quotes, which keep them from being respelled


def _closest_term(typed: str, context: Context) -> str | None:
    """The library's term with the same first letter that is a typo or two away, or else the shortest that it starts."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA  # an edit distance in which swapping two letters is one typo

    if len(typed) < _SHORTEST_RESPELLED or not typed.isalpha():
        return None
    index = context.catalog.words
    typos = 2 if len(typed) >= _SHORTEST_WITH_TWO_TYPOS else 1
    candidates = index.terms_starting(typed[0])
    close = [found for found, _, _ in process.extract(typed, candidates, scorer=OSA.distance, score_cutoff=typos)]
    longer = sorted((candidate for candidate in candidates if candidate.startswith(typed)), key=len)
    return next((found for found in close + longer if Phrase((found,), NAME_COLUMNS).is_in(index)), None)


def _as_written(found: str, context: Context) -> str:
    """The term as some name in the library has it, with its capital and its accents."""
    names = context.catalog.words.names_starting(COMPLETION_COLUMNS, [found])
    return next((word for name in names for word in typed_words(name) if term(word) == found), found)


def _unknown_words(clauses: Iterable[Clause], context: Context) -> list[Word]:
    """The words that are neither everyday ones nor names, nor in the text of any photo."""
    _, rest = find_names(split_words(clauses), context)
    return [word for word in rest if not word.is_common and not len(context.catalog.texts.find([word.term]))]


def _mend(unknown: list[Word], context: Context) -> dict[Clause, str]:
    """For each clause with a likely typo among these words, its text with the library's spelling."""
    texts: dict[Clause, str] = {}
    for word in unknown:
        found = _closest_term(word.term, context)
        if found and context.meaning(word.typed) < Meaning.PLAIN_THING:
            before = texts.get(word.clause, word.clause.text)
            texts[word.clause] = before.replace(word.typed, _as_written(found, context))
    return texts


def mended(clause: Clause, context: Context) -> str:
    """The clause's text, with any likely typos mended."""
    return _mend(_unknown_words([clause], context), context).get(clause, clause.text)


def respell(text: str, clauses: list[Clause], context: Context) -> Respelling | None:
    """The query with its likely typos mended, or None if it has none."""
    unknown = _unknown_words([clause for clause in flattened(clauses) if clause.is_plain], context)
    if len(unknown) > _MOST_RESPELLED:
        return None
    query = text
    as_typed = text
    for clause, new_text in reversed(_mend(unknown, context).items()):  # from the end, so the others stay in place
        query = query[: clause.start] + new_text + query[clause.end :]
        as_typed = f'{as_typed[: clause.start]}"{clause.text}"{as_typed[clause.end :]}'
    return Respelling(query, as_typed) if query != text else None

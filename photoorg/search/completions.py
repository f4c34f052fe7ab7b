"""Finishing what is being typed with the library's own words."""

import re
from collections.abc import Sequence

from photoorg.catalog.catalog import Catalog
from photoorg.search.documents import COMPLETION_COLUMNS
from photoorg.search.fields.field import SearchField
from photoorg.search.query import MAX_QUERY, quote
from photoorg.search.suggestions import fitting, indexed_names
from photoorg.search.terms import terms

_MOST_COMPLETIONS = 8
# The ending is the last part of the typed text, which is taken for the start of a name.
_MOST_ENDING_TOKENS = 3
_FEWEST_ENDING_CHARACTERS = 2
_ARTICLE = re.compile("^(?:an?|the) ")
_TOKEN = re.compile(r'[^\s"(-][^\s"]*')  # without a minus, quotes or an opening bracket


def _ends_with(text: str, name: str) -> bool:
    name_words = terms(name)
    return terms(text)[-len(name_words) :] == name_words


def _complete_field(token: str, catalog: Catalog, fields: Sequence[SearchField]) -> list[str]:
    """Whole clauses for a `name:value` that is being typed."""
    name, _, typed = token.partition(":")
    for field in fields:
        if field.name == name:
            return [quote(name, value) for value in field.complete(catalog, typed)[:_MOST_COMPLETIONS]]
    return []


def _names(catalog: Catalog, typed: str) -> list[str]:
    """The library's names that may fit the text. "Castle or ruin" gives each of the two."""
    return [part for name in indexed_names(catalog.words, COMPLETION_COLUMNS, typed) for part in name.split(" or ")]


def _complete_name(text: str, token_starts: list[int], catalog: Catalog) -> list[str]:
    """Whole queries with a name finished: "dinner in new yo" gives "dinner in New York".

    The longest ending of the text that is the start of some name is used.
    """
    subjects = [_ARTICLE.sub("", subject) for subject in catalog.events.clear_subjects()]
    for start in token_starts[-_MOST_ENDING_TOKENS:]:
        ending = text[start:]
        if len(ending) < _FEWEST_ENDING_CHARACTERS:
            continue
        if names := fitting(_names(catalog, ending) + subjects, ending):
            # After "Big Ben", the ending "Ben" finds that same name, which must not give "Big Big Ben".
            unfinished = [name for name in names if not _ends_with(text, name)]
            return [text[:start] + name for name in unfinished[:_MOST_COMPLETIONS]]
    return []


def complete(text: str, catalog: Catalog, fields: Sequence[SearchField]) -> list[str]:
    """Whole queries that the text may be the start of, the likeliest first."""
    tokens = list(_TOKEN.finditer(text))
    is_in_a_token = bool(tokens) and tokens[-1].end() == len(text)  # and not after a space or a quote
    if not is_in_a_token or len(text) > MAX_QUERY:
        return []
    last = tokens[-1]
    if ":" in last.group():
        return [text[: last.start()] + clause for clause in _complete_field(last.group(), catalog, fields)]
    return _complete_name(text, [token.start() for token in tokens], catalog)

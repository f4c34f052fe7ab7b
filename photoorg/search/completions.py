"""Finishing what is being typed with the library's own words."""

import re
from collections.abc import Sequence

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.words import Words
from photoorg.search.documents import COMPLETED
from photoorg.search.fields.field import SearchField
from photoorg.search.keywords import completed_names
from photoorg.search.query import MAX_QUERY, quote
from photoorg.text import words

_OFFERED = 8
_LONGEST_ENDING = 3  # tokens
_SHORTEST_ENDING = 2  # characters
_TOKEN = re.compile(r'[^\s"-][^\s"]*')  # without a minus or quotes


def _ends_with(text: str, name: str) -> bool:
    name_words = words(name)
    return words(text)[-len(name_words) :] == name_words


def _complete_field(token: str, catalog: Catalog, fields: Sequence[SearchField]) -> list[str]:
    """Whole clauses for a `name:value` that is being typed."""
    name, _, typed = token.partition(":")
    for field in fields:
        if field.name == name:
            return [quote(name, value) for value in field.complete(catalog, typed)[:_OFFERED]]
    return []


def _complete_name(text: str, token_starts: list[int], index: Words) -> list[str]:
    """Whole queries, in which the longest ending of the text that begins a name is finished."""
    for start in token_starts[-_LONGEST_ENDING:]:
        ending = text[start:]
        if len(ending) < _SHORTEST_ENDING:
            continue
        if names := completed_names(index, COMPLETED, ending):
            # "Big Ben" is whole, though "Ben" is also the start of a word in it.
            unfinished = [name for name in names if not _ends_with(text, name)]
            return [text[:start] + name for name in unfinished[:_OFFERED]]
    return []


def complete(text: str, catalog: Catalog, fields: Sequence[SearchField]) -> list[str]:
    """Whole queries that the text may be the start of, the likeliest first."""
    tokens = list(_TOKEN.finditer(text))
    if not tokens or tokens[-1].end() < len(text) or len(text) > MAX_QUERY:
        return []
    last = tokens[-1]
    if ":" in last.group():
        return [text[: last.start()] + clause for clause in _complete_field(last.group(), catalog, fields)]
    return _complete_name(text, [token.start() for token in tokens], catalog.words)

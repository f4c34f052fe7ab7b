"""What a search field consists of."""

from collections.abc import Callable
from dataclasses import dataclass

from photoorg.catalog.catalog import Catalog
from photoorg.search.context import Context
from photoorg.search.match import Match

_NO_SUCH_NUMBER = 2**31 - 1
_MOST_DIGITS = 9


def _as_typed(catalog: Catalog, value: str) -> str:
    return value


def _no_completions(catalog: Catalog, typed: str) -> list[str]:
    return []


@dataclass(frozen=True)
class SearchField:
    """A prefix in a query, such as `place:`.

    Each function is given the value: the text after the colon, without quotes. That may be any text at all, or empty.
    """

    name: str  # in lower case
    match: Callable[[Context, str], Match]  # the photos that have the value
    explain: Callable[[Catalog, str], str] = _as_typed  # the value as its chip and its reason show it
    complete: Callable[[Catalog, str], list[str]] = _no_completions  # ways to finish the value, best first
    most: int | None = None  # if given, only so many match: the best of those that the rest of the query leaves


def number(value: str) -> int:
    """The value as a whole number. If it is not one, a number that no id or rating reaches."""
    if value.isdecimal() and len(value) <= _MOST_DIGITS:
        return int(value)
    return _NO_SUCH_NUMBER

"""Text into clauses. Any text parses: what is not a date or a field is words.

dinner in Zermatt 2022      the words, then a period
"red car" -2019 -beach      quotes bind; a minus excludes
place:Bath scene:coast event:skiing camera:iphone is:video
"""

import itertools
import re
from dataclasses import dataclass, replace
from datetime import date

from photoorg.errors import PhotoorgError
from photoorg.search.periods import HOLIDAYS, Period, parse_period

MAX_QUERY = 1000
FIELDS = ("place", "scene", "event", "camera", "is", "keyword", "album", "rating", "folder", "trip", "like", "within")

_TOKEN = re.compile(
    rf'(?P<minus>-(?=\S))?(?:(?P<field>{"|".join(FIELDS)}):)?(?:["“„](?P<quoted>(?:[^"“”]|"")*)["”“]?|(?P<plain>\S+))',
    re.IGNORECASE,
)
_LONGEST_DATE = 8  # tokens
_SHORT = 6  # tokens; in a longer query, "not" and "or" are part of a sentence
_KINDS = {"videos": "video", "video": "video", "favourites": "favourite", "favorites": "favourite"}
_NEGATIONS, _FILLERS = ("not", "without", "except"), ("a", "an", "the", "my", "any", "in", "at", "from", "on")
_BEFORE_DATE = ("in", "on", "from", "during", "at", "of")


@dataclass(frozen=True)
class Clause:
    """`start` and `end` are where it stands in the query."""

    text: str
    start: int
    end: int
    negated: bool = False
    field: str = ""
    quoted: bool = False
    period: Period | None = None

    @property
    def is_plain(self) -> bool:
        return not (self.negated or self.field or self.quoted or self.period)


def quote(field: str, value: str) -> str:
    """The clause that asks for exactly this value."""
    escaped = re.sub("[“”]", " ", value).replace('"', '""')
    return f"{field}:{value}" if re.fullmatch(r"[\w.,-]+", value) else f'{field}:"{escaped}"'


def _token(match: re.Match[str]) -> Clause:
    is_quoted = match["quoted"] is not None
    text = match["quoted"].replace('""', '"') if is_quoted else match["plain"]
    return Clause(text, *match.span(), bool(match["minus"]), (match["field"] or "").lower(), is_quoted)


def _date_at(tokens: list[Clause], today: date) -> tuple[Clause, int] | None:
    """The longest date that these tokens start with, and how many of them it takes."""
    first = tokens[0]
    if first.field or first.quoted:
        return None
    longest = next((n for n, token in enumerate(tokens[1:], 1) if not token.is_plain), len(tokens))
    for count in range(longest, 0, -1):
        parts = [token.text for token in tokens[:count]]
        parts = parts[1:] if count > 1 and parts[0].lower() in _BEFORE_DATE else parts
        if len(parts) == 2 and parts[0].lower() in HOLIDAYS and parts[1].isdigit() and not first.negated:
            continue  # "christmas 2020" is two clauses, so that it also finds the party a week before
        if period := parse_period(" ".join(parts), today):
            return Clause(" ".join(parts), first.start, tokens[count - 1].end, first.negated, period=period), count
    return None


def _in_plain_words(tokens: list[Clause]) -> list[Clause]:
    """What people type for `is:video` and for a minus."""
    result, minus, is_name = list[Clause](), None, False
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        word = token.text.lower() if not (token.field or token.quoted) else ""
        if following and len(tokens) <= _SHORT and word in (_FILLERS if minus else _NEGATIONS):
            minus, is_name = minus or token, False
            continue
        if is_name and token.is_plain and token.text.istitle():  # "not in New York"
            result[-1] = replace(result[-1], text=f"{result[-1].text} {token.text}", end=token.end)
            continue
        is_kind = word in _KINDS and not (following and following.text.lower().startswith(("game", "camera")))
        clause = replace(token, field="is", text=_KINDS[word]) if is_kind else token
        result.append(replace(clause, negated=True, start=minus.start) if minus else clause)
        minus, is_name = None, bool(minus) and token.text.istitle()
    return result


def alternatives(clauses: list[Clause]) -> list[list[Clause]]:
    """The searches that "or" joins."""
    groups = itertools.groupby(clauses, lambda clause: clause.is_plain and clause.text.lower() == "or")
    parts = [list(group) for is_or, group in groups if not is_or]
    return parts if len(parts) > 1 and len(clauses) <= _SHORT else [clauses]


def parse(text: str, today: date) -> list[Clause]:
    if len(text) > MAX_QUERY:
        raise PhotoorgError(f"A search can be at most {MAX_QUERY:,} characters long.")
    tokens = _in_plain_words([_token(match) for match in _TOKEN.finditer(text)])
    clauses, at = [], 0
    while at < len(tokens):
        clause, count = _date_at(tokens[at : at + _LONGEST_DATE], today) or (tokens[at], 1)
        clauses.append(clause)
        at += count
    return clauses

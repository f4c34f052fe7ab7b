"""Text into clauses. Any text parses: what is not a date or a field is words.

dinner in Zermatt 2022      the words, then a period
"red car" -2019 -beach      quotes bind; a minus excludes, and so do "not" and "without"
(dog or cat) not Paris      "or" joins whole searches, as far as the brackets around it
place:Bath scene:coast event:skiing camera:iphone is:video
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from photoorg.errors import PhotoorgError
from photoorg.search.periods import HOLIDAYS, Period, parse_period
from photoorg.text import readable

MAX_QUERY = 1000  # characters

_MINUS = r"(?P<minus>-(?=\S))?"
# Text in quotes, where "" means a quote and the closing one may be yet to come; or else anything up to a space
_VALUE = r'(?:["“„](?P<quoted>(?:[^"“”]|"")*)["”“]?|(?P<plain>\S+))'
_LONGEST_DATE = 8  # tokens
_OPENING = re.compile(r"\s*(?P<bracket>-?\()")
_OPERATOR_AT_A_BRACKET = re.compile(r"(?:or|and|not|without|except)(?=\()", re.IGNORECASE)
_DEEPEST = 4  # brackets inside more than so many others are only punctuation
_KIND_WORDS = {"videos": "video", "video": "video", "favourites": "favourite", "favorites": "favourite"}
_COMPOUND_ENDINGS = ("game", "camera")  # "video game" does not ask for videos
_NEGATIONS = ("not", "without", "except")
_BEFORE_AN_ORDER = ("do",)  # "do not disturb" is what a sign says
_AFTER_NEGATION = ("a", "an", "the", "my", "any", "in", "at", "from", "on")  # skipped: "not in the snow"
_SAYING = ("says", "said", "saying")
_BEFORE_SAYING = ("that", "which", "sign", "signs", "notice", "label", "note", "one", "something")
_BEFORE_DATE = ("in", "on", "from", "during", "at", "of")  # taken as part of the date: "in 2019"


@dataclass(frozen=True)
class Clause:
    """A word, a quoted phrase, a date, a field or a bracket. `start` and `end` are where it stands in the query."""

    text: str  # without its minus, its field's name and its quotes
    start: int
    end: int
    negated: bool = False
    field: str = ""  # the name of its search field, if it has one
    quoted: bool = False
    period: Period | None = None
    inside: tuple["Clause", ...] = ()  # for a pair of brackets

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def is_plain(self) -> bool:
        return not (self.negated or self.field or self.quoted or self.period or self.inside)


class _Date(NamedTuple):
    clause: Clause
    token_count: int


def quote(field: str, value: str) -> str:
    """The clause that asks for exactly this value."""
    if re.fullmatch(r"[\w.,-]+", value):
        return f"{field}:{value}"
    escaped = re.sub("[“”]", " ", value).replace('"', '""')
    return f'{field}:"{escaped}"'


def _length_within_brackets(value: str) -> int:
    """How much of a value comes before the bracket that closes the search it is in: 7 for "Rome(2))"."""
    depth = 0
    for at, character in enumerate(value):
        if character == "(":
            depth += 1
        elif character == ")":
            if not depth:
                return at
            depth -= 1
    return len(value)


class _Scanner:
    """Goes through a query once, from its start."""

    def __init__(self, text: str, today: date, field_names: Iterable[str]) -> None:
        self._text = text
        self._today = today
        self._at = 0
        names = "|".join(map(re.escape, field_names))
        self._token = re.compile(f"{_MINUS}(?:(?P<field>{names}):)?{_VALUE}", re.IGNORECASE)

    def _take_token(self, match: re.Match[str], *, is_in_brackets: bool) -> Clause:
        """The clause for a word, quoted phrase or field, with its minus."""
        field = (match["field"] or "").lower()
        is_quoted = match["quoted"] is not None
        if is_quoted:
            value = match["quoted"].replace('""', '"')
            self._at = match.end()
        else:
            value = match["plain"]
            if not field and (operator := _OPERATOR_AT_A_BRACKET.match(value)):
                value = operator[0]
            elif is_in_brackets:
                value = value[: _length_within_brackets(value)]
            self._at = match.start("plain") + len(value)
        return Clause(value, match.start(), self._at, negated=bool(match["minus"]), field=field, quoted=is_quoted)

    def clauses(self, depth: int = 0) -> list[Clause]:
        """The clauses from here to the end or, inside brackets, to the closing one, which may be yet to come."""
        tokens = []
        while match := self._token.search(self._text, self._at):
            opening = _OPENING.match(self._text, self._at)
            if opening and depth < _DEEPEST:
                self._at = opening.end()
                if inside := tuple(self.clauses(depth + 1)):
                    is_negated = opening["bracket"].startswith("-")
                    tokens.append(Clause("", opening.start("bracket"), self._at, is_negated, inside=inside))
            elif depth and match[0].startswith(")"):
                self._at = match.start() + 1
                break
            else:
                tokens.append(self._take_token(match, is_in_brackets=depth > 0))
        return _with_dates(_with_operator_words(_with_inscriptions(tokens)), self._today)


def _bare_word(token: Clause) -> str:
    """The token in lower case, or nothing if it is quoted or a field's value."""
    return "" if token.field or token.quoted else token.text.lower()


def _as_kind(token: Clause, following: Clause | None) -> Clause:
    """`is:video` for "videos", and so on. Any other token is returned as it is."""
    word = _bare_word(token)
    if word not in _KIND_WORDS:
        return token
    if following and following.text.lower().startswith(_COMPOUND_ENDINGS):
        return token
    return replace(token, field="is", text=_KIND_WORDS[word])


def _is_capitalized_name(token: Clause) -> bool:
    return token.text.istitle() and _bare_word(token) != "or"


def _with_operator_words(tokens: list[Clause]) -> list[Clause]:
    """The tokens, with "not" and "without" turned into a minus, and "videos" into `is:video`."""
    clauses: list[Clause] = []
    negation: Clause | None = None  # a "not" that is waiting for what it negates
    in_negated_name = False  # "not in New York" negates both words
    previous = ""
    for token, following in itertools.zip_longest(tokens, tokens[1:]):
        negating_words = _AFTER_NEGATION if negation else _NEGATIONS
        is_an_order = previous in _BEFORE_AN_ORDER and _bare_word(token) == "not"
        previous = _bare_word(token)
        if following and _bare_word(token) in negating_words and not is_an_order:
            # In "not in New York", this is "not" or "in".
            negation = negation or token
            in_negated_name = False
        elif negation:  # "New"
            clause = _as_kind(token, following)
            clauses.append(replace(clause, negated=not clause.negated, start=negation.start))
            negation = None
            in_negated_name = _is_capitalized_name(clause)
        elif in_negated_name and token.is_plain and _is_capitalized_name(token):  # "York"
            name = clauses.pop()
            clauses.append(replace(name, text=f"{name.text} {token.text}", end=token.end))
        else:
            clauses.append(_as_kind(token, following))
            in_negated_name = False
    return clauses


def _with_inscriptions(tokens: list[Clause]) -> list[Clause]:
    """The tokens, with "sign that says wet paint" turned into `text:"wet paint"`."""
    words = [_bare_word(token) for token in tokens]
    says = next((at for at, word in enumerate(words[:-1]) if word in _SAYING), None)
    if says is None:
        return tokens
    inscription = list(itertools.takewhile(lambda token: token.is_plain, tokens[says + 1 :]))
    if tokens[says + 1].quoted:
        inscription = [tokens[says + 1]]
    first = says
    while first and words[first - 1] in _BEFORE_SAYING:
        first -= 1
    if not inscription or (words[says] == "saying" and first == says):  # as in "children saying goodbye"
        return tokens
    text = " ".join(token.text for token in inscription)
    clause = Clause(text, tokens[first].start, inscription[-1].end, field="text")
    return [*tokens[:first], clause, *tokens[says + 1 + len(inscription) :]]


def _is_holiday_and_year(words: list[str]) -> bool:
    return len(words) == 2 and words[0].lower() in HOLIDAYS and words[1].isdigit()


def _leading_date(tokens: list[Clause], today: date) -> _Date | None:
    """The longest date that these tokens start with."""
    first, *others = tokens
    if first.field or first.quoted or first.inside:
        return None
    run = [first, *itertools.takewhile(lambda token: token.is_plain, others)]
    for count in range(len(run), 0, -1):
        words = [token.text for token in run[:count]]
        if count > 1 and words[0].lower() in _BEFORE_DATE:
            words = words[1:]
        if _is_holiday_and_year(words) and not first.negated:
            continue  # "christmas 2020" is two clauses, so that it also finds the party a week before
        text = " ".join(words)
        if period := parse_period(text, today):
            return _Date(Clause(text, first.start, run[count - 1].end, first.negated, period=period), count)
    return None


def _with_dates(tokens: list[Clause], today: date) -> list[Clause]:
    """The tokens, with each run of them that is a date made into one clause."""
    clauses = []
    at = 0
    while at < len(tokens):
        if found := _leading_date(tokens[at : at + _LONGEST_DATE], today):
            clauses.append(found.clause)
            at += found.token_count
        else:
            clauses.append(tokens[at])
            at += 1
    return clauses


def parse(text: str, today: date, field_names: Iterable[str]) -> list[Clause]:
    """The clauses of a query, in their order."""
    if len(text) > MAX_QUERY:
        raise PhotoorgError(f"A search can be at most {MAX_QUERY:,} characters long.")
    return _Scanner(readable(text), today, field_names).clauses()


def alternatives(clauses: Iterable[Clause]) -> list[list[Clause]]:
    """The clauses of each search that "or" joins. A query without it is one search."""
    groups = itertools.groupby(clauses, lambda clause: clause.is_plain and clause.text.lower() == "or")
    return [list(group) for is_or, group in groups if not is_or] or [[]]


def flattened(clauses: Iterable[Clause]) -> Iterator[Clause]:
    """Yield the clauses, and those inside them, but for all that are negated."""
    for clause in clauses:
        if not clause.negated:
            yield clause
            yield from flattened(clause.inside)

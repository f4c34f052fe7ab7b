"""Building a query's tree. Dates, fields and the library's names narrow the search; other words describe the picture.

A `Reading` is one way to understand the query: what narrows, and what describes. Words that could do either, such as
"bath" or "May", give the query several readings.

dinner in Zermatt -2022     Reading(And(NotHidden, Named, Not(InPeriod)), Description)
Paris or is:video           Or(Reading(And(NotHidden, Named)), Reading(And(NotHidden, FieldValue)))
bath                        Ambiguous(Reading(And(NotHidden, Named)), Reading(And(NotHidden), Description))
Cornwall holiday            OnTrip(Reading(And(NotHidden, Named)))
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.words import Words
from photoorg.search.fields.field import SearchField
from photoorg.search.lexicon import PREPOSITIONS
from photoorg.search.names import Name, Word, find_names, meaningful, spans_of, split_words
from photoorg.search.nodes.conditions import FieldValue, InPeriod, Named, NotHidden, Nothing
from photoorg.search.nodes.description import Description, Quoted, Reading
from photoorg.search.nodes.logic import Ambiguous, And, Not, Or
from photoorg.search.nodes.node import Node
from photoorg.search.nodes.trip import OnTrip, asks_for_trips
from photoorg.search.query import Clause, alternatives, parse


@dataclass(frozen=True, eq=False)
class _Narrowing:
    """A date, a field, a name or a quoted phrase that the photos must match."""

    node: Node
    as_words: tuple[Word, ...] = ()  # if it may describe the picture instead, the words for that; or else empty


def _name_narrowing(name: Name) -> _Narrowing:
    clauses = dict.fromkeys(word.clause for word in name.words)
    typed = " ".join(clause.text for clause in clauses if clause.text.lower() not in PREPOSITIONS)
    shown = name.respelled.title() or typed
    node = Named(name.phrase, shown, spans_of(name.words), name.is_place, name.also_words)
    return _Narrowing(node, name.words if name.also_words else ())


def _quoted_node(clause: Clause, index: Words) -> Node | None:
    """The node for words in quotes or after a minus, or None if they are only punctuation."""
    words = split_words([clause])
    if not words:
        return None
    names, rest = find_names(words, index)
    is_only_a_name = len(names) == 1 and not rest and not names[0].also_words
    if is_only_a_name:
        return Reading(Named(names[0].phrase, clause.text, (clause.span,), names[0].is_place))
    return Quoted(tuple(words), clause.text, (clause.span,))


def _clause_narrowing(clause: Clause, catalog: Catalog, fields: dict[str, SearchField]) -> _Narrowing | None:
    """The narrowing for a clause that is more than a plain word, or None if it says nothing."""
    spans = (clause.span,)
    if clause.period and clause.period.also_words and not clause.negated:
        return _Narrowing(InPeriod(clause.period, clause.text, spans, also_words=True), tuple(split_words([clause])))
    node: Node | None
    if clause.period:
        node = InPeriod(clause.period, clause.text, spans)
    elif clause.field:
        field = fields[clause.field]
        node = FieldValue(field, clause.text, field.explain(catalog, clause.text), spans)
    else:
        node = _quoted_node(clause, catalog.words)
    if node is None:
        return None
    return _Narrowing(Not(node) if clause.negated else node)


def _reading(narrowings: list[_Narrowing], description: list[Word], describing: list[_Narrowing]) -> Reading:
    """The reading in which the narrowings in `describing` are added to the description, and do not narrow."""
    words = list(description)
    places = []
    for narrowing in describing:
        words += narrowing.as_words
        if narrowing.as_words[0].text in PREPOSITIONS:  # a place, as in "in bath"
            places.append(narrowing.as_words[-1].text)
    words.sort(key=lambda word: word.clause.start)
    kept = And(tuple(narrowing.node for narrowing in narrowings if narrowing not in describing))
    if not meaningful(words):
        return Reading(kept)
    return Reading(kept, Description(tuple(words), tuple(places)))


def _readings(narrowings: list[_Narrowing], description: list[Word]) -> Node:
    """The node with a reading for each choice of which ambiguous narrowings describe the picture.

    If more than two are ambiguous, there are only two readings: none of them describes, or all do.
    """
    as_names = _reading(narrowings, description, describing=[])
    ambiguous = [narrowing for narrowing in narrowings if narrowing.as_words]
    if not ambiguous:
        return as_names
    readings = [as_names]
    if len(ambiguous) == 2:
        readings += [_reading(narrowings, description, describing=[one]) for one in ambiguous]
    readings.append(_reading(narrowings, description, describing=ambiguous))
    return Ambiguous(tuple(readings))


def _asks_for_hidden(clause: Clause) -> bool:
    return clause.field == "is" and clause.text.lower() == "hidden" and not clause.negated


def _conjunction(clauses: list[Clause], query_length: int, catalog: Catalog, fields: dict[str, SearchField]) -> Node:
    """The node for clauses that must all hold."""
    narrowings: list[_Narrowing] = []
    description: list[Word] = []
    for is_plain, group in itertools.groupby(clauses, lambda clause: clause.is_plain):
        run = list(group)
        if is_plain:
            names, rest = find_names(split_words(run), catalog.words, is_being_typed=run[-1].end == query_length)
            narrowings += map(_name_narrowing, names)
            description += rest
        else:
            for clause in run:
                if narrowing := _clause_narrowing(clause, catalog, fields):
                    narrowings.append(narrowing)
    is_only_punctuation = bool(clauses) and not narrowings and not description
    if is_only_punctuation:  # whereas "all my photos", or no text at all, finds everything
        return Nothing()
    if not any(map(_asks_for_hidden, clauses)):
        narrowings.insert(0, _Narrowing(NotHidden()))
    if asks_for_trips(description):
        return OnTrip(_readings(narrowings, description=[]), tuple(description))
    return _readings(narrowings, description)


def build_tree(text: str, today: date, catalog: Catalog, fields: Sequence[SearchField]) -> Node:
    """The tree for a query. It depends on the names that the library has."""
    by_name = {field.name: field for field in fields}
    clauses = parse(text, today, by_name)
    searches = [_conjunction(part, len(text), catalog, by_name) for part in alternatives(clauses)]
    return searches[0] if len(searches) == 1 else Or(tuple(searches))

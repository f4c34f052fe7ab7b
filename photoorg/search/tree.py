"""Building a query's tree. Dates, fields and the library's names narrow the search; other words describe the picture.

A `Reading` is one way to understand the query: what narrows, and what describes. Words that could do either, such as
"bath" or "May", give the query several readings.

dinner in Zermatt -2022     Reading(And(NotHidden, Named), Description, Not(InPeriod))
Paris or is:video           Or(Reading(And(NotHidden, Named)), Reading(And(NotHidden, FieldValue)))
bath                        Ambiguous(Reading(And(NotHidden, Named)), Reading(And(NotHidden), Description))
(dog or cat) 2019           Reading(And(NotHidden, InPeriod, Or(Reading(...), Reading(...))))
Cornwall holiday            OnTrip(Reading(And(NotHidden, Named)))
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from photoorg.search.context import Context
from photoorg.search.documents import Column
from photoorg.search.fields.field import SearchField
from photoorg.search.keywords import Phrase
from photoorg.search.lexicon import PREPOSITIONS
from photoorg.search.match import Spans
from photoorg.search.names import Name, find_names
from photoorg.search.nodes.conditions import FieldValue, InPeriod, Named, NotHidden, Nothing
from photoorg.search.nodes.description import Description, Quoted, Reading
from photoorg.search.nodes.logic import Ambiguous, And, Not, Or
from photoorg.search.nodes.node import Node
from photoorg.search.nodes.place import AtKnownPlace
from photoorg.search.nodes.trip import OnTrip, asks_for_trips
from photoorg.search.query import Clause, alternatives, flattened
from photoorg.search.spelling import mended
from photoorg.search.words import Word, meaningful, spans_of, split_words, text_of


@dataclass(frozen=True, eq=False)
class _Narrowing:
    """A date, a field, a name or a quoted phrase that the photos must match."""

    node: Node
    as_words: tuple[Word, ...] = ()  # if it may describe the picture instead, the words for that; or else empty
    must_show: str = ""  # if it describes, the picture has to match this as a search of its own too
    runs_last: bool = False  # what it matches depends on what the others have left


def _name_node(name: Name, text: str, spans: Spans) -> Node:
    if name.known:
        return AtKnownPlace(name.phrase, text, spans, name.is_place, name.also_words, place=name.known)
    return Named(name.phrase, text, spans, name.is_place, name.also_words)


def _name_narrowing(name: Name) -> _Narrowing:
    has_preposition = name.words[0].text in PREPOSITIONS
    words = name.words[1:] if has_preposition else name.words
    node = _name_node(name, text_of(words), spans_of(name.words))
    if not (name.also_words or name.is_doubtful):
        return _Narrowing(node)
    must_show = text_of(words) if name.is_doubtful or has_preposition else ""
    return _Narrowing(node, name.words, must_show)


def _reading(narrowings: list[_Narrowing], description: list[Word], describing: list[_Narrowing]) -> Reading:
    """The reading in which the narrowings in `describing` are added to the description, and do not narrow."""
    words = list(description)
    for narrowing in describing:
        words += narrowing.as_words
    words.sort(key=lambda word: word.clause.start)
    nodes = [narrowing.node for narrowing in narrowings if narrowing not in describing]
    # A field that keeps only its best few has to choose them from what the exclusions leave.
    has_a_limit = any(isinstance(node, FieldValue) and node.field.most for node in nodes)
    exclusions = () if has_a_limit else tuple(node for node in nodes if isinstance(node, Not))
    kept = And(tuple(node for node in nodes if node not in exclusions))
    if not meaningful(words):
        return Reading(kept, exclusions=exclusions)
    names = tuple(narrowing.must_show for narrowing in describing if narrowing.must_show)
    return Reading(kept, Description(tuple(words), names), exclusions)


def _readings(narrowings: list[_Narrowing], description: list[Word]) -> Node:
    """The node with a reading for each choice of which ambiguous narrowings describe the picture.

    With more than two, the choices are only: none of them, those with no `must_show`, and all.
    """
    as_names = _reading(narrowings, description, describing=[])
    ambiguous = [narrowing for narrowing in narrowings if narrowing.as_words]
    if not ambiguous:
        return as_names
    readings = [as_names]
    likely = [one for one in ambiguous if not one.must_show]
    if len(ambiguous) == 2:
        readings += [_reading(narrowings, description, describing=[one]) for one in ambiguous]
    elif likely and likely != ambiguous:
        readings.append(_reading(narrowings, description, describing=likely))
    readings.append(_reading(narrowings, description, describing=ambiguous))
    return Ambiguous(tuple(readings))


def _asks_for_hidden(clause: Clause) -> bool:
    return clause.field == "is" and clause.text.lower() == "hidden"


@dataclass(frozen=True)
class _Builder:
    context: Context
    fields: dict[str, SearchField]
    query_length: int

    def _quoted_node(self, clause: Clause) -> Node | None:
        """The node for words in quotes or after a minus, or None if they are only punctuation."""
        words = split_words([clause])
        if not words:
            return None
        if clause.negated and not clause.quoted:  # a typo after a minus would silently exclude nothing
            text = mended(clause, self.context)
            if text != clause.text:
                return self._quoted_node(replace(clause, text=text, quoted=True))
        names, rest = find_names(words, self.context)
        if len(names) == 1 and not rest and not names[0].also_words:
            [name] = names
            return Reading(_name_node(name, clause.text, (clause.span,)))
        return Quoted(tuple(words), clause.text, (clause.span,))

    def _clause_narrowing(self, clause: Clause, *, shows_hidden: bool) -> _Narrowing | None:
        """The narrowing for a clause that is more than a plain word, or None if it says nothing."""
        spans = (clause.span,)
        if clause.period and clause.period.also_words and not clause.negated:
            period = InPeriod(clause.period, clause.text, spans, also_words=True)
            return _Narrowing(period, tuple(split_words([clause])))
        node: Node | None
        runs_last = False
        if clause.inside:
            says_something = any(each.field or each.inside or split_words([each]) for each in clause.inside)
            node = self.any_of(clause.inside, shows_hidden=shows_hidden) if says_something else None
            runs_last = True
        elif clause.period:
            node = InPeriod(clause.period, clause.text, spans)
        elif clause.field:
            field = self.fields[clause.field]
            node = FieldValue(field, clause.text, field.explain(self.context.catalog, clause.text), spans)
            runs_last = field.most is not None
        else:
            node = self._quoted_node(clause)
        if node is None:
            return None
        return _Narrowing(Not(node) if clause.negated else node, runs_last=runs_last)

    def _all_of(self, clauses: list[Clause], *, shows_hidden: bool) -> Node:
        """The node for clauses that must all hold. `shows_hidden` if a search around them says `is:hidden`."""
        shows_hidden = shows_hidden or any(_asks_for_hidden(clause) and not clause.negated for clause in clauses)
        narrowings: list[_Narrowing] = []
        description: list[Word] = []
        for is_plain, group in itertools.groupby(clauses, lambda clause: clause.is_plain):
            run = list(group)
            if is_plain:
                is_being_typed = run[-1].end == self.query_length
                names, rest = find_names(split_words(run), self.context, is_being_typed=is_being_typed)
                narrowings += map(_name_narrowing, names)
                description += rest
            else:
                narrowings += filter(None, (self._clause_narrowing(each, shows_hidden=shows_hidden) for each in run))
        is_only_punctuation = bool(clauses) and not narrowings and not description
        if is_only_punctuation:  # whereas "all my photos", or no text at all, finds everything
            return Nothing()
        narrowings.sort(key=lambda narrowing: narrowing.runs_last)
        # If only some brackets ask for hidden photos, each search inside those decides for itself.
        if not shows_hidden and not any(map(_asks_for_hidden, flattened(clauses))):
            narrowings.insert(0, _Narrowing(NotHidden()))
        if asks_for_trips(description):
            return OnTrip(_readings(narrowings, description=[]), tuple(description))
        return _readings(narrowings, description)

    def any_of(self, clauses: Sequence[Clause], *, shows_hidden: bool) -> Node:
        """The node for clauses that may have an "or" among them."""
        searches = [self._all_of(part, shows_hidden=shows_hidden) for part in alternatives(clauses)]
        return searches[0] if len(searches) == 1 else Or(tuple(searches))


def _as_a_title(clauses: list[Clause], context: Context) -> Node | None:
    """The node for the events whose title is the whole query, if there are any.

    Only a whole title matches. Otherwise "waterfall" would find every photo of "Waterfalls near Taupo".
    """
    if not all(clause.is_plain or (clause.quoted and not clause.negated and not clause.field) for clause in clauses):
        return None
    words = split_words(clauses)
    phrase = Phrase(tuple(word.term for word in words), within=(), whole=(Column.TITLE,))
    if len(words) < 2 or not phrase.is_in(context.catalog.words):
        return None
    return Reading(And((NotHidden(), Named(phrase, text_of(words), spans_of(words), is_place=False))))


def build_tree(text: str, clauses: list[Clause], context: Context, fields: Sequence[SearchField]) -> Node:
    """The tree for a query, given its clauses. It depends on the names that the library has."""
    builder = _Builder(context, {field.name: field for field in fields}, len(text))
    tree = builder.any_of(clauses, shows_hidden=False)
    title = _as_a_title(clauses, context)
    return Ambiguous((tree, title)) if title else tree

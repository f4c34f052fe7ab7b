"""Sorting a query's plain words into names and words that describe the picture.

In "dinner in Zermatt", Zermatt is a name, and dinner describes. A name is the library's, or a well-known place's.
"Bath" may be either, and so may a keyword such as "château". Then both readings count, so a name never hides a picture.
"""

from dataclasses import KW_ONLY, dataclass, replace

from photoorg.search.context import Context
from photoorg.search.documents import Column
from photoorg.search.keywords import EVERY_COLUMN, PLACE_COLUMNS, PLAIN_COLUMNS, Phrase, is_known_place
from photoorg.search.lexicon import PREPOSITIONS, STOP_WORDS
from photoorg.search.pictures.known_places import Extent, KnownPlace, known_place
from photoorg.search.pictures.meaning import Meaning
from photoorg.search.words import FEWEST_IN_A_SENTENCE, Word, meaningful, text_of

_LONGEST_NAME = 6  # words
_SHORTEST_WHOLE_WORD = 4  # letters; "pal" is more likely to be the start of "palace"
NAME_COLUMNS = (*PLAIN_COLUMNS, Column.NEARBY)  # where a part of a name is enough
_WRITTEN_COLUMNS = (Column.OWN, Column.FILE)  # what the user wrote, where a place's name is among other words


@dataclass(frozen=True)
class Name:
    words: tuple[Word, ...]  # with the preposition before a place, if there is one
    phrase: Phrase
    _: KW_ONLY
    is_place: bool
    known: KnownPlace | None = None
    also_words: bool = False  # the words may describe the picture instead
    is_doubtful: bool = False  # the words seem to mean nothing, but may yet find a picture that fits very well


def _is_capitalized(word: Word) -> bool:
    return word.typed[0].isupper()


def _whole_place(run: list[Word], terms: tuple[str, ...], known: KnownPlace | None, *, also_words: bool) -> Name:
    """The name of a place, which is matched whole, so that York is not New York."""
    phrase = Phrase(terms, within=_WRITTEN_COLUMNS, whole=PLACE_COLUMNS, in_picture=True)
    return Name(tuple(run), phrase, is_place=True, known=known, also_words=also_words)


def _everyday_name(run: list[Word], known: KnownPlace | None, context: Context) -> Name | None:
    """The name that these everyday words are, if any: "Bath", "Grand Canyon", or the keyword "Grandma"."""
    index = context.catalog.words
    terms = tuple(word.term for word in run)
    if known and len(run) > 1:
        return _whole_place(run, terms, known, also_words=not all(map(_is_capitalized, meaningful(run))))
    # A region is a place even if the dictionary has some rare word like it, as it has "japan".
    if known and known.extent is Extent.REGION and not known.is_a_thing:
        return _whole_place(run, terms, known, also_words=False)
    if len(run) > 1:  # "Mount Cook" is enough for Mount Cook Village
        as_place = Phrase(terms, within=(Column.PLACE,), whole=PLACE_COLUMNS)
    else:  # it must be a place's main name, since it is often among the aliases or the places nearby by chance
        as_place = Phrase(terms, within=(), whole=(Column.PLACE,))
    as_place_or_own = replace(as_place, whole=(Column.OWN, *as_place.whole))
    if not as_place_or_own.is_in(index):
        return None
    is_place = as_place.is_in(index)
    return Name(tuple(run), as_place_or_own, is_place=is_place, known=known if is_place else None, also_words=True)


def _partial_name(run: list[Word], phrase: Phrase, context: Context) -> Name | None:
    """The name for words that are somewhere in the library: a keyword, a part of a caption, "Fistral"."""
    index = context.catalog.words
    if not phrase.is_in(index):
        return None
    meaning = context.meaning(text_of(run))
    if Phrase(phrase.terms, PLACE_COLUMNS, prefix=phrase.prefix).is_in(index):
        # If a place is only guessed, few of its photos carry the guess, so the pictures are searched too.
        is_only_guessed = not is_known_place(index, phrase.terms, prefix=phrase.prefix)
        return Name(tuple(run), phrase, is_place=True, also_words=is_only_guessed or meaning is Meaning.PLAIN_THING)
    return Name(tuple(run), phrase, is_place=False, also_words=meaning.is_a_thing, is_doubtful=not meaning.is_a_thing)


def _as_the_library_has_it(word: Word, context: Context) -> str:
    """The word's term, with a final s added or dropped if only that form is in the library: Anna for Annas."""
    if word.is_common or not word.term.isalpha():
        return word.term
    other = word.term.removesuffix("s") if word.term.endswith("s") else f"{word.term}s"
    if Phrase((word.term,), EVERY_COLUMN).is_in(context.catalog.words):
        return word.term
    return other if Phrase((other,), NAME_COLUMNS).is_in(context.catalog.words) else word.term


def _finished_name(run: list[Word], context: Context) -> Name | None:
    """The name that these words are, if they are one."""
    terms = tuple(word.term for word in run)
    if terms[0] in STOP_WORDS or terms[-1] in STOP_WORDS:
        return None
    known = known_place(terms)
    if all(word.is_common for word in run):
        return _everyday_name(run, known, context)
    if known:
        return _whole_place(run, terms, known, also_words=known.is_a_thing)
    if len(run) == 1:
        terms = (_as_the_library_has_it(run[0], context),)
    if Phrase(terms, within=(), whole=PLACE_COLUMNS).is_in(context.catalog.words):
        return _whole_place(run, terms, known=None, also_words=context.meaning(text_of(run)) is Meaning.PLAIN_THING)
    # Words that happen to be side by side in one caption are not one name, or they would find only that photo.
    if len(run) > 1 and (any(word.is_common for word in run) or not context.meaning(text_of(run)).is_a_thing):
        return None
    return _partial_name(run, Phrase(terms, NAME_COLUMNS, in_picture=True), context)


def _half_typed_name(run: list[Word], context: Context) -> Name | None:
    """The name that these words are the start of, as in "zerm" or "buckingham pa", if the library knows it."""
    if run[0].is_common:
        return None
    terms = tuple(word.term for word in run)
    if len(run) == 1:
        name = _partial_name(run, Phrase(terms, NAME_COLUMNS, prefix=True, in_picture=True), context)
        # French "mer" is a word, and not the start of Merton.
        is_a_whole_word = name is not None and context.meaning(run[0].typed) is Meaning.PLAIN_THING
        return None if is_a_whole_word else name
    if run[-1].is_common and len(run[-1].text) >= _SHORTEST_WHOLE_WORD:
        return None
    return _partial_name(run, Phrase(terms, within=(), whole=PLACE_COLUMNS, prefix=True), context)


def _longest_name(run: list[Word], context: Context, *, is_being_typed: bool) -> Name | None:
    """The longest name that the words start with."""
    for count in range(min(len(run), _LONGEST_NAME), 0, -1):
        name = _finished_name(run[:count], context)
        if not name and is_being_typed and count == len(run):
            name = _half_typed_name(run, context)
        if name:
            return name
    return None


def _with_preposition(place: Name, preposition: Word) -> Name:
    """The place with the preposition added to its words. A capitalized one, as in "in Bath", is now only a place."""
    also_words = place.also_words and not _is_capitalized(place.words[0])
    return replace(place, words=(preposition, *place.words), also_words=also_words)


def _as_in_a_sentence(names: list[Name], rest: list[Word], context: Context) -> list[Name]:
    """The names, with `also_words` set on all of them if other words are unknown, and on any that the library lacks.

    Such a sentence may be foreign, and any word of it a name by chance. And a place that is only mentioned should not
    rule out every photo.
    """
    has_unknown_word = not all(word.is_common for word in rest)
    return [
        replace(name, also_words=True, is_doubtful=False)
        if has_unknown_word or not name.phrase.is_in(context.catalog.words)
        else name
        for name in names
    ]


def find_names(run: list[Word], context: Context, *, is_being_typed: bool = False) -> tuple[list[Name], list[Word]]:
    """The names in a run of words, and the words left over. `is_being_typed` if the run ends the query."""
    names: list[Name] = []
    rest: list[Word] = []
    follows_preposition = False
    at = 0
    while at < len(run):
        name = _longest_name(run[at:], context, is_being_typed=is_being_typed)
        if name is None:
            rest.append(run[at])
            follows_preposition = run[at].text in PREPOSITIONS
            at += 1
            continue
        at += len(name.words)
        if name.is_place and follows_preposition:
            name = _with_preposition(name, rest.pop())
        names.append(name)
        follows_preposition = False
    if len(meaningful(run)) >= FEWEST_IN_A_SENTENCE:
        names = _as_in_a_sentence(names, rest, context)
    return names, rest

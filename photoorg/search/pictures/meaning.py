"""Whether words that the dictionary lacks mean something that can be seen, as "château" does and "Oskar" does not.

The model finds something in any word, so that cannot be left to the photos. A word's embedding is compared with those
of some hundreds of things, in English, and with those of people's names and of gibberish.
"""

from enum import IntEnum

from photoorg.arrays import Floats, unit
from photoorg.search.pictures.weights import search_weights

# By how much a word has to be closer to a thing than to any name
_LEAD_OF_A_THING = 0.025
_LEAD_OF_A_PLAIN_THING = 0.04
_CLOSE = 0.9  # a plain thing also has this cosine with one in English, which the name of a village has not
_PULL = 0.7  # of the English word, when a plain thing's embedding is moved towards it


class Meaning(IntEnum):
    """How surely words name a thing."""

    NAME = 0  # most likely a person's
    NONE = 1  # a typo, a village, a rare word
    THING = 2  # but it may be a brand or a place
    PLAIN_THING = 3

    @property
    def is_a_thing(self) -> bool:
        return self >= Meaning.THING


def meaning_of(vector: Floats) -> Meaning:
    """The meaning of the words that have this embedding."""
    closest = float((search_weights().things @ vector).max())
    lead = closest - float((search_weights().names @ vector).max())
    if lead >= _LEAD_OF_A_PLAIN_THING and closest >= _CLOSE:
        return Meaning.PLAIN_THING
    if lead >= _LEAD_OF_A_THING:
        return Meaning.THING
    return Meaning.NONE if lead >= 0 else Meaning.NAME


def towards_english(vector: Floats) -> Floats:
    """A foreign word's embedding, moved towards the English thing that it means, which the model knows better."""
    things = search_weights().things
    cosines = things @ vector
    if cosines.max() < _CLOSE:
        return vector
    return unit(vector + _PULL * things[cosines.argmax()])

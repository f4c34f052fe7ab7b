"""Which words are everyday ones, as opposed to names, typos and half-typed words. All are in lower case."""

import gzip
from functools import cache

from photoorg.shipped import RESOURCES
from photoorg.text import singular

PREPOSITIONS = frozenset(["in", "at", "near", "around", "from", "to"])
STOP_WORDS = PREPOSITIONS | frozenset(
    """
    a an the of on and or with my our me is are by for photo picture pic image show find all some taken
    we i did what was were went that when und et mit avec
    """.split()
)
# They join the parts of a description, in English, German, French, Spanish, Italian, Dutch, Polish and Czech.
CONNECTORS = frozenset(
    """
    in on at by with and near under against beside im am auf mit dans sur avec en con nel sul sulla
    op met nad na przy w v
    behind over unter vor hinter neben bei sous devant derriere pres bajo junto sobre sotto davanti onder pod
    """.split()
)
COLOURS = frozenset("black white grey gray red green blue yellow orange pink purple brown gold silver".split())
# A caption in German, French, Spanish, Italian, Portuguese or Dutch is full of these, and none of them is a name.
_SMALL_FOREIGN_WORDS = frozenset(
    """
    der die das dem des ein eine einem einen einer und mit im auf aus bei beim von vom vor zu zum zur fur uber unter
    le la les un une du de et au aux avec dans sur sous en el los las una del con por para il lo gli di della nel
    sul os um uma da na em com het een op bij
    """.split()
)
# The dictionary lacks new words, and those with accents.
_FURTHER_WORDS = frozenset(
    "selfie smartphone screenshot drone emoji closeup cafe chateau fiance fiancee pinata".split()
)
# The dictionary has no words with capitals. These describe, as in "Italian restaurant", and are nobody's name.
_PROPER_ADJECTIVES = frozenset(
    """
    african alpine american arab arabic argentinian asian atlantic australian austrian aztec bavarian belgian brazilian
    british buddhist cambodian canadian caribbean catholic celtic chinese croatian cuban czech danish dutch egyptian
    english european finnish french georgian german gothic greek hawaiian hindu hungarian icelandic inca indian
    indonesian irish islamic italian japanese jewish korean lebanese maori mayan mediterranean mexican moroccan muslim
    nepalese nordic norwegian pacific persian peruvian polish portuguese roman russian scandinavian scottish soviet
    spanish swedish swiss thai tibetan tudor turkish tuscan ukrainian venetian victorian vietnamese viking welsh
    """.split()
)
# Their singulars look like something else.
PLURAL_THINGS = frozenset(
    "glasses sunglasses shorts jeans fries chips woods arms people fireworks stairs steps ruins rapids falls".split()
)


@cache
def _dictionary() -> frozenset[str]:
    return frozenset(gzip.decompress((RESOURCES / "common-words.txt.gz").read_bytes()).decode().split())


def is_in_dictionary(word: str) -> bool:
    return word in _FURTHER_WORDS or word in STOP_WORDS or word in _dictionary()


def is_filler(word: str) -> bool:
    """Whether it is a small word that names nothing, in any of the languages that we list."""
    return word in STOP_WORDS or word in _SMALL_FOREIGN_WORDS or word in CONNECTORS


def is_common(word: str) -> bool:
    """Whether a word without its accents is an everyday one: "bath" and "reading", but not "zermatt" or "wembly"."""
    if word in _SMALL_FOREIGN_WORDS or word in _PROPER_ADJECTIVES or (len(word) == 1 and word.isascii()):
        return True
    return is_in_dictionary(word) or is_in_dictionary(singular(word))

"""Text as the word index holds it: without case, accents, possessives or English plural endings.

"Anna's Cafés"     anna, cafe
"Andreas"          andreas, since "andrea" is no English word
"東京タワー"        東 京 タ ワ ー, so that a part of it is found as a phrase

If any of this changes, a migration has to have every document made again, as the fifth does.
"""

import re
import unicodedata
from functools import lru_cache

from photoorg.search.lexicon import is_in_dictionary
from photoorg.text import fold, singular

# Thai and Lao, Burmese, Khmer, kana, Chinese characters, and Korean, whose particles are joined to its words
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\U00020000-\U0003ffff\uac00-\ud7a3"
)
_INDIC = "\u0900-\u0963\u0970-\u0dff"
_OPTIONAL_MARKS = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670"  # accents; Hebrew's and Arabic's vowels
_THAI_MARKS = "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e"
_LETTERS = rf"(?:[^\W\d_{_UNSPACED}]|[{_INDIC}{_OPTIONAL_MARKS}])+"
# These three patterns are slow to compile and ASCII needs none of them, so `re` is left to do that on first use.
_WORD = rf"[{_UNSPACED}]+|{_LETTERS}(?:['’]{_LETTERS})*|\d+"
_UNSPACED_LETTER = f"[{_UNSPACED}][{_THAI_MARKS}]*"
# In these scripts a mark makes another letter: バス is not ハス, दिल not दाल, and мой not мои.
_KEEPS_ITS_MARKS = f"[{_UNSPACED}{_INDIC}\u0400-\u04ff]"
_OPTIONAL_IN_CYRILLIC = str.maketrans({"ё": "е", "\u0301": ""})
_ASCII_WORD = re.compile(r"[A-Za-z]+(?:'[A-Za-z]+)*|\d+")
_POSSESSIVE = re.compile("['’]s$", re.IGNORECASE)


def typed_words(text: str) -> list[str]:
    """The words of the text as they are written. Digits are words of their own: "IMG_12a" has three."""
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return re.findall(_WORD, unicodedata.normalize("NFKC", text))


def _unspaced_letters(text: str) -> list[str]:
    return [] if text.isascii() else re.findall(_UNSPACED_LETTER, text)


def plain(word: str) -> str:
    """One of the `typed_words`, without case, optional marks or a possessive ending."""
    if not word.isascii() and re.match(_KEEPS_ITS_MARKS, word):
        return word.casefold().translate(_OPTIONAL_IN_CYRILLIC)
    return fold(_POSSESSIVE.sub("", word))


@lru_cache(maxsize=20_000)
def term(word: str) -> str:
    """One of the `typed_words` as the index has it. One from a script without spaces gets a space between letters."""
    folded = plain(word)
    if letters := _unspaced_letters(folded):
        return " ".join(letters)
    stem = singular(folded)
    return stem if stem == folded or is_in_dictionary(stem) else folded


def terms(text: str) -> list[str]:
    return [found for word in typed_words(text) if (found := term(word))]


def word_count(text: str) -> int:
    """About how many words the text has. In a script without spaces, two letters are taken to make one."""
    return max(len(text.split()), len(_unspaced_letters(text)) // 2)

"""Names as they are compared (without case, accents or punctuation), plurals, and some text for display."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Letters that Unicode does not take apart, and apostrophes, which do not end a word.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "'": "", "’": ""}
)
_CJK = r"\u3040-\u30ff\u3400-\u9fff"  # written without spaces, so each character is taken for a word
_WORD = re.compile(rf"[{_CJK}]|[^\W\d_{_CJK}]+|\d+")
_IRREGULAR = {
    "children": "child", "men": "man", "women": "woman", "people": "person", "mice": "mouse", "geese": "goose",
    "feet": "foot", "teeth": "tooth", "leaves": "leaf", "wolves": "wolf", "knives": "knife", "buses": "bus",
    "skis": "ski", "taxis": "taxi", "selfies": "selfie", "movies": "movie", "cookies": "cookie",
    "volcanoes": "volcano", "tomatoes": "tomato", "potatoes": "potato",
}  # fmt: skip


def fold(text: str) -> str:
    """The text in lower case, without accents or apostrophes."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text)  # an accent becomes a character of the category Mark
        text = "".join(part for part in decomposed if not unicodedata.category(part).startswith("M"))
    return text.casefold().translate(_PLAIN)


def words(text: str) -> list[str]:
    """The folded words of the text. Letters and digits are separate words: "IMG_12a" has three."""
    return _WORD.findall(fold(text))


@lru_cache(maxsize=20_000)
def singular(word: str) -> str:
    """A folded word without its English plural ending.

    Stemmers take off more than plurals (Reading becomes "read"), and inflectors misread everyday words and names
    (waves, Malta); docs/how-it-works.md compares them. The word index stores these forms: see `search/terms.py`.
    """
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) <= 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):  # gas, glass, cactus, Paris
        return word
    if word.endswith("ies") and len(word) > 4:  # parties, but not pies
        return word.removesuffix("ies") + "y"
    if word.endswith(("ches", "shes", "sses", "xes")):
        return word.removesuffix("es")
    return word.removesuffix("s")


def readable(text: str) -> str:
    """Text that any encoding accepts: bytes of a file name that are not UTF-8 become replacement marks."""
    # Python holds such bytes as lone surrogates.
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def counted(count: int, noun: str) -> str:
    """The count with its noun: "1 photo", "1,200 photos"."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"


def join_distinct(texts: Iterable[str]) -> str:
    """The texts joined by " · ". One that is a part of another is left out."""
    kept: list[str] = []
    for text in texts:
        if not any(text in other for other in kept):
            kept = [other for other in kept if other not in text] + [text]
    return " · ".join(kept)


def any_case_glob(text: str) -> str:
    """An SQLite GLOB pattern for exactly this text in any case, since SQLite's `lower` and LIKE know only ASCII."""
    parts = []
    for character in text:
        forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
        if len(forms) > 1 or character in "*?[":
            parts.append(f"[{''.join(sorted(forms))}]")
        else:
            parts.append(character)
    return "".join(parts)

"""Which folder names are titles already."""

import re

from photoorg.clock import MONTHS

# A name made only of these, and of numbers, was given by a device or a program, or says nothing of an occasion.
_FILING_WORDS = frozenset(
    """
    dcim camera cameras roll upload uploads photo photos foto fotos picture pictures pic pics image images img dsc
    video videos movie movies clip clips media bilder imagenes imágenes immagini afbeeldingen my new old all the and
    folder untitled misc other others stuff unsorted sorted to sort from of tmp temp test copy copies backup backups
    import imports imported export exports exported edit edits edited original originals raw jpg jpeg heic png
    download downloads desktop document documents library archive album albums sent received private saved shared
    screenshot screenshots scan scans scanned phone mobile iphone ipad android pixel samsung galaxy canon nikon sony
    fuji fujifilm olympus panasonic gopro dji apple google takeout icloud dropbox onedrive drive whatsapp telegram
    signal messenger instagram facebook card sd usb disk volume data files user users home lightroom selects final
    thumbnails best favourites favorites web small large resized batch part dump sans titre neuer ordner nouveau dossier
    """.split()
) | {name.lower() for month in MONTHS for name in (month, month[:3])}
_DEVICE_FOLDER = re.compile(r"\d{3}[A-Z0-9_]{5}|[0-9a-fA-F-]{16,}|tmp\w{6,}")  # 100CANON, and made-up ids
_LEADING_DATE = re.compile(
    r"""^\W*
    ( (19|20)\d\d ([-_. ]?\d\d){1,2}     # 2019-06-07, 2019_06
    | \d\d?[-.] \d\d?[-.] (19|20)?\d\d   # 7.6.2019
    | 0\d                               # 03, to keep folders in order
    ) (?![^\W_]) [\s_.,-]*""",
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_]{2,}")  # two letters or more


def _is_telling(word: str) -> bool:
    """Whether a word in a folder's name may speak of an occasion. Two letters can, in scripts such as Chinese."""
    return word not in _FILING_WORDS and (len(word) > 2 or not word.isascii())


def folder_title(name: str) -> str | None:
    """The title in a folder's name, "Annas 40th" in "2019-06-07_annas_40th"; None for a name such as "DCIM"."""
    if _DEVICE_FOLDER.fullmatch(name):
        return None
    undated = _LEADING_DATE.sub("", name)
    title = " ".join(undated.replace("_", " ").split())
    if title.islower() and " " not in title:  # ski-trip
        title = title.replace("-", " ")
    if not any(_is_telling(word) for word in _WORD.findall(title.lower())):
        return None
    return title[0].upper() + title[1:]

"""The title in a folder's name, without the dates, counters and ids that were put there to file it."""

import re

from photoorg.clock import MONTHS
from photoorg.text import singular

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
    assets static content public gallery galleries thumbs miscellaneous random various item page post posts dir low res
    hires lowres full size attachments photography
    """.split()
) | {name.lower() for month in MONTHS for name in (month, month[:3])}
_DEVICE_FOLDER = re.compile(r"\d{3}[A-Z0-9_]{5}|[0-9a-fA-F-]{16,}|tmp\w{6,}")  # 100CANON, and made-up ids
_WORD = re.compile(r"[^\W\d_]{2,}")  # two letters or more

_YEAR = r"(?:18|19|20)\d\d"
_MONTH = r"(?:0[1-9]|1[0-2])"
_DAY = r"(?:0[1-9]|[12]\d|3[01])"
_MONTH_NAME = rf"(?:{'|'.join(name for month in MONTHS for name in (month, month[:3]))})\.?"
_TIME = r"(?:(?:[-_T ]|\ at\ )[0-2]?\d([-_.:h]?)[0-5]\d(?:\1[0-5]\d)?(?:\ ?[AP]M|Z)?)"
_TIMESTAMP = re.compile(
    rf"""(?<!\d)
    (?: {_YEAR} [-_. ]? {_MONTH} [-_. ]? {_DAY} (?: {_TIME} | [-+]{_DAY}(?![^\W_]) )?  # 2019-06-07 14.30, 20190607-09
      | \d\d? [-_.] \d\d? [-_.] (?:{_YEAR}|\d\d)                                      # 7.6.2019, 06-07-19
      | (?<!\w) \d\d? (?:st|nd|rd|th|\.)? \ {_MONTH_NAME} ,?\ {_YEAR}                 # 7 June 2019
      | (?<!\w) {_MONTH_NAME} \ \d\d? (?:st|nd|rd|th)? ,?\ {_YEAR}                    # June 7, 2019
      | {_YEAR} [-_.]? {_MONTH} (?![^\W_])                                            # 2019_06
      | {_MONTH} [-_.] {_YEAR}                                                        # 06-2019
    ) (?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
# These are looked for once the timestamps have gone.
_ID = re.compile(
    r"""(?<![^\W_]) (?!\d+000\ ) \d{5,} (?![^\W_])          # 1559917800, 190607; not "10000 steps"
    | (?<![^\W_]) (?=[a-f]*\d) [\da-f]{8,} (?![^\W_])       # 9f86d081
    | _ (?=[A-F]*\d) (?=\d*[A-F]) [\dA-F]{4,} $             # _F617
    | \(\d{1,3}\) $ | [-_ ]+ [Cc]opy (\ \d+)? $             # what a file manager adds to a copy
    """,
    re.VERBOSE,
)
_SORTING_PREFIX = re.compile(rf"^(?:{_YEAR}(?:[-/](?:{_YEAR}|\d\d))?|\d\d[-_.]\d\d|0\d+)[-_.) ]+")  # 2019, 05_14, 03
_LEADING_NUMBER = re.compile(r"^\d{1,3} ?[-_.)][-_.) ]*(?=([^\W\d_]+))")  # before a space alone, it is meant
_TRAILING_NUMBER = re.compile(r"([^\W\d_]+)(?:[-_]+\d{1,3}|[-_ ]*0\d+)$")  # typed after a space, it is meant
# A number counts something if one of these, or a plural, follows it; and names something if one of these precedes it.
_MONTH_WORDS = {name.lower() for name in MONTHS}
_UNITS = _MONTH_WORDS | set(
    """day week month year hour night mile km mpg k m ft foot birthday anniversary
    jahre tage geburtstag hochzeitstag ans jours años anos días anni giorni jaar dagen år lat""".split()
)
_NUMBERED = _MONTH_WORDS | set(
    """day week month year night part stage leg round grade class level chapter route highway interstate pier formula
    apollo area covid no number turns turned is age aged birthday top tag jour día giorno dag""".split()
)
_ADDRESS = re.compile(r"\b(street|road|avenue|lane|drive|close|place|square)$", re.IGNORECASE)

_YEAR_ON_A_WORD = re.compile(rf"(?<=[^\W\d_]{{3}})(?={_YEAR}(?!\d))|(?<={_YEAR})(?=[^\W\d_]{{3}})")  # usa2005
_CAMEL_CASE = re.compile(r"(?!Mac[A-Z])[A-Za-z][a-z]{2,}(?:[A-Z][a-z]+)+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LOWER_CASE_MONTH = re.compile(rf"\b(?:{'|'.join(sorted(_MONTH_WORDS - {'march', 'may'}))})\b")
_EMPTY_BRACKETS = re.compile(r"[(\[][-\s]*[)\]]")
_PUNCTUATION = " -–_.,;:#@~+"  # of no meaning at either end


def _is_telling(word: str) -> bool:
    """Whether a word in a folder's name may speak of an occasion. Two letters can, in scripts such as Chinese."""
    return word not in _FILING_WORDS and (len(word) > 2 or not word.isascii())


def _without_counters(name: str) -> str:
    """The name without a number at either end that only keeps folders in order or apart: "12-walk", "walk_2"."""
    name = _SORTING_PREFIX.sub("", name)
    if leading := _LEADING_NUMBER.match(name):
        word = leading[1].lower()
        if word not in _UNITS and singular(word) == word and not _ADDRESS.search(name):
            name = name[leading.end() :]
    trailing = _TRAILING_NUMBER.search(name)
    if trailing and trailing[1].lower() not in _NUMBERED:
        name = name[: trailing.end(1)]
    return name


def _spaced(name: str) -> str:
    """The name with spaces between its words, however they were joined: ski_trip, ski-trip, skiTrip."""
    name = _YEAR_ON_A_WORD.sub("_", name)
    is_hyphenated_name = not name.islower() and re.fullmatch(r"[^\W\d]+-[^\W\d]+", name)  # Baden-Baden
    if " " not in name and not is_hyphenated_name:
        name = name.replace("-", " ")
    first, *others = name.replace("_", " ").split() or [""]
    if _CAMEL_CASE.fullmatch(first) and all(other.isdecimal() for other in others):
        first = _HUMP.sub(" ", first).lower() if first[0].islower() else _HUMP.sub(" ", first)
    return " ".join([first, *others])


def folder_words(name: str) -> str | None:
    """The words of a title in a folder's name: "annas 40th" in "2019-06-07_annas_40th".

    None for a name such as "DCIM".
    """
    if _DEVICE_FOLDER.fullmatch(name):
        return None
    undated = _EMPTY_BRACKETS.sub("", _ID.sub("", _TIMESTAMP.sub("", name)))
    text = _spaced(_without_counters(undated.strip(_PUNCTUATION))).strip(_PUNCTUATION)
    text = _LOWER_CASE_MONTH.sub(lambda month: month[0].title(), text)
    return text if any(_is_telling(word) for word in _WORD.findall(text.lower())) else None

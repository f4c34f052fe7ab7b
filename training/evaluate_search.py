"""Search in real libraries. Captions judge the results for Flickr8k, and roll_words.csv those for the camera rolls.

That file names, for each query, the photos that show it and those that are borderline, as OWNER:NUMBER. They are
model-labelled, from among the best 48 to 144 cosines of all the rolls together, so it lacks what the model ranks lower.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from photoorg.library.library import Library
from photoorg.library.queries import browse
from photoorg.library.queries.searching import Searcher
from training.photos import embed, embed_text
from training.rolls import Roll, read_rolls

HERE = Path(__file__).parent
FIXED_COUNT = 30
SENTENCES = 300
FEWEST_WANTED = 2  # a word that fewer of the captioned photos show is left out
FEWEST_IN_A_ROLL = 150
LANGUAGES = {"de": "German", "fr": "French", "es": "Spanish", "cs": "Czech", "ru": "Russian", "zh": "Chinese"}
LANGUAGES["ja"] = "Japanese"

Search = Callable[[str], list[str]]  # the names of the files that a query finds, the best first


class Case(NamedTuple):
    search: Search
    query: str
    wanted: set[str]
    borderline: set[str]  # they count neither way


def _rows(path: Path) -> list[dict]:
    options = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if path.suffix == ".tsv" else {}
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **options))


def _figures(cases: list[Case]) -> list:
    """Precision, recall and F1 of the things that are there, and how often the others find nothing."""
    present = []
    absent = []
    for search, query, wanted, borderline in cases:
        found = set(search(query)) - borderline
        hits = len(found & wanted)
        if wanted:
            present.append([hits / max(len(found), 1), hits / len(wanted), 2 * hits / (len(found) + len(wanted))])
        elif not borderline:
            absent.append(not found)
    return [len(present), *np.mean(present, axis=0).tolist(), f"{sum(absent)} of {len(absent)}"]


def _search_in(library: Library) -> Search:
    searcher = Searcher(library)

    def search(query: str) -> list[str]:
        ids = searcher.ranked(query, best_first=True).ids.tolist()
        return [Path(photo.files[0]).name for photo in browse.photos(library.catalog, ids)]

    return search


def _captions(data: Path) -> dict[str, list[str]]:
    by_file = defaultdict(list)
    for row in _rows(data / "captions/captions.tsv"):
        by_file[row["file"]].append(row["caption"])
    return by_file


@contextmanager
def _captioned_library(data: Path) -> Iterator[Search]:
    with Roll("Flickr8k", (data / "captions/images").resolve(), days=[]).library() as library:
        yield _search_in(library)


def _captioned_cases(search: Search, words: list[dict], captions: dict[str, list[str]]) -> list[Case]:
    """A photo shows the thing if two of its captions name it. One that only one names is borderline."""
    cases = []
    for word in words:
        pattern = re.compile(word["pattern"] or "(?!)", re.IGNORECASE)
        votes = {name: sum(bool(pattern.search(text)) for text in texts) for name, texts in captions.items()}
        wanted = {name for name in votes if votes[name] > 1}
        if len(wanted) >= FEWEST_WANTED or not word["pattern"]:
            cases.append(Case(search, word["query"], wanted, {name for name in votes if votes[name] == 1}))
    return cases


def _roll_cases(roll: Roll) -> list[Case]:
    def files(listed: str) -> set[str]:
        return {f"IMG_{number}.JPG" for number in re.findall(rf"(?<!\S){roll.owner}:(\d+)", listed)}

    words = _rows(HERE / "roll_words.csv")
    with roll.library() as library:
        search = _search_in(library)
        found = {word["query"]: search(word["query"]) for word in words}
    return [Case(found.get, word["query"], files(word["shown"]), files(word["borderline"])) for word in words]


def table_of_words(data: Path, rolls: Path) -> list[list]:
    captions = _captions(data)
    names = list(captions)
    vectors = embed([data / "captions/images" / name for name in names])

    def best_cosines(query: str) -> list[str]:
        return [names[row] for row in np.argsort(-vectors @ embed_text(query))[:FIXED_COUNT]]

    large = [roll for roll in read_rolls(rolls) if len(list(roll.folder.iterdir())) >= FEWEST_IN_A_ROLL]
    everyday = _rows(data / "words.csv")
    with _captioned_library(data) as search:
        cases = {
            "Camera rolls": [case for roll in large for case in _roll_cases(roll)],
            "Flickr8k, everyday words": _captioned_cases(search, everyday, captions),
            f"The same, by the {FIXED_COUNT} best cosines": _captioned_cases(best_cosines, everyday, captions),
            "Flickr8k, harder words": _captioned_cases(search, _rows(HERE / "search_words.csv"), captions),
        }
        rows = [[name, *_figures(own)] for name, own in cases.items()]
    return [["Photos and words", "Searches", "Precision", "Recall", "F1", "Nothing for absent things"], *rows]


def table_of_languages(data: Path) -> list[list]:
    captions = _captions(data)
    words = defaultdict(list, en=_rows(data / "words.csv"))
    sentences = defaultdict(dict, en={name: texts[0] for name, texts in list(captions.items())[:SENTENCES]})
    for row in _rows(data / "words-translated.csv"):
        words[row["language"]].append(row)
    for row in _rows(data / "captions/translated.tsv"):
        sentences[row["language"]][row["file"]] = row["caption"]
    rows = [["Language", "F1 of words", "Nothing for absent things", "Sentence's photo in top 5"]]
    with _captioned_library(data) as search:
        for code, language in ({"en": "English"} | LANGUAGES).items():
            *_, f1, absent = _figures(_captioned_cases(search, words[code], captions))
            some = list(sentences[code].items())[:SENTENCES]
            in_top_five = [float(name in search(sentence.replace('"', ""))[:5]) for name, sentence in some]
            rows.append([language, f1, absent, mean(in_top_five) if some else ""])
    return rows

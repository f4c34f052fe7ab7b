"""Search in a real library of captioned photos. The captions judge the results; the search never sees them."""

import csv
import re
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np

from photoorg.home import Home
from photoorg.library import folders, indexer
from photoorg.library.library import Library
from photoorg.library.queries import browse
from photoorg.library.queries.searching import Searcher
from training.photos import embed, embed_text

FIXED_COUNT, SENTENCES = 30, 300


def _rows(path: Path, **options) -> list[dict]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **options))


def _measures(found: list[int], votes: np.ndarray) -> tuple[float, float, float]:
    """A photo shows the thing if two of its captions name it. One that only one names counts neither way."""
    judged = [photo for photo in found if votes[photo] != 1]
    hits, wanted = sum(votes[photo] > 1 for photo in judged), int((votes > 1).sum())
    return hits / max(len(judged), 1), hits / wanted, 2 * hits / (len(judged) + wanted)


def _scores(search, words: list[dict], captions: list[list[str]]) -> list[float]:
    present, absent = [], []
    for word in words:
        found = search(word["query"])
        if pattern := word["pattern"]:
            votes = [sum(bool(re.search(pattern, text, re.IGNORECASE)) for text in texts) for texts in captions]
            present.append(_measures(found, np.array(votes)))
        else:
            absent.append(not found)
    in_top_five = [photo in search(texts[0])[:5] for photo, texts in enumerate(captions[:SENTENCES])]
    return [*np.mean(present, axis=0).tolist(), float(np.mean(absent)), float(np.mean(in_top_five))]


def table(data: Path) -> list[list]:
    by_file = defaultdict(list)
    for row in _rows(data / "captions/captions.tsv", delimiter="\t", quoting=csv.QUOTE_NONE):
        by_file[(data / "captions/images" / row["file"]).resolve()].append(row["caption"])
    words, vectors = _rows(data / "words.csv"), embed(list(by_file))
    with tempfile.TemporaryDirectory() as scratch, closing(Library(Home.at(Path(scratch)))) as library:
        paths, _ = folders.add_folders(library.catalog, [(data / "captions/images").resolve()])
        indexer.index(library, indexer.Request(paths))
        numbers = {browse.photo_of_file(library.catalog, path): n for n, path in enumerate(by_file)}
        searcher = Searcher(library)
        methods = {
            "photoorg": lambda query: [numbers[id] for id in searcher.ranked(query).ids.tolist()],
            f"The {FIXED_COUNT} best cosines": lambda query: np.argsort(-vectors @ embed_text(query))[
                :FIXED_COUNT
            ].tolist(),
        }
        rows = [[name, *_scores(search, words, list(by_file.values()))] for name, search in methods.items()]
    return [["Method", "Precision", "Recall", "F1", "Nothing for absent things", "Sentence's photo in top 5"], *rows]

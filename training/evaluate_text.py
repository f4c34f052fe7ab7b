"""The text in photos, through the whole indexer."""

import csv
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from photoorg.home import Home
from photoorg.library import folders, indexer
from photoorg.library.library import Library
from photoorg.library.queries import browse

KINDS = {"receipt": "Receipts", "scene": "Signs", "screenshot": "Screenshots"}


def table(data: Path) -> list[list]:
    with tempfile.TemporaryDirectory() as scratch, Library(Home.at(Path(scratch))) as library:
        paths, _ = folders.add_folders(library.catalog, [(data / "text").resolve()])
        indexer.index(library, indexer.Request(paths))
        photos = browse.photos(library.catalog, browse.every_photo(library.catalog))
        read = {Path(photo.files[0]).name: set(re.findall(r"[^\W_]{3,}", photo.text.lower())) for photo in photos}
    by_kind = defaultdict(list)
    with (data / "text/text.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            found = read[row["file"]]
            by_kind[row["kind"]] += [word in found for word in row["words"].split()] or [not found]
    rows = [[name, float(mean(by_kind[kind]))] for kind, name in KINDS.items()]
    return [["Pictures", "Words read"], *rows, ["With no text: those in which none was read", mean(by_kind["none"])]]

"""Write search.npz and known-places.json in resources/model, from prompts and the list of sights.

python -m training.fit_search
"""

import json
import re
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np

from photoorg.home import Home
from photoorg.inference.gazetteers import Gazetteers
from photoorg.labels.subjects import subjects
from photoorg.places.destinations import destination
from photoorg.places.kinds import country_aliases
from photoorg.places.recognition import shipped_sights
from photoorg.places.sight import Sight
from photoorg.search.lexicon import is_common
from photoorg.search.pictures.known_places import KNOWN_PLACES_FILE, Extent
from photoorg.search.pictures.meaning import Meaning, meaning_of
from photoorg.search.pictures.weights import SEARCH_WEIGHTS_FILE
from photoorg.search.terms import terms
from photoorg.shipped import RESOURCES
from training.photos import embed_text, embed_texts

NAMES = """
james sarah david laura peter julia ahmed mei carlos ingrid smith hannah michael sofia ivan olga raj aisha kenji haruto
hans greta jacques camille marco francesca pablo lucia liam chloe ethan lily sam alex kate dave lars astrid jan pieter
müller garcia nguyen kowalski fatima omar wei minjun amara kofi анна иван 太郎 小明
""".split()
GIBBERISH = "xqzt jkljkl fnord abcde qwerty zxcv hjkl".split()
GREAT_CITY = 4  # a town with so many sights is close to some thing only because it is famous for it
FEWEST_IN_A_REGION = 3
RARE_WORDS = ("japan", "morocco", "wale")  # in the dictionary, but whoever types them means the place
WORDY = ["a sign with text", "a receipt", "a printed document", "a screenshot", "a menu", "a label with writing"]
PLAIN = ["a landscape", "people", "an animal", "a plant", "a room", "the sky"]


def things() -> list[str]:
    lines = Path(__file__).with_name("search_things.txt").read_text("utf-8").splitlines()
    listed = [thing for line in lines if not line.startswith("#") for thing in line.split(", ")]
    others = [*subjects(), *(RESOURCES / "everyday.txt").read_text("utf-8").splitlines()]
    return sorted({*listed, *(re.sub("^(a|an|the) ", "", words) for words in others)})


def extent_of(sight: Sight) -> Extent:
    if sight.is_town:
        return Extent.TOWN
    return Extent.SPOT if sight.town else Extent.LANDSCAPE


def regions(sights: list[Sight]) -> dict[str, list[int]]:
    """The rows in each country, and in each region that travellers name and that has a few."""
    found = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, closing(Gazetteers(Home.at(Path(scratch)))) as gazetteers:
        gazetteer = gazetteers.current()
        for row, sight in enumerate(sights):
            place = gazetteer.name((sight.lat, sight.lon))
            if place and place.area.country_code == sight.country_code:
                for name in {destination(sight.country_code, area) for area in (place.area.region, place.area.county)}:
                    found[name].append(row)
    found = defaultdict(list, {name: rows for name, rows in found.items() if name and len(rows) >= FEWEST_IN_A_REGION})
    for row, sight in enumerate(sights):
        for name in (sight.country, *country_aliases().get(sight.country_code, ())):
            found[name].append(row)
    return found


def known_places() -> dict[str, list]:
    """By the terms of a name. One that is both a town's and a region's means the region."""
    shipped = shipped_sights()
    sights = [shipped[row] for row in range(len(shipped.records))]
    sights_in = Counter(sight.town for sight in sights)
    table = {}
    for row, sight in enumerate(sights):
        may_be_a_thing = sight.is_town and " " not in sight.name and sights_in[sight.name] < GREAT_CITY
        is_a_thing = may_be_a_thing and meaning_of(embed_text(sight.name)) is Meaning.PLAIN_THING
        _, rows, _ = table.setdefault(" ".join(terms(sight.name)), [extent_of(sight), [], is_a_thing])
        rows.append(row)
    for name, rows in regions(sights).items():
        key = " ".join(terms(name))
        is_a_great_city = key in table and sights_in[name] >= GREAT_CITY  # New York is the city, and so is Washington
        if not is_a_great_city:
            table[key] = [Extent.REGION, sorted(set(rows)), is_common(key) and key not in RARE_WORDS]
    return table


def main() -> None:
    np.savez_compressed(
        SEARCH_WEIGHTS_FILE,
        things=embed_texts(things()).astype(np.float16),
        names=embed_texts(NAMES + GIBBERISH).astype(np.float16),
        wordy=(embed_texts(WORDY).mean(0) - embed_texts(PLAIN).mean(0)).astype(np.float16),
    )
    KNOWN_PLACES_FILE.write_text(json.dumps(known_places(), separators=(",", ":")))


if __name__ == "__main__":
    main()

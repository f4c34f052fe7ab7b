"""Write resources/model/search.npz, from prompts alone.

python -m training.fit_search
"""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from photoorg.labels.subjects import subjects
from photoorg.places.recognition import shipped_sights
from photoorg.search.pictures import weights
from photoorg.search.pictures.known_places import known_places
from photoorg.search.pictures.meaning import Meaning, meaning_of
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
WORDY = ["a sign with text", "a receipt", "a printed document", "a screenshot", "a menu", "a label with writing"]
PLAIN = ["a landscape", "people", "an animal", "a plant", "a room", "the sky"]


def things() -> list[str]:
    lines = Path(__file__).with_name("search_things.txt").read_text("utf-8").splitlines()
    listed = [thing for line in lines if not line.startswith("#") for thing in line.split(", ")]
    others = [*subjects(), *(RESOURCES / "everyday.txt").read_text("utf-8").splitlines()]
    return sorted({*listed, *(re.sub("^(a|an|the) ", "", words) for words in others)})


def save(places_that_are_things: list[str]) -> None:
    np.savez_compressed(
        weights.SEARCH_WEIGHTS_FILE,
        things=embed_texts(things()).astype(np.float16),
        names=embed_texts(NAMES + GIBBERISH).astype(np.float16),
        wordy=(embed_texts(WORDY).mean(0) - embed_texts(PLAIN).mean(0)).astype(np.float16),
        places_that_are_things=np.array(places_that_are_things, str),
    )
    weights.search_weights.cache_clear()


def main() -> None:
    save([])  # the meanings need the names
    sights = shipped_sights()
    towns = {sights[row].name for place in known_places().values() for row in place.rows if sights[row].is_town}
    sights_in = Counter(sights[row].town for row in range(len(sights.records)))
    of_one_word = [town for town in sorted(towns) if len(terms(town)) == 1 and sights_in[town] < GREAT_CITY]
    save([terms(town)[0] for town in of_one_word if meaning_of(embed_text(town)) is Meaning.PLAIN_THING])


if __name__ == "__main__":
    main()

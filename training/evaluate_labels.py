"""Labels with and without each term of the joint model, on the test folders.

Runs and events are staged from single photos, three minutes apart; only the albums are real events.
"""

import random
from datetime import datetime
from pathlib import Path

import numpy as np

from photoorg.labels import vocabulary
from photoorg.labels.annotate import Annotation, EventPhotos, annotate
from photoorg.labels.context import Occasion
from photoorg.labels.teaching import Lessons
from training.photos import embed, labelled

PAPER_SCENES = list(vocabulary.scenes())[:11]
SEASON = {"christmas": (12, 24), "skiing": (2, 1)}
VARIANTS = {
    "The whole model": (),
    "Without closeness": ("closeness",),
    "Without compatibility": ("compatibility",),
    "Without season, hour and place": ("context",),
    "Without all three": ("closeness", "compatibility", "context"),
}


def staged(vectors: np.ndarray, without: tuple = (), truth: str = "") -> Annotation:
    occasion = Occasion(datetime(2020, *SEASON.get(truth, (6, 10)), 12))
    photos = EventPhotos(vectors, 180 * np.arange(len(vectors)), np.full((len(vectors), 3), np.nan), occasion)
    return annotate(photos, Lessons(), without)


def first_scenes(found: Annotation) -> list[str | None]:
    scores = np.where(found.has_scene, found.confidence, 0)[:, : len(PAPER_SCENES)]
    return [PAPER_SCENES[row.argmax()] if row.any() else None for row in scores]


def category(found: Annotation) -> str:
    return vocabulary.event_label(found.label).category or "none"


def staged_runs(names: np.ndarray, chance: random.Random) -> list[list[int]]:
    """Outings of two scenes, five photos of each."""
    pools = [chance.sample(rows, len(rows)) for scene in PAPER_SCENES if (rows := list(np.flatnonzero(names == scene)))]
    runs = [pool[i : i + 5] for pool in pools for i in range(0, len(pool), 5)]
    chance.shuffle(runs)
    return [a + b for a, b in zip(runs[::2], runs[1::2], strict=False)]


def staged_events(paths: list[Path], names: np.ndarray, chance: random.Random) -> list[tuple[str, list[int]]]:
    """Four photos of the occasion, and two of flowers or pets."""
    strays = [n for n, path in enumerate(paths) if path.name.startswith(("flower", "pet"))]
    cases = []
    for name in sorted(set(names)) * 3:
        pool = [n for n in np.flatnonzero(names == name) if n not in strays]
        chance.shuffle(pool)
        for i in range(0, min(len(pool) - 3, 20), 4):
            cases.append((name, chance.sample(pool[i : i + 4] + chance.sample(strays, 2), 6)))
    return cases


def table(data: Path) -> list[list]:
    _, scenes, scene_names = labelled(data / "scenes/test")
    event_paths, events, event_names = labelled(data / "events/test")
    albums = [(album.parent.name, embed(sorted(album.glob("*.jpg")))) for album in sorted(data.glob("albums/*/*"))]
    chance = random.Random(0)
    singles = np.flatnonzero(np.isin(scene_names, PAPER_SCENES))
    runs = staged_runs(scene_names, chance)
    cases = staged_events(event_paths, event_names, chance)
    rows = [["Model", "First scene, photo alone", "First scene, staged runs", "Staged events", "Real albums"]]
    for name, without in VARIANTS.items():
        outcomes = (
            [first_scenes(staged(scenes[[n]], without))[0] == scene_names[n] for n in singles],
            np.concatenate([np.array(first_scenes(staged(scenes[run], without))) == scene_names[run] for run in runs]),
            [category(staged(events[case], without, truth)) == truth for truth, case in cases],
            [category(staged(vectors, without, truth)) == truth for truth, vectors in albums],
        )
        rows.append([name, *(float(np.mean(outcome)) for outcome in outcomes)])
    return rows

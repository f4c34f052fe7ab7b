"""Labels, titles and trips on real camera rolls, through the whole indexer."""

from pathlib import Path
from statistics import mean

import numpy as np

from photoorg.catalog.rows import EventRow
from training import fit
from training.measures import b_cubed
from training.rolls import NONE, Day, Roll, read_rolls

LONGEST_TITLE = 60
FEWEST_DAYS_FOR_TRIPS = 10
HEAD = ["Weights", "Days", "Labels given that are right", "Occasions with a right label", "Titles", "Trips, B-cubed F"]

Judged = list[tuple[Day, EventRow]]


def judge(roll: Roll) -> Judged:
    with roll.library() as library:
        return roll.main_events(library)


def _has_a_good_title(day: Day, event: EventRow) -> bool:
    """Whether the title is short, and its label is right; or with no label, whether it names one of the subjects."""
    if len(event.title) > LONGEST_TITLE:
        return False
    if event.label:
        return event.label in day.labels
    return any(subject in event.title.lower() for subject in day.subjects)


def _trip_scores(by_owner: list[Judged]) -> list[float]:
    scores = []
    for judged in by_owner:
        known = [(day, event) for day, event in judged if day.trip != "?"]
        if len(known) >= FEWEST_DAYS_FOR_TRIPS:
            truth = np.array([day.trip or day.date for day, _ in known])
            scores.append(b_cubed(truth, np.array([str(event.trip or day.date) for day, event in known])))
    return scores


def figures(by_owner: list[Judged]) -> list:
    days = [pair for judged in by_owner for pair in judged]
    return [
        len(days),
        mean(float(event.label in day.labels) for day, event in days if event.label),
        mean(float(event.label in day.labels) for day, event in days if NONE not in day.labels),
        mean(float(_has_a_good_title(day, event)) for day, event in days),
        mean(_trip_scores(by_owner)),
    ]


def held_out(data: Path, rolls: list[Roll]) -> list[Judged]:
    """Each roll, with weights that were fitted on the others."""
    by_owner = []
    for roll in rolls:
        with fit.in_use(fit.fit_labels(data, [other for other in rolls if other is not roll])):
            by_owner.append(judge(roll))
    return by_owner


def table(data: Path, rolls_folder: Path) -> list[list]:
    rolls = read_rolls(rolls_folder)
    return [
        HEAD,
        ["Each owner left out of the fitting", *figures(held_out(data, rolls))],
        ["As shipped, fitted on all", *figures([judge(roll) for roll in rolls])],
    ]

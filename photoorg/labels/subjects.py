"""What a day was of, for its title: the subjects of resources/subjects.txt, and which of them set a day apart."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from photoorg.arrays import Floats
from photoorg.labels.weights import shipped_weights
from photoorg.shipped import RESOURCES

PLAIN = "plain"  # the heading of the subjects that never get into a title

# Cosines are multiplied by this in the softmax. It is soft, so that photos which agree outweigh one that seems sure.
_SHARPNESS = 50
# A long day has many subjects, so each one's share is judged by only its best photos: so many, and this part of all.
_FEWEST_JUDGED = 3
_JUDGED_PART = 0.25
_LEAST_SHARE = 0.055  # for a subject to be named
_CLEAR_SHARE = 0.08  # for it to be named beside another
# Sports are easily taken for each other, and a title that claims the wrong one is worse than a vague one.
_ACTIVITIES = ("sports", "water sports", "pastimes")
_LEAST_SHARE_OF_ACTIVITY = 0.11
_LEADING = 2
_MOST_CHOSEN = 6
# A subject's merit is its share, lessened as it is common in the library and on the days beside.
_COMMONNESS_PENALTY = 2  # the merit is divided by 1 + this * the part of the library's other events that show it
_REPEAT_PENALTY = 0.7  # and multiplied by this for each event beside it that shows more of it

Chosen = dict[str, bool]  # by their words, an event's subjects, the best first: whether each is clearly there


@dataclass(frozen=True)
class Subject:
    words: str  # as in the middle of a title: "a castle", "seals"
    heading: str
    on_the_way: str  # as after "Walk": "past a castle"; empty if that cannot be said
    prompts: list[str]


@cache
def subjects() -> dict[str, Subject]:
    """The subjects by their words, in the order of the file."""
    found = {}
    heading = PLAIN
    for line in (RESOURCES / "subjects.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            names, _, prompts = line.partition(": ")
            words, _, on_the_way = names.partition(" | ")
            found[words] = Subject(words, heading, on_the_way, (prompts or words).split("; "))
    return found


def subject_probabilities(vectors: Floats) -> Floats:
    """How likely each photo is to be of each subject, as photos by subjects."""
    weights = shipped_weights()
    votes = np.exp(_SHARPNESS * (vectors @ weights.subject_prompts.T))  # photos by prompts
    by_subject = np.maximum.reduceat(votes, weights.subject_starts, axis=1)  # so that more prompts are no advantage
    probabilities: Floats = by_subject / by_subject.sum(axis=1, keepdims=True)
    return probabilities


def _least_share(subject: Subject) -> float:
    return _LEAST_SHARE_OF_ACTIVITY if subject.heading in _ACTIVITIES else _LEAST_SHARE


def subject_shares(probabilities: Floats) -> dict[str, float]:
    """By their words, the subjects that an event shows much of, with their shares of it. It may have no photos."""
    best = np.sort(probabilities, axis=0)[-(_FEWEST_JUDGED + int(_JUDGED_PART * len(probabilities))) :]
    shares = best.sum(axis=0) / (len(best) + 1)  # the 1 makes a lone photo have to be surer
    listed = list(subjects().values())
    is_plain = np.array([subject.heading == PLAIN for subject in listed])
    # A subject must also be the likeliest, or the next, in some photo. Otherwise any grey sea would be surfing.
    leading = np.unique(np.argpartition(np.where(is_plain, 0, -probabilities), 1, axis=1)[:, :_LEADING])
    shown = ((listed[index], float(shares[index])) for index in leading.tolist())
    return {subject.words: share for subject, share in shown if share >= _least_share(subject)}


def shows_any(probabilities: Floats, wanted: Collection[str]) -> Floats:
    """For each photo, how well it shows the subjects with these words, where the best photo has 1."""
    shown = probabilities @ np.array([words in wanted for words in subjects()])
    return np.asarray(shown / shown.max() if wanted else shown)


def choose_subjects(events: Sequence[Mapping[str, float]], beside: Sequence[Sequence[int]]) -> list[Chosen]:
    """For each event, the subjects that best set it apart, the best first.

    `events` has each one's `subject_shares`, and `beside` the indexes of the events just before and after it.
    """
    counts = Counter(words for shares in events for words in shares)
    chosen = []
    for shares, neighbours in zip(events, beside, strict=True):
        merits = {}
        for words, share in shares.items():
            commonness = (counts[words] - 1) / len(events)
            repeats = sum(events[other].get(words, 0) > share for other in neighbours)
            merits[words] = share * _REPEAT_PENALTY**repeats / (1 + _COMMONNESS_PENALTY * commonness)
        ranked = sorted(merits, key=merits.__getitem__, reverse=True)[:_MOST_CHOSEN]
        chosen.append({words: shares[words] >= _CLEAR_SHARE for words in ranked})
    return chosen

"""Fitting the weights of the joint model on real days. The detectors must be in use already.

The labels' weights maximize two likelihoods at once: of each label's being accepted or not, and of the winner's being
an accepted one. With so few days, each weight is pulled towards what the vocabulary says.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from photoorg.arrays import sigmoid
from photoorg.inference.labels.context import share_table
from photoorg.labels import context, evidence, leanings, vocabulary
from photoorg.labels.annotate import SMALL_EVENT, Annotation, EventPhotos
from photoorg.library.library import Library
from training.rolls import NONE, Roll

# Where the weights of `evidence.features` start: three, and then one for each `context.Reason`
EVIDENCE_PRIOR = np.array([2, 0, 0, 0.7, 1, -2.5, 0.3, -0.6, -0.6])
# How strongly each kind of weight is pulled
SHARED_PULL = 0.02
REASON_PULL = 4
LABEL_PULL = 10
FIRST_CHOICE = 3  # a day's first label counts as so many of its others
COMPATIBILITY_STEP = 0.5  # few distinct values make few distinct chains


class DayFeatures(NamedTuple):
    """One day, or with one more leading axis, many."""

    evidence: np.ndarray  # labels by features
    leanings: np.ndarray  # labels by features
    scenes: np.ndarray  # how much of the day has each scene
    wanted: np.ndarray  # for each label and then for none: 0 if it is not accepted, or else how much it is wanted


class Neighbours(NamedTuple):
    """One event's photos, for fitting closeness."""

    closeness: np.ndarray  # (photos - 1) by 2
    has_scene: np.ndarray  # photos by scenes, by each photo alone


def _leaning_features(library: Library) -> dict[int, np.ndarray]:
    """By event id, labels by features."""
    catalog = library.catalog
    events = catalog.events.dated()
    features = leanings.features(
        share_table([catalog.evidence[event.id] for event in events]),
        np.array([event.size for event in events]),
        np.array([event.trip for event in events]),
    )
    return {event.id: of_event for event, of_event in zip(events, features, strict=True)}


def _day_features(labels: list[str], annotation: Annotation, photos: EventPhotos, leaning: np.ndarray) -> DayFeatures:
    ids = list(annotation.label_shares)
    shares = np.array(list(annotation.label_shares.values()))
    wanted = np.isin([*ids, NONE], labels).astype(float)
    wanted[[*ids, NONE].index(labels[0])] = FIRST_CHOICE
    return DayFeatures(
        evidence.features(ids, shares, int((~annotation.is_paperwork).sum()), photos.occasion),
        leaning,
        annotation.confidence.sum(axis=0) / max(len(photos.vectors), SMALL_EVENT),
        wanted,
    )


def observe(roll: Roll) -> tuple[list[DayFeatures], list[Neighbours]]:
    days = []
    neighbours = []
    with roll.library() as library:
        leaning = _leaning_features(library)
        for day, event in roll.main_events(library):
            photos = library.annotator.seen(library.catalog.photos.by_event([event.id])[event.id])
            annotation, given = library.annotator.infer(event, photos, label="")
            days.append(_day_features(day.labels, annotation, given, leaning[event.id]))
            closeness = context.closeness(given.instants, given.points)
            neighbours.append(Neighbours(closeness, annotation.confidence_alone > 0.5))
    return days, neighbours


def _vocabularys_compatibility() -> np.ndarray:
    labels = vocabulary.event_labels().values()
    scenes = list(vocabulary.scenes())
    return np.array([np.isin(scenes, label.likely).astype(float) - np.isin(scenes, label.unlikely) for label in labels])


def _loss_and_slopes(logits: np.ndarray, wanted: np.ndarray) -> tuple[float, np.ndarray]:
    """The negative log likelihood of these logits (days by labels), and its derivative by each."""
    is_accepted = wanted[:, :-1] > 0
    winning = softmax(np.column_stack([logits, np.zeros(len(logits))]), axis=1)
    pleasing = (winning * wanted).sum(axis=1, keepdims=True)
    loss = (np.logaddexp(0, logits) - is_accepted * logits).sum() - np.log(pleasing).sum()
    slopes = sigmoid(logits) - is_accepted + (winning - winning * wanted / pleasing)[:, :-1]
    return loss / 2, slopes / 2


def label_weights(observed: list[DayFeatures]) -> dict[str, np.ndarray]:
    """The `evidence`, `leanings`, `biases` and `compatibility` of the shipped weights."""
    days = DayFeatures(*map(np.array, zip(*observed, strict=True)))
    said = _vocabularys_compatibility()
    # The shared weights are those of the evidence, of the leanings, and of what the vocabulary says of scenes.
    features = np.concatenate([days.evidence, days.leanings, (days.scenes @ said.T)[..., None]], axis=2)
    shared_prior = np.concatenate([EVIDENCE_PRIOR, [0, 0, 1]])
    shared_pulls = np.array([SHARED_PULL] * 3 + [REASON_PULL] * len(context.Reason) + [SHARED_PULL] * 3)
    # Each label has its own too: a change to its compatibility with each scene, and its bias.
    of_label = np.column_stack([days.scenes, np.ones(len(observed))])

    def parts(changes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        shared, own = np.split(changes, [len(shared_prior)])
        return shared_prior + shared, own.reshape(len(said), -1)

    def objective(changes: np.ndarray) -> tuple[float, np.ndarray]:
        shared, own = parts(changes)
        loss, slopes = _loss_and_slopes(features @ shared + of_label @ own.T, days.wanted)
        gradient = np.concatenate([np.einsum("dl,dlf->f", slopes, features), (slopes.T @ of_label).ravel()])
        return loss + pulls @ changes**2 / 2, gradient + pulls * changes

    pulls = np.concatenate([shared_pulls, np.full(len(said) * of_label.shape[1], LABEL_PULL)])
    shared, own = parts(minimize(objective, np.zeros(len(pulls)), jac=True, method="L-BFGS-B").x)
    of_evidence, of_leanings, of_said = np.split(shared, [len(EVIDENCE_PRIOR), -1])
    compatibility = np.round((of_said * said + own[:, :-1]) / COMPATIBILITY_STEP) * COMPATIBILITY_STEP
    return {"evidence": of_evidence, "leanings": of_leanings, "biases": own[:, -1], "compatibility": compatibility}


def closeness_weights(events: list[Neighbours]) -> np.ndarray:
    """2 by scenes, by pseudo-likelihood: how well a photo's neighbours foretell its scenes, as the detectors see them.

    Settings share their weights, and so do subjects.
    """
    is_setting = np.array([scene.is_setting for scene in vocabulary.scenes().values()])
    weights = np.zeros((2, len(is_setting)))
    for columns in (is_setting, ~is_setting):
        rows = []
        answers = []
        for event in events:
            has_scene = event.has_scene[:, columns]
            signs = np.where(has_scene, 1, -1)
            pull = np.zeros((*signs.shape, 2))  # photos by scenes by kind of closeness
            pull[1:] += signs[:-1, :, None] * event.closeness[:, None]
            pull[:-1] += signs[1:, :, None] * event.closeness[:, None]
            which_scene = np.tile(np.eye(signs.shape[1]), (len(signs), 1))
            rows.append(np.column_stack([pull.reshape(-1, 2), which_scene]))
            answers.append(has_scene.ravel())
        fitted = LogisticRegression(max_iter=1000).fit(np.vstack(rows), np.concatenate(answers))
        weights[:, columns] = np.maximum(fitted.coef_[0, :2, None], 0)
    return weights

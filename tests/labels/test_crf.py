import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.labels import crf
from training.referee import ANSWERS, SIZES, random_model

seeds = st.integers(0, 10**6)
small_models = st.builds(random_model, seeds, st.integers(1, 4), st.integers(1, 3), st.integers(1, 2))


def score(model, label, scenes):
    """The score of one labelling, straight from the model's definition."""
    by_scenes = ((model.scene + model.compatibility[label]) * scenes).sum()
    agrees_with_next = scenes[1:] == scenes[:-1]
    by_closeness = (model.closeness * agrees_with_next).sum()
    return model.event[label] + by_scenes + by_closeness


def every_labelling(model):
    for label in range(len(model.event)):
        for scenes in itertools.product([False, True], repeat=model.scene.size):
            yield label, np.reshape(scenes, model.scene.shape)


@given(small_models, st.booleans())
def test_the_best_labelling_is_brute_forces(model, with_ties):
    if with_ties:
        model = crf.Potentials(**{name: np.round(values) for name, values in vars(model).items()})
    best_score = max(score(model, label, scenes) for label, scenes in every_labelling(model))
    assert score(model, *crf.best_labelling(model)) == pytest.approx(best_score)


@given(small_models)
def test_the_marginals_are_brute_forces(model):
    label_weights = np.zeros_like(model.event)
    scene_weights = np.zeros_like(model.scene)
    for label, present in every_labelling(model):
        weight = np.exp(score(model, label, present))
        label_weights[label] += weight
        scene_weights[present] += weight
    total = label_weights.sum()
    labels, scenes = crf.marginals(model)
    assert np.allclose(labels, label_weights / total)
    assert np.allclose(crf.label_scores(model), np.log(label_weights))
    assert np.allclose(scenes, scene_weights / total)


@pytest.mark.parametrize("seed", range(len(SIZES)))
def test_real_pystruct_agrees(seed):
    label, scenes = crf.best_labelling(random_model(seed, *SIZES[seed]))
    digits = "".join("1" if is_present else "0" for is_present in scenes.ravel())
    answers = json.loads(ANSWERS.read_text())
    assert {"label": label, "scenes": digits} == answers[seed]


def test_a_clamp_holds_and_its_neighbours_follow():
    model = crf.Potentials(
        event=np.array([0.0, 5.0]),
        scene=np.full((3, 1), 0.3),
        closeness=np.full((2, 1), 2.0),
        compatibility=np.zeros((2, 1)),
    )
    _, scenes = crf.best_labelling(model)
    assert scenes.all()
    clamped = replace(model, event=np.array([0, -np.inf]), scene=np.array([[0.3], [-crf.CLAMP], [0.3]]))
    label, scenes = crf.best_labelling(clamped)
    assert label == 0
    assert not scenes.any()


def test_a_long_event_does_not_overflow():
    labels, scenes = crf.marginals(random_model(1, 5000, 12, 11))
    assert labels.sum() == pytest.approx(1)
    assert ((scenes >= 0) & (scenes <= 1 + 1e-9)).all()

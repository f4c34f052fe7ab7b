import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.labels import crf
from training.referee import ANSWERS, SIZES, random_model

small_models = st.builds(random_model, st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 3), st.integers(1, 2))


def score(model, label, scenes):
    agreeing = scenes[1:] == scenes[:-1]
    return (
        model.event[label]
        + ((model.scene + model.compatibility[label]) * scenes).sum()
        + (model.closeness * agreeing).sum()
    )


def every_labelling(model):
    for label, bits in itertools.product(
        range(len(model.event)), itertools.product([False, True], repeat=model.scene.size)
    ):
        yield label, np.reshape(bits, model.scene.shape)


@given(small_models, st.booleans())
def test_the_best_labelling_is_brute_forces(model, with_ties):
    model = crf.Potentials(*map(np.round, vars(model).values())) if with_ties else model
    assert score(model, *crf.best_labelling(model)) == pytest.approx(
        max(score(model, *each) for each in every_labelling(model))
    )


@given(small_models)
def test_the_marginals_are_brute_forces(model):
    labels, scenes = np.zeros_like(model.event), np.zeros_like(model.scene)
    for label, present in every_labelling(model):
        labels[label] += (weight := np.exp(score(model, label, present)))
        scenes += weight * present
    ours = crf.marginals(model)
    assert np.allclose(ours[0], labels / labels.sum())
    assert np.allclose(ours[1], scenes / labels.sum())


@pytest.mark.parametrize("seed", range(len(SIZES)))
def test_real_pystruct_agrees(seed):
    label, scenes = crf.best_labelling(random_model(seed, *SIZES[seed]))
    assert {"label": label, "scenes": "".join(map(str, scenes.astype(int).ravel()))} == json.loads(ANSWERS.read_text())[
        seed
    ]


def test_a_clamp_holds_and_its_neighbours_follow():
    model = crf.Potentials(np.array([0.0, 5.0]), np.full((3, 1), 0.3), np.full((2, 1), 2.0), np.zeros((2, 1)))
    assert crf.best_labelling(model)[1].all()
    clamped = replace(model, event=np.array([0, -np.inf]), scene=np.array([[0.3], [-crf.CLAMP], [0.3]]))
    assert crf.best_labelling(clamped)[0] == 0
    assert not crf.best_labelling(clamped)[1].any()


def test_a_long_event_does_not_overflow():
    labels, scenes = crf.marginals(random_model(1, 5000, 12, 11))
    assert labels.sum() == pytest.approx(1)
    assert ((scenes >= 0) & (scenes <= 1 + 1e-9)).all()

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from photoorg.arrays import unit
from photoorg.models.table import IMAGE_TOWER, TEXT_TOWER
from photoorg.shipped import RESOURCES
from photoorg.vision import likeness
from photoorg.vision.encoders import open_session
from photoorg.vision.graph import Int8, image_graph
from photoorg.vision.prepare import trial_picture

TRANSFORMERS = json.loads(Path(__file__).with_name("transformers_numbers.json").read_text())


def run(graph):
    return open_session(graph.SerializeToString()).run(None, {"pixels": trial_picture()})[0][0]


def test_our_fp32_image_graph_gives_transformers_numbers(image_weights):
    assert run(image_graph(image_weights))[:24] == pytest.approx(TRANSFORMERS["image"], abs=2e-5)


def test_the_prepared_text_encoder_gives_transformers_numbers(model):
    encode = model.load(TEXT_TOWER)
    for text, numbers in TRANSFORMERS["texts"].items():
        assert unit(encode(text)[:24]) @ unit(np.array(numbers)) > 0.98  # it is int8


def test_the_prepared_image_encoder_stays_close_to_fp32(model):
    assert model.load(IMAGE_TOWER)(trial_picture()) @ np.load(RESOURCES / "model" / "trial.npy") > 0.98


def test_the_narrow_weights_for_older_processors_stay_close_too(image_weights):
    with np.load(RESOURCES / "model" / "peaks.npz") as peaks:
        assert (
            run(image_graph(image_weights, Int8(dict(peaks), 63))) @ np.load(RESOURCES / "model" / "trial.npy") > 0.97
        )


def test_telemetry_is_off_in_any_process_before_the_libraries_load():
    code = "import os, photoorg; print(os.environ['ORT_DISABLE_TELEMETRY'], os.environ['HF_HUB_DISABLE_TELEMETRY'])"
    env = os.environ | {"ORT_DISABLE_TELEMETRY": "0", "HF_HUB_DISABLE_TELEMETRY": "0"}
    assert subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True).stdout == "1 1\n"


def test_a_burst_is_alike_and_close_in_time():
    a, b = np.eye(2)
    assert likeness.burst_leaders(np.array([a, a, a, b, b]), np.array([0, 1, 500, 501, 502])).tolist() == [
        0,
        0,
        2,
        3,
        3,
    ]


def test_near_twins_are_among_the_candidates_without_comparing_every_pair():
    chance = np.random.default_rng(0)
    vectors = unit(chance.normal(size=(5000, 768)))
    vectors[4900:] = unit(vectors[:100] + 0.005 * chance.normal(size=(100, 768)))
    pairs = {tuple(pair) for pair in likeness.candidate_pairs(vectors @ likeness.sketch_planes(768)).tolist()}
    assert len(pairs & {(n, 4900 + n) for n in range(100)}) >= 97
    assert len(pairs) < 1000

"""Hand our potentials to the real pystruct, and keep its answers in tests/labels/pystruct_answers.json.

python -m training.referee PYTHON      where PYTHON has pystruct 0.3.2 (docs/accuracy.md says how to get one)
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from photoorg.labels.crf import Potentials

ANSWERS = Path(__file__).parents[1] / "tests" / "labels" / "pystruct_answers.json"
SIZES = [(1, 3, 2), (2, 12, 11), (5, 4, 3), (8, 12, 11), (13, 6, 5), (20, 12, 11), (40, 12, 11), (100, 12, 11)]


def random_model(seed: int, photos: int, labels: int, scenes: int) -> Potentials:
    normal = np.random.RandomState(seed).normal  # the generator whose stream NumPy promises never to change
    links = np.abs(normal(0, 1.5, (photos - 1, scenes)))
    return Potentials(normal(0, 2, labels), normal(-1, 2, (photos, scenes)), links, normal(0, 0.5, (labels, scenes)))


def ask_pystruct(python: str, models: list[Potentials]) -> list[dict]:
    """For each model, its best `label` and `scenes`, and the `seconds` that AD3 took."""
    plain = json.dumps([{name: array.tolist() for name, array in vars(model).items()} for model in models])
    script = Path(__file__).with_name("pystruct_side.py")
    return json.loads(subprocess.run([python, script], input=plain, capture_output=True, text=True, check=True).stdout)


if __name__ == "__main__":
    answers = ask_pystruct(sys.argv[1], [random_model(seed, *size) for seed, size in enumerate(SIZES)])
    kept = [{"label": answer["label"], "scenes": answer["scenes"]} for answer in answers]
    ANSWERS.write_text("[\n" + ",\n".join(map(json.dumps, kept)) + "\n]\n")

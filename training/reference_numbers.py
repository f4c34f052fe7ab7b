"""Keep a few of the numbers that `transformers` gives for SigLIP 2, in tests/vision/transformers_numbers.json.

python training/reference_numbers.py      in an environment with torch, transformers, sentencepiece and this project
"""

import json
from pathlib import Path

import torch
from PIL import Image
from transformers import AutoProcessor, SiglipModel

from photoorg.models.table import IMAGE_TOWER
from photoorg.vision.prepare import trial_picture

TEXTS = ["A child on a swing.", "Zürich's red trams, at night!"]
NUMBERS = Path(__file__).parents[1] / "tests" / "vision" / "transformers_numbers.json"

if __name__ == "__main__":
    process = AutoProcessor.from_pretrained(IMAGE_TOWER.repository)
    picture = Image.fromarray(trial_picture())
    with torch.no_grad():
        found = SiglipModel.from_pretrained(IMAGE_TOWER.repository)(
            **process(
                text=[text.lower() for text in TEXTS],
                images=picture,
                padding="max_length",
                max_length=64,
                return_tensors="pt",
            )
        )
    first = [
        [round(value, 6) for value in vector[:24].tolist()] for vector in (*found.image_embeds, *found.text_embeds)
    ]
    NUMBERS.write_text(json.dumps({"image": first[0], "texts": dict(zip(TEXTS, first[1:], strict=True))}) + "\n")

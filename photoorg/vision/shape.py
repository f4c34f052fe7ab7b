"""The model's name and dimensions."""

MODEL = "google/siglip-base-patch16-224"
SIDE, PATCH = 224, 16  # pixels
WIDTH = 768
TEXT_LENGTH = 64

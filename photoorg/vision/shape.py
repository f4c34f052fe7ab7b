"""The model's dimensions."""

SIDE = 224  # pixels
PATCH = 16
WIDTH = 768
TEXT_LENGTH = 64

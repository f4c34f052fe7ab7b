"""Whose work photoorg is built on."""

from photoorg.models.table import MODELS
from photoorg.shipped import RESOURCES


def credit_lines() -> list[str]:
    """The lines of the credits, with one for each model."""
    shipped = (RESOURCES / "credits.txt").read_text("utf-8").splitlines()
    return [*shipped, "", "Models", *dict.fromkeys(model.credit for model in MODELS)]

"""What a correction is: a name, and the statements that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass

from photoorg.catalog.fields import Statements

Ids = Sequence[int]


@dataclass(frozen=True)
class Correction:
    name: str  # as Undo shows it
    statements: Statements


def together(corrections: Sequence[Correction]) -> Correction:
    """One correction that makes all of these."""
    name = ", ".join(correction.name for correction in corrections)
    return Correction(name, [statement for correction in corrections for statement in correction.statements])

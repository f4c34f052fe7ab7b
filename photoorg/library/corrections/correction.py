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
    return Correction(", ".join(c.name for c in corrections), [s for c in corrections for s in c.statements])

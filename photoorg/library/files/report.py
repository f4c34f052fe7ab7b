"""How a job on files went."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[int, int], None]  # photos so far, and in all


@dataclass
class Report:
    count: int = 0  # of the photos that were exported, or the sidecars that were written
    problems: list[str] = field(default_factory=list)  # one line for each file that was left out, or not fully done

"""Measure accuracy, and put the tables into docs/accuracy.md, each after the comment that names it.

python -m training.evaluate DATA
"""

import re
import sys
from pathlib import Path

from training import evaluate_grouping, evaluate_labels, evaluate_places, evaluate_search
from training.tables import markdown

PAGE = Path(__file__).parents[1] / "docs" / "accuracy.md"


def main(data: Path) -> None:
    tables = {
        "albums": evaluate_grouping.table(data / "timelines"),
        "fine events": evaluate_grouping.table(data / "timelines-model-labelled"),
        "labels": evaluate_labels.table(data),
        "places": evaluate_places.table(data),
        "search": evaluate_search.table(data),
    }

    def filled(match: re.Match) -> str:
        return f"<!-- {match[1]} -->\n{markdown(tables[match[1]])}\n"

    PAGE.write_text(re.sub(r"<!-- (.+) -->\n(?:\|.*\n)*", filled, PAGE.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

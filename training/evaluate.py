"""Measure accuracy, and put the tables into docs/accuracy.md, each after the comment that names it.

python -m training.evaluate DATA ROLLS
"""

import re
import sys
from pathlib import Path

from training import evaluate_grouping, evaluate_labels, evaluate_places, evaluate_rolls, evaluate_search, evaluate_text
from training.sights import evaluate as evaluate_sights
from training.tables import markdown

PAGE = Path(__file__).parents[1] / "docs" / "accuracy.md"


def main(data: Path, rolls: Path) -> None:
    tables = {
        "real days": evaluate_rolls.table(data, rolls),
        "guessed places": evaluate_sights.table(rolls),
        "albums": evaluate_grouping.table(data / "timelines"),
        "fine events": evaluate_grouping.table(data / "timelines-model-labelled"),
        "labels": evaluate_labels.table(data),
        "places": evaluate_places.table(data),
        "search": evaluate_search.table_of_words(data, rolls),
        "languages": evaluate_search.table_of_languages(data),
        "text": evaluate_text.table(data),
    }

    def filled(match: re.Match) -> str:
        return f"<!-- {match[1]} -->\n{markdown(tables[match[1]])}\n"

    PAGE.write_text(re.sub(r"<!-- (.+) -->\n(?:\|.*\n)*", filled, PAGE.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

"""What import-linter cannot check of the package's shape, and of the pages that describe it."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MODULES = list((ROOT / "photoorg").rglob("*.py"))


def test_no_folder_has_more_than_twenty_modules():
    [(folder, count)] = Counter(module.parent for module in MODULES).most_common(1)
    assert count <= 20, folder


@pytest.mark.parametrize("page", ["architecture.md", "how-it-works.md"])
def test_the_modules_that_a_page_names_exist(page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    named = set(re.findall(r"`([\w/]+\.py)`(?!:\n)", text))  # one with a colon heads an example
    paths = [path.as_posix() for path in (*MODULES, *ROOT.glob("t*/**/*.py"))]
    assert named
    assert {name for name in named if not any(path.endswith(f"/{name}") for path in paths)} == set()

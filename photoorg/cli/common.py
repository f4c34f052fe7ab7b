"""What commands share: opening the library, naming photos, progress bars and output."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from photoorg.errors import PhotoorgError

if TYPE_CHECKING:
    from photoorg.library.library import Library

PATH = click.Path(path_type=Path, readable=False)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON for programs.")
by_search = click.option("--search", "query", metavar="QUERY", help="The photos that this search finds.")


def say(message: str) -> None:
    click.echo(message, err=True)


@contextmanager
def opened() -> Iterator["Library"]:
    from photoorg.home import Home
    from photoorg.library.library import Library

    with Library(Home.from_environment()) as library:
        if library.notice:
            from photoorg.library.indexer import catch_up

            say(library.notice)
            catch_up(library)  # so that the corrections that were put back show at once
        yield library


def chosen_photos(library: "Library", files: Sequence[Path], query: str | None) -> list[int]:
    from photoorg.library.queries import browse
    from photoorg.library.queries.searching import Searcher

    if not files and query is None:
        raise click.UsageError("Name some files, or use --search.", click.get_current_context())
    ids = [browse.photo_of_file(library.catalog, file) for file in files]
    ids += Searcher(library).ranked(query)[0].tolist() if query is not None else []
    if not ids:
        raise PhotoorgError(f"Nothing matches {query!r}.")
    return list(dict.fromkeys(ids))


def print_array(items: Iterable[Any]) -> None:
    """On one line, without holding it all in memory."""
    sys.stdout.write("[")
    for n, item in enumerate(items):
        sys.stdout.write(", " * (n > 0) + json.dumps(item))
    print("]", flush=True)


class Bars:
    """One progress bar at a time, on a terminal only."""

    def __init__(self) -> None:
        self._title = ""
        self._bar: Any = None

    def show(self, title: str, done: int, total: int, unit: str = "") -> None:
        if not (sys.stderr and sys.stderr.isatty()):
            return
        if title != self._title or self._bar is None:
            from tqdm import tqdm

            self.close()
            self._title = title
            self._bar = tqdm(desc=title, unit=unit, unit_scale=unit == "B", leave=False, initial=done)
        self._bar.total = total or None
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

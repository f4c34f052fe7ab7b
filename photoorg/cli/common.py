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

PATH = click.Path(path_type=Path, readable=False)  # unchecked, since the library reports what it cannot read
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for programs.")
search_option = click.option("--search", "query", metavar="QUERY", help="The photos that this search finds.")


def say(message: str) -> None:
    """Tell the user something, on standard error, so that it stays out of a command's output."""
    click.echo(message, err=True)


@contextmanager
def open_library() -> Iterator["Library"]:
    """Yield the user's library, after telling them of any repair that opening it made."""
    from photoorg.home import Home
    from photoorg.library.library import Library

    with Library(Home.from_environment()) as library:
        if library.notice:
            from photoorg.library.indexer import catch_up

            say(library.notice)
            catch_up(library)  # apply the corrections that the repair restored, before the command reads anything
        yield library


def chosen_photos(library: "Library", files: Sequence[Path], query: str | None) -> list[int]:
    """Ids of these files' photos, then of those the query finds, oldest first; each once. Raises if there are none."""
    from photoorg.library.queries import browse
    from photoorg.library.queries.searching import Searcher

    if not files and query is None:
        raise click.UsageError("Name some files, or use --search.", click.get_current_context())
    ids = [browse.photo_of_file(library.catalog, file) for file in files]
    if query is not None:
        found = Searcher(library).ranked(query)
        if found.results.as_typed:
            say(f"The query was respelled as: {found.results.query}")
        ids += found.ids.tolist()
    if not ids:
        raise PhotoorgError(f"Nothing matches {query!r}.")
    return list(dict.fromkeys(ids))


def print_json_array(items: Iterable[Any]) -> None:
    """Print the items as a JSON array on one line, without holding them all in memory."""
    sys.stdout.write("[")
    separator = ""
    for item in items:
        sys.stdout.write(separator + json.dumps(item))
        separator = ", "
    print("]", flush=True)


class ProgressBars:
    """One progress bar at a time, on a terminal only."""

    def __init__(self) -> None:
        self._title = ""
        self._bar: Any = None  # a tqdm, which is imported only when a bar is shown

    def show(self, title: str, done: int, total: int, *, in_bytes: bool = False) -> None:
        """Move the bar on, or start a new one if the title is new. `total` is 0 if it is not known."""
        if not (sys.stderr and sys.stderr.isatty()):
            return
        if title != self._title or self._bar is None:
            from tqdm import tqdm

            self.close()
            self._title = title
            unit = "B" if in_bytes else ""
            self._bar = tqdm(desc=title, unit=unit, unit_scale=in_bytes, leave=False, initial=done)
        self._bar.total = total or None
        self._bar.update(done - self._bar.n)  # tqdm takes the increase; `n` is its count so far

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

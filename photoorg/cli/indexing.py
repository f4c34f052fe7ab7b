"""Commands that bring photos and gazetteers into the library."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import click

from photoorg.cli.common import PATH, Bars, opened, say
from photoorg.errors import PhotoorgError

_PROBLEMS_SHOWN = 10


class _StageChoice(click.Choice[str]):
    """The names in the table of stages, which is too slow to import for every command."""

    def __init__(self) -> None:
        self.case_sensitive = True

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        from photoorg.library.indexer import STAGES

        return list(STAGES)


@click.command()
@click.argument("folders", nargs=-1, type=PATH)
@click.option("--until", type=_StageChoice(), help="Stop after this stage. The timeline has dates, places and events.")
def index(folders: tuple[Path, ...], until: str | None) -> None:
    """Bring the catalog up to date with FOLDERS, or with all of the library's."""
    from photoorg.library import indexer
    from photoorg.library.folders import add_folders, card_warning
    from photoorg.library.folders import folders as library_folders
    from photoorg.library.queries.health import health
    from photoorg.text import counted
    from photoorg.workers import lower_priority

    def report(progress: indexer.Progress) -> None:
        if progress.step == indexer.WAITING:
            say("Another photoorg is indexing this library; waiting for it to finish.")
        else:
            unit = "B" if progress.step.phase is indexer.Phase.DOWNLOAD else ""
            bars.show(progress.step.title, progress.done, progress.total, unit)

    lower_priority()
    with opened() as library:
        paths, complaints = (
            add_folders(library.catalog, folders) if folders else (library_folders(library.catalog).roots, [])
        )
        if not paths:
            raise PhotoorgError("The library has no folders yet. Name one: photoorg index FOLDER")
        with closing(Bars()) as bars:
            summary = indexer.index(library, indexer.Request(paths, indexer.STAGES[until] if until else None), report)
        state = health(library.catalog)
    for problem in state.problems[:_PROBLEMS_SHOWN]:
        say(f"Could not read {problem}")
    if len(state.problems) > _PROBLEMS_SHOWN:
        say(f"…and {len(state.problems) - _PROBLEMS_SHOWN:,} more; `photoorg status` lists them.")
    if summary.model_problem:
        say(summary.model_problem)
    if not state.photos:
        say(f"There are no photos or videos in {', '.join(paths)}.")
    else:
        offline = f"; {state.offline:,} offline" if state.offline else ""
        totals = (
            f"{counted(state.photos, 'photo')} in {counted(state.events, 'event')} and {counted(state.trips, 'trip')}"
        )
        say(f"Read {counted(summary.read, 'file')}. The library has {totals}{offline}.")
    if warning := card_warning(paths if folders else []):
        say(warning)
    if complaints:
        raise PhotoorgError(" ".join(complaints))


@click.group()
def gazetteer() -> None:
    """Landmarks, so that a photo is at Fistral Beach and not just in Newquay."""


@gazetteer.command("add")
@click.argument("sources", nargs=-1, required=True, metavar="FILE_OR_COUNTRY...")
def add_gazetteers(sources: tuple[str, ...]) -> None:
    """Add GeoNames dumps or tables, or NGA GNS files. A country code, such as GB, downloads that country."""
    from photoorg.library import indexer, places

    with opened() as library, closing(Bars()) as bars:
        added = places.add(
            library.home, sources, lambda name, done, total: bars.show(name, done, total, "B" * bool(total))
        )
        indexer.catch_up(library)
    for line in added.done:
        say(line)
    if added.problems:
        raise PhotoorgError(" ".join(added.problems))


@gazetteer.command("missing")
def missing_gazetteers() -> None:
    """List the countries where the library has photos but no landmarks."""
    from photoorg.library import places
    from photoorg.text import counted

    with opened() as library:
        for country in places.missing_countries(library):
            print(f"{country.code}  {country.name} ({counted(country.photos, 'photo')})")


COMMANDS = [index, gazetteer]

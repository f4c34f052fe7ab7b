"""Commands that only read the library."""

import sys
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from photoorg.cli.common import PATH, as_json, opened, print_array, say
from photoorg.errors import PhotoorgError

if TYPE_CHECKING:
    from photoorg.library.library import Library
    from photoorg.library.queries.searching import Searcher


@click.command()
@as_json
def photos(as_json: bool) -> None:
    """List every photo, oldest first."""
    from photoorg.cli import records
    from photoorg.library.queries import browse

    with opened() as library:
        found = browse.photos(library.catalog, browse.every_photo(library.catalog))
        if as_json:
            print_array(records.photo_json(photo, library.home) for photo in found)
        else:
            sys.stdout.writelines(f"{records.photo_line(photo)}\n" for photo in found)


@click.command()
@as_json
def events(as_json: bool) -> None:
    """List every event, oldest first, within its trip."""
    from photoorg.cli import records
    from photoorg.library.queries import browse

    with opened() as library:
        found = browse.events(library.catalog)
        titles = {id: trip.title for id, trip in browse.trips(library.catalog, {event.trip for event in found}).items()}
    if as_json:
        print_array(records.event_json(event, titles.get(event.trip)) for event in found)
        return
    for trip, group in groupby(found, lambda event: event.trip):
        if trip:
            print(f"{titles[trip]} (trip:{trip})")
        sys.stdout.writelines(f"{'  ' * bool(trip)}{records.event_line(event)}\n" for event in group)


def _answer(library: "Library", searcher: "Searcher", query: str, as_json: bool, best: bool, why: bool) -> None:
    from photoorg.cli import records
    from photoorg.library.queries import browse

    ids, scores, results = searcher.ranked(query, best_first=best)
    found = browse.photos(library.catalog, ids.tolist())
    score = dict(zip(ids.tolist(), scores.tolist(), strict=True))
    if as_json:
        scored = (records.photo_json(photo, library.home) | {"score": round(score[photo.id], 6)} for photo in found)
        print_array(record | {"why": results.why(record["id"])} if why else record for record in scored)
        return
    reading = "; ".join(
        f"{'not ' * chip.negated}{chip.kind}{' or words' * chip.also_words}: {chip.text}" for chip in results.chips
    )
    say(f"{len(ids):,} found for {reading or 'that'}" if len(ids) else f"Nothing found for {reading or 'that'}")
    for event, group in groupby(found, lambda photo: 0 if best else photo.event):
        sys.stdout.writelines(f"{records.event_line(each)}\n" for each in browse.events(library.catalog, [event]))
        for photo in group:
            print(
                f"{'  ' * (not best)}{records.photo_line(photo)}", *results.why(photo.id) if why else (), sep="\n      "
            )


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@as_json
@click.option("--best", is_flag=True, help="The best matches first, not the oldest.")
@click.option("--why", is_flag=True, help="Say why each photo matched.")
def search(words: tuple[str, ...], as_json: bool, best: bool, why: bool) -> None:
    """Find photos by what, where or when: "dinner in Zermatt 2022".

    With - for QUERY, reads a query a line from standard input.
    """
    from photoorg.library.queries.searching import Searcher

    if unknown := [word for word in words if word.startswith("--") and " " not in word]:
        raise click.NoSuchOption(unknown[0], ctx=click.get_current_context())
    with opened() as library:
        searcher = Searcher(library)
        if words != ("-",):
            _answer(library, searcher, " ".join(words), as_json, best, why)
            return
        for line in sys.stdin:
            try:
                _answer(library, searcher, line.rstrip("\r\n"), as_json, best, why)
            except PhotoorgError as error:  # one line's fault must not put the answers out of step
                say(str(error))
                print("[]" * as_json, flush=True)


@click.command()
@click.argument("file", type=PATH)
def why(file: Path) -> None:
    """Say why a photo has its scenes, and its event its label."""
    from photoorg.cli import records
    from photoorg.library.queries import browse, review

    with opened() as library:
        (photo,) = browse.photos(library.catalog, [browse.photo_of_file(library.catalog, file)])
        reasons = review.explain_scenes(library.catalog, library.annotator, photo.id)
        for scene in photo.scenes:
            print(f"{scene.name}: {reasons.get(scene.id, 'Its file says so.')}")
        for event in browse.events(library.catalog, [photo.event]):
            print(f"{records.event_line(event)}: {review.explain_event(library.catalog, library.annotator, event.id)}")


@click.command("review")
@click.option("--count", default=20, type=click.IntRange(1, 10_000), help="How many to list (20).")
def least_sure(count: int) -> None:
    """List the labels most worth a look."""
    from photoorg.library.queries import browse, review

    with opened() as library:
        for question in review.questions(library.catalog, count):
            for photo in browse.photos(library.catalog, [question.photo]):
                kind = "event" if question.event else "scene"
                print(f"{question.confidence:4.0%}  {kind} {question.label}  {photo.files[0]}")


@click.command("duplicates")
def list_duplicates() -> None:
    """List exact copies, and photos that look the same."""
    from photoorg.library.files.duplicates import duplicates

    with opened() as library:
        for pair in duplicates(library, 100_000):
            print("copy " if pair.is_exact else "alike", pair.left.path, pair.right.path, sep="\t")


@click.command()
def status() -> None:
    """Show the library's folders, its size, and what could not be read."""
    from photoorg.library import places
    from photoorg.library.folders import folders
    from photoorg.library.queries.backlog import backlog, model_folders
    from photoorg.library.queries.health import health

    with opened() as library:
        state, known = health(library.catalog), folders(library.catalog)
        print(f"Catalog: {library.home.catalog}\nThumbnails: {library.home.thumbnails}")
        for folder in model_folders(library.models):
            print(f"Model: {folder or 'not downloaded yet'}")
        lines = [f"Folder: {path}" for path in known.included] + [f"Excluded: {path}" for path in known.excluded]
        lines += [
            f"Place: {p.name} ({p.lat}, {p.lon}, {p.radius_km * 1000:.0f} m)" for p in places.own(library.catalog)
        ]
        lines += [f"Photos: {state.photos:,} ({state.offline:,} offline, {state.unlabelled:,} not labelled)"]
        waiting = backlog(library.catalog, library.models)
        lines += [f"Waiting for {stage}: {count:,}" for stage, count in waiting.items() if count]
        print(
            *lines,
            f"Events: {state.events:,}",
            f"Trips: {state.trips:,}",
            *(f"Problem: {p}" for p in state.problems),
            sep="\n",
        )


COMMANDS = [photos, events, search, why, least_sure, list_duplicates, status]

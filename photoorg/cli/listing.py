"""Commands that only read the library."""

import sys
from itertools import groupby
from pathlib import Path

import click

from photoorg.cli.common import PATH, json_option, open_library, print_json_array

_MOST_PAIRS_LISTED = 100_000  # by `duplicates`
_METRES_PER_KM = 1000


@click.command()
@json_option
def photos(as_json: bool) -> None:
    """List every photo, oldest first."""
    from photoorg.cli import records
    from photoorg.library.queries import browse

    with open_library() as library:
        found = browse.photos(library.catalog, browse.every_photo(library.catalog))
        if as_json:
            print_json_array(records.photo_json(photo, library.home) for photo in found)
        else:
            sys.stdout.writelines(f"{records.photo_line(photo)}\n" for photo in found)


@click.command()
@json_option
def events(as_json: bool) -> None:
    """List every event, oldest first, within its trip."""
    from photoorg.cli import records
    from photoorg.library.queries import browse

    with open_library() as library:
        found = browse.events(library.catalog)
        trips = browse.trips(library.catalog, {event.trip for event in found})
    titles = {id: trip.title for id, trip in trips.items()}
    if as_json:
        print_json_array(records.event_json(event, titles.get(event.trip)) for event in found)
        return
    for trip, group in groupby(found, lambda event: event.trip):
        if trip:  # 0 for events that are on no trip
            print(f"{titles[trip]} (trip:{trip})")
        indent = "  " if trip else ""
        for event in group:
            print(indent + records.event_line(event))


@click.command()
@click.argument("file", type=PATH)
def why(file: Path) -> None:
    """Say why a photo has its scenes, and its event its label."""
    from photoorg.cli import records
    from photoorg.library.queries import browse, review

    with open_library() as library:
        id = browse.photo_of_file(library.catalog, file)
        [photo] = browse.photos(library.catalog, [id])
        reasons = review.explain_scenes(library.catalog, library.annotator, photo.id)
        for scene in photo.scenes:
            reason = reasons.get(scene.id, "Its file says so.")
            print(f"{scene.name}: {reason}")
        for event in browse.events(library.catalog, [photo.event]):
            reason = review.explain_event(library.catalog, library.annotator, event.id)
            print(f"{records.event_line(event)}: {reason}")


@click.command("review")
@click.option("--count", default=20, type=click.IntRange(1, 10_000), help="How many to list (20).")
def least_sure(count: int) -> None:
    """List the labels most worth a look."""
    from photoorg.library.queries import browse, review

    with open_library() as library:
        for question in review.questions(library.catalog, count):
            for photo in browse.photos(library.catalog, [question.photo]):
                kind = "event" if question.event else "scene"
                print(f"{question.confidence:4.0%}  {kind} {question.label}  {photo.files[0]}")


@click.command("duplicates")
def list_duplicates() -> None:
    """List exact copies, and photos that look the same."""
    from photoorg.library.files.duplicates import duplicates

    with open_library() as library:
        for pair in duplicates(library, _MOST_PAIRS_LISTED):
            kind = "copy " if pair.is_exact else "alike"  # padded to the same width
            print(kind, pair.left.path, pair.right.path, sep="\t")


@click.command()
def status() -> None:
    """Show the library's folders, its size, and what could not be read."""
    from photoorg.library import places
    from photoorg.library.folders import folders
    from photoorg.library.queries.backlog import backlog, model_folders
    from photoorg.library.queries.health import health

    with open_library() as library:
        catalog = library.catalog
        totals = health(catalog)
        known_folders = folders(catalog)
        print(f"Catalog: {library.home.catalog}")
        print(f"Thumbnails: {library.home.thumbnails}")
        for folder in model_folders(library.models):
            print(f"Model: {folder or 'not downloaded yet'}")
        for path in known_folders.included:
            print(f"Folder: {path}")
        for path in known_folders.excluded:
            print(f"Excluded: {path}")
        for place in places.own(catalog):
            print(f"Place: {place.name} ({place.lat}, {place.lon}, {place.radius_km * _METRES_PER_KM:.0f} m)")
        print(f"Photos: {totals.photos:,} ({totals.offline:,} offline, {totals.unlabelled:,} not labelled)")
        for stage, count in backlog(catalog, library.models).items():
            if count:
                print(f"Waiting for {stage}: {count:,}")
        print(f"Events: {totals.events:,}")
        print(f"Trips: {totals.trips:,}")
        for problem in totals.problems:
            print(f"Problem: {problem}")


COMMANDS = [photos, events, why, least_sure, list_duplicates, status]

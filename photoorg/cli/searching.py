"""The `search` command."""

import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from photoorg.cli.common import json_option, open_library, print_json_array, say
from photoorg.errors import PhotoorgError

if TYPE_CHECKING:
    from photoorg.home import Home
    from photoorg.library.library import Catalog, Library
    from photoorg.library.queries.browse import Photo
    from photoorg.library.queries.searching import Chip, Results, Searcher

_SCORE_DIGITS = 6
_PHOTO_INDENT = "  "  # under its event
_REASON_INDENT = "      "


class _Format(NamedTuple):
    """How the answers are to be printed."""

    as_json: bool
    best_first: bool
    with_reasons: bool


def _chip_text(chip: "Chip") -> str:
    """How one part of the query was read: "not place or words: Nice"."""
    kind = chip.kind
    if chip.negated:
        kind = f"not {kind}"
    if chip.also_words:
        kind = f"{kind} or words"
    if chip.follows_or and not chip.negated:
        kind = f"or {kind}"
    return f"{kind}: {chip.text}"


def _summary(count: int, results: "Results") -> str:
    """The line that says how many photos were found, and how the query was read."""
    reading = "; ".join(_chip_text(chip) for chip in results.chips) or "that"  # "Nothing found for that"
    if count:
        return f"{count:,} found for {reading}"
    return f"Nothing found for {reading}"


def _say_more(searcher: "Searcher", results: "Results") -> None:
    """Tell of photos that could not be searched, and of what to try if nothing was found."""
    if results.unseen:
        say(f"More may come: `photoorg index` has yet to look at {results.unseen:,} of the photos.")
    if not len(results.ids):
        for offer in searcher.offers(results):
            kind = f"without “{offer.left_out}”" if offer.left_out else "closest pictures"
            say(f"Try: {offer.query}  ({offer.photo_count:,} {kind})")


def _json_records(
    photos: Iterable["Photo"], searcher: "Searcher", results: "Results", home: "Home", format: _Format
) -> Iterator[dict[str, Any]]:
    from photoorg.cli import records

    scores = dict(zip(results.ids.tolist(), results.scores.tolist(), strict=True))
    for photo in photos:
        record = records.photo_json(photo, home)
        record["score"] = round(scores[photo.id], _SCORE_DIGITS)
        record["moment"] = searcher.point_at(results, photo.id).moment if photo.is_video else None
        if format.with_reasons:
            record["why"] = results.why(photo.id)
        yield record


def _print_photos(photos: Iterable["Photo"], results: "Results", format: _Format, indent: str = "") -> None:
    from photoorg.cli import records

    for photo in photos:
        print(indent + records.photo_line(photo))
        if format.with_reasons:
            for reason in results.why(photo.id):
                print(_REASON_INDENT + reason)


def _print_by_event(catalog: "Catalog", photos: Iterable["Photo"], results: "Results", format: _Format) -> None:
    from photoorg.cli import records
    from photoorg.library.queries import browse

    for event_id, its_photos in groupby(photos, lambda photo: photo.event):
        for event in browse.events(catalog, [event_id]):
            print(records.event_line(event))
        _print_photos(its_photos, results, format, _PHOTO_INDENT)


def _answer(library: "Library", searcher: "Searcher", query: str, format: _Format) -> None:
    """Print what one query finds."""
    from photoorg.library.queries import browse

    ids, _, results = searcher.ranked(query, best_first=format.best_first)
    photos = browse.photos(library.catalog, ids.tolist())
    if results.as_typed:
        say(f"The query was respelled as: {results.query}\nFor the words as typed, search for: {results.as_typed}")
    if format.as_json:
        print_json_array(_json_records(photos, searcher, results, library.home, format))
        return
    say(_summary(len(ids), results))
    _say_more(searcher, results)
    if format.best_first:
        _print_photos(photos, results, format)
    else:
        _print_by_event(library.catalog, photos, results, format)


def _answer_each_line(library: "Library", searcher: "Searcher", format: _Format) -> None:
    """Answer the queries on standard input. A faulty query gets an empty answer, so that each line has one."""
    for line in sys.stdin:
        try:
            _answer(library, searcher, line.rstrip("\r\n"), format)
        except PhotoorgError as error:
            say(str(error))
            print("[]" if format.as_json else "", flush=True)


# A word of a query may start with a dash, as in -2021, so click must not take it for an option, nor -h for --help.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@json_option
@click.option("--best", is_flag=True, help="The best matches first, not the oldest.")
@click.option("--why", is_flag=True, help="Say why each photo matched.")
def search(words: tuple[str, ...], as_json: bool, best: bool, why: bool) -> None:
    """Find photos by what, where or when: "dinner in Zermatt 2022".

    With - for QUERY, reads a query a line from standard input.
    """
    from photoorg.library.queries.searching import Searcher

    # Click lets unknown options through, so a mistyped one is caught here. With a space in it, it is a quoted query.
    for word in words:
        if word.startswith("--") and " " not in word:
            raise click.NoSuchOption(word, ctx=click.get_current_context())
    format = _Format(as_json=as_json, best_first=best, with_reasons=why)
    with open_library() as library:
        searcher = Searcher(library)
        if words == ("-",):
            _answer_each_line(library, searcher, format)
        else:
            _answer(library, searcher, " ".join(words), format)


COMMANDS = [search]

"""What to try instead of a query that finds nothing."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from photoorg.search.context import Context
from photoorg.search.engine import Results, run
from photoorg.search.fields.field import SearchField
from photoorg.search.fields.pictures import CLOSEST
from photoorg.search.match import Chip, ChipKind
from photoorg.search.query import MAX_QUERY, quote

_MOST_TRIED = 4  # parts of the query
_MOST_WITHOUT = 2
_LEFTOVER = re.compile(
    r"""(?P<kept> "[^"]*" )                                          # nothing in quotes is touched
    | (?<![^\s(]) (?:not\ |without\ |except\ |-)? \( \s* \)        # empty brackets
    | (?P<before> ^ | \( | \bor\  ) \s* or (?:\ |$)                # an "or" with nothing before it
    | \ or \s* (?= \) | $ )                                         # or after it
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Offer(NamedTuple):
    query: str
    photo_count: int
    left_out: str = ""  # the part of the query that it lacks; empty if it asks for the closest pictures instead


def without(text: str, chip: Chip) -> str:
    """The query without the part that this chip shows, and without any "or" or brackets that only it needed."""
    for start, end in sorted(chip.spans, reverse=True):  # from the end, so that the other spans stay where they are
        text = f"{text[:start].rstrip()} {text[end:].lstrip()}"
    while (tidied := _LEFTOVER.sub(lambda match: match["kept"] or match["before"] or "", text)) != text:
        text = tidied
    return text.strip()


def _for_closest(results: Results) -> str | None:
    """The query with `closest:` in the place of its description, or of the one place that is all it asks for."""
    chips = [chip for chip in results.chips if not chip.negated]
    described = [chip for chip in chips if chip.kind == ChipKind.WORDS]
    if len(chips) == 1 and chips[0].kind == ChipKind.PLACE:
        described = chips
    if len(described) != 1 or any(chip.follows_or for chip in chips):
        return None
    [chip] = described
    query = f"{without(results.query, chip)} {quote(CLOSEST, chip.text)}".strip()
    return query if len(query) <= MAX_QUERY else None


def offers(results: Results, today: date, context: Context, fields: Sequence[SearchField]) -> list[Offer]:
    """Queries near to this one that do find something: with one part fewer, the narrowest first; then the closest."""

    def offer(query: str, left_out: str = "") -> Offer:
        return Offer(query, len(run(query, today, context, fields).ids), left_out)

    found = []
    if len(results.chips) > 1:
        tried = (offer(without(results.query, chip), chip.text) for chip in results.chips[:_MOST_TRIED])
        found = sorted((each for each in tried if each.photo_count), key=lambda each: each.photo_count)[:_MOST_WITHOUT]
    if (query := _for_closest(results)) and (closest := offer(query)).photo_count:
        found.append(closest)
    return found

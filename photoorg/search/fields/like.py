"""`like:`, as in `like:12`, which finds the photos that look like photo 12."""

from photoorg.catalog.catalog import Catalog
from photoorg.search.content import similar
from photoorg.search.context import Context
from photoorg.search.fields.field import number
from photoorg.search.match import Match


def match(context: Context, value: str) -> Match:
    found = similar(context.vectors, number(value), context.snapshot.embedded)
    return Match(found.matches, found.scores)


def explain(catalog: Catalog, value: str) -> str:
    return "this photo"

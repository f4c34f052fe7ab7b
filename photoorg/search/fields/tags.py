"""`scene:`, `keyword:` and `album:`."""

from collections.abc import Callable

from photoorg.arrays import Mask
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import TagKind
from photoorg.labels.vocabulary import scene_names
from photoorg.search.context import Context
from photoorg.search.match import Match
from photoorg.search.suggestions import fitting
from photoorg.search.terms import terms


def _tag_as_only_name(tag: str) -> list[str]:
    return [tag]


def tagged(
    context: Context, kind: TagKind, value: str, names_of: Callable[[str], list[str]] = _tag_as_only_name
) -> Mask:
    """The photos with exactly this tag. If there is no such tag, case, accents and plurals are ignored.

    `names_of` gives all the names that a tag goes by, any of which may then match.
    """
    tags = context.catalog.tags
    known = tags.names(kind)
    wanted = terms(value)
    if value in known:
        matching = [value]
    elif wanted:
        matching = [tag for tag in known if any(terms(name) == wanted for name in names_of(tag))]
    else:
        matching = []
    return context.mask_of([photo for tag in matching for photo in tags.photos(kind, tag)])


def match_scene(context: Context, value: str) -> Match:
    return Match(tagged(context, TagKind.SCENE, value, scene_names))


def explain_scene(catalog: Catalog, value: str) -> str:
    shown_name = scene_names(value)[0]
    return shown_name or value


def match_keyword(context: Context, value: str) -> Match:
    return Match(tagged(context, TagKind.KEYWORD, value))


def match_album(context: Context, value: str) -> Match:
    return Match(tagged(context, TagKind.ALBUM, value))


def complete_scene(catalog: Catalog, typed: str) -> list[str]:
    return fitting((scene_names(id)[0] for id in catalog.tags.names(TagKind.SCENE)), typed)


def complete_keyword(catalog: Catalog, typed: str) -> list[str]:
    return fitting(catalog.tags.names(TagKind.KEYWORD), typed)


def complete_album(catalog: Catalog, typed: str) -> list[str]:
    return fitting(catalog.tags.names(TagKind.ALBUM), typed)

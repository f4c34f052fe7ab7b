"""`scene:`, `keyword:` and `album:`."""

from collections.abc import Callable

from photoorg.arrays import Mask
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import TagKind
from photoorg.labels.vocabulary import scene_names
from photoorg.search.context import Context
from photoorg.search.match import Match
from photoorg.text import terms


def _own_name(tag: str) -> list[str]:
    return [tag]


def tagged(context: Context, kind: TagKind, value: str, names_of: Callable[[str], list[str]] = _own_name) -> Mask:
    """The photos with exactly this tag. If there is no such tag, with any that has a name of the same terms."""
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
    return scene_names(value)[0] or value


def match_keyword(context: Context, value: str) -> Match:
    return Match(tagged(context, TagKind.KEYWORD, value))


def match_album(context: Context, value: str) -> Match:
    return Match(tagged(context, TagKind.ALBUM, value))

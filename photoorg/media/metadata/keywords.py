"""Keywords in tags: the flat list, and the trees that each program spells in its own way."""

import re
from collections.abc import Sequence

from photoorg.media.exiv import Tags, cleaned
from photoorg.media.metadata.tags import first

OUR_BRANCH = "photoorg"
ALBUM_BRANCH = (OUR_BRANCH, "Album")
LOOKALIKES = {"/": "\u2215", "|": "\u2223"}  # for a tree's separator within a name
_SEPARATORS = str.maketrans({lookalike: separator for separator, lookalike in LOOKALIKES.items()})
FLAT = "Xmp.dc.subject"
TREES = {"Xmp.digiKam.TagsList": "/", "Xmp.lr.hierarchicalSubject": "|"}  # with their separators
READ_TREES = TREES | {"Xmp.MicrosoftPhoto.LastKeywordXMP": "/"}
ALL_TREES = READ_TREES | {"Xmp.mediapro.CatalogSets": "|", "Xmp.acdsee.keywords": "|"}
_NOT_KEYWORDS = (OUR_BRANCH, "darktable", "_Digikam_Internal_Tags_")
_PLACES = re.compile(
    r"places?|locations?|where|geo\w*|countr(y|ies)|cit(y|ies)|orte?|lieux?|lugar(es)?|luog(o|hi)|locais|plaats(en)?"
    r"|miejsca|platser|steder|места|場所|地点",
    re.IGNORECASE,
)
_LOCATION_NAME = re.compile(r"Xmp\.iptcExt\.Location\w+\[\d+\]/\w+:(\w+Name|Sublocation|City|ProvinceState)")
_FACE_NAME = re.compile(r"Xmp\.(mwg-rs\.Regions/.*/mwg-rs:Name|MP\.RegionInfo/.*:PersonDisplayName)")


def as_typed(name: str) -> str:
    """The name with its separators back. digiKam copies their lookalikes from its tree into every other list."""
    return (name if name.isascii() else name.translate(_SEPARATORS)).strip()


def branches(path: str, separator: str) -> list[str]:
    return [as_typed(part) for part in path.split(separator)]


def paths(tags: Tags) -> list[list[str]]:
    """The entries of the keyword trees. One that is also a flat keyword, such as "AC/DC", is no path."""
    flat = set(tags.get(FLAT, ()))
    return [
        [as_typed(path)] if path in flat else branches(path, separator)
        for key, separator in READ_TREES.items()
        for path in tags.get(key, ())
    ]


def names_in(tags: Tags) -> set[str]:
    """The flat keywords and the leaves of the trees, and the entries as they stand."""
    entries = (entry for key in (FLAT, *READ_TREES) for entry in tags.get(key, ()))
    return {as_typed(entry) for entry in entries} | {path[-1] for path in paths(tags)}


def has_keyword_list(tags: Tags) -> bool:
    """Whether the tags speak of keywords, if only to say that there are none."""
    return any(key in tags for key in (FLAT, *READ_TREES))


def listed_keywords(tags: Tags) -> list[str]:
    """Flat keywords and the leaves of keyword trees, without programs' own branches, which some also list flat."""
    every_path = paths(tags)
    users = [path for path in every_path if path[0] not in _NOT_KEYWORDS]
    bookkeeping = {part for path in every_path if path[0] in _NOT_KEYWORDS for part in path}
    bookkeeping -= {part for path in users for part in path}
    found = [as_typed(word) for word in tags.get(FLAT, ())] + [path[-1] for path in users]
    return [word for word in dict.fromkeys(found) if word and word not in bookkeeping]


def filed_under_places(tags: Tags) -> list[str]:
    """The keywords on a branch that is named for places, in any of the usual languages, and IPTC's locations."""
    on_branch = (path for path in paths(tags) if len(path) > 1 and _PLACES.fullmatch(path[0].strip("[]_ ")))
    locations = (values for key, values in tags.items() if "Location" in key and _LOCATION_NAME.fullmatch(key))
    return [name for names in (*on_branch, *locations) for name in names]


def people(tags: Tags) -> list[str]:
    faces = [values[0] for key, values in tags.items() if "Region" in key and _FACE_NAME.fullmatch(key) and values]
    return [name.strip() for name in (*tags.get("Xmp.iptcExt.PersonInImage", ()), *faces) if name.strip()]


def in_lists(tags: Tags) -> list[str]:
    """The keywords in XMP's lists, or else in IPTC's, into which programs copy them, often in the wrong encoding."""
    if FLAT not in tags and "Iptc.Application2.Keywords" in tags:
        tags = tags | {FLAT: tags["Iptc.Application2.Keywords"]}
    return listed_keywords(tags)


def every_keyword(tags: Tags) -> list[str]:
    """Keywords of every kind, and people's names."""
    from_windows = [word.strip() for word in first(tags, "Exif.Image.XPKeywords").split(";") if word.strip()]
    return [*in_lists(tags), *from_windows, *people(tags)]


def albums(tags: Tags) -> list[str]:
    """The albums in our branch. One that another program has taken out of either tree is left out."""
    trees = [paths({key: tags[key]}) for key in TREES if key in tags]
    in_each = [[path[-1] for path in tree if tuple(path[:-1]) == ALBUM_BRANCH and path[-1]] for tree in trees]
    return [album for album in (in_each[0] if in_each else ()) if all(album in names for names in in_each)]


def _entry(path: Sequence[str], separator: str) -> str:
    """A separator within a name becomes a character that only looks like it, so "AC/DC" stays one keyword."""
    return separator.join(part.replace(separator, LOOKALIKES[separator]) for part in path)


def with_path(tags: Tags, path: Sequence[str], *, is_flat_too: bool = True) -> Tags:
    """The tags with this path in both trees, and its leaf among the flat keywords."""
    path = [cleaned(part) for part in path]
    entries = {key: _entry(path, separator) for key, separator in TREES.items()}
    if is_flat_too:
        entries[FLAT] = path[-1]
    for key, entry in entries.items():
        if path[-1] and as_typed(entry) not in map(as_typed, tags.get(key, ())):
            tags = tags | {key: [*tags.get(key, ()), entry]}
    return tags


def without_branch(tags: Tags, branch: Sequence[str]) -> Tags:
    """The tags without the paths that start so, and without the flat keywords that stood only for those."""
    kept = dict(tags)
    names = set()
    for key, separator in ALL_TREES.items():
        for entry in tags.get(key, ()):
            if (path := branches(entry, separator))[: len(branch)] == list(branch):
                kept[key] = [other for other in kept[key] if other != entry]
                names.update(path)
    names -= {part for path in paths(kept) for part in path}
    if names and FLAT in tags:
        kept[FLAT] = [word for word in tags[FLAT] if as_typed(word) not in names]
    return kept


def in_all_lists(tags: Tags) -> set[str]:
    """The names that are both flat keywords and leaves of both trees. A parent, such as "Family", is only flat."""
    return set.intersection(*(names_in({key: tags.get(key, [])}) for key in (FLAT, *TREES)))


def in_every_list(tags: Tags) -> Tags:
    """The tags with each keyword in the flat list and in both trees."""
    users = [path for path in paths(tags) if path[0] not in _NOT_KEYWORDS]
    in_trees = {part for path in users for part in path}
    in_all = in_all_lists(tags)
    for path in users + [[word] for word in listed_keywords(tags) if word not in in_trees]:
        if path[-1] not in in_all:
            tags = with_path(tags, path)
    return tags

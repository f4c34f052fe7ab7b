"""Keywords in tags: the flat list, and the trees that each program spells in its own way.

An entry of a tree is a text such as "Animals|Dog". Its path is the list of those names, and its leaf is the last.
"""

import re
from collections.abc import Iterable, Sequence

from photoorg.media.exiv import Tags, cleaned
from photoorg.media.metadata.schema import first

OUR_BRANCH = "photoorg"
ALBUM_BRANCH = (OUR_BRANCH, "Album")
LOOKALIKES = {"/": "\u2215", "|": "\u2223"}  # for a tree's separator within a name
_SEPARATORS = str.maketrans({lookalike: separator for separator, lookalike in LOOKALIKES.items()})
FLAT = "Xmp.dc.subject"
TREES = {"Xmp.digiKam.TagsList": "/", "Xmp.lr.hierarchicalSubject": "|"}  # with their separators
READ_TREES = TREES | {"Xmp.MicrosoftPhoto.LastKeywordXMP": "/"}
ALL_TREES = READ_TREES | {"Xmp.mediapro.CatalogSets": "|", "Xmp.acdsee.keywords": "|"}
_IPTC_KEYWORDS = "Iptc.Application2.Keywords"
_PROGRAMS_BRANCHES = (OUR_BRANCH, "darktable", "_Digikam_Internal_Tags_")  # what is under these is no keyword
_PLACES = re.compile(
    r"places?|locations?|where|geo\w*|countr(y|ies)|cit(y|ies)|orte?|lieux?|lugar(es)?|luog(o|hi)|locais|plaats(en)?"
    r"|miejsca|platser|steder|места|場所|地点",
    re.IGNORECASE,
)
_LOCATION_NAME = re.compile(r"Xmp\.iptcExt\.Location\w+\[\d+\]/\w+:(\w+Name|Sublocation|City|ProvinceState)")
_FACE_NAME = re.compile(r"Xmp\.(mwg-rs\.Regions/.*/mwg-rs:Name|MP\.RegionInfo/.*:PersonDisplayName)")


def as_typed(name: str) -> str:
    """The name with its separators back. digiKam copies their lookalikes from its tree into every other list."""
    if not name.isascii():
        name = name.translate(_SEPARATORS)
    return name.strip()


def branches(entry: str, separator: str) -> list[str]:
    """The path in a tree's entry."""
    return [as_typed(part) for part in entry.split(separator)]


def paths(tags: Tags) -> list[list[str]]:
    """The paths in all the keyword trees. An entry that is also a flat keyword, such as "AC/DC", is one name."""
    flat = set(tags.get(FLAT, ()))
    found = []
    for key, separator in READ_TREES.items():
        for entry in tags.get(key, ()):
            found.append([as_typed(entry)] if entry in flat else branches(entry, separator))
    return found


def _is_programs(path: list[str]) -> bool:
    return path[0] in _PROGRAMS_BRANCHES


def _names_along(paths: Iterable[list[str]]) -> set[str]:
    return {name for path in paths for name in path}


def names_in(tags: Tags) -> set[str]:
    """The flat keywords and the leaves of the trees, and the entries as they stand."""
    entries = (entry for key in (FLAT, *READ_TREES) for entry in tags.get(key, ()))
    return {as_typed(entry) for entry in entries} | {path[-1] for path in paths(tags)}


def has_keyword_list(tags: Tags) -> bool:
    """Whether the tags speak of keywords, if only to say that there are none."""
    return any(key in tags for key in (FLAT, *READ_TREES))


def listed_keywords(tags: Tags) -> list[str]:
    """Flat keywords and the leaves of keyword trees, without programs' own branches, which some also list flat."""
    all_paths = paths(tags)
    users_paths = [path for path in all_paths if not _is_programs(path)]
    programs_names = _names_along(all_paths) - _names_along(users_paths)
    names = [as_typed(word) for word in tags.get(FLAT, ())] + [path[-1] for path in users_paths]
    return [name for name in dict.fromkeys(names) if name and name not in programs_names]


def filed_under_places(tags: Tags) -> list[str]:
    """The keywords on a branch that is named for places, in any of the usual languages, and IPTC's locations."""
    names = []
    for path in paths(tags):
        if len(path) > 1 and _PLACES.fullmatch(path[0].strip("[]_ ")):
            names += path
    for key, values in tags.items():
        if "Location" in key and _LOCATION_NAME.fullmatch(key):  # the first test only saves time
            names += values
    return names


def people(tags: Tags) -> list[str]:
    """The names of the people who are said to be in the photo, and of its marked faces."""
    names = list(tags.get("Xmp.iptcExt.PersonInImage", ()))
    for key, values in tags.items():
        if values and "Region" in key and _FACE_NAME.fullmatch(key):
            names.append(values[0])
    return [name.strip() for name in names if name.strip()]


def in_lists(tags: Tags) -> list[str]:
    """The keywords in XMP's lists, or else in IPTC's, into which programs copy them, often in the wrong encoding."""
    if FLAT not in tags and _IPTC_KEYWORDS in tags:
        tags = tags | {FLAT: tags[_IPTC_KEYWORDS]}
    return listed_keywords(tags)


def every_keyword(tags: Tags) -> list[str]:
    """Keywords of every kind, and people's names."""
    from_windows = [word.strip() for word in first(tags, "Exif.Image.XPKeywords").split(";") if word.strip()]
    return [*in_lists(tags), *from_windows, *people(tags)]


def _albums_in_tree(tags: Tags, key: str) -> list[str]:
    return [leaf for *branch, leaf in paths({key: tags[key]}) if leaf and tuple(branch) == ALBUM_BRANCH]


def albums(tags: Tags) -> list[str]:
    """The albums in our branch. One that another program has taken out of either tree is left out."""
    by_tree = [_albums_in_tree(tags, key) for key in TREES if key in tags]
    if not by_tree:
        return []
    return [album for album in by_tree[0] if all(album in tree for tree in by_tree)]


def _entry(path: Sequence[str], separator: str) -> str:
    """A tree's entry for a path. A separator within a name becomes its lookalike, so "AC/DC" stays one keyword."""
    return separator.join(part.replace(separator, LOOKALIKES[separator]) for part in path)


def with_path(tags: Tags, path: Sequence[str], *, is_flat_too: bool = True) -> Tags:
    """The tags with this path in both trees, and its leaf among the flat keywords."""
    path = [cleaned(part) for part in path]
    leaf = path[-1]
    if not leaf:
        return tags
    new_entries = {key: _entry(path, separator) for key, separator in TREES.items()}
    if is_flat_too:
        new_entries[FLAT] = leaf
    for key, entry in new_entries.items():
        present = tags.get(key, [])
        if as_typed(entry) not in map(as_typed, present):
            tags = tags | {key: [*present, entry]}
    return tags


def without_branch(tags: Tags, branch: Sequence[str]) -> Tags:
    """The tags without the paths that start with `branch`, and without the flat keywords that stood only for those."""
    kept = dict(tags)
    removed_paths = []
    for key, separator in ALL_TREES.items():
        for entry in tags.get(key, ()):
            path = branches(entry, separator)
            if path[: len(branch)] == list(branch):
                kept[key] = [other for other in kept[key] if other != entry]
                removed_paths.append(path)
    orphans = _names_along(removed_paths) - _names_along(paths(kept))
    if orphans and FLAT in tags:
        kept[FLAT] = [word for word in tags[FLAT] if as_typed(word) not in orphans]
    return kept


def common_to_all_lists(tags: Tags) -> set[str]:
    """The names that are both flat keywords and leaves of both trees. A parent, such as "Family", is only flat."""
    by_list = [names_in({key: tags.get(key, [])}) for key in (FLAT, *TREES)]
    return set.intersection(*by_list)


def with_lists_completed(tags: Tags) -> Tags:
    """The tags with each keyword in the flat list and in both trees."""
    users_paths = [path for path in paths(tags) if not _is_programs(path)]
    in_trees = _names_along(users_paths)
    flat_only = [[word] for word in listed_keywords(tags) if word not in in_trees]
    complete = common_to_all_lists(tags)
    for path in users_paths + flat_only:
        if path[-1] not in complete:
            tags = with_path(tags, path)
    return tags

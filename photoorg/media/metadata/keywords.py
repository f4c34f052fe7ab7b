"""Keywords in tags: the flat list, and the trees that each program spells in its own way.

An entry of a tree is a text such as "Animals|Dog". Its path is the list of those names, and its leaf is the last.
"The lists" are the flat list and the two trees that we write.
"""

import re
from collections.abc import Iterable, Sequence

from photoorg.media.exiv import Tags, cleaned
from photoorg.media.metadata.schema import first

OUR_BRANCH = "photoorg"
ALBUM_BRANCH = (OUR_BRANCH, "Album")
_LOOKALIKES = {"/": "\u2215", "|": "\u2223"}  # what is written in place of a tree's separator within a name
_LOOKALIKES_TO_SEPARATORS = str.maketrans({lookalike: separator for separator, lookalike in _LOOKALIKES.items()})
FLAT = "Xmp.dc.subject"
# Trees, with their separators. We add to the first set, read the second, and remove keywords from all.
WRITTEN_TREES = {"Xmp.digiKam.TagsList": "/", "Xmp.lr.hierarchicalSubject": "|"}
READ_TREES = WRITTEN_TREES | {"Xmp.MicrosoftPhoto.LastKeywordXMP": "/"}
ALL_TREES = READ_TREES | {"Xmp.mediapro.CatalogSets": "|", "Xmp.acdsee.keywords": "|"}
_IPTC_KEYWORDS = "Iptc.Application2.Keywords"
_PROGRAMS_BRANCHES = (OUR_BRANCH, "darktable", "_Digikam_Internal_Tags_")  # what is under these is no keyword
_PLACES_BRANCH = re.compile(
    r"places?|locations?|where|geo\w*|countr(y|ies)|cit(y|ies)|orte?|lieux?|lugar(es)?|luog(o|hi)|locais|plaats(en)?"
    r"|miejsca|platser|steder|места|場所|地点",
    re.IGNORECASE,
)
_LOCATION_NAME = re.compile(r"Xmp\.iptcExt\.Location\w+\[\d+\]/\w+:(\w+Name|Sublocation|City|ProvinceState)")
_FACE_NAME = re.compile(r"Xmp\.(mwg-rs\.Regions/.*/mwg-rs:Name|MP\.RegionInfo/.*:PersonDisplayName)")


def as_typed(name: str) -> str:
    """The name with "/" and "|" in place of their lookalikes, which digiKam copies from its tree into every list."""
    if not name.isascii():
        name = name.translate(_LOOKALIKES_TO_SEPARATORS)
    return name.strip()


def path_of(entry: str, separator: str) -> list[str]:
    """The names in a tree's entry: ["Animals", "Dog"] for "Animals|Dog"."""
    return [as_typed(part) for part in entry.split(separator)]


def paths(tags: Tags) -> list[list[str]]:
    """The paths in all the keyword trees. An entry that is also a flat keyword, such as "AC/DC", is one name."""
    flat = set(tags.get(FLAT, ()))
    all_paths = []
    for key, separator in READ_TREES.items():
        for entry in tags.get(key, ()):
            all_paths.append([as_typed(entry)] if entry in flat else path_of(entry, separator))
    return all_paths


def _is_on_programs_branch(path: list[str]) -> bool:
    return path[0] in _PROGRAMS_BRANCHES


def _names_along(paths: Iterable[list[str]]) -> set[str]:
    return {name for path in paths for name in path}


def names_in(tags: Tags) -> set[str]:
    """The flat keywords and the leaves of the trees, and the entries as they stand."""
    entries = (entry for key in (FLAT, *READ_TREES) for entry in tags.get(key, ()))
    return {as_typed(entry) for entry in entries} | {path[-1] for path in paths(tags)}


def has_keyword_list(tags: Tags) -> bool:
    """Whether the tags have a flat list or a tree, even an empty one."""
    return any(key in tags for key in (FLAT, *READ_TREES))


def listed_keywords(tags: Tags) -> list[str]:
    """The flat keywords and the trees' leaves. A name that is only on a program's own branch is left out of both."""
    all_paths = paths(tags)
    users_paths = [path for path in all_paths if not _is_on_programs_branch(path)]
    programs_names = _names_along(all_paths) - _names_along(users_paths)
    names = [as_typed(keyword) for keyword in tags.get(FLAT, ())] + [path[-1] for path in users_paths]
    return [name for name in dict.fromkeys(names) if name and name not in programs_names]


def filed_under_places(tags: Tags) -> list[str]:
    """The keywords on a branch that is named for places, in any of the usual languages, and IPTC's locations.

    An export uses them to keep the names of places out of a copy.
    """
    names = []
    for path in paths(tags):
        if len(path) > 1 and _PLACES_BRANCH.fullmatch(path[0].strip("[]_ ")):
            names += path
    for key, values in tags.items():
        if "Location" in key and _LOCATION_NAME.fullmatch(key):  # the first test only saves time
            names += values
    return names


def people(tags: Tags) -> list[str]:
    """The names of the people who are said to be in the photo, and of its marked faces."""
    names = list(tags.get("Xmp.iptcExt.PersonInImage", ()))
    for key, values in tags.items():
        if values and "Region" in key and _FACE_NAME.fullmatch(key):  # the test for "Region" only saves time
            names.append(values[0])
    return [name.strip() for name in names if name.strip()]


def listed_in_xmp_or_iptc(tags: Tags) -> list[str]:
    """As `listed_keywords`, with IPTC's if XMP has no flat list. IPTC's are often a copy in the wrong encoding."""
    if FLAT not in tags and _IPTC_KEYWORDS in tags:
        tags = tags | {FLAT: tags[_IPTC_KEYWORDS]}
    return listed_keywords(tags)


def every_keyword(tags: Tags) -> list[str]:
    """Keywords of every kind, and people's names."""
    from_windows = [keyword.strip() for keyword in first(tags, "Exif.Image.XPKeywords").split(";") if keyword.strip()]
    return [*listed_in_xmp_or_iptc(tags), *from_windows, *people(tags)]


def _albums_in_tree(tags: Tags, key: str) -> list[str]:
    return [leaf for *branch, leaf in paths({key: tags[key]}) if leaf and tuple(branch) == ALBUM_BRANCH]


def albums(tags: Tags) -> list[str]:
    """The albums in our branch. One that another program has taken out of either tree is left out."""
    by_tree = [_albums_in_tree(tags, key) for key in WRITTEN_TREES if key in tags]
    if not by_tree:
        return []
    return [album for album in by_tree[0] if all(album in tree for tree in by_tree)]


def _entry(path: Sequence[str], separator: str) -> str:
    """A tree's entry for a path. A separator within a name becomes its lookalike, so "AC/DC" stays one keyword."""
    return separator.join(part.replace(separator, _LOOKALIKES[separator]) for part in path)


def with_path(tags: Tags, path: Sequence[str], *, is_flat_too: bool = True) -> Tags:
    """The tags with this path in both trees, and its leaf among the flat keywords."""
    path = [cleaned(part) for part in path]
    leaf = path[-1]
    if not leaf:
        return tags
    new_entries = {key: _entry(path, separator) for key, separator in WRITTEN_TREES.items()}
    if is_flat_too:
        new_entries[FLAT] = leaf
    for key, entry in new_entries.items():
        present = tags.get(key, [])
        if as_typed(entry) not in map(as_typed, present):
            tags = tags | {key: [*present, entry]}
    return tags


def without_branch(tags: Tags, branch: Sequence[str]) -> Tags:
    """The tags without the paths that start with `branch`, and without flat keywords that only those paths had."""
    kept = dict(tags)
    removed_paths = []
    for key, separator in ALL_TREES.items():
        for entry in tags.get(key, ()):
            path = path_of(entry, separator)
            if path[: len(branch)] == list(branch):
                kept[key] = [other for other in kept[key] if other != entry]
                removed_paths.append(path)
    orphans = _names_along(removed_paths) - _names_along(paths(kept))
    if orphans and FLAT in tags:
        kept[FLAT] = [keyword for keyword in tags[FLAT] if as_typed(keyword) not in orphans]
    return kept


def common_to_all_lists(tags: Tags) -> set[str]:
    """The names that are both flat keywords and leaves of both trees. A parent, such as "Family", is only flat."""
    by_list = [names_in({key: tags.get(key, [])}) for key in (FLAT, *WRITTEN_TREES)]
    return set.intersection(*by_list)


def with_lists_completed(tags: Tags) -> Tags:
    """The tags with each keyword in the flat list and in both trees."""
    users_paths = [path for path in paths(tags) if not _is_on_programs_branch(path)]
    in_trees = _names_along(users_paths)
    flat_only = [[keyword] for keyword in listed_keywords(tags) if keyword not in in_trees]
    complete = common_to_all_lists(tags)
    for path in users_paths + flat_only:
        if path[-1] not in complete:
            tags = with_path(tags, path)
    return tags

"""Splitting a photo whose files turn out to be different pictures, as when one of two copies is edited.

Each new photo gets a copy of the user's statements about the old one.
"""

import os
from collections import defaultdict
from collections.abc import Sequence

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow, PhotoRow, State, facts_of
from photoorg.catalog.stale import Stale
from photoorg.media.companions import same_shot
from photoorg.media.formats import extension


def move_to_photo(catalog: Catalog, files: Sequence[FileRow], photo: int) -> None:
    """Move these files, which all belong to one photo, to `photo`, and copy the old photo's statements to it."""
    old = files[0].photo
    catalog.files.save(file._replace(photo=photo) for file in files)
    catalog.history.copy_statements(old, photo)
    catalog.todo.add(Stale.PHOTO, [old, photo])


def _are_one_shot(one: FileRow, other: FileRow) -> bool:
    """Whether both files have a capture time in their tags, and their times and cameras agree."""
    facts = facts_of(one)
    other_facts = facts_of(other)
    return facts.has_own_time and other_facts.has_own_time and same_shot(facts, other_facts)


def _belong_together(one: FileRow, other: FileRow) -> bool:
    """Whether two files of a photo should stay in one photo."""
    # Copies, which have the same bytes or differ only in their tags
    if one.fingerprint == other.fingerprint or one.signature.may_have_picture_of(other.signature):
        return True
    # Companions in one family, such as a RAW and its JPEG
    if (one.directory, one.family) == (other.directory, other.family) and one.name != other.name:
        return True
    # A file that could not be read gives no evidence for a split.
    if facts_of(one).stub or facts_of(other).stub:
        return True
    # Without a sample of each picture, they cannot be compared, so go by when they were taken.
    lacks_picture_sample = one.picture_sample is None or other.picture_sample is None
    return lacks_picture_sample and _are_one_shot(one, other)


def _groups(files: list[FileRow]) -> list[list[FileRow]]:
    """The files in groups, such that no file belongs with one in another group."""
    groups: list[list[FileRow]] = []
    for file in files:
        # The file joins every group that it belongs with into one.
        joined = [group for group in groups if any(_belong_together(file, other) for other in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([other for group in joined for other in group] + [file])
    return groups


def _extensions(files: list[FileRow]) -> set[str]:
    return {extension(os.fsdecode(file.name)) for file in files}


def _are_companions(group: list[FileRow], others: list[FileRow]) -> bool:
    """Whether two groups are companions that were filed apart, such as a RAW and its JPEG in different folders.

    Groups that share an extension are not, since two JPEGs of one shot are different versions of it.
    """
    return _extensions(group).isdisjoint(_extensions(others)) and _are_one_shot(group[0], others[0])


def _separate(catalog: Catalog, photo: PhotoRow, files: list[FileRow]) -> None:
    """Keep one group of the photo's files in it, with any companions, and move each other group to a new photo."""
    shown = catalog.files.get(photo.file)

    def claim_to_id(group: list[FileRow]) -> tuple[bool, bool]:
        """A sort key. The group with the shown file's path keeps the id; failing that, the one with its content."""
        paths = {(file.directory, file.name) for file in group}
        has_path = shown is not None and (shown.directory, shown.name) in paths
        has_content = any(file.fingerprint == photo.fingerprint for file in group)
        return has_path, has_content

    groups = _groups([file for file in files if file.state != State.GONE])
    staying, *others = sorted(groups, key=claim_to_id, reverse=True)
    for group in others:
        if _are_companions(group, staying):
            staying += group
        else:
            fingerprints = {file.fingerprint for file in group}
            leaving = [file for file in files if file.fingerprint in fingerprints]  # the group, and its gone copies
            move_to_photo(catalog, leaving, catalog.files.next_photo_id())


def _have_different_bytes(files: list[FileRow]) -> bool:
    """Whether the files that are not gone are anything but copies of one file."""
    return len({file.fingerprint for file in files if file.state != State.GONE}) > 1


def separate_strangers(catalog: Catalog, photos: list[int]) -> None:
    """Check each of these photos, and move any file that is neither a copy nor a companion to a new photo."""
    files = defaultdict[int, list[FileRow]](list)
    for file in catalog.files.among("photo", photos):
        files[file.photo].append(file)
    mixed = (id for id in photos if _have_different_bytes(files[id]))
    for photo in catalog.photos.by_id(mixed).values():
        _separate(catalog, photo, files[photo.id])

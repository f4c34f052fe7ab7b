"""Taking apart a photo whose files turn out to be different photos. Each part keeps all that the user said."""

import os
from collections import defaultdict
from collections.abc import Sequence

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow, PhotoRow, State, facts_of
from photoorg.catalog.stale import Stale
from photoorg.media.companions import same_shot
from photoorg.media.formats import extension


def move_to_photo(catalog: Catalog, files: Sequence[FileRow], photo: int) -> None:
    """Make these files, all of one photo, another photo's. It gets all that the user said of the first."""
    old = files[0].photo
    catalog.files.save(file._replace(photo=photo) for file in files)
    catalog.history.copy_statements(old, photo)
    catalog.todo.add(Stale.PHOTO, [old, photo])


def _are_one_shot(one: FileRow, other: FileRow) -> bool:
    facts = facts_of(one)
    other_facts = facts_of(other)
    return facts.has_own_time and other_facts.has_own_time and same_shot(facts, other_facts)


def _belong_together(one: FileRow, other: FileRow) -> bool:
    """Whether two files are one picture or companions, or nothing shows that they are not."""
    if one.fingerprint == other.fingerprint or one.signature.may_have_picture_of(other.signature):
        return True
    if (one.directory, one.family) == (other.directory, other.family) and one.name != other.name:
        return True
    if facts_of(one).stub or facts_of(other).stub:
        return True
    return None in (one.picture_sample, other.picture_sample) and _are_one_shot(one, other)


def _groups(files: list[FileRow]) -> list[list[FileRow]]:
    """The files in groups, such that no file belongs with one in another group."""
    groups: list[list[FileRow]] = []
    for file in files:
        touched = [group for group in groups if any(_belong_together(file, other) for other in group)]
        groups = [group for group in groups if group not in touched]
        groups.append([other for group in touched for other in group] + [file])
    return groups


def _extensions(files: list[FileRow]) -> set[str]:
    return {extension(os.fsdecode(file.name)) for file in files}


def _complements(group: list[FileRow], others: list[FileRow]) -> bool:
    """Whether these are companions that were filed apart, such as a RAW and its JPEG, and no two are rival versions."""
    return _extensions(group).isdisjoint(_extensions(others)) and _are_one_shot(group[0], others[0])


def _separate(catalog: Catalog, photo: PhotoRow, files: list[FileRow]) -> None:
    shown = catalog.files.get(photo.file)

    def claim_to_id(group: list[FileRow]) -> tuple[bool, bool]:
        """The group with the path that was shown keeps the photo's id; failing that, the one with its content."""
        has_path = shown is not None and (shown.directory, shown.name) in {
            (file.directory, file.name) for file in group
        }
        return has_path, any(file.fingerprint == photo.fingerprint for file in group)

    groups = _groups([file for file in files if file.state != State.GONE])
    staying, *others = sorted(groups, key=claim_to_id, reverse=True)
    for group in others:
        if _complements(group, staying):
            staying += group
        else:
            contents = {file.fingerprint for file in group}
            move_to_photo(
                catalog, [file for file in files if file.fingerprint in contents], catalog.files.next_photo_id()
            )


def separate_strangers(catalog: Catalog, photos: list[int]) -> None:
    """Give photos of their own to those of these photos' files that are neither its picture nor its companions."""
    files = defaultdict[int, list[FileRow]](list)
    for file in catalog.files.among("photo", photos):
        files[file.photo].append(file)
    mixed = (id for id in photos if len({file.fingerprint for file in files[id] if file.state != State.GONE}) > 1)
    for photo in catalog.photos.by_id(mixed).values():
        _separate(catalog, photo, files[photo.id])

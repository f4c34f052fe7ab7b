"""Recording a file that was read, and deciding which photo it is. A photo is its content, not its path."""

import json
import os
from collections.abc import Iterable

from photoorg.catalog import stale
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow, State
from photoorg.library.pipeline.jobs import Job
from photoorg.library.pipeline.scan import UNREAD
from photoorg.media.companions import are_companions, family_name, same_shot
from photoorg.media.facts import Facts


def facts_of(file: FileRow) -> Facts:
    return Facts.from_plain(json.loads(file.facts))


def _merge(catalog: Catalog, kept: int, other: int) -> None:
    """Two photos turn out to be one. Where the user spoke of both, the older one's word stands."""
    catalog.history.hand_over(other, kept)
    catalog.files.save([file._replace(photo=kept) for file in catalog.files.having(photo=other)])
    catalog.todo.add(stale.PHOTO, [other])


def _is_saved_again(catalog: Catalog, before: FileRow, facts: Facts) -> bool:
    """Of new content under an old name. Unless dates prove it, the old content must have just vanished."""
    old = facts_of(before)
    if old.has_own_time and facts.has_own_time:
        return same_shot(old, facts)
    living = [file.id for file in catalog.files.having(fingerprint=before.fingerprint) if file.state != State.GONE]
    return living == [before.id] and same_shot(old, facts)


def _photo_of(
    catalog: Catalog, name: bytes, facts: Facts, before: FileRow | None, relatives: list[FileRow]
) -> int | None:
    """A move or a copy; else the same photo saved again; else a companion of a file beside it."""
    known = [file.photo for file in relatives if file.fingerprint == facts.fingerprint][:1]
    if not known and before and _is_saved_again(catalog, before, facts):
        known = [before.photo]
    known += [
        file.photo
        for file in relatives
        if file.name != name
        and file.fingerprint != facts.fingerprint
        and file.state != State.GONE
        and are_companions(os.fsdecode(name), facts, os.fsdecode(file.name), facts_of(file))
    ]
    for other in set(known) - {kept := min(known, default=0)}:
        _merge(catalog, kept, other)
    return kept or None


def record(catalog: Catalog, results: Iterable[tuple[Job, Facts]], presumed: dict[int, int]) -> None:
    """`presumed` lasts a scan: by an old fingerprint, the file that was taken without proof for its new version."""
    next_file = catalog.files.next_id()
    next_photo = catalog.files.next_photo()
    photos = set()
    for (directory, entry), facts in results:
        text = os.path.basename(entry.path)
        name, family = os.fsencode(text), os.fsencode(family_name(text))
        if successor := presumed.pop(facts.fingerprint, None):  # no: it was renamed, and its name used for another
            catalog.files.save([catalog.files[successor]._replace(photo=next_photo)])
            photos.add(next_photo)
            next_photo += 1
        relatives = catalog.files.relatives(directory, family, facts.fingerprint)
        here = [file for file in relatives if (file.directory, file.name) == (directory, name)]
        before = min(here, key=lambda file: (file.state == State.GONE, -file.id), default=None)
        state = State.OFFLINE if entry.status.in_cloud else State.PRESENT
        version = UNREAD if facts.retry else entry.version
        if before and facts.stub and not facts_of(before).stub:  # what we know of it stays while it cannot be read
            catalog.files.save([before._replace(version=version, state=state, problem=facts.problem)])
            photos.add(before.photo)
            continue
        photo = _photo_of(catalog, name, facts, before, relatives) or next_photo
        # A row is kept for each content that a path has had, so that the old content is known if it turns up.
        same = next((file for file in here if file.fingerprint == facts.fingerprint), None)
        if before and before is not same:
            catalog.files.save([catalog.files[before.id]._replace(state=State.GONE)])
            photos.add(before.photo)
        plain = json.dumps(facts.to_plain(), separators=(",", ":"))
        size = (same.width, same.height) if same else (0, 0)
        id = same.id if same else next_file
        catalog.files.save(
            [FileRow(id, directory, name, family, version, facts.fingerprint, photo, state, plain, *size)]
        )
        if before and not same and before.photo == photo and not (facts.has_own_time and facts_of(before).has_own_time):
            presumed[before.fingerprint] = id
        next_file, next_photo = next_file + (not same), next_photo + (photo == next_photo)
        photos.add(photo)
    catalog.todo.add(stale.PHOTO, photos)

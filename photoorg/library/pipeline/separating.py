"""Taking apart a photo whose files turn out to be different photos. Each part keeps all that the user said."""

from collections.abc import Sequence
from pathlib import Path

from photoorg.catalog import stale
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow, State
from photoorg.library.home import Home
from photoorg.library.pipeline.identify import facts_of, fingerprint_by_digest
from photoorg.media.companions import same_shot
from photoorg.media.signature import Signature


def _move_to(catalog: Catalog, files: Sequence[FileRow], photo: int) -> None:
    old = files[0].photo
    catalog.files.save(file._replace(photo=photo) for file in files)
    catalog.history.share(old, photo)
    catalog.todo.add(stale.PHOTO, [old, photo])


def store_digests(catalog: Catalog, home: Home, id: int, signature: Signature) -> None:
    """Keep what reading all of a known file found. If that is not what its supposed copies hold, they come apart."""
    file = catalog.files[id]._replace(**signature._asdict())
    catalog.files.save([file])
    nominated = catalog.files.having(sample=file.sample)
    unequal = [f for f in nominated if f.fingerprint == file.fingerprint and f.digest not in ("", file.digest)]
    if not unequal:
        return
    photo = catalog.photos.get(file.photo)
    leaving = unequal if photo and photo.file == file.id else [file]
    others = (f for f in nominated if f.digest == leaving[0].digest and f.fingerprint != file.fingerprint)
    if copy := next(others, None):
        fingerprint, new_photo = copy.fingerprint, copy.photo
    else:
        fingerprint, new_photo = fingerprint_by_digest(leaving[0].signature), catalog.files.next_photo()
    _move_to(catalog, [each._replace(fingerprint=fingerprint) for each in leaving], new_photo)
    # Either may have been the one that the thumbnail was made from.
    Path(home.thumbnail(file.fingerprint)).unlink(missing_ok=True)
    if photo:
        catalog.photos.save([photo._replace(embedded=0)])


def _belong_together(one: FileRow, other: FileRow) -> bool:
    if one.fingerprint == other.fingerprint or one.signature.may_have_picture_of(other.signature):
        return True
    if (one.directory, one.family) == (other.directory, other.family) and one.name != other.name:
        return True
    a, b = facts_of(one), facts_of(other)
    return a.stub or b.stub or (a.has_own_time and b.has_own_time and same_shot(a, b))


def _groups(files: list[FileRow]) -> list[list[FileRow]]:
    """The files in groups, such that no file belongs with one in another group."""
    groups: list[list[FileRow]] = []
    for file in files:
        touched = [group for group in groups if any(_belong_together(file, other) for other in group)]
        groups = [group for group in groups if group not in touched]
        groups.append([other for group in touched for other in group] + [file])
    return groups


def separate_strangers(catalog: Catalog, photos: list[int]) -> None:
    """Give photos of their own to those of these photos' files that have nothing but a former path in common."""
    for photo in catalog.photos.by_id(photos).values():
        files = catalog.files.having(photo=photo.id)
        groups = _groups([file for file in files if file.state != State.GONE])
        groups.sort(key=lambda group: all(file.fingerprint != photo.fingerprint for file in group))
        for group in groups[1:]:
            contents = {file.fingerprint for file in group}
            _move_to(catalog, [file for file in files if file.fingerprint in contents], catalog.files.next_photo())

"""Keeping what reading all of a file found, and parting supposed copies that turn out to differ."""

from pathlib import Path

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow
from photoorg.home import Home
from photoorg.inference.separating import move_to_photo
from photoorg.media.signature import Signature, short_hash


def fingerprint_by_digest(signature: Signature) -> int:
    """The fingerprint of a content whose sample is already another content's."""
    return short_hash(signature.digest.encode())


def store_digests(catalog: Catalog, home: Home, id: int, signature: Signature) -> None:
    """Keep what reading all of a known file found. If that is not what its supposed copies hold, they come apart."""
    file = catalog.files[id]._replace(**signature._asdict())
    catalog.files.save([file])
    if unequal := catalog.files.unequal_to(file):
        _separate_unequal(catalog, home, file, unequal)


def _separate_unequal(catalog: Catalog, home: Home, file: FileRow, unequal: list[FileRow]) -> None:
    """Part a file from its supposed copies. The one that is shown keeps the photo; the others join or start another."""
    photo = catalog.photos.get(file.photo)
    leaving = unequal if photo and photo.file == file.id else [file]
    same_bytes = catalog.files.having(sample=file.sample, digest=leaving[0].digest)
    true_copy = next((other for other in same_bytes if other.fingerprint != file.fingerprint), None)
    if true_copy:
        fingerprint = true_copy.fingerprint
        new_photo = true_copy.photo
    else:
        fingerprint = fingerprint_by_digest(leaving[0].signature)
        new_photo = catalog.files.next_photo_id()
    move_to_photo(catalog, [each._replace(fingerprint=fingerprint) for each in leaving], new_photo)
    # Either may have been the one that the thumbnail was made from.
    Path(home.thumbnail(file.fingerprint)).unlink(missing_ok=True)
    if photo:
        catalog.photos.save([photo._replace(embedded=0)])

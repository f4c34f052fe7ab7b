"""Storing the digests of files, and separating supposed copies whose digests turn out to differ.

Supposed copies are files that were taken for copies by their samples alone.
"""

from pathlib import Path

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow
from photoorg.home import Home
from photoorg.inference.separating import move_to_photo
from photoorg.media.signature import Signature, short_hash


def fingerprint_by_digest(signature: Signature) -> int:
    """A fingerprint for a file that cannot use its sample as one, since a file with other bytes already does."""
    return short_hash(signature.digest.encode())


def store_digests(catalog: Catalog, home: Home, id: int, signature: Signature) -> None:
    """Store the digests of the file with this id, and separate it from any supposed copies that have others."""
    file = catalog.files[id]._replace(**signature._asdict())
    catalog.files.save([file])
    if unequal := catalog.files.unequal_to(file):
        _separate_unequal(catalog, home, file, unequal)


def _separate_unequal(catalog: Catalog, home: Home, file: FileRow, unequal: list[FileRow]) -> None:
    """Separate a file from its supposed copies. If it is the file that its photo shows, they leave; otherwise it does.

    What leaves joins the photo of a true copy, if there is one, and otherwise becomes a new photo.
    """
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
    # The thumbnail may have been made from a file that has left, so it and the embedding are made again.
    Path(home.thumbnail(file.fingerprint)).unlink(missing_ok=True)
    if photo:
        catalog.photos.save([photo._replace(embedded=0)])

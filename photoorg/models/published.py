"""A model's files as they are published: pinned by revision and checksum, and found here or else downloaded."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from huggingface_hub import constants, hf_hub_url, try_to_load_from_cache

from photoorg.download import DownloadError, Progress, Source, download
from photoorg.errors import PhotoorgError, reason
from photoorg.models.model import LocalCopy, Model, PublishedFile

# A download waits at least this long for its next byte, even if the hub's timeout is shorter.
_LEAST_SILENCE_SECONDS = 30
_CHUNK_BYTES = 2**20


def _published_paths(model: Model[Any], file: PublishedFile) -> Iterator[Path]:
    """Yield the paths on this computer at which the whole published file may be."""
    if folder := os.environ.get("PHOTOORG_MODELS"):  # where the user has put the published files by hand
        yield Path(folder).expanduser() / file.name
    cached = try_to_load_from_cache(model.repository, file.name, revision=model.revision)
    if isinstance(cached, str):  # anything else means that Hugging Face's own cache lacks it
        yield Path(cached)


def _is_sound(copy: LocalCopy, file: PublishedFile) -> bool:
    if not copy.path.is_file():
        return False
    digest = hashlib.sha256()
    with copy.path.open("rb") as content:
        content.seek(copy.start)
        for done in range(0, file.size, _CHUNK_BYTES):
            digest.update(content.read(min(_CHUNK_BYTES, file.size - done)))
    return digest.hexdigest() == file.sha256


def _obtain_file(model: Model[Any], file: PublishedFile, downloads: Path, progress: Progress) -> LocalCopy:
    downloaded = LocalCopy(downloads / file.sha256)
    published = [LocalCopy(path, file.start or 0) for path in _published_paths(model, file)]
    for copy in [downloaded, *published]:
        if _is_sound(copy, file):
            return copy
    if constants.HF_HUB_OFFLINE:
        raise DownloadError("HF_HUB_OFFLINE is set")
    url = hf_hub_url(model.repository, file.name, revision=model.revision)
    silence_seconds = max(constants.HF_HUB_DOWNLOAD_TIMEOUT, _LEAST_SILENCE_SECONDS)
    download(Source(url, file.size, file.sha256, silence_seconds, file.start), downloaded.path, progress)
    return downloaded


def obtain(model: Model[Any], downloads: Path, progress: Progress = lambda done, total: None) -> list[LocalCopy]:
    """A sound copy of each of the model's files, in order. The network is asked only for what is not here."""
    copies = []
    total = sum(file.size for file in model.files)
    finished_bytes = 0

    def report(done: int, _file_size: int) -> None:
        progress(finished_bytes + done, total)

    try:
        for file in model.files:
            copies.append(_obtain_file(model, file, downloads, report))
            finished_bytes += file.size
    except (DownloadError, OSError) as error:
        raise PhotoorgError(
            f"The model that {model.purpose} could not be downloaded ({reason(error)}). "
            "Everything else works, and indexing will try again."
        ) from error
    return copies

"""A model's files as they are published: pinned by revision and checksum, and found here or else downloaded."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from huggingface_hub import constants, hf_hub_url, try_to_load_from_cache

from photoorg.download import DownloadError, Progress, Source, download
from photoorg.errors import PhotoorgError, reason
from photoorg.models.model import Model, PublishedFile
from photoorg.seals import sha256_of

# A download waits at least this long for its next byte, even if the hub's timeout is shorter.
_LEAST_SILENCE_SECONDS = 30


def _local_copies(model: Model[Any], file: PublishedFile, downloads: Path) -> Iterator[Path]:
    """Yield the paths on this computer at which the file may be."""
    if folder := os.environ.get("PHOTOORG_MODELS"):  # where the user has put the published files by hand
        yield Path(folder).expanduser() / file.name
    yield downloads / file.name
    cached = try_to_load_from_cache(model.repository, file.name, revision=model.revision)
    if isinstance(cached, str):  # anything else means that Hugging Face's own cache lacks it
        yield Path(cached)


def _obtain_file(model: Model[Any], file: PublishedFile, downloads: Path, progress: Progress) -> Path:
    for path in _local_copies(model, file, downloads):
        if path.is_file() and sha256_of(path) == file.sha256:
            return path
    if constants.HF_HUB_OFFLINE:
        raise DownloadError("HF_HUB_OFFLINE is set")
    url = hf_hub_url(model.repository, file.name, revision=model.revision)
    silence_seconds = max(constants.HF_HUB_DOWNLOAD_TIMEOUT, _LEAST_SILENCE_SECONDS)
    download(Source(url, file.size, file.sha256, silence_seconds), downloads / file.name, progress)
    return downloads / file.name


def obtain(model: Model[Any], downloads: Path, progress: Progress = lambda done, total: None) -> dict[str, Path]:
    """By name, the path of a sound copy of each published file. The network is asked only for what is not here."""
    paths = {}
    total = sum(file.size for file in model.files)
    finished_bytes = 0

    def report(done: int, _file_size: int) -> None:
        progress(finished_bytes + done, total)

    try:
        for file in model.files:
            paths[file.name] = _obtain_file(model, file, downloads, report)
            finished_bytes += file.size
    except (DownloadError, OSError) as error:
        raise PhotoorgError(
            f"The model that {model.purpose} could not be downloaded ({reason(error)}). "
            "Everything else works, and indexing will try again."
        ) from error
    return paths

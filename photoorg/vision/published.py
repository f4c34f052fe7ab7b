"""The model's files as they are published: pinned by revision and checksum, and found here or else downloaded."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from photoorg.download import DownloadError, Progress, Source, download
from photoorg.errors import PhotoorgError, reason
from photoorg.seals import sha256_of
from photoorg.vision.shape import MODEL

REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"


class Published(NamedTuple):
    name: str
    size: int
    sha256: str


WEIGHTS = Published(
    "model.safetensors", 812_672_320, "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"
)
TOKENIZER = Published("spiece.model", 798_330, "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec")


def _copies(name: str, downloads: Path) -> Iterator[Path]:
    from huggingface_hub import try_to_load_from_cache

    if folder := os.environ.get("PHOTOORG_MODELS"):
        yield Path(folder).expanduser() / name
    yield downloads / name
    if isinstance(cached := try_to_load_from_cache(MODEL, name, revision=REVISION), str):
        yield Path(cached)


def _download(file: Published, target: Path, progress: Progress) -> None:
    from huggingface_hub import constants, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise DownloadError("HF_HUB_OFFLINE is set")
    url = hf_hub_url(MODEL, file.name, revision=REVISION)
    download(Source(url, file.size, file.sha256, max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30)), target, progress)


def obtain(file: Published, downloads: Path, progress: Progress = lambda done, total: None) -> Path:
    """The path of a copy with the right checksum. The network is asked only if this computer has none."""
    try:
        for path in _copies(file.name, downloads):
            if path.is_file() and sha256_of(path) == file.sha256:
                return path
        _download(file, downloads / file.name, progress)
    except (DownloadError, OSError) as error:
        raise PhotoorgError(
            f"The model that labels photos could not be downloaded ({reason(error)}). "
            "Everything else works; labels will follow once it can be."
        ) from error
    return downloads / file.name

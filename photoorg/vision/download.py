"""Fetching the model's files by name from Hugging Face.

huggingface_hub starts a download again from nothing after a kill, and pausing is a kill,
so we ask for the rest ourselves.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path

from photoorg.errors import PhotoorgError
from photoorg.vision.shape import MODEL

Progress = Callable[[int, int], None]  # bytes so far, bytes in all


def _fetch(name: str, target: Path, progress: Progress) -> None:
    from huggingface_hub import constants, get_hf_file_metadata, get_session, hf_hub_url

    url = hf_hub_url(MODEL, name)
    about = get_hf_file_metadata(url, token=False)
    size, part = about.size or 0, target.with_name(f"{name}.part")
    with part.open("ab") as file:
        if file.tell() < size:
            headers = {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"}
            timeout = max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30)
            with get_session().stream("GET", url, headers=headers, follow_redirects=True, timeout=timeout) as response:
                if response.raise_for_status().status_code != 206:  # it sends the whole file
                    file.truncate(file.seek(0))
                for chunk in response.iter_bytes(1 << 20):
                    file.write(chunk)
                    progress(file.tell(), size)
    with part.open("rb") as file:  # a large file's tag is its SHA-256
        is_whole = part.stat().st_size == size
        is_whole &= len(about.etag or "") != 64 or hashlib.file_digest(file, "sha256").hexdigest() == about.etag
    if not is_whole:
        part.unlink()
        raise OSError(0, "it arrived damaged")
    part.replace(target)


def download(name: str, folder: Path, progress: Progress = lambda done, total: None) -> Path:
    """If the file is in the folder or in Hugging Face's own cache, nothing is asked of the network."""
    from huggingface_hub import try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(MODEL, name), str):
        return Path(cached)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / name).exists():
            _fetch(name, folder / name, progress)
    except Exception as error:  # the errors of whichever transport huggingface_hub is using
        cause = error.strerror if isinstance(error, OSError) and error.strerror else "huggingface.co did not answer"
        raise PhotoorgError(
            f"The model that labels photos could not be downloaded ({cause}). "
            "Everything else works; labels will follow once it can be."
        ) from error
    return folder / name

"""Fetching a file: the one place that opens a connection. It resumes, retries, and checks what arrives.

Proxies are the system's or the environment's, SOCKS among them. Certificates are the system's.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import requests
import truststore

from photoorg import __version__
from photoorg.errors import PhotoorgError
from photoorg.seals import sha256_of

Progress = Callable[[int, int], None]  # bytes so far, and in all; 0 if that is not known

RETRY_WAITS = (0.5, 1.0, 2.0)  # seconds, after each attempt in a row that brought nothing
_CONNECT_SECONDS = 10
_CHUNK = 1 << 16
_BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


@dataclass(frozen=True)
class Source:
    url: str
    most_bytes: int
    sha256: str = ""  # of a file that never changes; then `most_bytes` is its size
    silence_seconds: float = 30  # how long to wait for the next byte


class DownloadError(PhotoorgError):
    """Its message is the cause, for the caller to put in a sentence."""


class _PassingError(DownloadError):
    """Another attempt may do better."""


def _version_file(part: Path) -> Path:
    """The file for the server's tag of the version that is partly here. It stands in for a checksum."""
    return part.with_suffix(".version")


def _request(source: Source, part: Path) -> requests.Response:
    headers = {"User-Agent": f"photoorg/{__version__}", "Accept-Encoding": "identity"}
    version = _version_file(part).read_text("latin-1") if _version_file(part).exists() else ""
    if part.exists() and (source.sha256 or version):
        headers["Range"] = f"bytes={part.stat().st_size}-"
        if not source.sha256:
            headers["If-Range"] = version
    return requests.get(source.url, headers=headers, stream=True, timeout=(_CONNECT_SECONDS, source.silence_seconds))


def _check_answer(response: requests.Response, part: Path) -> None:
    status = f"the server answered {response.status_code} {response.reason}"
    if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
        part.unlink(missing_ok=True)
        raise _PassingError(status)
    if response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR or response.status_code in _BUSY:
        raise _PassingError(status)
    if not response.ok:
        raise DownloadError(status)
    if response.headers.get("Content-Type", "").startswith("text/html"):
        raise DownloadError("a web page came in its place, perhaps from a proxy or a sign-in portal")


def _receive(source: Source, part: Path, progress: Progress) -> None:
    with _request(source, part) as response:
        _check_answer(response, part)
        with part.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
            version = response.headers.get("ETag") or response.headers.get("Last-Modified", "")
            _version_file(part).write_text(version, "latin-1")
            length = response.headers.get("Content-Length", "")
            total = file.tell() + int(length) if length.isdecimal() else 0
            for chunk in response.iter_content(_CHUNK):
                if max(file.tell() + len(chunk), total) > source.most_bytes:
                    raise DownloadError(f"it is larger than the limit of {source.most_bytes:,} bytes")
                file.write(chunk)
                progress(file.tell(), total)


def _attempt(source: Source, part: Path, progress: Progress) -> None:
    had = _size(part)
    try:
        if not source.sha256 or had < source.most_bytes:
            _receive(source, part, progress)
    except requests.exceptions.SSLError as error:
        raise DownloadError("the server's certificate is not trusted") from error
    except requests.exceptions.ProxyError as error:
        raise _PassingError("the proxy did not answer") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise _PassingError("it was cut short") from error
    except requests.RequestException as error:
        raise _PassingError("the server did not answer") from error
    if source.sha256 and sha256_of(part) != source.sha256:
        part.unlink()
        message = "what arrived is not the published file"
        raise _PassingError(message) if had else DownloadError(message)


def _size(part: Path) -> int:
    return part.stat().st_size if part.exists() else 0


def download(source: Source, target: Path, progress: Progress) -> None:
    """Download to `target`, which appears only once it is whole. A part is kept beside it, to go on from."""
    truststore.inject_into_ssl()  # Python on macOS may have no certificates of its own
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(f"{target.name}.part")
    failures = 0
    furthest = _size(part)
    while True:
        try:
            _attempt(source, part, progress)
            break
        except _PassingError:
            if _size(part) > furthest:
                furthest = _size(part)
                failures = 0
            if failures == len(RETRY_WAITS):
                raise
            time.sleep(RETRY_WAITS[failures])
            failures += 1
    part.replace(target)
    _version_file(part).unlink(missing_ok=True)

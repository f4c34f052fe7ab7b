"""The downloader, against a server and a proxy on this machine."""

import hashlib
import random
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from photoorg.download import DownloadError, Source, download
from photoorg.errors import PhotoorgError
from photoorg.models import published
from photoorg.models.model import LocalCopy, PublishedFile
from photoorg.models.table import IMAGE_TOWER

CONTENT = random.Random(0).randbytes(500_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """Answers as the next of the server's `faults` says, and properly once they are used up."""

    def handle(self):
        if self.rfile.peek(1)[:1] == b"\5":  # it also plays a SOCKS proxy that leads to itself
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\5\0")
            self.server.proxied.append(self.rfile.read(self.rfile.read(5)[4]))
            self.rfile.read(2)
            self.wfile.write(b"\5\0\0\1" + bytes(6))
        super().handle()

    def do_GET(self):
        server = self.server
        fault = server.faults.pop(0) if server.faults else None
        is_same_version = self.headers.get("If-Range", server.version) == server.version
        is_ranged = "Range" in self.headers and is_same_version and server.knows_ranges
        first, last = self.headers["Range"].removeprefix("bytes=").split("-") if is_ranged else (0, "")
        start, end = int(first), int(last) + 1 if last else None
        server.asked.append((self.path, start))
        content = b"Blocked by your administrator" if fault in ("page", "other") else server.content[start:end]
        self.send_response(fault if isinstance(fault, int) else 206 if is_ranged and fault != "page" else 200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Content-Type", "text/html" if fault == "page" else "application/octet-stream")
        self.send_header("ETag", server.version)
        self.end_headers()
        if not isinstance(fault, int):
            self.wfile.write(content[: 1 << 16] if fault == "cut" else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.version = CONTENT, '"1"'
        server.faults, server.asked, server.proxied = [], [], []
        server.knows_ranges = True
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("photoorg.download.RETRY_WAITS", (0, 0))
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def fetch(url, folder, sha256=SHA256, progress=lambda done, total: None):
    download(Source(f"{url}/a", len(CONTENT), sha256), folder / "a", progress)
    return (folder / "a").read_bytes()


@pytest.mark.parametrize("sha256", [SHA256, ""], ids=["pinned", "not pinned"])
def test_it_goes_on_from_where_each_attempt_stopped_for_as_long_as_it_gets_further(server, tmp_path, sha256):
    server.faults = ["cut", 503, "cut", "cut", 429, "cut"]
    assert fetch(server.url, tmp_path, sha256) == CONTENT
    assert [start >> 16 for _, start in server.asked] == [0, 1, 1, 2, 3, 3, 4]
    assert [path.name for path in tmp_path.iterdir()] == ["a"]


def test_a_file_that_changed_on_the_server_is_not_joined_to_its_old_start(server, tmp_path):
    server.faults = ["cut", 404]
    with pytest.raises(DownloadError, match="404"):
        fetch(server.url, tmp_path, "")
    server.content, server.version = CONTENT[::-1], '"2"'
    assert fetch(server.url, tmp_path, "") == CONTENT[::-1]


@pytest.mark.parametrize("kept", [bytes(9000), bytes(len(CONTENT))], ids=["a start", "all of it"])
def test_a_damaged_part_is_thrown_away(server, tmp_path, kept):
    (tmp_path / "a.part").write_bytes(kept)
    assert fetch(server.url, tmp_path) == CONTENT


@pytest.mark.parametrize(
    ("faults", "message"), [(["page"], "web page"), (["other"], "not the published file"), ([503] * 3, "503")]
)
def test_nothing_is_kept_of_a_wrong_answer_and_the_next_call_does_better(server, tmp_path, faults, message):
    server.faults = faults
    with pytest.raises(DownloadError, match=message):
        fetch(server.url, tmp_path)
    assert not (tmp_path / "a").exists()
    assert fetch(server.url, tmp_path) == CONTENT


def test_a_file_past_the_limit_is_refused(server, tmp_path):
    server.content = CONTENT * 2
    with pytest.raises(DownloadError, match="larger than the limit"):
        fetch(server.url, tmp_path, "")


@pytest.mark.parametrize("knows_ranges", [True, False], ids=["by ranges", "from a server that ignores them"])
def test_a_part_of_a_file_comes_alone(server, tmp_path, knows_ranges):
    server.knows_ranges, server.faults = knows_ranges, ["cut"]
    part = CONTENT[30_000:250_000]
    totals = set()
    source = Source(f"{server.url}/a", len(part), hashlib.sha256(part).hexdigest(), start=30_000)
    download(source, tmp_path / "a", lambda done, total: totals.add(total))
    assert ((tmp_path / "a").read_bytes(), totals) == (part, {len(part)})


def test_a_part_is_found_in_the_whole_file_in_the_users_folder(tmp_path, monkeypatch):
    part = PublishedFile("a.bin", 100, hashlib.sha256(CONTENT[900:1000]).hexdigest(), start=900)
    monkeypatch.setenv("PHOTOORG_MODELS", str(tmp_path))
    (tmp_path / "a.bin").write_bytes(CONTENT)
    copies = published.obtain(replace(IMAGE_TOWER, files=(part,)), tmp_path / "downloads")
    assert copies == [LocalCopy(tmp_path / "a.bin", 900)]


def test_it_goes_through_a_socks_proxy(server, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    monkeypatch.setenv("http_proxy", server.url.replace("http", "socks5h"))
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert fetch(f"http://localhost:{unused.getsockname()[1]}", tmp_path) == CONTENT
    assert server.proxied == [b"localhost"]


def test_a_model_comes_from_a_folder_or_else_from_its_pinned_revision(server, tmp_path, monkeypatch):
    model = replace(IMAGE_TOWER, files=(PublishedFile("a.bin", len(CONTENT), SHA256),))
    monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{revision}/{filename}")
    monkeypatch.setenv("PHOTOORG_MODELS", str(tmp_path))
    (tmp_path / "a.bin").write_bytes(CONTENT)
    assert (published.obtain(model, tmp_path / "downloads"), server.asked) == ([LocalCopy(tmp_path / "a.bin")], [])
    (tmp_path / "a.bin").write_bytes(b"another revision")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(PhotoorgError, match="HF_HUB_OFFLINE"):
        published.obtain(model, tmp_path / "downloads")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    assert published.obtain(model, tmp_path / "downloads")[0].path.read_bytes() == CONTENT
    assert server.asked == [(f"/{IMAGE_TOWER.revision}/a.bin", 0)]

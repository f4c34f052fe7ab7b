"""The two downloads, against servers on this machine; and that there are no others."""

import io
import os
import shutil
import socket
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from photoorg.library import places
from tests import samples


def dump():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("readme.txt", "Read me. " * 500)
        archive.writestr("GB.txt", samples.geonames_row("Fistral Beach", *samples.NEWQUAY, "BCH"))
    return content.getvalue()


@pytest.fixture
def geonames(monkeypatch):
    """A stand-in for download.geonames.org. `cut` is how many bytes of the dump it leaves off."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            if (content := server.files.get(self.path[1:])) is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return self.wfile.write(content[: len(content) - server.cut * self.path.endswith(".zip")])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.cut = [], 0
        server.files = {
            "GB.zip": dump(),
            "admin1CodesASCII.txt": b"GB.ENG\tEngland\n",
            "admin2Codes.txt": b"GB.ENG.C6\tCornwall\n",
        }
        monkeypatch.setenv("PHOTOORG_GEONAMES_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("photoorg.download.RETRY_WAITS", (0, 0))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


def test_a_country_is_offered_and_fetched_only_when_asked(house, geonames):
    (path,) = house.shoot("a", "2022-08-06 11:00", 1, samples.NEWQUAY)
    house.index()
    assert ([country.code for country in places.missing_countries(house.library)], geonames.asked) == (["GB"], [])
    progress = []
    assert places.add(house.home, ["gb"], lambda *at: progress.append(at)).problems == []
    assert progress[-1] == ("GB.zip", len(dump()), len(dump()))
    house.index()
    assert (house.photo(path).place.name, places.missing_countries(house.library)) == ("Fistral Beach", [])


@pytest.mark.parametrize(
    ("fault", "message"),
    [("cut", "cut short"), ("junk", "damaged"), ("absent", "Not Found"), ("offline", "did not answer")],
)
def test_a_failed_download_says_why_and_adds_nothing(house, geonames, closed_port, monkeypatch, fault, message):
    geonames.cut = 40 * (fault == "cut")
    geonames.files["GB.zip"] = {"junk": b"<html>Please log in</html>", "absent": None}.get(fault, dump())
    if fault == "offline":
        monkeypatch.setenv("PHOTOORG_GEONAMES_URL", closed_port)
    (problem,) = places.add(house.home, ["GB"]).problems
    assert message in problem
    assert list(house.home.gazetteers.glob("GB*")) == list(house.home.data.rglob("GB.zip")) == []


def test_with_no_network_indexing_goes_on_without_the_model(house, tmp_path, towns, closed_port):
    samples.copy_towns(towns, tmp_path / "photoorg")
    (path,) = house.shoot("a", "2022-08-06 11:00", 1, samples.NEWQUAY)
    env = {
        "XDG_CACHE_HOME": str(tmp_path),
        "HF_HOME": str(tmp_path),
        "HF_HUB_OFFLINE": "0",
        "HF_ENDPOINT": closed_port,
        "no_proxy": "127.0.0.1",
    }
    assert "could not be downloaded" in house.run("index", house.folder, env=env)[1]
    assert os.path.exists(house.thumbnail(house.photo(path)))


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_no_process_opens_a_connection(house, model, tmp_path):
    """Watched at the kernel, so that native libraries and worker processes count too."""
    (path,) = house.shoot("a", "2022-08-06 11:00", 1, samples.NEWQUAY)
    samples.clip(house.folder / "clip.mp4")
    (house.folder / "playlist.mp4").write_text(
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://127.0.0.1:9/a.ts\n"
    )
    script = '"$@" index "$P"; "$@" search "red car"; "$@" edit "$F" --place Paris; '
    script += '"$@" sidecars --all; timeout 4 "$@" || true'
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket,execve", "-o", tmp_path / "trace"]
    env = os.environ | {
        "PHOTOORG_HOME": str(house.home.data),
        "P": str(house.folder),
        "F": str(path),
        "QT_QPA_PLATFORM": "offscreen",
    }
    subprocess.run(
        [*trace, "sh", "-ec", script, "sh", sys.executable, "-m", "photoorg"], env=env, check=True, capture_output=True
    )
    calls = (tmp_path / "trace").read_text()
    assert "multiprocessing" in calls
    assert "AF_INET" not in calls

"""Check an installed or frozen photoorg from outside: it indexes a folder, finds a photo, and opens its window.

xvfb-run python packaging/check_install.py PATH_TO_PHOTOORG
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests import samples


def check(program: str, work: Path) -> None:
    env = os.environ | {"PHOTOORG_HOME": str(work / "home"), "XDG_DATA_HOME": str(work / "share")}

    def ask(*arguments: str) -> str:
        return subprocess.run(
            [program, *arguments], env=env, cwd=work, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    samples.photo(work / "first" / "a.jpg", "2022:08:06 12:00:00", samples.NEWQUAY, samples.drawing("sea"))
    samples.clip(work / "first" / "b.mp4", creation_time="2022-08-06T11:05:00Z")
    ask("index", "first")
    photos = json.loads(ask("search", "--json", "coast in Newquay"))
    assert [Path(photo["files"][0]).name for photo in photos] == ["a.jpg"], photos
    ask("export", "--search", "2022", "--to", "copies")
    ask("add-to-menu")

    samples.photo(work / "second" / "c.jpg", "2021:01:01 12:00:00", image=samples.drawing("page"))
    with subprocess.Popen([program, "second"], env=env, cwd=work) as window:
        try:
            for _ in range(120):
                time.sleep(0.5)
                assert window.poll() is None, "the window closed by itself"
                if "c.jpg" in ask("search", "--json", "scene:document text:receipt"):
                    break
            else:
                raise AssertionError("the window did not index its folder")
        finally:
            window.terminate()
    assert window.returncode == 0
    print(f"{program} works")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(os.path.abspath(sys.argv[1]), Path(folder))

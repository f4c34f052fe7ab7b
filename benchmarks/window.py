"""Drives the real window on the library in PHOTOORG_HOME, and prints its timings as JSON.

python -m benchmarks.window launch STARTED_AT | browse | index FOLDER | view
"""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path


class Driver:
    def __init__(self) -> None:
        from photoorg.gui.launch import garbage_collector_off

        with garbage_collector_off():
            from photoorg.gui.application import create_application
        from photoorg.gui.window import Window
        from photoorg.home import Home
        from photoorg.library.library import Library

        home = Home.from_environment()
        home.settings.unlink(missing_ok=True)
        self.application = create_application()
        self.library = Library(home)
        self.window = Window(self.library)
        self.session = self.window.session
        self.grid = self.window.grid
        self.window.show()

    def until(self, is_done) -> float:
        """Run the window until the condition holds, and return how many milliseconds that took."""
        from PySide6.QtCore import QEventLoop, QTimer

        started = time.perf_counter()
        loop = QEventLoop()
        timer = QTimer(interval=1)
        timer.timeout.connect(lambda: is_done() and loop.quit())
        timer.start()
        loop.exec()
        return 1000 * (time.perf_counter() - started)

    def rest(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() >= end)

    def timed(self, act, is_done=lambda: True, widget=None) -> float:
        """The milliseconds from an act until its result has been painted."""
        started = time.perf_counter()
        act()
        if not is_done():
            self.until(is_done)
        (widget or self.grid.viewport()).repaint()
        return 1000 * (time.perf_counter() - started)

    def frames(self, acts) -> float:
        """The 99th percentile, at 60 frames a second with thumbnails arriving in between."""
        times = []
        for act in acts:
            times.append(self.timed(act))
            self.rest(max(1 / 60 - times[-1] / 1000, 0))
        return sorted(times)[int(0.99 * len(times))]

    def longest_stall(self, is_done) -> float:
        last = time.perf_counter()
        longest = 0.0

        def tick() -> bool:
            nonlocal last, longest
            longest = max(longest, time.perf_counter() - last)
            last = time.perf_counter()
            return is_done()

        self.until(tick)
        return 1000 * longest

    def painted(self) -> None:
        self.until(lambda: len(self.grid.rows) > 0)
        self.grid.viewport().repaint()


def launch(driver: Driver, started_at: str) -> dict:
    driver.painted()
    return {"launch": time.time() - float(started_at)}


def _typing(driver: Driver, queries: list[str]) -> dict:
    """The 95th percentile of the keystrokes that needed the picture's content, and of those that did not."""
    box = driver.window.panel.search_box
    session = driver.session
    times = {"keywords": [], "content": []}
    for query in queries:
        for end in range(1, len(query) + 1):
            text = query[:end]
            took = driver.timed(
                partial(box.setText, text), lambda text=text: session.timeline.arrangement.query == text
            )
            is_content = any("picture" in reason for reason in session.timeline.results.reasons)
            times["content" if is_content else "keywords"].append(took)
            driver.rest(0.05)
    box.clear()
    driver.until(lambda: not driver.session.is_busy)
    return {kind: sorted(each)[int(0.95 * len(each))] for kind, each in times.items() if each}


def _correcting(driver: Driver) -> float:
    session = driver.session
    times = []
    for n in range(1, 12):
        photo = int(session.timeline.ids[n * len(session.timeline.ids) // 12])
        session.select([photo], photo)
        driver.until(lambda: not session.is_busy)
        driver.rest(0.2)
        before = session.timeline.snapshot.rev
        times.append(
            driver.timed(
                lambda: driver.window.commands.photos.set_scene("coast", True),
                lambda before=before: session.timeline.snapshot.rev > before,
            )
        )
    for _ in times:
        session.undo()
    driver.until(lambda: not session.is_busy)
    return sorted(times)[len(times) // 2]


def browse(driver: Driver) -> dict:
    from benchmarks.measure import tree_megabytes

    session = driver.session
    bar = driver.grid.verticalScrollBar()
    found = {}
    driver.painted()
    driver.window.indexing.set_paused(True)
    driver.rest(1.5)
    found["scroll"] = driver.frames(lambda n=n: bar.setValue(bar.maximum() // 3 + 40 * n) for n in range(400))
    found["scrub"] = driver.frames(lambda n=n: bar.setValue(bar.maximum() * n // 300) for n in range(300))
    bar.setValue(bar.maximum() // 2)
    sizes = [*range(150, 400, 4), *range(400, 36, -4), *range(36, 152, 4)]
    found["zoom"] = driver.frames(lambda size=size: session.zoom_to(size) for size in sizes)
    driver.rest(0.5)
    session.warm_up_search()
    driver.until(lambda: not session.is_busy)
    found |= _typing(
        driver, ["place:Zermatt", "Tokyo 2012", "2012-06", "scene:coast", "dog on a beach", "forest in Paris"]
    )
    found["memory"] = tree_megabytes(os.getpid())
    found["correction"] = _correcting(driver)
    found["events"] = driver.timed(
        lambda: session.show_view("events"), lambda: session.timeline.arrangement.grouping == "covers"
    )
    pages = driver.window.pages
    if len(session.timeline.positions()[0]):
        found["map"] = driver.timed(lambda: session.show_view("map"), lambda: pages["map"].clusters)
    found["review"] = driver.timed(lambda: session.show_view("review"), lambda: not session.is_busy)
    return found


def index(driver: Driver, folder: str, seconds: str) -> dict:
    indexing = driver.window.indexing
    started = time.perf_counter()
    first = []
    driver.rest(0.3)
    driver.grid.on_screen_changed.connect(lambda ids: first.append(time.perf_counter() - started))
    driver.window.start([Path(folder)])
    stall = driver.longest_stall(
        lambda: first and (not indexing.is_running or time.perf_counter() - started > float(seconds))
    )
    return {"stall": stall, "first photos": first[0], "close": driver.timed(driver.window.close)}


def view(driver: Driver) -> dict:
    viewer = driver.window.viewer
    times = []
    driver.painted()
    photo = int(driver.session.timeline.ids[0])
    driver.session.select([photo], photo)
    driver.rest(1)
    opening = driver.timed(lambda: driver.session.view_photo(photo), lambda: viewer.has_picture, viewer)
    for _ in range(15):
        driver.rest(0.4)
        times.append(driver.timed(lambda: viewer.step(1), lambda: viewer.has_finished_decoding, viewer))
    return {"open": opening, "next": sorted(times)[len(times) // 2]}


if __name__ == "__main__":
    driving = Driver()
    run = {"launch": launch, "browse": browse, "index": index, "view": view}[sys.argv[1]]
    print(json.dumps(run(driving, *sys.argv[2:])))
    driving.window.close()
    driving.library.close()

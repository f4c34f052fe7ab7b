"""Make libraries, time photoorg beside its peers in one run, and print the tables of docs/performance.md.

xvfb-run -s "-screen 0 1400x900x24" python -m benchmarks WORK [--peers TIME_IMPORT] [--pystruct PYTHON] ...
"""

import argparse
import json
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from huggingface_hub.constants import HF_HOME

from benchmarks import libraries, parts
from benchmarks.measure import PHOTOORG, Cost, photoorg, run
from tests.samples import geonames_row
from training.tables import markdown

Rows = Iterator[list]
SECTIONS = ("peers", "scale", "shapes", "commands")


def fresh(home: Path) -> Path:
    shutil.rmtree(home, ignore_errors=True)
    return home


def first_index(work: Path, folder: Path, until: str, times: int = 3) -> Cost:
    """The median run."""
    return sorted(photoorg(fresh(work / "home"), "index", folder, "--until", until) for _ in range(times))[times // 2]


def window(home: Path, *arguments: object) -> tuple[dict, Cost]:
    cost = run(sys.executable, "-m", "benchmarks.window", *arguments, home=home)
    return json.loads(cost.output), cost


def against_peers(options: argparse.Namespace) -> Rows:
    work = options.work
    large = libraries.camera_files(work / "jpeg", 400)
    small = libraries.small_files(work / "10000", libraries.life(10_000), 640)

    def row(what: str, ours: float, peer: str, theirs: float | None, unit: str = "s") -> list:
        against = [f"{peer} {theirs:.3g} {unit}", f"{theirs / ours:.1f}x"] if theirs else ["not run", ""]
        return [what, f"{ours:.3g} {unit}", *against]

    def peer(name: str) -> float | None:
        return float(run(options.peers, name, large).output) if options.peers else None

    yield ["From a new catalog", "photoorg", "Peer", "Ratio"]
    exiftool = run("exiftool", "-r", "-json", "-n", small).seconds if shutil.which("exiftool") else None
    yield row("Timeline of 10,000 photos", first_index(work, small, "timeline").seconds, "ExifTool", exiftool)
    yield row(
        "Timeline of 400 photos of 12 MP", first_index(work, large, "timeline").seconds, "digiKam", peer("digikam")
    )
    shotwell = peer("shotwell")
    yield row("The 400, with thumbnails", first_index(work, large, "thumbnails").seconds, "Shotwell", shotwell)
    yield row("The 400, with every label", first_index(work, large, "labels").seconds, "Shotwell, no labels,", shotwell)
    photos = sorted((options.photos or large).rglob("*.jpg"))
    found = parts.encoder(photos[:: len(photos) // 100 + 1])
    what = f"Image encoder (cosine with fp32: mean {found['mean']:.3f}, lowest {found['lowest']:.3f})"
    yield row(what, found["int8"], "fp32", found["fp32"], "ms")
    if options.roll:
        photoorg(fresh(work / "home"), "index", options.roll, "--until", "clips")
        roll = sorted(options.roll.iterdir())
        seconds = photoorg(work / "home", "index").seconds
        yield row(f"Text in a real roll of {len(roll)}", seconds, "rapidocr", parts.rapidocr_seconds(roll))
    ours, theirs = parts.inference(options.pystruct)
    yield row("CRF, an event of 100 photos", ours, "pystruct's AD3", theirs, "ms")


def _library(work: Path, name: str, shots: Iterator) -> dict[str, str]:
    folder = libraries.small_files(work / name, shots)
    home = fresh(work / f"home-{name}")
    timeline = photoorg(home, "index", folder, "--until", "timeline")
    libraries.add_synthetic_pictures(home)
    photoorg(home, "index")
    launches = sorted(window(home, "launch", time.time())[0]["launch"] for _ in range(3))
    browsing, _ = window(home, "browse")
    rescan = photoorg(home, "index")
    indexing, cost = window(fresh(work / "home"), "index", folder, min(3 * timeline.seconds + 45, 150))
    times = {
        "Frame while scrolling, 99th percentile": "scroll",
        "Frame while scrubbing": "scrub",
        "Frame while zooming": "zoom",
        "Keystroke to results, keywords, 95th percentile": "keywords",
        "Keystroke to results, with the picture's content": "content",
        "A correction, with its neighbours, until painted": "correction",
        "Opening Events": "events",
        "Opening Map, the first time": "map",
        "Opening Review": "review",
    }
    return {
        "`index --until timeline`, from a new catalog": f"{timeline.seconds:.1f} s, {timeline.megabytes:.0f} MB",
        "Rescan with nothing changed": f"{rescan.seconds:.2f} s",
        "Launch to a painted timeline": f"{launches[1]:.2f} s",
        **{what: f"{browsing[key]:.0f} ms" if key in browsing else "" for what, key in times.items()},
        "Opening a new folder: first photos on screen": f"{indexing['first photos']:.1f} s",
        "Longest stall of the window while indexing": f"{indexing['stall']:.0f} ms",
        "Closing during indexing": f"{indexing['close']:.0f} ms",
        "Memory when browsing and searching": f"{browsing['memory']:.0f} MB",
        "Memory when indexing, all processes": f"{cost.megabytes:.0f} MB",
    }


def _side_by_side(columns: dict[str, dict[str, str]]) -> Rows:
    yield ["", *columns]
    for what in next(iter(columns.values())):
        yield [what, *(column[what] for column in columns.values())]


def at_scale(options: argparse.Namespace) -> Rows:
    sizes = [100_000, 1_000_000] if options.million else [100_000]
    yield from _side_by_side(
        {f"{size:,} photos": _library(options.work, str(size), libraries.life(size)) for size in sizes}
    )


def awkward_shapes(options: argparse.Namespace) -> Rows:
    shapes = {
        "One event of 20,000": ("one-event", libraries.one_event(20_000)),
        "50,000 events of 2": ("many-events", libraries.many_events(100_000)),
        "20,000 with no dates": ("undated", libraries.undated(20_000)),
    }
    yield from _side_by_side({title: _library(options.work, *shape) for title, shape in shapes.items()})


def other_commands(options: argparse.Namespace) -> Rows:
    work = options.work
    home = work / "home-100000"
    yield ["Work", "Cost"]
    yield ["`photoorg --help`", f"{min(run(*PHOTOORG, '--help').seconds for _ in range(3)):.2f} s"]
    one = next((work / "100000").rglob("*.jpg"))
    commands = [
        ("photos", "--json"),
        ("events", "--json"),
        ("search", "Zermatt 2012"),
        ("search", "dog on a beach"),
        ("search", "text:invoice"),
        ("status",),
        ("review",),
        ("duplicates",),
        ("why", one),
        ("edit", one, "--add-keyword", "Anna"),
        ("edit", one, "--add-scene", "office"),
        ("undo",),
    ]
    for command in commands:
        cost = photoorg(home, *command)
        yield [
            f"`{' '.join('FILE' if part == one else part for part in command)}`, 100,000 photos",
            f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" if cost.megabytes else f"{cost.seconds:.2f} s",
        ]
    for extension, count in ("jpg", 400), ("heic", 40), ("dng", 40):
        folder = libraries.camera_files(work / extension.replace("jpg", "jpeg"), count, extension)
        calls, fetched, size = parts.reads_for_timeline(folder)
        yield [f"Timeline, one {extension.upper()} of {size:,.0f} kB", f"{calls:.0f} reads, {fetched:.0f} kB"]
        yield [
            f"Thumbnails of {count} {extension.upper()} files of 12 MP",
            f"{first_index(work, folder, 'thumbnails', 1).seconds:.1f} s",
        ]
    clips = libraries.clips(work / "clips")
    first_index(work, clips, "labels", 1)
    yield ["Looking through 4 clips of a minute, in 1080p", f"{photoorg(work / 'home', 'index').seconds:.1f} s"]
    first_index(work, work / "jpeg", "thumbnails", 1)
    viewing = window(work / "home", "view")[0]
    yield ["Viewer, 12 MP: opening, and the next photo sharp", f"{viewing['open']:.0f} ms, {viewing['next']:.0f} ms"]
    for what, arguments in ("resized", ("--size", 2048)), ("as they are", ()):
        cost = photoorg(work / "home", "export", "--search", "", "--to", fresh(work / "exported"), *arguments)
        yield [f"Exporting the 400 JPEGs, {what}", f"{cost.seconds:.1f} s"]
    photoorg(fresh(work / "home"), "index", work / "exported", "--until", "timeline")
    yield ["Writing their sidecars", f"{photoorg(work / 'home', 'sidecars', '--all').seconds:.1f} s"]
    with (work / "US.txt").open("w") as dump:
        dump.writelines(
            geonames_row(f"Lake {n}", 25 + n % 2500 / 100, -125 + n // 2500 / 14, "LK", "US") for n in range(2_000_000)
        )
    cost = photoorg(fresh(work / "home"), "gazetteer", "add", work / "US.txt")
    yield ["Adding a gazetteer of 2 million rows", f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB"]
    cache = {"XDG_CACHE_HOME": str(fresh(work / "cache")), "HF_HOME": HF_HOME}
    few = libraries.small_files(work / "20", libraries.life(20))
    for what, until in ("the world's towns", "timeline"), ("the model, after its download", "labels"):
        cost = run(*PHOTOORG, "index", few, "--until", until, home=fresh(work / "home"), env=cache)
        yield [f"First run: preparing {what}, and 20 photos", f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path, help="a folder with 10 GB free, or 20 with --million")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS, help="commands needs scale's library")
    parser.add_argument("--million", action="store_true", help="repeat the scale section at a million photos")
    parser.add_argument(
        "--peers", help="a program that, given shotwell or digikam and a folder, prints the import's seconds"
    )
    parser.add_argument("--pystruct", help="a Python that has pystruct")
    parser.add_argument("--photos", type=Path, help="real JPEGs on which to compare the encoders")
    parser.add_argument("--roll", type=Path, help="a folder of real photos, whose text is read")
    options = parser.parse_args()
    options.work = options.work.absolute()
    for name, section in zip(SECTIONS, (against_peers, at_scale, awkward_shapes, other_commands), strict=True):
        if name in options.only:
            print(markdown(list(section(options))), end="\n\n", flush=True)


if __name__ == "__main__":
    main()

"""Timing commands, and weighing their process trees (Linux)."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PHOTOORG = [sys.executable, "-m", "photoorg"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def tree_megabytes(pid: int) -> float:
    """Proportional set size, so that libraries that the processes share count once."""
    total = 0.0
    with suppress(OSError, StopIteration):
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        total += next(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
        children = (
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        )
        total += sum(tree_megabytes(int(child)) for child in children)
    return total


def run(*command: object, home: Path | None = None, env: dict | None = None) -> Cost:
    variables = os.environ | (env or {}) | ({"PHOTOORG_HOME": str(home)} if home else {})
    peak = 0.0
    done = threading.Event()
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def weigh() -> None:
        nonlocal peak
        while not done.wait(0.25):
            peak = max(peak, tree_megabytes(process.pid))

    threading.Thread(target=weigh, daemon=True).start()
    output, errors = process.communicate()
    done.set()
    if process.returncode:
        raise RuntimeError(f"{command} failed: {errors.decode()[-2000:]}")
    return Cost(time.perf_counter() - started, peak, output[:100_000].decode(errors="replace"))


def photoorg(home: Path, *arguments: object) -> Cost:
    return run(*PHOTOORG, *arguments, home=home)

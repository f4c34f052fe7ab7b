import ctypes
import os
import subprocess
import sys
import textwrap

from photoorg import logs
from tests import samples


def run_logged(folder, code):
    """Run the code in a process that keeps its log in the folder, and return the log."""
    start = f"""
        import logging, pathlib
        from photoorg import logs, workers
        logs.start_log(logs.LogSettings(pathlib.Path({str(folder)!r})))
        secret = "Zer" + "matt"
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(start) + textwrap.dedent(code)], capture_output=True)
    return logs.read_log(folder)


def test_an_uncaught_error_is_logged_without_its_message(tmp_path):
    text = run_logged(tmp_path, "{}[secret]")
    assert "Uncaught error" in text and "KeyError" in text
    assert "Zermatt" not in text


def test_an_error_in_a_thread_is_logged(tmp_path):
    text = run_logged(tmp_path, "import threading; threading.Thread(target=int, args=(secret,)).start()")
    assert "ValueError" in text and "Zermatt" not in text


def test_an_error_in_a_worker_is_logged_from_there(tmp_path):
    text = run_logged(tmp_path, "import json; workers.run_in_own_process(json.loads, secret)")
    assert "A worker's job failed" in text and "in raw_decode" in text
    assert "Zermatt" not in text


def test_a_crash_of_native_code_in_a_worker_leaves_where_it_was(tmp_path):
    text = run_logged(tmp_path, "import ctypes; workers.run_in_own_process(ctypes.string_at, 0)")
    assert "in string_at" in text and "A worker ended" in text


def test_the_next_start_moves_a_crash_into_the_log_without_the_accounts_name(tmp_path, monkeypatch):
    home = os.path.dirname(os.path.dirname(ctypes.__file__))
    monkeypatch.setenv("HOME", home)
    run_logged(tmp_path, "import ctypes; ctypes.string_at(0)")
    run_logged(tmp_path, "")
    text = "".join(file.read_text() for file in tmp_path.iterdir())
    assert text.count("in string_at") == 1
    assert "A process crashed at" in text
    assert home not in text


def test_a_line_that_is_not_valid_text_is_logged_all_the_same(tmp_path):
    assert "jos?" in run_logged(tmp_path, r'logging.getLogger("photoorg").info("jos\udce9")')


def test_the_log_rotates_and_loses_nothing_that_two_processes_write(tmp_path):
    code = """
        import concurrent.futures as futures
        line = "x" * 50_000
        worker = workers.Worker()
        with futures.ThreadPoolExecutor(1) as thread:
            thread.submit(lambda: [worker.call(logging.getLogger("photoorg").info, line) for _ in range(20)])
            for _ in range(20):
                logging.getLogger("photoorg").info(line)
        worker.close()
    """
    run_logged(tmp_path, code)
    files = list(tmp_path.glob("photoorg.log*"))
    assert len(files) == 3 and all(file.stat().st_size <= logs.MAX_BYTES for file in files)
    assert sum(len(file.read_text().splitlines()) for file in files) == 40


def test_commands_log_no_query_position_or_photo_even_when_verbose(house):
    (path,) = house.shoot("secret", "2022-02-07 10:00", 1, samples.ZERMATT)
    messages = house.run("--verbose", "index", house.folder, "--until", "thumbnails")[1]
    house.run("search", "Zermatt", "--verbose")
    house.run("place", "add", "Grandma", "--at", "Zermatt", "--verbose")
    house.run("--verbose", "edit", path, "--place", "46.5, 7.5")
    house.run("--verbose", "edit", "--search", "Grandma 1950", "--rating", "3", status=1)
    text = logs.read_log(house.home.logs)
    assert ": index" in messages and "thumbnails" in messages
    assert ": search" in text and "The command failed" in text
    assert not [word for word in ("Zermatt", "Grandma", "46.5,", "secret0", str(house.folder)) if word in text]
    if os.name == "posix":
        assert {file.stat().st_mode & 0o077 for file in house.home.logs.iterdir()} == {0}

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests import samples


def test_index_correct_search_and_undo_across_runs(house, model):
    path, _, _ = house.shoot("a", "2022-08-06 11:00", 3, samples.NEWQUAY, kind="sea")
    (house.folder / "empty.jpg").touch()
    output, messages = house.run("index", house.folder)
    assert output == ""
    assert "empty.jpg: the file is empty" in messages
    house.run("edit", path, "--add-keyword", "Zoë", "--event-title", "Our day", "--event-label", "playground")
    output, _ = house.run("photos", "--json")
    first = json.loads(output)[0]
    expected = {
        "files": [str(path)],
        "taken": "2022-08-06T11:00:00",
        "utc_offset": "+01:00",
        "time_source": "exif",
        "keywords": ["Zoë"],
        "location_source": "recorded",
        "width": 448,
        "height": 336,
        "offline": False,
        "problem": None,
    }
    assert expected.items() <= first.items()
    assert {"town": "Newquay", "region": "England", "country_code": "GB"}.items() <= first["place"].items()
    assert os.path.exists(first["thumbnail"])
    output, _ = house.run("events", "--json")
    event = json.loads(output)[0]
    expected = {
        "id": first["event"],
        "title": "Our day",
        "label": "playground",
        "category": "yard-park",
        "photos": 3,
        "trip": None,
    }
    assert expected.items() <= event.items()
    too_long = "x" * 2000
    output, _ = house.run("search", "--json", "-", stdin=f"zoe\n{too_long}\n-2021 newquay\n")
    answers = [json.loads(line) for line in output.splitlines()]
    assert [len(hits) for hits in answers] == [1, 0, 3]
    assert answers[0][0]["score"] > 0
    _, messages = house.run("undo")
    assert "Undid" in messages
    _, messages = house.run("search", "zoe")
    assert "Nothing found" in messages
    house.run("redo")
    output, _ = house.run("search", "Zoe", "-2021", "--why")
    assert "Our day [Playground]" in output
    output, _ = house.run("why", path)
    assert "You said so" in output
    output, _ = house.run("status")
    assert "Photos: 4" in output


def test_events_and_places_by_hand(house, tmp_path):
    paths = house.shoot(os.fsdecode(b"caf\xe9"), "2022-08-06 11:00", 4)
    house.index()
    house.run("split", paths[2])
    house.run("move", paths[1], "--to", paths[3])
    assert [event.size for event in house.events()] == [1, 3]
    house.run("merge", *paths[:2])
    house.run("edit", "--search", "2022", "--place", "Zermatt", "--shift", "-1d2h", "--add-to-album", "Best")
    house.run("place", "add", "The cabin", "--at", "Zermatt")
    output, _ = house.run("events")
    assert "5 August 2022, 4 photos" in output
    output, _ = house.run("photos")
    assert str(paths[0]) in output
    house.run("export", "--search", "album:best", "--to", tmp_path, "--size", 100)
    assert len(list(tmp_path.iterdir())) == 4
    house.run("exclude", house.folder)
    assert house.photos() == []
    house.run("undo")
    assert len(house.photos()) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the locale does not decide how names are encoded")
def test_an_ascii_locale_replaces_letters_that_it_lacks_but_keeps_the_bytes_of_file_names(house):
    (latin_1,) = house.shoot(os.fsdecode(b"caf\xe9"), "2022-08-06 11:00")
    (utf_8,) = house.shoot("thé", "2022-08-06 11:30")
    house.index()
    house.run("edit", latin_1, utf_8, "--event-title", "Zoë's day", "--add-keyword", "Zoë")
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}

    events, _ = house.run("events", env=ascii_locale)
    assert "Zo?'s day" in events
    photos, _ = house.run("photos", env=ascii_locale)
    assert f"{latin_1}  Zo?" in photos
    assert f"{utf_8}  Zo?" in photos


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["index", "/no/such/folder"], 1, "There is no folder"),
        (["index"], 1, "no folders yet"),
        (["edit", "/no/such.jpg", "--rating", "3"], 1, "not in the library"),
        (["edit", "a.jpg"], 2, "Say what to change"),
        (["undo"], 1, "nothing to undo"),
        (["gazetteer", "add", "nowhere.zip"], 1, "No such file"),
        (["serch", "x"], 2, "no command or folder"),
        (["search", "--jsno", "x"], 2, "--jsno"),
    ],
)
def test_a_failure_is_one_clear_line(house, arguments, status, message):
    output, messages = house.run(*arguments, status=status)
    assert output == ""
    assert messages.count("\n") == 1, messages
    assert message in messages


def test_an_empty_folder_is_a_message_and_no_failure(house):
    _, messages = house.run("index", house.folder)
    assert "no photos or videos" in messages


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_a_message(house):
    _, messages = house.run(env={"QT_QPA_PLATFORM": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}, status=1)
    assert "no display" in messages


def test_help_loads_no_heavy_library():
    code = "import sys, photoorg.cli.main; print(sorted({'numpy', 'PySide6', 'PIL', 'onnxruntime'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.skipif(not shutil.which("desktop-file-validate"), reason="desktop-file-utils is not installed")
def test_the_menu_entry_is_valid_and_can_be_removed(house, tmp_path):
    house.run("add-to-menu", env={"XDG_DATA_HOME": str(tmp_path)})
    (entry,) = tmp_path.rglob("*.desktop")
    assert subprocess.run(["desktop-file-validate", entry], capture_output=True, text=True).stdout == ""
    assert sys.executable in entry.read_text()
    house.run("add-to-menu", "--remove", env={"XDG_DATA_HOME": str(tmp_path)})
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]

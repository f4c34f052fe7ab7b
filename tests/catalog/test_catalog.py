import sqlite3
import stat
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.catalog import fields, migrations
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import PhotoRow
from photoorg.errors import PhotoorgError
from photoorg.library import corrections
from photoorg.library.library import Library


def with_keyword(house):
    """Index one photo, give it the keyword "Anna", and return its path."""
    (path,) = house.shoot("a", "2020-01-01 10:00")
    house.index("thumbnails")
    house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), "Anna", True))
    return path


def test_an_error_rolls_the_whole_transaction_back(house):
    catalog = house.library.catalog
    with pytest.raises(RuntimeError), catalog.db.writing():
        catalog.photos.save([PhotoRow(1)])
        raise RuntimeError
    assert catalog.photos.get(1) is None


def test_a_newer_catalog_is_refused_and_left_alone(house):
    house.library.catalog.db.rows("PRAGMA user_version = 99")
    with pytest.raises(PhotoorgError, match="newer photoorg"):
        Library(house.home)
    assert house.library.catalog.db.value("PRAGMA user_version") == 99


def test_a_migration_is_backed_up_first_and_keeps_what_the_user_said(house, monkeypatch):
    path = with_keyword(house)
    old_version = len(migrations.MIGRATIONS)
    new_step = ("a test's", "ALTER TABLE photos ADD extra")
    monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, new_step])
    house.reopen()
    assert house.photo(path).notes.keywords == ["Anna"]
    with closing(sqlite3.connect(house.home.data / "backups" / f"format-{old_version}.sqlite")) as backup:
        assert backup.execute("PRAGMA user_version").fetchone() == (old_version,)


def test_a_migration_that_fails_changes_nothing(house, monkeypatch):
    path = with_keyword(house)
    broken_step = ("a broken one", "DELETE FROM said; NONSENSE")
    with monkeypatch.context() as patch, pytest.raises(sqlite3.OperationalError):
        patch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, broken_step])
        house.reopen()
    house.reopen()
    assert house.photo(path).notes.keywords == ["Anna"]


def test_only_the_owner_can_read_the_catalog_and_the_thumbnails(house):
    with_keyword(house)
    paths = [house.home.data, *house.home.data.rglob("*")]
    assert any(path.suffix == ".jpg" for path in paths)
    group_and_others = stat.S_IRWXG | stat.S_IRWXO
    assert [path for path in paths if path.stat().st_mode & group_and_others] == []


statements = st.builds(fields.KEYWORD.of, st.integers(1, 3), st.none() | st.booleans(), st.sampled_from("ab"))


@given(st.lists(st.lists(statements, max_size=4), max_size=6))
def test_undo_and_redo_retrace_every_state(tmp_path_factory, steps):
    catalog = Catalog(tmp_path_factory.mktemp("journal") / "catalog.sqlite")
    with closing(catalog.db), catalog.db.writing():
        states = [set()]
        for step in steps:
            if inverse := catalog.statements.put(step):
                catalog.history.add("step", inverse)
                states.append(set(catalog.statements.every(fields.KEYWORD)))
        after_each_undo = reversed(states[:-1])
        after_each_redo = states[1:]
        for redo, expected in [(False, after_each_undo), (True, after_each_redo)]:
            for state in expected:
                catalog.history.undo_or_redo(catalog.history.next_step(redo=redo), redo=redo)
                assert set(catalog.statements.every(fields.KEYWORD)) == state
            assert catalog.history.next_step(redo=redo) is None


@pytest.mark.parametrize(
    "plain",
    [
        ["photo", 1, "rating", "", 9],
        ["photo", 1, "rating", "", "4"],
        ["photo", "1", "rating", "", 4],
        ["photo", 1, "turn", "", 45],
        ["photo", 1, "taken", "", [10**15, 0]],
        ["photo", 1, "position", "", [91, 0]],
        ["photo", 1, "keyword", None, True],
        ["event", 1, "rating", "", 4],
        ["library", 0, "place", "Home", [51, 0, -1]],
        ["photo", 1],
        7,
    ],
)
def test_a_statement_of_the_wrong_shape_or_type_is_refused(plain):
    with pytest.raises((LookupError, TypeError, ValueError)):
        fields.parse_statement(plain)

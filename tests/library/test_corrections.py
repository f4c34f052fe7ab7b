"""A correction is built inside its transaction, so nothing that it read can go stale."""

import threading
from datetime import datetime

import pytest

from photoorg.errors import PhotoorgError
from photoorg.inference import refresh
from photoorg.library import corrections, indexer
from photoorg.library.corrections import journal
from tests import samples


def years(house):
    return [(event.start.year, event.end.year, event.size) for event in house.events()]


def test_a_split_while_the_indexer_makes_an_event_does_not_share_its_id(house):
    paths = house.shoot("a", "2010-05-01 12:00", 4)
    house.index()
    house.shoot("b", "2020-05-01 12:00", 3)
    rival = threading.Thread(
        target=indexer.index, args=(house.library, indexer.Request([str(house.folder)], indexer.TIMELINE))
    )

    def split(catalog):
        correction = corrections.split_event(catalog, house.ids(paths)[2])
        rival.start()
        rival.join(2)  # long enough for it to finish, if it could write
        return correction

    journal.apply(house.library, split)
    rival.join()
    assert years(house) == [(2010, 2010, 2), (2010, 2010, 2), (2020, 2020, 3)]


def test_the_id_of_an_undone_split_is_kept_for_its_redo(house, monkeypatch):
    paths = house.shoot("a", "2010-05-01 12:00", 4)
    house.index()
    monkeypatch.setattr(refresh, "_AT_ONCE", dict.fromkeys(refresh._AT_ONCE, 0))
    journal.apply(house.library, lambda catalog: corrections.split_event(catalog, house.ids(paths)[2]))
    journal.undo_or_redo(house.library, redo=False)
    house.shoot("b", "2020-05-01 12:00", 3)
    house.index()
    house.undo(redo=True)
    assert years(house) == [(2010, 2010, 2), (2010, 2010, 2), (2020, 2020, 3)]


@pytest.mark.parametrize(
    "options", [("--date", "1987-06-20", "--event-title", "X"), ("--event-title", "X", "--shift", "-33y")]
)
def test_a_title_given_with_a_date_goes_to_the_photos_new_event(house, options):
    paths = house.shoot("a", "2020-01-01 12:00", 4)
    house.index()
    house.run("edit", paths[0], *options)
    assert years(house) == [(1987, 1987, 1), (2020, 2020, 3)]
    assert [event.title == "X" for event in house.events()] == [True, False]
    house.undo()
    assert years(house) == [(2020, 2020, 4)]


@pytest.mark.parametrize(
    ("taken", "shift", "then"),
    [("2019-06-01", "+1y", "2020-06-01"), ("2020-02-29", "-1y", "2019-02-28"), ("2020-06-01", "-4y1d", "2016-05-31")],
)
def test_a_shift_counts_years_by_the_calendar(house, taken, shift, then):
    (path,) = house.shoot("a", f"{taken} 12:00")
    house.index()
    house.run("edit", path, "--shift", shift)
    assert house.photo(path).taken == datetime.fromisoformat(f"{then} 12:00")
    assert "outside the years" in house.run("edit", path, "--shift", "+99999y", status=1)[1]


def test_a_correction_follows_a_photo_that_joined_another_after_it_was_chosen(house):
    samples.raw(house.folder / "1.dng", datetime(2020, 5, 1, 12))
    house.index()
    path = samples.photo(house.folder / "b" / "1.jpg", datetime(2020, 5, 1, 12))
    house.index()
    chosen = house.ids([path])
    path = path.rename(house.folder / "1.jpg")
    house.index()
    house.correct(corrections.set_caption(chosen, "Mine"))
    assert house.photo(path).notes.caption == "Mine"


def test_a_title_for_an_event_that_is_no_more_is_refused_aloud(house):
    (path,) = house.shoot("a", "2020-01-01 12:00")
    house.shoot("b", "2021-01-01 12:00")
    house.index()
    event = house.photo(path).event
    path.unlink()
    house.index()
    with pytest.raises(PhotoorgError, match="just been regrouped"):
        journal.apply(house.library, lambda catalog: corrections.set_event_title(catalog, [event], "Gone"))

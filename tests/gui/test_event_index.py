from photoorg.library import corrections
from photoorg.library.queries import browse
from photoorg.library.queries.event_index import EventIndex
from tests import samples


def assert_agrees(index, house):
    events = house.events()
    trips = browse.trips(house.library.catalog, {event.trip for event in events})
    for event in events:
        summary = index.get(event.id)
        assert (summary.title, summary.dates, summary.place) == (event.title, event.dates, event.place)
        assert summary.trip == trips.get(event.trip)
        if event.label:
            assert (summary.label.name, summary.label.is_users) == (event.label.name, event.label.is_users)
        else:
            assert summary.label is None


def test_the_index_follows_corrections_and_keeps_an_event_that_was_merged_away(house):
    catalog = house.library.catalog
    house.shoot("sea", "2021-08-06 11:00", 5, samples.NEWQUAY)
    house.shoot("snow", "2022-02-07 10:00", 4, samples.ZERMATT)
    house.shoot("more", "2022-02-08 14:00", 3, samples.ZERMATT)
    empty = EventIndex().updated(catalog)
    house.index()
    first = empty.updated(catalog)
    assert_agrees(first, house)
    assert first.updated(catalog) is first

    sea, snow, more = house.events()
    house.correct(corrections.set_event_title(catalog, [sea.id], '["Fish"] \\ chips'))
    house.correct(corrections.set_event_label(catalog, [snow.id], "Sledging"))
    house.correct(corrections.set_trip_title(catalog, snow.trip, "Alps"))
    second = first.updated(catalog)
    assert_agrees(second, house)
    assert (first.get(sea.id).title, second.get(more.id).trip.title) == (sea.title, "Alps")

    house.correct(corrections.merge_events(catalog, [snow.id, more.id]))
    third = second.updated(catalog)
    assert_agrees(third, house)
    assert third.get(snow.id) and third.get(more.id)
    assert empty.get(sea.id) is None

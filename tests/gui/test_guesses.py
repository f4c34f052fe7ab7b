"""Guessed places in the window."""

from photoorg.catalog.snapshot import NO_LATITUDE


def review_places(user):
    user.press("Ctrl+4")
    page = user.window.pages["review"]
    user.click(page.tabs[1])
    return page.places


def test_the_heading_and_the_inspector_say_what_it_looks_like_and_the_map_has_no_pin(user, traveller):
    user.launch().select(traveller.angkor[0])
    assert sorted("Looks like Angkor Wat" in heading.detail for heading in user.headings) == [False, True]
    assert user.inspector.place.main.text() == "Looks like Angkor Wat"
    assert user.inspector.place.note.text().startswith("Siem Reap, Cambodia\nA guess")
    assert (user.session.timeline.snapshot.photos.lat[traveller.ids(traveller.angkor)] == NO_LATITUDE).all()
    user.select(traveller.elsewhere[0])
    assert user.inspector.place.main.text() == "No place"


def test_a_guess_is_confirmed_undone_and_turned_down_a_keystroke_each(user, traveller):
    page = review_places(user.launch())
    assert page.question.text() == "Was this at Angkor Wat?"
    user.press("Y")
    assert traveller.photo(traveller.angkor[0]).place.name == "Angkor Wat"
    user.press("Ctrl+Z")
    assert (page.index, traveller.photo(traveller.angkor[0]).place) == (0, None)
    user.press("N", "Ctrl+1")
    assert not any("Looks like" in heading.detail for heading in user.headings)
    assert review_places(user).items == []

from datetime import timedelta

import pytest

from photoorg.library import corrections
from tests import samples


@pytest.fixture
def corrected(house):
    """A corrected photo, beside another program's sidecar."""
    (path,) = house.shoot("a", "2022-08-06 11:00", 1, samples.NEWQUAY, kind="sea")
    theirs = samples.bag("dc:subject", "Old", "Wrong") + samples.bag("lr:hierarchicalSubject", "People|Old")
    path.with_suffix(".jpg.xmp").write_text(samples.xmp(theirs + "<darktable:history_end>7</darktable:history_end>"))
    house.index("labels")
    library, ids, events = house.library, house.ids([path]), [house.photo(path).event]
    made = [
        corrections.set_keyword(library.catalog, ids, "Zoë <&>", True),
        corrections.set_keyword(library.catalog, ids, "wrong", False),
        corrections.set_scene(library.catalog, ids, "office", True),
        corrections.set_rating(ids, 4),
        corrections.set_caption(ids, 'lang="x" first day'),
        corrections.shift_time(library.catalog, ids, timedelta(hours=1)),
        corrections.set_event_title(library.catalog, events, "Our day"),
        corrections.set_event_label(library.catalog, events, "wedding"),
    ]
    house.correct(*made)
    return path

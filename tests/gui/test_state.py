"""The window's state, with no window and no catalog."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.catalog.snapshot import PhotoColumns, Snapshot
from photoorg.gui.state.contents import Contents
from photoorg.gui.state.preferences import Preferences
from photoorg.gui.state.selection import Selection
from photoorg.gui.state.view_traits import ViewTraits
from photoorg.gui.state.window_state import MAX_ROW_HEIGHT, MIN_ROW_HEIGHT, WindowState
from photoorg.library.queries.timeline import Grouping, Timeline

GRID = ViewTraits(name="grid")
COVERS = ViewTraits(name="covers", shows_covers=True)
QUEUE = ViewTraits(name="queue", is_remembered=False, follows_search=False)
OVERLAY = ViewTraits(name="overlay", is_overlay=True)
VIEWS = [GRID, COVERS, QUEUE, OVERLAY]
PHOTOS = range(1, 13)


def timeline_of(photos, stack=()):
    """These of the library's photos, in one section. Those in `stack` lie under the first of them."""
    zeros = np.zeros(len(PHOTOS) + 1, int)
    columns = PhotoColumns(state=zeros, event=np.sign([0, *PHOTOS]), stack=np.isin([0, *PHOTOS], stack).astype(int))
    tiles = [photo for photo in photos if photo not in stack[1:]]
    return Timeline(
        snapshot=Snapshot(photos=columns),
        matching=np.array(photos, int),
        ids=np.array(tiles, int),
        photos_per_tile=np.array([len(stack) if photo in stack else 1 for photo in tiles], int),
        bounds=np.array([0, len(tiles)]),
    )


def showing(photos, stack=()):
    return WindowState.at_start(Preferences(), VIEWS).with_contents(Contents(timeline_of(photos, stack)))


def test_the_state_needs_no_qt():
    code = "import sys, photoorg.gui.state.window_state; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("left_on", "opens_on"), [("covers", COVERS), ("queue", GRID), ("overlay", GRID), ("gone", GRID)]
)
def test_the_window_opens_on_the_view_it_was_left_on_if_that_is_remembered(left_on, opens_on):
    assert WindowState.at_start(Preferences(view=left_on), VIEWS).view is opens_on


def test_the_grouping_follows_the_view_then_the_search_then_the_zoom():
    state = showing([1, 2])
    groupings = [state.with_row_height(height).grouping for height in (47, 48, 79, 80)]
    assert groupings == [Grouping.YEARS, Grouping.MONTHS, Grouping.MONTHS, Grouping.EVENTS]
    best_first = state.with_best_first(True)
    assert best_first.with_query("  ").arrangement == state.arrangement
    assert best_first.with_query("dog").grouping == Grouping.BEST
    assert best_first.with_query("dog").with_view(COVERS).grouping == Grouping.COVERS


def test_the_zoom_stays_within_its_range():
    assert showing([1]).with_row_height(1).row_height == MIN_ROW_HEIGHT
    assert WindowState.at_start(Preferences(row_height=9999), VIEWS).row_height == MAX_ROW_HEIGHT


def test_an_overlay_leaves_the_view_beneath_and_closes_on_a_search_or_another_view():
    state = showing([1]).with_view(COVERS).with_view(OVERLAY)
    assert (state.front_view, state.view, state.preferences.view) == (OVERLAY, COVERS, "covers")
    assert state.with_query("").overlay is OVERLAY
    assert state.with_query("dog").overlay is None
    assert state.with_view(COVERS).overlay is None


def test_the_selection_is_dropped_only_where_a_tile_changes_its_meaning():
    state = showing([1, 2]).with_all_selected()
    assert state.with_view(QUEUE).selected() == [1, 2]
    assert state.with_view(COVERS).selected() == []


def test_a_closed_stack_stands_for_its_photos_except_in_an_overlay():
    state = showing([1, 2, 3, 4], stack=(2, 3)).with_selection(Selection(frozenset([2]), 2))
    assert state.selected() == [2, 3]
    assert state.selected(with_stacks=False) == [2]
    assert state.with_view(OVERLAY).with_all_selected().selected() == [2]


def test_only_a_view_that_follows_the_search_is_empty_when_nothing_matches():
    assert not WindowState.at_start(Preferences(), VIEWS).is_view_empty
    assert showing([]).is_view_empty
    assert not showing([]).with_view(QUEUE).is_view_empty


def test_shift_extends_from_where_the_range_began():
    timeline = timeline_of([5, 4, 3, 2, 1])
    selection = Selection().choose(timeline, 2).choose(timeline, 4, extend=True).choose(timeline, 0, extend=True)
    assert (selection.photos, selection.current) == ({5, 4, 3}, 5)


orders = st.lists(st.sampled_from(PHOTOS), min_size=1, unique=True)
clicks = st.tuples(st.integers(0, 11), st.booleans(), st.booleans())


@given(orders, st.lists(st.tuples(st.lists(clicks, max_size=6), orders), min_size=1, max_size=5))
def test_any_clicks_and_new_timelines_select_only_what_is_shown(first_order, rounds):
    state = showing(first_order)
    for some_clicks, next_order in rounds:
        order = state.timeline.ids.tolist()
        for place, extend, add in some_clicks:
            index = place % len(order)
            photo = order[index]
            before = state.selection
            after = before.choose(state.timeline, index, extend=extend, add=add)
            start = before.range_start or before.current
            if extend and start in order:
                low, high = sorted([order.index(start), index])
                in_range = set(order[low : high + 1])
                assert after.photos == (in_range | before.photos if add else in_range)
            else:
                assert after.photos == (before.photos ^ {photo} if add else {photo})
            assert after.current == photo
            state = state.with_selection(after)
            assert state.selected() == [each for each in order if each in after.photos]
        before = state.selection
        state = state.with_contents(Contents(timeline_of(next_order)))
        assert state.selection.photos == before.photos & set(next_order)
        if before.current in state.selection.photos:
            assert state.selection.current == before.current

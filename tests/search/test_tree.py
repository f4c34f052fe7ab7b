"""The laws that a query's tree keeps, whatever the query."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.library import corrections
from photoorg.library.queries.searching import Searcher, without
from photoorg.search.context import Context
from photoorg.search.fields.table import SEARCH_FIELDS
from photoorg.search.keywords import Keywords
from photoorg.search.nodes.logic import And, Not, Or
from photoorg.search.pictures.frames import Frames
from photoorg.search.query import parse
from photoorg.search.tree import build_tree
from tests import samples
from tests.conftest import Household

# Any two of these stay two clauses when they are typed side by side.
CONDITIONS = ["2019", "2021-12", '"Zermatt"', "place:Austria", "is:favourite", "keyword:Oskar", '"long list"', "trip:x"]
WORDS = [
    "Zermatt",
    "zerm",
    "Wien",
    "Oskar",
    "bath",
    "May",
    "groceries",
    "trip",
    "last",
    "in",
    "not",
    "or",
    "*",
    "-2019",
]

conditions = st.sampled_from(CONDITIONS)
queries = st.lists(st.sampled_from([*CONDITIONS, *WORDS, "is:hidden"]), max_size=5).map(" ".join)


@pytest.fixture(scope="module")
def house(tmp_path_factory, towns):
    house = Household(tmp_path_factory.mktemp("tree"))
    zermatt = house.shoot("a", "2019-05-04 11:00", 3, samples.ZERMATT)
    vienna = house.shoot("b", "2021-12-25 11:00", 3, (48.2, 16.37))
    unplaced = house.shoot("c", "2019-08-01 11:00", 2)
    house.index()
    catalog = house.library.catalog
    house.correct(corrections.set_keyword(catalog, house.ids([zermatt[0], vienna[0]]), "Oskar", True))
    house.correct(corrections.set_keyword(catalog, house.ids([vienna[1]]), "Bath", True))
    house.correct(corrections.set_caption(house.ids([zermatt[0], unplaced[0]]), "A long list of groceries in May"))
    house.correct(corrections.set_favourite(house.ids([zermatt[1], vienna[0]]), True))
    (house.hidden,) = house.ids([zermatt[2]])
    house.correct(corrections.set_hidden([house.hidden], True))
    yield house
    house.library.close()


def found(house, query):
    return set(Searcher(house.library).ranked(query).ids.tolist())


def tree_of(house, query):
    clauses = parse(query, date(2024, 7, 10), [field.name for field in SEARCH_FIELDS])
    return build_tree(query, clauses, context_of(house), SEARCH_FIELDS)


def context_of(house):
    """A context without the model."""
    catalog = house.library.catalog
    snapshot = catalog.snapshot()
    vectors = house.library.vectors
    frames = Frames(vectors, len(snapshot.listed), house.library.moment_vectors, catalog.moments.clips())
    return Context(catalog, snapshot, Keywords(catalog, snapshot), vectors, frames, None)


def ids_of(context, node):
    return set(np.flatnonzero(node.match(context, context.snapshot.listed).photos).tolist())


@given(conditions, conditions)
def test_typed_operators_are_those_of_sets(house, one, other):
    assert found(house, f"{one} {other}") == found(house, one) & found(house, other)
    assert found(house, f"{one} or {other}") == found(house, one) | found(house, other)
    assert found(house, f"{one} -{other}") == found(house, one) - found(house, other)
    assert found(house, f"{one} not {other}") == found(house, f"{one} -{other}")


@given(queries, queries)
def test_any_trees_can_be_nested(house, one_query, other_query):
    context = context_of(house)
    one = tree_of(house, one_query)
    other = tree_of(house, other_query)
    assert ids_of(context, Not(Not(one))) == ids_of(context, one)
    assert ids_of(context, Or((one, other))) == ids_of(context, one) | ids_of(context, other)
    assert ids_of(context, And((one, Not(other)))) <= ids_of(context, one)
    assert Not(Not(one)).chips() == one.chips()


@given(queries, st.integers(0, 1000))
def test_a_tree_matches_only_among_the_photos_that_it_is_given(house, query, seed):
    context = context_of(house)
    listed = context.snapshot.listed
    among = listed & (np.random.default_rng(seed).random(len(listed)) < 0.5)
    given_mask = among.copy()
    assert not (tree_of(house, query).match(context, among).photos & ~among).any()
    assert (among == given_mask).all()


@given(queries, queries)
def test_matching_leaves_nothing_behind(house, earlier, query):
    used = context_of(house)
    tree = tree_of(house, query)
    ids_of(used, tree_of(house, earlier))
    assert ids_of(used, tree) == ids_of(used, tree) == ids_of(context_of(house), tree)
    assert tree == tree_of(house, query)


@given(queries)
def test_results_have_scores_and_their_chips_can_be_removed(house, query):
    ids, scores, results = Searcher(house.library).ranked(query, best_first=True)
    assert len(ids) == len(scores)
    assert (scores >= 0).all()
    assert scores.tolist() == sorted(scores.tolist(), reverse=True)
    assert all(len(without(query, chip)) < len(query) for chip in results.chips)
    assert "is:hidden" in query or house.hidden not in ids


@pytest.mark.parametrize("other", ["*", "trip"])
def test_one_side_of_an_or_does_not_change_how_the_other_is_read(house, other):
    expected = found(house, "Zermatt") | found(house, other)
    assert found(house, f"Zermatt or {other}") == found(house, f"{other} or Zermatt") == expected

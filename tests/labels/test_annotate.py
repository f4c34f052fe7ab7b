from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from photoorg.arrays import unit
from photoorg.geo import to_points
from photoorg.labels import context, vocabulary
from photoorg.labels.annotate import EventPhotos, annotate, best_label
from photoorg.labels.context import Reason
from photoorg.labels.leanings import leanings
from photoorg.labels.teaching import Examples, LabelKind, Lessons
from photoorg.labels.weights import shipped_weights
from photoorg.places.kinds import kinds
from photoorg.places.place import PlaceKind


def test_the_fitted_weights_are_for_this_vocabulary():
    """If not, run training/fit.py."""
    assert (shipped_weights().scenes.ids, shipped_weights().events.ids) == (
        list(vocabulary.scenes()),
        list(vocabulary.event_labels()),
    )


def test_the_vocabulary_names_only_what_exists():
    known_kinds = {PlaceKind.OWN, *(kind.words for kind in kinds().values())}
    for label in vocabulary.event_labels().values():
        assert {*label.likely, *label.unlikely} <= set(vocabulary.scenes())
        assert set(label.gives_way_to) <= set(vocabulary.event_labels())
        assert set(label.kinds) <= known_kinds
        assert label.category in (None, *list(vocabulary.event_labels())[: vocabulary.PAPER_EVENTS])


def test_the_south_skis_in_july():
    def reasons(latitude):
        occasion = context.Occasion(datetime(2020, 7, 20, 11), latitude)
        return context.reasons(vocabulary.event_label("skiing"), occasion)

    assert [reasons(-45), reasons(None), reasons(46)] == [[Reason.IN_SEASON], [], [Reason.OUT_OF_SEASON]]


def test_each_reason_was_fitted_to_speak_the_way_that_it_reads():
    weights = dict(zip(Reason, shipped_weights().evidence[-len(Reason) :], strict=True))
    speaking_for = {reason for reason, weight in weights.items() if weight > 0}
    assert speaking_for == {Reason.PLACE_FITS, Reason.DATE_FITS, Reason.IN_SEASON}


def test_closeness_falls_with_time_and_distance_and_missing_gps_adds_nothing():
    instants = np.array([0, 60, 120, 180, 9000])
    points = to_points([50, 50, 51, np.nan, np.nan], np.zeros(5))
    same_spot, far_away, without_gps, much_later = context.closeness(instants, points).sum(axis=1)
    assert same_spot > far_away > much_later
    assert abs(far_away - without_gps) < 1e-6


@pytest.mark.parametrize("seed", range(5))
def test_no_label_of_the_users_takes_away_a_scene_that_the_photos_show_without_it(seed):
    chance = np.random.default_rng(seed)
    prompts = unit(shipped_weights().scenes.prompts - shipped_weights().scenes.prompts.mean(axis=0))
    of_settings = np.flatnonzero(shipped_weights().scenes.speaks_for[:, :11].any(axis=1))
    vectors = unit(shipped_weights().centre + 0.3 * prompts[chance.choice(of_settings, size=(1, 2))].sum(axis=1))
    photos = EventPhotos(
        np.repeat(vectors, 6, axis=0), 600 * np.arange(6), np.full((6, 3), np.nan), label="", is_users_label=True
    )
    plain = annotate(photos, Lessons()).has_scene
    assert plain.any()
    for label in vocabulary.event_labels():
        assert annotate(replace(photos, label=label), Lessons()).has_scene[plain].all()


def test_a_party_that_is_likely_a_birthday_party_is_one():
    assert best_label({"party": 2, "birthday-party": 1}, {})[0] == "birthday-party"
    assert best_label({"party": 2, "birthday-party": 0}, {})[0] == "party"
    assert best_label({"party": -2}, {"party": 1}) == ("", 0)


def lean(label, shares, trips):
    table = np.zeros((len(shares), len(vocabulary.event_labels())))
    column = list(vocabulary.event_labels()).index(label)
    table[:, column] = shares
    return leanings(table, np.full(len(shares), 8), np.array(trips))[:, column]


def test_a_trip_speaks_for_cycling_on_its_own_days_only_and_never_for_skiing():
    shares, trips = [0.4, 0.4, 0.4, 0, 0, 0], [1, 1, 1, 1, 2, 0]
    *_, on_the_tour, on_another_trip, at_home = lean("cycling", shares, trips)
    assert on_the_tour > at_home + 2
    assert on_another_trip == at_home
    assert len(set(lean("skiing", shares, trips)[3:])) == 1


def test_a_habit_speaks_for_a_label():
    assert lean("hiking", [0.1] + [0.5] * 30, [0] * 31)[0] > lean("hiking", [0.1] + [0] * 30, [0] * 31)[0] + 0.5


def library(seed=0):
    """The embeddings of twenty kinds of photo, twenty of each in a row."""
    chance = np.random.default_rng(seed)
    typical = np.repeat(chance.normal(size=(20, 768)), 20, axis=0)
    noise = 1.3 * chance.normal(size=(400, 768))
    return unit(typical + noise).astype(np.float32)


NO_PHOTOS = np.zeros((0, 768), np.float32)
FIRST_KIND = list(range(20))


def test_five_examples_teach_their_kind_and_the_lesson_can_be_stored():
    vectors = library()
    learned = Lessons.learn({"scene:mine": Examples(yes=vectors[:5], no=NO_PHOTOS)}, vectors)
    restored = Lessons.from_bytes(learned.to_bytes())
    assert np.flatnonzero(restored.verdicts(vectors, ["scene:mine"]) > 0).tolist() == FIRST_KIND


def test_examples_with_nothing_in_common_do_not_flood_the_library():
    vectors = library()
    one_each_of_five_kinds = vectors[:100:20]
    other_kinds = vectors[100:]
    lessons = Lessons.learn({"scene:mine": Examples(yes=one_each_of_five_kinds, no=NO_PHOTOS)}, vectors)
    assert not (lessons.verdicts(other_kinds, ["scene:mine"]) > 0).any()


def test_removals_teach_against_a_label_only_on_photos_like_them():
    vectors = library()
    lessons = Lessons.learn({"scene:coast": Examples(yes=NO_PHOTOS, no=vectors[:4])}, vectors)
    _, logits = lessons.apply(LabelKind.SCENE, ["coast"], np.full((400, 1), 3.0), vectors)
    assert np.flatnonzero(logits < 0).tolist() == FIRST_KIND

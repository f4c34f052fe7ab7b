from datetime import datetime

import numpy as np

from photoorg.arrays import unit
from photoorg.geo import to_points
from photoorg.labels import context, vocabulary
from photoorg.labels.detectors import shipped_weights
from photoorg.labels.teaching import Examples, LabelKind, Lessons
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
        assert set(label.kinds) <= known_kinds
        assert label.category in (None, *list(vocabulary.event_labels())[: vocabulary.PAPER_EVENTS])


def test_the_south_skis_in_july():
    def evidence(latitude):
        occasion = context.Occasion(datetime(2020, 7, 20, 11), latitude)
        return sum(context.reasons(vocabulary.event_label("skiing"), occasion).values())

    assert evidence(-45) > 0
    assert evidence(None) == 0
    assert evidence(46) < 0


def test_closeness_falls_with_time_and_distance_and_missing_gps_adds_nothing():
    instants = np.array([0, 60, 120, 180, 9000])
    points = to_points([50, 50, 51, np.nan, np.nan], np.zeros(5))
    same_spot, far_away, without_gps, much_later = context.closeness(instants, points)
    assert same_spot > far_away > much_later
    assert abs(far_away - without_gps) < 1e-6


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

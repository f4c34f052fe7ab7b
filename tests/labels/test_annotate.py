from datetime import datetime

import numpy as np

from photoorg.arrays import unit
from photoorg.geo import to_points
from photoorg.labels import context, vocabulary
from photoorg.labels.detectors import fitted
from photoorg.labels.teaching import Examples, Lessons
from photoorg.places.kinds import kinds


def test_the_fitted_weights_are_for_this_vocabulary():
    """If not, run training/fit.py."""
    assert (fitted().scenes.ids, fitted().events.ids) == (list(vocabulary.scenes()), list(vocabulary.event_labels()))


def test_the_vocabulary_names_only_what_exists():
    known_kinds = {"own", *(kind.words for kind in kinds().values())}
    for label in vocabulary.event_labels().values():
        assert {*label.likely, *label.unlikely} <= set(vocabulary.scenes())
        assert set(label.kinds) <= known_kinds
        assert label.category in (None, *list(vocabulary.event_labels())[: vocabulary.PAPER_EVENTS])


def test_the_south_skis_in_july():
    def evidence(latitude):
        return sum(
            context.reasons(
                vocabulary.event_label("skiing"), context.Occasion(datetime(2020, 7, 20, 11), latitude)
            ).values()
        )

    assert evidence(-45) > evidence(None) == 0 > evidence(46)


def test_closeness_falls_with_time_and_distance_and_missing_gps_adds_nothing():
    links = context.closeness(np.array([0, 60, 120, 180, 9000]), to_points([50, 50, 51, np.nan, np.nan], np.zeros(5)))
    assert links[0] > links[1] > links[3]
    assert abs(links[1] - links[2]) < 1e-6


def library(seed=0):
    """Twenty kinds of photo, twenty of each."""
    chance = np.random.default_rng(seed)
    return unit(np.repeat(chance.normal(size=(20, 768)), 20, 0) + 1.3 * chance.normal(size=(400, 768))).astype(
        np.float32
    )


def test_five_examples_teach_their_kind_and_the_lesson_can_be_stored():
    vectors = library()
    lessons = Lessons.from_bytes(Lessons.learn({"scene:mine": Examples(vectors[:5], vectors[:0])}, vectors).to_bytes())
    assert np.flatnonzero(lessons.verdicts(vectors, ["scene:mine"]) > 0).tolist() == list(range(20))


def test_examples_with_nothing_in_common_do_not_flood_the_library():
    vectors = library()
    lessons = Lessons.learn({"scene:mine": Examples(vectors[:100:20], vectors[:0])}, vectors)
    assert not (lessons.verdicts(vectors[100:], ["scene:mine"]) > 0).any()


def test_removals_teach_against_a_label_only_on_photos_like_them():
    vectors = library()
    lessons = Lessons.learn({"scene:coast": Examples(vectors[:0], vectors[:4])}, vectors)
    _, logits = lessons.apply("scene", ["coast"], np.full((400, 1), 3.0), vectors)
    assert np.flatnonzero(logits < 0).tolist() == list(range(20))

"""Recognizing places among the shipped sights, from embeddings made to be like those of photos."""

import numpy as np
import pytest

from photoorg.arrays import unit
from photoorg.geo import km_between, to_points
from photoorg.models.table import TEXT_TOWER
from photoorg.places.recognition import recognize, shipped_sights
from photoorg.places.sight import Sight
from photoorg.places.towns import countries
from photoorg.vision.shape import WIDTH
from tests.stand_in import picture_of


def name_for(*vectors):
    sight = recognize(np.array(vectors, np.float32).reshape(-1, WIDTH), shipped_sights())
    return sight and sight.name


def pictures(*names):
    return [picture_of(name, seed) for seed, name in enumerate(names)]


def plain_pictures(count):
    """Each is of something that might be anywhere."""
    rivals, chance = shipped_sights().rivals, np.random.default_rng(0)
    noise = unit(chance.standard_normal((count, WIDTH)))
    return list(unit(0.2 * rivals[chance.integers(len(rivals), size=count)] + noise))


def test_a_sight_is_recognized_among_the_days_other_photos():
    assert name_for(*pictures("Angkor Wat"), *plain_pictures(80)) == "Angkor Wat"


@pytest.mark.parametrize("count", [0, 1, 30, 3000])
def test_photos_of_things_that_might_be_anywhere_get_no_guess(count):
    assert name_for(*plain_pictures(count)) is None


def test_several_sights_of_one_town_name_the_town():
    assert name_for(*pictures("Eiffel Tower", "Louvre", "Arc de Triomphe")) == "Paris"
    assert name_for(*pictures("Eiffel Tower", "Eiffel Tower", "Eiffel Tower", "Louvre")) == "Eiffel Tower"


def test_sights_far_apart_as_in_a_park_of_miniatures_get_no_guess():
    assert name_for(*pictures("Eiffel Tower", "Taj Mahal", "Stonehenge")) is None


def test_a_burst_counts_as_one_photo():
    eiffel, taj = pictures("Eiffel Tower", "Taj Mahal")
    assert name_for(*[eiffel] * 10, taj) is None
    assert name_for(*pictures("Eiffel Tower", "Eiffel Tower", "Taj Mahal")) == "Eiffel Tower"


def test_a_sight_is_worded_for_a_title_a_sentence_and_a_list():
    sight = Sight("at the cliffs of Étretat", 49.7, 0.2, "FR")
    assert (sight.preposition, sight.spoken) == ("at", "the cliffs of Étretat")
    assert (sight.text, sight.is_town) == ("Cliffs of Étretat, France", False)
    assert Sight.from_json(sight.to_json()) == sight
    assert Sight("in Kyoto", 35, 135.8, "JP", "Kyoto").text == "Kyoto, Japan"


def test_every_shipped_sight_has_a_preposition_a_country_and_its_own_position():
    sights = shipped_sights()
    listed = [sights[row] for row in range(len(sights.records))]
    assert len(listed) == len(sights.vectors) == len(sights.handicaps) > 3000
    assert {sight.preposition for sight in listed} == {"at", "in", "on"}
    assert {sight.country_code for sight in listed} <= set(countries())
    points = to_points([sight.lat for sight in listed], [sight.lon for sight in listed])
    assert km_between(points, sights.points).max() < 0.1


def test_the_shipped_embeddings_are_of_the_model_in_use(model):
    sights = shipped_sights()
    vector = model.load(TEXT_TOWER)("a photo taken at the Taj Mahal, Agra, India.")
    cosines = sights.vectors @ vector
    assert (sights[cosines.argmax()].name, cosines.max() > 0.95) == ("Taj Mahal", True)

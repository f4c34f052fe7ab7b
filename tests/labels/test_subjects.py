import numpy as np
import pytest

from photoorg.labels import vocabulary
from photoorg.labels.openings import opening
from photoorg.labels.subjects import PLAIN, choose_subjects, subject_shares, subjects
from photoorg.labels.weights import shipped_weights


def test_the_fitted_prompts_are_for_these_subjects():
    """If not, run training/fit.py."""
    weights = shipped_weights()
    assert len(weights.subject_starts) == len(subjects()) > 300
    assert len(weights.subject_prompts) == sum(len(subject.prompts) for subject in subjects().values())


def test_the_labels_name_only_headings_that_exist():
    headings = {subject.heading for subject in subjects().values()}
    assert all(heading.replace(".", "").replace(" ", "").isalpha() for heading in headings)
    for label in vocabulary.event_labels().values():
        for start in (start for starts in label.with_subject.values() for start in starts):
            assert any(heading.startswith(start) for heading in headings - {PLAIN})


def shares(*photos):
    return subject_shares(np.array([[photo.get(words, 0.0) for words in subjects()] for photo in photos]))


def test_a_few_photos_of_a_castle_count_in_a_long_day_and_a_sport_needs_more():
    assert list(shares(*[{"a castle": 0.2, "tennis": 0.2}] * 4, *[{"a road": 0.5}] * 20)) == ["a castle"]


def test_what_no_photo_leads_with_is_no_subject():
    assert set(shares(*[{"the sea": 0.4, "waves": 0.3, "a reef": 0.2}] * 4)) == {"the sea", "waves"}


def test_a_subject_that_the_whole_library_has_gives_way_to_a_rare_one():
    days = [{"the dog": 0.2, "seals": 0.1}] + [{"the dog": 0.2}] * 20
    assert list(choose_subjects(days, beside=[[]] * len(days))[0]) == ["seals", "the dog"]


def test_of_two_days_of_temples_the_one_with_fewer_is_named_after_something_else():
    days = [{"temples": 0.3}, {"temples": 0.12, "deer": 0.1}] + [{}] * 50
    assert list(choose_subjects(days, beside=[[]] * len(days))[1]) == ["temples", "deer"]
    assert list(choose_subjects(days, beside=[[1], [0]] + [[]] * 50)[1]) == ["deer", "temples"]


@pytest.mark.parametrize(
    ("label", "chosen", "place", "words"),
    [
        ("sightseeing", {"temples": True, "shrines": True, "deer": True}, "Kyoto town", "Temples and deer"),
        ("sightseeing", {"temples": True, "deer": False}, "", "Temples"),
        ("boating", {"the sea": True, "seals": True, "a sunset": True}, "", "Seals and a boat trip"),
        ("hiking", {"a summit": True}, "", "Hike to a summit"),
        ("cycling", {"bicycles": True, "a castle": False}, "", "Bike ride to a castle"),
        ("wedding", {"churches": True}, "", "Wedding"),
        ("urban-tour", {"a palace": True}, "Buckingham Palace palace", "City walk"),
        ("", {"a lake": True}, "Derwent Water lake", ""),
        ("", {"portraits": True, "an air show": False}, "", "An air show"),
        ("", {"portraits": True}, "", "Portraits"),
        ("urban-tour", {"portraits": True}, "", "City walk"),
        ("yard-park", {}, "", ""),
        ("", {"no longer a subject": True}, "", ""),
        ("My {own} label", {"temples": True}, "", "My {own} label"),
    ],
)
def test_how_a_title_opens(label, chosen, place, words):
    assert opening(vocabulary.event_label(label), chosen, place).words == words

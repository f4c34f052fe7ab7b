import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.search.terms import terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Zoë", "zoe"),
        ("Łódź", "LODZ"),
        ("parties", "party"),
        ("Land's End", "lands end"),
        ("beaches", "beach"),
        ("Zu\u0308rich", "Zürich"),
        ("Straße", "strasse"),
        ("Parties", "party"),
        ("children", "child"),
        ("selfies", "selfie"),
        ("Anna's", "anna"),
        ("Zoë’s Cafés", "zoe cafe"),
        ("Straße", "STRASSE"),
        ("ﾊﾞｽ", "バス"),
        ("ёлка", "Елка"),
        ("שָׁלוֹם", "שלום"),
        ("Αθήνα", "αθηνα"),
    ],
)
def test_these_are_the_same(one, other):
    assert terms(one) == terms(other)


@pytest.mark.parametrize(
    "pair", ["Andrea Andreas", "Luca Lucas", "William Williams", "バス ハス", "दिल दाल", "мой мои", "ป่า ป้า", "밤 봄"]
)
def test_these_are_not(pair):
    one, other = pair.split()
    assert terms(one) != terms(other)


def test_names_that_end_in_s_are_not_plurals():
    assert terms("Paris glass bus") == ["paris", "glass", "bus"]


def test_an_indic_word_stays_whole():
    assert terms("दिल्ली, भारत") == ["दिल्ली", "भारत"]


@given(st.text())
def test_composed_and_decomposed_text_have_the_same_terms(text):
    assert terms(unicodedata.normalize("NFC", text)) == terms(unicodedata.normalize("NFD", text))


@given(st.text(st.characters(max_codepoint=127)))
def test_ascii_is_split_as_any_text_is(text):
    assert [*terms(text), "e"] == terms(f"{text} é")

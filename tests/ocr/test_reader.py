import numpy as np
import pytest

from photoorg.ocr.lines import as_text
from photoorg.ocr.reader import TextReader
from tests import samples

LINES = ("Harbour Bakery", "Two croissants 4.80", "Thank you")


@pytest.fixture(scope="module")
def reader():
    return TextReader()


@pytest.mark.parametrize("degrees", [0, 8, 90, 180, 270])
def test_lines_are_read_in_order_whichever_way_up_they_are(reader, degrees):
    picture = samples.lettered(*LINES).rotate(degrees, expand=True, fillcolor="white")
    assert as_text(reader.read(np.asarray(picture))) == "\n".join(LINES)


def test_a_words_box_holds_just_that_word(reader):
    picture = samples.lettered(*LINES)
    word = reader.read(np.asarray(picture))[1][1]
    box = np.multiply(word[1:], [*picture.size, *picture.size]).round().astype(int).tolist()
    picture.paste("white", box)
    assert word.text == "croissants"
    assert as_text(reader.read(np.asarray(picture))).split() == "Harbour Bakery Two 4.80 Thank you".split()


@pytest.mark.parametrize("size", [(1500, 2100), (1000, 8000)], ids=["a page", "a scrolled screenshot"])
def test_small_print_is_read(reader, size):
    lines = [f"Clause {number} binds the tenant" for number in range(100, 112)]
    text = as_text(reader.read(np.asarray(samples.lettered(*lines, size=size, letters=22))))
    assert text.splitlines() == lines


@pytest.mark.parametrize("size", [(320, 240), (1, 1), (3000, 2), (2, 3000)])
def test_a_picture_without_text_has_none_whatever_its_shape(reader, size):
    assert reader.read(np.asarray(samples.noise(1).resize(size))) == []

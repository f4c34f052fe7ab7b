"""Reading a picture: each strip of text by itself, whichever way up it is, and then all of them in order."""

from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from photoorg.arrays import Floats, Ints, Pixels
from photoorg.errors import PhotoorgError
from photoorg.ocr.finding import Strip, as_input, find_strips, size_of
from photoorg.ocr.lines import Lines, ReadWord
from photoorg.shipped import package_file
from photoorg.vision.encoders import open_session

_PACKAGE = "rapidocr"
_HEIGHT = 48  # pixels, of a strip as the recognizing model takes it
_NARROWEST = 16
_WIDEST = 3200
_BLANK = 0  # the model's symbol for a gap between characters
_SURE = 0.8  # the mean probability of a word's characters, for it to be kept
_SURELY_UPRIGHT = 0.9  # a strip that is read with less is tried the other way up too
_TALL = 1.5  # a strip that is more than so many times as high as it is wide runs up or down
_FEWEST_CHARACTERS = 2  # in a picture's longest word; any knot or window can be taken for one letter
_SAME_LINE = 0.5  # strips are on one line if their middles are less than this part of their height apart
_DIGITS = 4  # of a box's fractions


class _Word(NamedTuple):
    text: str
    confidence: float
    start: float  # from 0 to 1 along its strip
    end: float


class _Read(NamedTuple):
    strip: Strip  # turned so that its words run along its first edge
    words: list[_Word]

    @property
    def confidence(self) -> float:
        """The mean probability of its characters."""
        length = sum(len(word.text) for word in self.words)
        return sum(word.confidence * len(word.text) for word in self.words) / max(length, 1)


def _model_file(name: str) -> Path:
    try:
        return package_file(_PACKAGE, f"models/{name}")
    except FileNotFoundError as error:
        raise PhotoorgError("The model that reads text in photos is missing. Install photoorg again.") from error


def _cut_out(pixels: Pixels, strip: Strip) -> Pixels:
    """The strip, level and at the model's height."""
    width, height = size_of(strip)
    columns = min(max(round(_HEIGHT * width / height), _NARROWEST), _WIDEST)
    # Large letters are cut out larger and then reduced, since warping alone would skip pixels.
    zoom = max(round(height / _HEIGHT), 1)
    corners = zoom * np.array([[0, 0], [columns, 0], [columns, _HEIGHT]], np.float32)
    warp = cv2.getAffineTransform(strip[:3].astype(np.float32), corners)
    size = (zoom * columns, zoom * _HEIGHT)
    cut = cv2.warpAffine(pixels, warp, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(cut, (columns, _HEIGHT), interpolation=cv2.INTER_AREA))


def _decoded(probabilities: Floats, alphabet: list[str]) -> list[_Word]:
    """The words in the model's output, which is steps by symbols. A symbol may last for several steps (CTC)."""
    symbols: Ints = probabilities.argmax(axis=1)
    steps = np.flatnonzero((symbols != _BLANK) & (np.diff(symbols, prepend=_BLANK) != 0)).tolist()
    half_a_character = len(symbols) / max(len(steps), 1) / 2
    words = []
    for is_space, group in groupby(steps, lambda step: alphabet[symbols[step]].isspace()):
        own = list(group)
        if not is_space:
            text = "".join(alphabet[symbol] for symbol in symbols[own])
            start = max((own[0] + 0.5 - half_a_character) / len(symbols), 0)
            end = min((own[-1] + 0.5 + half_a_character) / len(symbols), 1)
            words.append(_Word(text, float(probabilities[own, symbols[own]].mean()), start, end))
    return words


def _placed(word: _Word, strip: Strip, pixels: Pixels) -> ReadWord:
    along = strip[1] - strip[0]
    corners = np.array([corner + part * along for corner in (strip[0], strip[3]) for part in (word.start, word.end)])
    height, width, _ = pixels.shape
    fractions = np.clip(corners / np.array([width, height]), 0, 1).round(_DIGITS)
    return ReadWord(word.text, *fractions.min(axis=0).tolist(), *fractions.max(axis=0).tolist())


def _in_reading_order(reads: list[_Read]) -> list[list[_Read]]:
    """The strips as lines. Across and down are those of the text, which may be tilted or sideways."""
    across = np.sum([read.strip[1] - read.strip[0] for read in reads], axis=0)
    down = np.array([-across[1], across[0]]) / max(float(np.hypot(*across)), 1)

    def depth(read: _Read) -> float:
        return float(read.strip.mean(axis=0) @ down)

    lines: list[list[_Read]] = []
    for read in sorted(reads, key=depth):
        if lines and depth(read) - depth(lines[-1][0]) < _SAME_LINE * min(size_of(read.strip)):
            lines[-1].append(read)
        else:
            lines.append([read])
    return [sorted(line, key=lambda read: float(read.strip[0] @ across)) for line in lines]


class TextReader:
    """Reads one picture in each call, on one core. Several threads may use it at once."""

    def __init__(self) -> None:
        cv2.setNumThreads(0)  # the caller has a thread on each core
        self._detector = open_session(_model_file("PP-OCRv6_det_small.onnx"))
        self._recognizer = open_session(_model_file("PP-OCRv6_rec_small.onnx"))
        characters = self._recognizer.get_modelmeta().custom_metadata_map["character"]
        self._alphabet = ["", *characters.splitlines(), " "]

    def may_have_text(self, pixels: Pixels) -> bool:
        """Whether anything in the picture looks like text. A thumbnail is enough to tell."""
        return bool(find_strips(pixels, self._detector))

    def _read_along(self, pixels: Pixels, strip: Strip) -> _Read:
        probabilities = self._recognizer.run(None, {"x": as_input(_cut_out(pixels, strip))})[0][0]
        return _Read(strip, _decoded(probabilities, self._alphabet))

    def _read_strips(self, pixels: Pixels) -> list[_Read]:
        reads = []
        is_upside_down = False  # how the last strip that needed a second try was; the next is likely to be the same
        for found in find_strips(pixels, self._detector):
            width, height = size_of(found)
            strip = np.roll(found, -1, axis=0) if height > _TALL * width else found
            first, second = strip, np.roll(strip, 2, axis=0)
            if is_upside_down:
                first, second = second, first
            read = self._read_along(pixels, first)
            if read.confidence < _SURELY_UPRIGHT:
                turned = self._read_along(pixels, second)
                if turned.confidence >= _SURELY_UPRIGHT and any(len(word.text) > 2 for word in turned.words):
                    read = turned
                    is_upside_down = not is_upside_down
            reads.append(read)
        return reads

    def read(self, pixels: Pixels) -> Lines:
        """The words in these RGB pixels that can be read with confidence."""
        reads = []
        for strip, words in self._read_strips(pixels):
            if sure := [word for word in words if word.confidence >= _SURE]:
                reads.append(_Read(strip, sure))
        lengths = (sum(map(str.isalnum, word.text)) for read in reads for word in read.words)
        if max(lengths, default=0) < _FEWEST_CHARACTERS:
            return []
        return [
            [_placed(word, read.strip, pixels) for read in line for word in read.words]
            for line in _in_reading_order(reads)
        ]

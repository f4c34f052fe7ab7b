"""Where in one photo a query matched: at which moment of a clip, and on which words of its text."""

from collections.abc import Iterable

from photoorg.ocr.lines import Lines, ReadWord
from photoorg.search.context import Context
from photoorg.search.fields.pictures import CLOSEST, TEXT
from photoorg.search.lexicon import STOP_WORDS
from photoorg.search.match import UNFINISHED, Chip, ChipKind
from photoorg.search.terms import terms
from photoorg.text import singular

_WITH_WORDS = (ChipKind.WORDS, ChipKind.NAME, ChipKind.PLACE, TEXT)


def best_moment(context: Context, chips: Iterable[Chip], photo: int) -> float | None:
    """The seconds into the clip at which it best shows what was asked for. None if nothing was, or it is no clip."""
    asked = [chip for chip in chips if not chip.negated]
    described = [chip for chip in asked if chip.kind in (ChipKind.WORDS, ChipKind.PLACE, CLOSEST) or chip.also_words]
    things = [chip for chip in described if chip.kind != ChipKind.PLACE]  # with these, a place only narrows
    text = " ".join(chip.text.removesuffix(UNFINISHED) for chip in things or described)
    if not text or context.pictures is None or not (moments := context.catalog.moments.of(photo)):
        return None
    return moments[context.pictures.best_moment(text, list(moments))]


def matched_words(lines: Lines, chips: Iterable[Chip]) -> list[ReadWord]:
    """The words of a photo's text that the query asks for."""
    patterns = []  # with a space at each end that has to be the end of a term
    for chip in chips:
        if chip.kind in _WITH_WORDS and not chip.negated:
            wanted = [f" {singular(term)} " for term in terms(chip.text) if chip.kind == TEXT or term not in STOP_WORDS]
            if wanted and (chip.kind == TEXT or chip.text.endswith(UNFINISHED)):
                wanted[-1] = wanted[-1].rstrip()
            patterns += wanted

    def is_matched(word: ReadWord) -> bool:
        own = f" {' '.join(map(singular, terms(word.text)))} "
        return any(pattern in own for pattern in patterns)

    return [word for line in lines for word in line if is_matched(word)]

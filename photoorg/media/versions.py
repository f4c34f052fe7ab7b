"""Whether a file is an earlier one that an editor has saved again."""

from photoorg.media.companions import same_shot
from photoorg.media.facts import Facts

_SMALLEST_SEEN_CROP = 0.5  # of the pixels; a smaller part is too often not found in a thumbnail


def is_one_shot(old: Facts, new: Facts) -> bool:
    """False only where the files themselves say when, or by what, they were taken, and disagree."""
    return same_shot(old.without_sidecars_time, new.without_sidecars_time)


def are_dated(old: Facts, new: Facts) -> bool:
    return old.without_sidecars_time.has_own_time and new.without_sidecars_time.has_own_time


def may_be_edited_beyond_recognition(old: Facts, new: Facts) -> bool:
    """For two files that look unlike, but have one time and camera, as a batch of scans has too."""
    has_same_exposure = bool(old.exposure) and old.exposure == new.exposure
    return has_same_exposure or new.width * new.height < _SMALLEST_SEEN_CROP * old.width * old.height

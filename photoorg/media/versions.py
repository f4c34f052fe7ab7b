"""Whether a file is an earlier one that an editor has saved again."""

from photoorg.media.companions import same_shot
from photoorg.media.facts import Facts

_SMALLEST_RECOGNISED_CROP = 0.5  # as a share of the pixels; a smaller crop is too often not found in a thumbnail


def same_shot_without_sidecars(old: Facts, new: Facts) -> bool:
    """Whether both may be of one shot, going by their own times and cameras, and not by any sidecar's date."""
    return same_shot(old.without_sidecars_time, new.without_sidecars_time)


def are_dated(old: Facts, new: Facts) -> bool:
    """Whether both files have a time in their own tags, leaving sidecars aside."""
    return old.without_sidecars_time.has_own_time and new.without_sidecars_time.has_own_time


def may_be_edited_beyond_recognition(old: Facts, new: Facts) -> bool:
    """Whether the new file may be an edit of the old, given that they look unlike but have one time and camera.

    The time and camera are not enough, since a batch of scans shares them too.
    """
    has_same_exposure = bool(old.exposure) and old.exposure == new.exposure
    is_small_crop = new.width * new.height < _SMALLEST_RECOGNISED_CROP * old.width * old.height
    return has_same_exposure or is_small_crop

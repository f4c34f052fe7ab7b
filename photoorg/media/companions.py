"""Which files of one folder are one photo: RAW and JPEG, a Live Photo's still and clip, an edited twin."""

import os
import re

from photoorg.media.dates import zone_between
from photoorg.media.facts import Facts
from photoorg.media.formats import Medium

# Google Photos' "-edited" in each of its languages, and the E in an iPhone's IMG_E1234
_EDIT_MARK = re.compile(
    r"[-_ ](edited|modifié|modifie\u0301|bearbeitet|modificato|editado|ha editado|bewerkt|edytowane|redigerad"
    r"|redigeret|redigert|muokattu|upraveno|編集済み)$|(?<=^IMG_)E(?=\d{4})",
    re.IGNORECASE,
)
# What tells the two files of one shot apart on Pixel phones, and in iCloud's downloads
_PAIR_MARK = re.compile(r"\.RAW-0\d\.(MP\.)?(COVER|ORIGINAL)$|_HEVC$", re.IGNORECASE)
_LIVE_SECONDS = 6  # the longest that a Live Photo's clip lasts, and so the most that its time differs from the still's
_SHOWING_ORDER = (Medium.STILL, Medium.RAW, Medium.VIDEO)


def without_edit_mark(stem: str) -> str:
    return _EDIT_MARK.sub("", stem)


def is_edited(name: str) -> bool:
    stem, _ = os.path.splitext(name)
    return bool(_EDIT_MARK.search(stem))


def family_name(name: str) -> str:
    """The part of a file's name that its companions share: "img_1234" for IMG_E1234.JPG."""
    stem, _ = os.path.splitext(name)
    return _PAIR_MARK.sub("", without_edit_mark(stem)).lower()


def same_shot(one: Facts, other: Facts) -> bool:
    """Whether two files may be of one shot. Only a time or a camera that both give, and that differs, rules it out."""
    is_same_medium = one.medium == other.medium
    if is_same_medium and one.camera and other.camera and one.camera != other.camera:
        return False
    if not one.has_own_time or not other.has_own_time:
        return True
    tolerance = 0 if is_same_medium else _LIVE_SECONDS
    if one.taken.is_utc != other.taken.is_utc:  # one is local time, so they may differ by any zone's offset
        return zone_between(one.taken.clock, other.taken.clock, tolerance) is not None
    return abs(one.taken.clock - other.taken.clock) <= tolerance


def _is_too_long_to_be_live(clip: Facts, picture: Facts) -> bool:
    """Whether `clip` is a video and `picture` is not, and the video is too long for the two to be a Live Photo."""
    return clip.medium == Medium.VIDEO and picture.medium != Medium.VIDEO and clip.seconds > _LIVE_SECONDS


def are_companions(name: str, facts: Facts, other_name: str, other: Facts) -> bool:
    """Whether two files of one family name are one photo. Sharing a name is never enough: cameras reuse them."""
    if facts.live_id and facts.live_id == other.live_id:
        return True
    if not same_shot(facts, other):
        return False
    if _is_too_long_to_be_live(facts, other) or _is_too_long_to_be_live(other, facts):
        return False
    is_original_and_edit = is_edited(name) != is_edited(other_name) and facts.medium == other.medium
    if is_original_and_edit:  # such a pair needs no times in its tags
        return facts.screenshot == other.screenshot
    return facts.has_own_time and other.has_own_time


def showing_order(name: str, facts: Facts) -> tuple[bool, int, bool]:
    """A sort key that puts first the companion to show: one that is readable, a finished picture, and edited."""
    is_unreadable = facts.width == 0
    return is_unreadable, _SHOWING_ORDER.index(facts.medium), not is_edited(name)

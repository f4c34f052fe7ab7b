"""Which files of one folder are one photo: RAW and JPEG, a Live Photo's still and clip, an edited twin."""

import os
import re

from photoorg.media.dates import zone_between
from photoorg.media.facts import Facts

_EDIT_MARK = re.compile(
    r"[-_ ](edited|modifié|modifie\u0301|bearbeitet|modificato|editado|ha editado|bewerkt|edytowane|redigerad"
    r"|redigeret|redigert|muokattu|upraveno|編集済み)$|(?<=^IMG_)E(?=\d{4})",
    re.IGNORECASE,
)
_PIXEL_PAIR = re.compile(r"\.RAW-0\d\.(MP\.)?(COVER|ORIGINAL)$|_HEVC$", re.IGNORECASE)
_LIVE_SECONDS = 6


def without_edit_mark(stem: str) -> str:
    return _EDIT_MARK.sub("", stem)


def is_edited(name: str) -> bool:
    return bool(_EDIT_MARK.search(os.path.splitext(name)[0]))


def family_name(name: str) -> str:
    """What the names of companions have in common."""
    return _PIXEL_PAIR.sub("", without_edit_mark(os.path.splitext(name)[0])).lower()


def same_shot(a: Facts, b: Facts) -> bool:
    """False only where both files say when, or by what, they were taken, and disagree."""
    if a.camera and b.camera and a.camera != b.camera and a.medium == b.medium:
        return False
    if not (a.has_own_time and b.has_own_time):
        return True
    slack = _LIVE_SECONDS if a.medium != b.medium else 0
    if a.taken.is_utc != b.taken.is_utc:
        return zone_between(a.taken.clock, b.taken.clock, slack) is not None
    return abs(a.taken.clock - b.taken.clock) <= slack


def are_companions(name_a: str, a: Facts, name_b: str, b: Facts) -> bool:
    """For two files of one family name. Sharing a name is never enough: cameras reuse them."""
    if a.live_id and a.live_id == b.live_id:
        return True
    if not same_shot(a, b) or any(
        f.medium == "video" != g.medium and f.seconds > _LIVE_SECONDS for f, g in [(a, b), (b, a)]
    ):
        return False
    if is_edited(name_a) != is_edited(name_b) and a.medium == b.medium:
        return a.screenshot == b.screenshot
    return a.has_own_time and b.has_own_time


def showing_order(name: str, facts: Facts) -> tuple[bool, int, bool]:
    """Lower is shown first: readable, a finished picture, the edited one."""
    return facts.width == 0, ("still", "raw", "video").index(facts.medium), not is_edited(name)

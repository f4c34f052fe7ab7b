"""Choosing an event's cover."""

from collections.abc import Collection, Mapping

from photoorg.catalog.rows import Flag, PhotoRow

_UNSEEN_APPEAL = -10  # of a photo that the model has not seen: below that of any which it has
# These add to a photo's appeal
_FAVOURITE_BONUS = 2
_STAR_BONUS = 0.4  # for each star
_LANDSCAPE_BONUS = 0.4  # covers are shown wide, so a tall photo loses nearly half


def _bonus(photo: PhotoRow) -> float:
    bonus = _STAR_BONUS * photo.rating
    if photo.flags & Flag.FAVOURITE:
        bonus += _FAVOURITE_BONUS
    if photo.width >= photo.height:
        bonus += _LANDSCAPE_BONUS
    return bonus


def choose_cover(
    photos: list[PhotoRow], appeal: Mapping[int, float], paperwork: Collection[int], chosen: int | None
) -> int:
    """The id of the user's choice, or else of the most appealing photo that is fit to be a cover.

    `appeal` is by id, for the photos that the model has seen, and `paperwork` has ids.
    """
    middle = photos[len(photos) // 2]

    def merit(photo: PhotoRow) -> tuple[bool, bool, float, bool]:
        """A sort key, in which each part only breaks ties in those before it."""
        is_chosen = photo.id == chosen and not photo.flags & Flag.HIDDEN
        is_fit = not (photo.flags & (Flag.HIDDEN | Flag.NO_PIXELS | Flag.SCREENSHOT) or photo.id in paperwork)
        return is_chosen, is_fit, _bonus(photo) + appeal.get(photo.id, _UNSEEN_APPEAL), photo is middle

    return max(photos, key=merit).id

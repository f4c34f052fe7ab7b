"""EXIF's orientation: a number from 1 to 8 that says how a stored picture is to be turned and mirrored."""

UPRIGHT = 1
_ON_ITS_SIDE = (5, 6, 7, 8)


def displayed_size(stored_size: tuple[int, int], orientation: int) -> tuple[int, int]:
    """The width and height of a picture once it is turned upright."""
    width, height = stored_size
    if orientation in _ON_ITS_SIDE:
        return height, width
    return width, height

"""Decoders that crash or hang on a file named so. Worker processes import them from here."""

import ctypes
import time

from photoorg.media.pictures.renditions import make_thumbnail


def thumbnail(job):
    if "crash" in job[0]:
        ctypes.string_at(0)
    if "hang" in job[0]:
        time.sleep(600)
    return make_thumbnail(job)


def thumbnail_without_memory(job):
    raise MemoryError


def read_that_crashes(job):
    ctypes.string_at(0)

"""Carrying a library's embeddings and lessons over from the former model, to serve until they are replaced."""

import logging

import numpy as np
from filelock import FileLock

from photoorg.atomic import replacing
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.vectors import Vectors
from photoorg.home import Home
from photoorg.inference.labels.annotator import Annotator
from photoorg.inference.labels.lessons import plan_lessons
from photoorg.search.pictures.content import baselines
from photoorg.vision.former import converted_pictures

_log = logging.getLogger(__name__)


def _convert(former: Vectors, vectors: Vectors) -> None:
    """Write an estimate of each sound embedding. The new file appears only when it is whole."""
    with replacing(vectors.path) as draft:
        draft.touch(0o600)
        target = Vectors(draft, vectors.width)
        for ids, part in former.in_parts(np.arange(len(former))):
            is_sound = part.any(axis=1)
            estimates = converted_pictures(part[is_sound])
            target.write(ids[is_sound], estimates, baselines(estimates))


def carry_over_embeddings(home: Home, catalog: Catalog, annotator: Annotator) -> None:
    """Convert the former model's embeddings, if there are any, and learn the lessons again from those.

    The former file goes last, so a run that was killed is finished by the next.
    """
    if not home.former_vectors.exists():
        return
    vectors = annotator.vectors
    with FileLock(home.data / "upgrading.lock", mode=0o600):
        if not home.former_vectors.exists():  # another program has just done it
            return
        if not vectors.path.exists():
            _convert(Vectors(home.former_vectors, vectors.width), vectors)
        store_lessons = plan_lessons(catalog, annotator)
        with catalog.db.writing(durable=True):
            store_lessons()
        home.former_vectors.unlink()
        _log.info("Carried over %d embeddings", len(vectors))

"""What indexing has yet to do and to download."""

from pathlib import Path

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.indexing.stages.table import PHOTO_STAGES
from photoorg.models.store import ModelStore
from photoorg.models.table import MODELS


def backlog(catalog: Catalog, models: ModelStore) -> dict[str, int]:
    """By the name of each stage after the timeline, how many photos its present version has yet to do."""
    snapshot = catalog.snapshot()
    counts = {}
    for stage in PHOTO_STAGES:
        waiting = stage.work.applies_to(catalog, snapshot)
        if waiting.any():
            waiting = waiting & ~catalog.results.are_current(stage.name, stage.full_version(models), snapshot)
        counts[stage.name] = int(np.count_nonzero(waiting))
    return counts


def model_folders(models: ModelStore) -> list[Path | None]:
    """For each model, its folder, or None if it has not been downloaded."""
    return [models.folder(model) if models.is_ready(model) else None for model in MODELS]

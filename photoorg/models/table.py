"""The table of models. Downloading, PHOTOORG_MODELS, `status` and the credits all follow from a row."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from photoorg.models.model import Model, PublishedFile
from photoorg.vision.encoders import PREPARED_FILES, Encoders, PreparedEncoders


def _prepare_siglip(published: Mapping[str, Path], folder: Path) -> None:
    from photoorg.vision.prepare import prepare_model  # slow to import, and needed only once

    prepare_model(published["model.safetensors"], published["spiece.model"], folder)


SIGLIP = Model[Encoders](
    name="siglip-1",  # the number is ours, not Google's: it is the version of the prepared files
    title="SigLIP",
    maker="Google",
    licence="Apache License 2.0",
    purpose="labels photos",
    repository="google/siglip-base-patch16-224",
    revision="7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    files=(
        PublishedFile("spiece.model", 798_330, "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec"),
        PublishedFile(
            "model.safetensors", 812_672_320, "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"
        ),
    ),
    prepare=_prepare_siglip,
    prepared_files=PREPARED_FILES,
    load=PreparedEncoders,
)

MODELS: tuple[Model[Any], ...] = (SIGLIP,)
